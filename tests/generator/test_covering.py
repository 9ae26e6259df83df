import itertools
import unittest
from collections import Counter

from generator.covering import Combination, Setting, cover, stable_hash

AXES = {
    "type": ("u8", "i16", "u32", "f32", "f64"),
    "home": ("global", "shared", "local"),
    "step": ("plain", "negate", "shift", "clamp"),
    "end": ("even", "ragged"),
}


def pair_counts(combinations: list[Combination]) -> Counter[tuple[Setting, ...]]:
    return Counter(
        pair for values in combinations for pair in itertools.combinations(values.items(), 2)
    )


def every_combination(axes: dict[str, tuple[str, ...]]) -> list[Combination]:
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


class CoveringTest(unittest.TestCase):
    def test_covers_every_pair_with_few_combinations(self) -> None:
        chosen = cover([AXES], [], times=1)
        self.assertEqual(set(pair_counts(chosen)), set(pair_counts(every_combination(AXES))))
        self.assertLess(len(chosen), 30)  # Of 120; the two largest axes alone need 20.

    def test_covers_each_pair_as_often_as_asked(self) -> None:
        self.assertEqual(min(pair_counts(cover([AXES], [], times=3)).values()), 3)

    def test_stops_at_the_full_product(self) -> None:
        self.assertCountEqual(cover([AXES], [], times=1000), every_combination(AXES))

    def test_covers_exactly_the_pairs_that_rules_allow(self) -> None:
        # Together these also rule out `shift` in `shared`, which neither names.
        rules = [
            {"step": frozenset({"shift"}), "type": frozenset({"f32", "f64"})},
            {"home": frozenset({"shared"}), "type": frozenset({"u8", "i16", "u32"})},
        ]
        allowed = [
            values
            for values in every_combination(AXES)
            if (
                values["step"] != "shift"
                if values["type"][0] == "f"
                else values["home"] != "shared"
            )
        ]
        chosen = cover([AXES], rules, times=1)
        self.assertEqual(set(pair_counts(chosen)), set(pair_counts(allowed)))
        self.assertEqual([values for values in chosen if values not in allowed], [])

    def test_an_added_value_keeps_every_earlier_combination(self) -> None:
        grown = {**AXES, "home": (*AXES["home"], "constant")}
        before, after = cover([AXES], [], times=2), cover([AXES, grown], [], times=2)
        self.assertEqual(after[: len(before)], before)
        self.assertEqual(set(pair_counts(after)), set(pair_counts(every_combination(grown))))

    def test_a_lone_axis_gives_each_value_once(self) -> None:
        chosen = cover([{"end": AXES["end"]}], [], times=2)
        self.assertCountEqual(chosen, [{"end": "even"}, {"end": "ragged"}])

    def test_the_hash_is_the_start_of_sha_256(self) -> None:
        self.assertEqual(stable_hash("abc"), 0xBA7816BF)
