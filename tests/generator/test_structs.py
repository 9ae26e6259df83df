import ctypes
import unittest
from pathlib import Path

from generator.structs import DataType, resolve_type, unpacked
from generator.table import DataError, Table


def resolve(name: str, **types: list[str]) -> DataType:
    return resolve_type(name, Table(Path("family.toml"), "types.", types))


class StructsTest(unittest.TestCase):
    def test_pads_as_the_c_compiler_does(self) -> None:
        class Mixed(ctypes.Structure):
            _fields_ = [("a", ctypes.c_int8), ("b", ctypes.c_double), ("c", ctypes.c_uint16 * 2)]

        mixed = resolve("mixed", mixed=["i8 a", "f64 b", "u16 c[2]"])
        self.assertEqual(mixed.size, ctypes.sizeof(Mixed))
        self.assertEqual(
            {leaf.path: leaf.offset for leaf in mixed.leaves},
            {".a": 0, ".b": Mixed.b.offset, ".c[0]": Mixed.c.offset, ".c[1]": Mixed.c.offset + 2},
        )

    def test_only_vectors_of_three_have_their_elements_alignment(self) -> None:
        alignments = [resolve(name).alignment for name in ("f32", "f32x2", "f32x3", "f32x4")]
        self.assertEqual(alignments, [4, 8, 4, 16])

    def test_defines_a_nested_struct_once_and_first(self) -> None:
        line = resolve("line", point=["i16x2 at"], line=["u8 tag", "point start", "point end"])
        self.assertEqual([item.name for item in line.definitions], ["Point", "Line"])
        self.assertEqual((line.leaves[-1].path, line.leaves[-1].offset), (".end.at.y", 10))

    def test_a_bit_field_does_not_straddle_its_unit(self) -> None:
        bits = resolve("bits", bits=["u16 a:5", "i16 b:6", "u16 c:7"])
        self.assertEqual([(x.offset, x.shift) for x in bits.leaves], [(0, 0), (0, 5), (2, 0)])
        self.assertEqual([leaf.offset for leaf in unpacked(bits, "Result").leaves], [0, 2, 4])

    def test_a_packed_struct_has_no_padding_but_may_be_followed_by_some(self) -> None:
        frame = resolve("frame", wire=["packed", "i8 a", "i16 b"], frame=["wire head", "u16 c"])
        self.assertEqual([leaf.offset for leaf in frame.leaves], [0, 1, 4])
        self.assertEqual([item.packed for item in frame.definitions], [True, False])
        with self.assertRaisesRegex(DataError, "must be a plain scalar"):
            resolve("wire", wire=["packed", "f32x2 at"])

    def test_refuses_bad_fields(self) -> None:
        problems = {
            "u8": "is not `type name`",
            "u88 a": "did you mean `u8`",
            "u8 a:9": "at least that width",
            "f32 a:3": "needs an integer type",
            "bad a": "contains itself",
        }
        for field, problem in problems.items():
            with self.subTest(field), self.assertRaisesRegex(DataError, f"`types.bad`.*{problem}"):
                resolve("bad", bad=[field])
