"""The include graph follows the table in docs/architecture.md."""

import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]
PRODUCT = ("base", "fuzz", "reference", "reports", "runner", "simulator")
TEXTS = {
    path.relative_to(ROOT): path.read_text()
    for folder in PRODUCT
    for path in (ROOT / folder).rglob("*.?pp")
}
INCLUDES = {
    path: [
        Path(name)
        for name in re.findall(r'^#include "(.+)"', text, re.MULTILINE)
        if (ROOT / name).is_file()
    ]
    for path, text in TEXTS.items()
}
EDGES = [(path, included) for path in INCLUDES for included in INCLUDES[path]]


def library_of(path: Path) -> Path:
    return next(folder for folder in path.parents if (ROOT / folder / "CMakeLists.txt").exists())


def files_with(pattern: str) -> list[str]:
    return sorted(str(path) for path, text in TEXTS.items() if re.search(pattern, text))


class LayersTest(unittest.TestCase):
    def test_no_header_includes_itself(self) -> None:
        order = list(graphlib.TopologicalSorter(INCLUDES).static_order())
        self.assertGreater(len(order), 500)

    def test_no_library_includes_one_that_includes_it(self) -> None:
        needs = defaultdict(set)
        for path, included in EDGES:
            needs[library_of(path)] |= {library_of(included)} - {library_of(path)}
        self.assertGreater(len(list(graphlib.TopologicalSorter(needs).static_order())), 30)

    def test_a_folder_includes_only_from_those_before_it_in_the_table(self) -> None:
        page = (ROOT / "docs/architecture.md").read_text().partition("\n## ")[0]
        cells = re.findall(r"^\| (`.*?`) \|", page, re.MULTILINE)
        folders = [Path(name) for name in re.findall(r"`(.+?)`", " ".join(cells))]

        def rank(path: Path) -> int:
            ranks = [i for i, folder in enumerate(folders) if path.is_relative_to(folder)]
            self.assertTrue(ranks, f"the table has no folder for {path}")
            return ranks[0]

        self.assertEqual([f"{a} includes {b}" for a, b in EDGES if rank(a) < rank(b)], [])

    def test_the_simulator_and_the_references_share_only_the_base(self) -> None:
        for path, included in EDGES:
            if path.parts[0] in ("simulator", "reference"):
                self.assertIn(included.parts[0], ("base", path.parts[0]), path)

    def test_one_file_starts_processes(self) -> None:
        starts = r"(?<![\w.>])(v?fork|posix_spawnp?|popen|system|exec[lv]p?e?)\("
        self.assertEqual(files_with(starts), ["base/support/process.cpp"])
