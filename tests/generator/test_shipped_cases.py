"""What the runner relies on, for the families in `cases/`."""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
import unittest
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
FAMILIES = {"apron", "growcut", "reinterpret", "shared_minmax", "struct_split"}


def generate(hash_seed: str) -> dict[str, str]:
    """The text of each generated file, by its relative path."""
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(
            [sys.executable, "-B", "-m", "generator", "--cases", "cases", "--out", out],
            cwd=ROOT,
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            check=True,
        )
        files = (path for path in Path(out).rglob("*") if path.is_file())
        return {str(path.relative_to(out)): path.read_text() for path in files}


class ShippedCasesTest(unittest.TestCase):
    files: dict[str, str]
    cases: list[dict[str, Any]]

    @classmethod
    def setUpClass(cls) -> None:
        cls.files = generate(hash_seed="1")
        cls.cases = json.loads(cls.files["manifest.json"])["cases"]

    def test_every_run_gives_the_same_bytes(self) -> None:
        again = generate(hash_seed="2")
        self.assertEqual(set(again), set(self.files))
        self.assertEqual([name for name in again if again[name] != self.files[name]], [])

    def test_the_suites_have_their_sizes_and_every_family(self) -> None:
        quick = [case for case in self.cases if case["quick"]]
        self.assertGreater(len(self.cases), 2000)
        self.assertAlmostEqual(len(quick), 100, delta=15)
        self.assertEqual({case["family"] for case in quick}, FAMILIES)

    def test_names_and_kernels_are_unique_and_plain(self) -> None:
        self.assertEqual(len({case["kernel"] for case in self.cases}), len(self.cases))
        for case in self.cases:
            self.assertRegex(case["name"], rf"^{case['family']}/[a-z0-9_.-]+$")
            self.assertIn(f'extern "C" __global__ void {case["kernel"]}(', self.source_of(case))

    def test_cases_differ_in_their_code(self) -> None:
        names_by_code = defaultdict(list)
        for case in self.cases:
            code = re.sub(r"//.*", "", self.source_of(case)).replace(case["kernel"], "")
            names_by_code["".join(code.split())].append(case["name"])
        self.assertEqual([names for names in names_by_code.values() if len(names) > 1], [])

    def test_an_original_is_quick_and_builds_alone(self) -> None:
        for family in FAMILIES:
            batch = [case for case in self.cases if case["batch"] == f"{family}/original"]
            self.assertEqual([(x["name"], x["quick"]) for x in batch], [(batch[0]["batch"], True)])

    def test_a_batch_agrees_in_family_suite_and_arch(self) -> None:
        kinds = {(x["batch"], x["family"], x["quick"], x["min_arch"]) for x in self.cases}
        self.assertEqual(len(kinds), len({case["batch"] for case in self.cases}))

    def test_a_family_has_several_even_batches(self) -> None:
        for family in FAMILIES:
            pattern = re.compile(rf"{family}/full-\d+")
            sizes = Counter(x["batch"] for x in self.cases if pattern.fullmatch(x["batch"]))
            self.assertGreaterEqual(len(sizes), 4)
            self.assertLessEqual(max(sizes.values()) - min(sizes.values()), 1)

    def test_launches_are_small_enough_to_simulate(self) -> None:
        for case in self.cases:
            self.assertLessEqual(math.prod(case["grid"] + case["block"]), 4096, case["name"])
            self.assertLessEqual(case["shared_bytes"], 48 * 1024, case["name"])

    def test_min_arch_follows_what_the_source_uses(self) -> None:
        for case in self.cases:
            source = self.source_of(case)
            needed = 80 if "__reduce_min_sync" in source else 53 if "__half" in source else 50
            self.assertEqual(case["min_arch"], needed, case["name"])

    def test_apron_launches_reach_every_label_and_the_default(self) -> None:
        spread: set[int] = set()
        for case in self.cases:
            labels = {int(x) for x in re.findall(r"case (\d+): filter<\1>", self.source_of(case))}
            if labels:
                self.assertLess(labels, set(case["parameters"]["radii"]), case["name"])
                spread |= set() if case["name"] == "apron/original" else labels
        self.assertEqual(spread, set(range(1, 50)))

    def source_of(self, case: dict[str, Any]) -> str:
        return self.files[case["source"]]
