"""Checked access to TOML data, with errors that name the file and the key."""

import difflib
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

KIND_NAMES = {str: "a string", int: "an integer", list: "a list", dict: "a table"}


class DataError(Exception):
    """A mistake in `cases/`."""


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Says that `name` is unknown, and what could stand in its place."""
    nearest = difflib.get_close_matches(name, list(known), n=1)
    if nearest:
        return f"unknown {what} `{name}`; did you mean `{nearest[0]}`?"
    return f"unknown {what} `{name}`; expected one of {', '.join(sorted(known))}"


@dataclass(frozen=True)
class Table:
    file: Path
    prefix: str
    values: Mapping[str, object]

    @staticmethod
    def load(file: Path) -> "Table":
        try:
            return Table(file, "", tomllib.loads(file.read_text(encoding="utf-8")))
        except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
            raise DataError(f"{file}: {error}") from error

    def error(self, key: str, problem: str) -> DataError:
        return DataError(f"{self.file}: `{self.prefix}{key}`: {problem}")

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(key, unknown("key", key, keys))

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.values.get(key, default)
        if value is None:
            raise self.error(key, "is missing")
        if not isinstance(value, kind) or isinstance(value, bool):
            raise self.error(key, f"must be {KIND_NAMES[kind]}, not `{value}`")
        return value

    def number(self, key: str, least: int, default: int | None = None) -> int:
        value = self.get(key, int, default)
        if value < least:
            raise self.error(key, f"must be at least {least}, not {value}")
        return value

    def words(self, key: str) -> tuple[str, ...]:
        """One value or a list of them, as text."""
        value = self.values[key]
        items = value if isinstance(value, list) else [value]
        if not items or any(type(item) not in (str, int) for item in items):
            raise self.error(key, "must be one or more strings or integers")
        return tuple(str(item) for item in items)

    def table(self, key: str) -> "Table":
        """The table at `key`; an empty one if there is none."""
        return Table(self.file, f"{self.prefix}{key}.", self.get(key, dict, {}))

    def tables(self, key: str) -> list["Table"]:
        items = self.get(key, list, [])
        if not all(isinstance(item, dict) for item in items):
            raise self.error(key, "must be a list of tables")
        return [Table(self.file, f"{self.prefix}{key}[{i}].", item) for i, item in enumerate(items)]
