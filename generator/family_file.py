"""Reads `cases/<family>/family.toml`, whose format is in docs/families.md."""

import fnmatch
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from generator.covering import Axes, Combination, Rule, cover, matches
from generator.table import Table, unknown

FILE_NAME = "family.toml"
SCHEMA = 1
GROUP_KEYS = ("template", "name", "times", "quick", "pool", "axes", "additions", "exclude", "slow")
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Choice:
    """The axis values of one case. An accessor raises `DataError` for a value it cannot use."""

    name: str
    template: str
    quick: bool
    pool: str
    values: Combination
    group: Table
    types: Table

    def error(self, axis: str, problem: str) -> Exception:
        return self.group.error(f"axes.{axis}", problem)

    def text(self, axis: str) -> str:
        if axis not in self.values:
            raise self.error(axis, "is missing")
        return self.values[axis]

    def word(self, axis: str, known: Collection[str]) -> str:
        value = self.text(axis)
        if value not in known:
            raise self.error(axis, unknown("value", value, known))
        return value

    def number(self, axis: str, least: int, most: int) -> int:
        value = self.text(axis)
        if not value.isdecimal() or not least <= int(value) <= most:
            raise self.error(axis, f"must be from {least} to {most}, not `{value}`")
        return int(value)

    def two_numbers(self, axis: str, separator: str, most: int) -> tuple[int, int]:
        """A value such as `32x16` or `1_49`."""
        value = self.text(axis)
        numbers = [int(word) if word.isdecimal() else 0 for word in value.split(separator)]
        if len(numbers) != 2 or not all(1 <= number <= most for number in numbers):
            problem = f"must be two numbers from 1 to {most} joined by `{separator}`, not `{value}`"
            raise self.error(axis, problem)
        return numbers[0], numbers[1]

    def require(self, condition: bool, problem: str) -> None:
        """Refuses a combination that has no meaning, and that the data should have excluded."""
        if not condition:
            raise self.group.error("exclude", f"must rule out `{self.name}`: {problem}")


@dataclass(frozen=True)
class FamilyFile:
    name: str
    batch_size: int
    choices: list[Choice]


def read_family(folder: Path) -> FamilyFile:
    top = Table.load(folder / FILE_NAME)
    if top.get("schema", int) != SCHEMA:
        raise top.error("schema", f"this generator reads only schema {SCHEMA}")
    top.allow_only(("schema", "batch_size", "types", "groups"))
    groups = top.table("groups")
    choices = [
        choice
        for key in groups.values
        for choice in _expand_group(groups.table(key), top.table("types"))
    ]
    if not any(choice.name == "original" for choice in choices):
        raise top.error("groups", "needs a group whose `name` is `original`")
    return FamilyFile(folder.name, top.number("batch_size", least=1), choices)


def _expand_group(group: Table, types: Table) -> list[Choice]:
    group.allow_only(GROUP_KEYS)
    template = group.get("template", str)
    if not (group.file.parent / template).is_file():
        raise group.error("template", f"there is no file `{template}`")
    revisions = _read_revisions(group)
    axes = revisions[-1]
    pattern = _read_name_pattern(group, axes)
    excluded = [_read_rule(rule, axes) for rule in group.tables("exclude")]
    slow = [_read_rule(rule, axes) for rule in group.tables("slow")]
    quick_left = group.number("quick", least=0, default=0)
    pool = _read_pool(group)

    choices = []
    for values in cover(revisions, excluded, group.number("times", least=1, default=1)):
        name = pattern.format_map(values)
        if not re.fullmatch(r"[a-z0-9_.-]+", name):
            raise group.error("name", f"`{name}` may hold only a-z, 0-9, `_`, `-` and `.`")
        quick = name == "original" or (quick_left > 0 and not matches(slow, values))
        quick_left -= quick
        choices.append(Choice(name, template, quick, pool, values, group, types))
    for axis, known in axes.items():
        for value in known:
            if not any(choice.values[axis] == value for choice in choices):
                raise group.error("exclude", f"leaves no case whose `{axis}` is `{value}`")
    return choices


def _read_pool(group: Table) -> str:
    pool = group.get("pool", str) if "pool" in group.values else "full"
    if not re.fullmatch(r"[a-z_]+", pool) or pool in ("quick", "original"):
        raise group.error("pool", "must be a word of a-z and `_`, other than `quick` or `original`")
    return pool


def _read_revisions(group: Table) -> list[Axes]:
    first = group.table("axes")
    if not first.values:
        raise group.error("axes", "is missing")
    axes: dict[str, tuple[str, ...]] = dict.fromkeys(first.values, ())
    revisions: list[Axes] = []
    for addition in [first, *group.tables("additions")]:
        addition.allow_only(axes)
        for axis in addition.values:
            axes[axis] += addition.words(axis)
            if len(set(axes[axis])) < len(axes[axis]):
                raise addition.error(axis, "repeats a value")
        revisions.append(dict(axes))
    return revisions


def _read_name_pattern(group: Table, axes: Axes) -> str:
    pattern = group.get("name", str)
    if re.search(r"[{}]", PLACEHOLDER.sub("", pattern)):
        raise group.error("name", "braces must enclose the name of an axis")
    named = PLACEHOLDER.findall(pattern)
    for axis in named:
        if axis not in axes:
            raise group.error("name", unknown("axis", axis, axes))
    for axis, values in axes.items():
        if len(values) > 1 and axis not in named:
            raise group.error("name", f"must hold `{{{axis}}}`, since that axis varies")
    return pattern


def _read_rule(rule: Table, axes: Axes) -> Rule:
    rule.allow_only(axes)
    result = {}
    for axis, given in rule.values.items():
        if isinstance(given, dict):
            negated = rule.table(axis)
            if list(given) != ["not"]:
                raise rule.error(axis, "a table here must have the one key `not`")
            result[axis] = frozenset(axes[axis]) - _matching(negated, "not", axes[axis])
        else:
            result[axis] = _matching(rule, axis, axes[axis])
    return result


def _matching(table: Table, key: str, values: tuple[str, ...]) -> frozenset[str]:
    found: set[str] = set()
    for pattern in table.words(key):
        matched = fnmatch.filter(values, pattern)
        if not matched:
            raise table.error(key, unknown("value", pattern, values))
        found.update(matched)
    return frozenset(found)
