"""Writes the sources and the manifest, whose format is in docs/manifest.md."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from generator.covering import stable_hash
from generator.kernel import Case
from generator.known_faults import Sighting

MANIFEST_NAME = "manifest.json"
MANIFEST_SCHEMA = 1
SOURCE_MARK = b"// miscue case "


def manifest_entry(case: Case) -> dict[str, object]:
    kernel = case.kernel
    return {
        "name": case.name,
        "family": case.family,
        "summary": kernel.summary,
        "quick": case.quick,
        "batch": case.batch,
        "source": f"{case.name}.cu",
        "kernel": case.kernel_name,
        "min_arch": kernel.min_arch,
        "grid": kernel.grid,
        "block": kernel.block,
        "shared_bytes": kernel.shared_bytes,
        "arguments": [argument.parts for argument in kernel.arguments],
        "symbols": {f"{case.kernel_name}_{item.name}": item.name for item in kernel.constants},
        "seed": stable_hash(case.name),
        "parameters": kernel.parameters,
    }


def write_cases(cases: list[Case], sightings: list[Sighting], folder: Path) -> None:
    """Brings `folder` up to date. Of other files, only sources of earlier runs are removed."""
    sources = {folder / f"{case.name}.cu": case.source for case in cases}
    for parent in {path.parent for path in sources}:
        parent.mkdir(parents=True, exist_ok=True)
    for path, text in sources.items():
        _update(path, text)
    for path in list(folder.glob("*/*.cu")):
        if path not in sources and path.read_bytes().startswith(SOURCE_MARK):
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
    _update(
        folder / MANIFEST_NAME,
        f'{{"schema":{MANIFEST_SCHEMA},"cases":{_array(map(manifest_entry, cases))},'
        f'"known_faults":{_array(map(asdict, sightings))}}}\n',
    )


def _array(items: Iterable[object]) -> str:
    """An item a line keeps the file small, and easy to search and to diff."""
    return "[\n" + ",\n".join(json.dumps(item, separators=(",", ":")) for item in items) + "\n]"


def _update(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, and never shows a reader half of a new one."""
    data = text.encode()
    if path.is_file() and path.read_bytes() == data:
        return
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(data)
    partial.replace(path)
