"""Reads `known/faults.toml`: real faults of nvcc, and the cells in which each was seen."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from generator.table import Table, unknown

FILE_PATH = "known/faults.toml"
SCHEMA = 1
STAGES = ("cicc", "ptxas")
# What a value of each axis looks like. A whole version, since an update may mend a fault.
AXES = {
    "toolkits": r"\d+\.\d+\.\d+",
    "archs": r"sm_\d+[af]?",
    "profiles": r"[\w.-]+",
    "engines": "gpu|sass|ptx",
}


@dataclass(frozen=True)
class Sighting:
    """Every combination of these fails. The fields are the manifest's."""

    fault: str
    blame: str
    cause: str  # Of the runtime fault that it shows as; empty for a wrong result.
    cases: tuple[str, ...]
    toolkits: tuple[str, ...]
    archs: tuple[str, ...]
    profiles: tuple[str, ...]
    engines: tuple[str, ...]


def read_sightings(root: Path, case_names: Collection[str]) -> list[Sighting]:
    if not (root / FILE_PATH).exists():
        return []
    top = Table.load(root / FILE_PATH)
    top.allow_only(("schema", "faults"))
    if top.get("schema", int) != SCHEMA:
        raise top.error("schema", f"must be {SCHEMA}")
    sightings = []
    faults = top.table("faults")
    for name in faults.values:
        fault = faults.table(name)
        fault.allow_only(("blame", "seen"))
        blame = fault.get("blame", str)
        if blame not in STAGES:
            raise fault.error("blame", unknown("stage", blame, STAGES))
        for seen in fault.tables("seen"):
            _check_sighting(seen, case_names)
            axes = {key: seen.words(key) for key in ("cases", *AXES)}
            sightings.append(Sighting(name, blame, seen.get("cause", str, ""), **axes))
    return sightings


def _check_sighting(seen: Table, case_names: Collection[str]) -> None:
    seen.allow_only(("cause", "cases", *AXES))
    for key in ("cases", *AXES):
        seen.get(key, list)
    for name in seen.words("cases"):
        if name not in case_names:
            raise seen.error("cases", unknown("case", name, case_names))
    for key, form in AXES.items():
        for value in seen.words(key):
            if not re.fullmatch(form, value):
                raise seen.error(key, f"`{value}` does not have the form `{form}`")
