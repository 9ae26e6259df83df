"""The generator as a command, on a copy of one family that each test may damage."""

import contextlib
import io
import json
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from generator.__main__ import main

CASES = Path(__file__).parents[2] / "cases"
FAMILY = """
schema = 1
batch_size = 2

[groups.original]
template = "original.cu.j2"
name = "original"
axes = { member = "f32x3" }

[groups.select]
template = "select.cu.j2"
name = "{member}-{select}"
quick = 1
exclude = [{ member = "u*", select = { not = "if" } }]

[groups.select.axes]
member = ["u8", "i16", "f32"]
select = ["if", "switch"]
count = 2
layout = "natural"
home = "constant"
condition = "data"
arithmetic = "copy"
"""


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cases, self.out = root / "cases", root / "out"
        self.family = self.cases / "struct_split"
        shutil.copytree(CASES / "struct_split", self.family)
        shutil.copy(CASES / "case.cu.j2", self.cases)

    def generate(self, family: str = FAMILY) -> tuple[int, str]:
        (self.family / "family.toml").write_text(family)
        arguments = ["generator", "--cases", str(self.cases), "--out", str(self.out)]
        with mock.patch("sys.argv", arguments), contextlib.redirect_stderr(io.StringIO()) as errors:
            return main(), errors.getvalue()

    def seeds(self) -> dict[str, int]:
        manifest = json.loads((self.out / "manifest.json").read_text())
        return {case["name"]: case["seed"] for case in manifest["cases"]}

    def assert_refused(self, family: str, *words: str) -> None:
        status, errors = self.generate(family)
        self.assertEqual(status, 2)
        for word in words:
            self.assertIn(word, errors)
        self.assertFalse(self.out.exists())

    def test_writes_a_source_for_each_allowed_combination(self) -> None:
        self.assertEqual(self.generate(), (0, ""))
        names = ["original", "u8-if", "i16-if", "i16-switch", "f32-if", "f32-switch"]
        self.assertCountEqual(self.seeds(), [f"struct_split/{name}" for name in names])
        self.assertCountEqual([path.stem for path in self.out.glob("*/*")], names)

    def test_an_addition_keeps_names_and_seeds(self) -> None:
        self.generate()
        before = self.seeds()
        self.generate(FAMILY + '[[groups.select.additions]]\nmember = "f64"\n')
        self.assertLess(before.items(), self.seeds().items())

    def test_a_group_with_its_own_pool_leaves_other_batches_alone(self) -> None:
        def batches() -> dict[str, str]:
            manifest = json.loads((self.out / "manifest.json").read_text())
            return {case["name"]: case["batch"] for case in manifest["cases"]}

        self.generate()
        before = batches()
        later = FAMILY[FAMILY.index("[groups.select]") :].replace("groups.select", "groups.later")
        later = later.replace("quick = 1", 'pool = "later"').replace('"{member}', '"later-{member}')
        self.assertEqual(self.generate(FAMILY + later), (0, ""))
        self.assertLess(before.items(), batches().items())
        added = {batch for name, batch in batches().items() if name not in before}
        self.assertEqual(added, {f"struct_split/later-{k}" for k in (1, 2, 3)})

    def test_removes_its_stale_sources_and_nothing_else(self) -> None:
        self.generate()
        foreign = self.out / "struct_split/mine.cu"
        foreign.write_text("// not generated\n")
        kept = self.out / "struct_split/original.cu"
        written = kept.stat().st_ino
        self.generate(FAMILY.replace(', "f32"]', "]"))
        self.assertFalse((self.out / "struct_split/f32-if.cu").exists())
        self.assertTrue(foreign.exists())
        self.assertEqual(kept.stat().st_ino, written)

    def test_bad_data_names_the_file_and_the_key(self) -> None:
        mistakes = [
            ("schema = 1", "schema = 2", "`schema`"),
            ("schema = 1", "schema = ", "line 2"),
            ("batch_size = 2", "", "`batch_size`: is missing"),
            ("batch_size = 2", "batch_size = 0", "`batch_size`: must be at least 1"),
            ("quick = 1", 'quick = "1"', "`groups.select.quick`: must be an integer"),
            ("quick = 1", 'pool = "quick"', "`groups.select.pool`: must be a word"),
            ("quick = 1", "quik = 1", "did you mean `quick`"),
            ('"switch"]', '"swich"]', "`groups.select.axes.select`: unknown value `swich`"),
            ('"switch"]', '"if"]', "`groups.select.axes.select`: repeats a value"),
            ("count = 2", "count = 9", "`groups.select.axes.count`: must be from 2 to 6"),
            ("count = 2", "count = 2.5", "`groups.select.axes.count`: must be one or more"),
            ("count = 2", "", "`groups.select.axes.count`: is missing"),
            ('"u*"', '"x*"', "`groups.select.exclude[0].member`: unknown value `x*`"),
            ('"u*"', '"*"', "leaves no case whose `select` is `switch`"),
            ("{ not =", "{ but =", "`groups.select.exclude[0].select`"),
            ("-{select}", "", "`groups.select.name`: must hold `{select}`"),
            ("-{select}", "-{selected}", "unknown axis `selected`"),
            ("-{select}", "/{select}", "may hold only"),
            ('name = "original"', 'name = "first"', "needs a group whose `name` is `original`"),
            ("select.cu.j2", "gone.cu.j2", "`groups.select.template`: there is no file"),
        ]
        for old, new, message in mistakes:
            with self.subTest(message):
                self.assert_refused(FAMILY.replace(old, new), "struct_split/family.toml", message)

    def test_known_faults_reach_the_manifest_and_must_name_real_cases(self) -> None:
        record = """
            schema = 1
            [faults.toy]
            blame = "cicc"
            [[faults.toy.seen]]
            cases = ["struct_split/u8-if"]
            toolkits = ["13.0.88"]
            archs = ["sm_90"]
            profiles = ["default"]
            engines = ["gpu"]
        """
        file = self.cases / "known/faults.toml"
        file.parent.mkdir()
        file.write_text(record)
        self.assertEqual(self.generate(), (0, ""))
        (known,) = json.loads((self.out / "manifest.json").read_text())["known_faults"]
        self.assertEqual((known["fault"], known["cases"]), ("toy", ["struct_split/u8-if"]))
        shutil.rmtree(self.out)
        for old, new, message in [
            ("u8-if", "u8-fi", "did you mean `struct_split/u8-if`"),
            ("13.0.88", "13.0", "faults.toy.seen[0].toolkits"),
        ]:
            file.write_text(record.replace(old, new))
            self.assert_refused(FAMILY, "faults.toml", message)

    def test_refuses_a_combination_with_undefined_behaviour(self) -> None:
        family = FAMILY.replace('"natural"', '"packed"').replace('"switch"]', '"pointer"]')
        self.assert_refused(family, "`groups.select.exclude`: must rule out", "misaligned")

    def test_refuses_a_batch_that_overfills_constant_memory(self) -> None:
        family = FAMILY.replace('"f32"]', '"huge"]') + '[types]\nhuge = ["f64 values[600]"]\n'
        self.assert_refused(family, "`batch_size`", "`__constant__`")

    def test_an_undefined_template_variable_is_an_error(self) -> None:
        (self.family / "original.cu.j2").write_text("{{ membre }}\n")
        self.assert_refused(FAMILY, "original.cu.j2", "'membre' is undefined")

    def test_a_template_that_does_not_parse_is_located(self) -> None:
        (self.family / "original.cu.j2").write_text("\n{% iff %}\n")
        self.assert_refused(FAMILY, "original.cu.j2:2")
