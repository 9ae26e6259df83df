"""What is done to each value between its load and its use: the axis `step`."""

from dataclasses import dataclass

from generator import expressions
from generator.c_types import BUILT_IN_SCALARS, Scalar
from generator.family_file import Choice

STEPS = {
    "plain": "",
    "negate": "negated",
    "abs": "made absolute",
    "magnitude": "replaced by the larger of itself and its negative",
    "clamp": "clamped",
    "scale": "multiplied by 37",
    "shift": "shifted right by 3",
    "widen_u": "widened from an unsigned integer",
    "widen_s": "widened from a signed integer",
    "narrow": "narrowed",
    "rewiden_u": "cut to half its width and zero-extended",
    "rewiden_s": "cut to half its width and sign-extended",
    "vneg2": "negated in 16-bit halves by `__vneg2`",
    "vsub2": "negated in 16-bit halves by `__vsub2`",
    "vneg4": "negated in bytes by `__vneg4`",
    "screen_ge": "replaced by 7 unless its absolute value is at least 0",
    "screen_gt": "replaced by 7 unless its absolute value is above 0",
    "screen_le": "replaced by 7 unless its absolute value is at most 60",
}
PACKED_NEGATIONS = {"vneg2": "__vneg2(x)", "vsub2": "__vsub2(0, x)", "vneg4": "__vneg4(x)"}
SCREENS = {"screen_ge": (">=", 0), "screen_gt": (">", 0), "screen_le": ("<=", 60)}


@dataclass(frozen=True)
class Step:
    name: str
    loaded: Scalar
    result: Scalar
    expression: str  # In terms of `x`, which has the loaded type.

    @property
    def clause(self) -> str:
        """For a summary, after the noun for the values."""
        return f" (each {STEPS[self.name]})" if STEPS[self.name] else ""

    @property
    def parameters(self) -> dict[str, object]:
        return {"step": self.name, "loaded": self.loaded.name, "type": self.result.name}

    def applied_to(self, value: str) -> str:
        return value if self.name == "plain" else f"prepare({value})"


def step_of(choice: Choice, result: Scalar) -> Step:
    name = choice.word("step", STEPS)

    def resized(kind: str, bits: int) -> Scalar:
        choice.require(f"{kind}{bits}" in BUILT_IN_SCALARS, f"there is no type `{kind}{bits}`")
        return BUILT_IN_SCALARS[f"{kind}{bits}"]

    if name in PACKED_NEGATIONS:
        choice.require(result.name == "u32", "the step needs a `u32`")
        return Step(name, result, result, PACKED_NEGATIONS[name])
    if name in ("abs", "magnitude", *SCREENS):
        choice.require(not result.is_unsigned, "the step needs a sign")
    if name in ("magnitude", "shift", "rewiden_u", "rewiden_s"):
        choice.require(not result.is_float, "the step needs an integer")
    half_kind = "u" if name.endswith("_u") else "i"
    if name.startswith("widen"):
        return Step(name, resized(half_kind, result.bits // 2), result, "x")
    if name.startswith("rewiden"):
        half = resized(half_kind, result.bits // 2)
        return Step(name, BUILT_IN_SCALARS["u64"], result, f"({half})x")
    if name == "narrow":
        return Step(name, resized(result.name[0], result.bits * 2), result, f"({result})x")
    return Step(name, result, result, _in_place(name, result))


def _in_place(name: str, scalar: Scalar) -> str:
    if name in SCREENS:
        relation, bound = SCREENS[name]
        test = f"({expressions.absolute(scalar, 'x')}) {relation} {scalar.literal(bound)}"
        return f"{test} ? x : {scalar.literal(7)}"
    match name:
        case "negate":
            return expressions.negate(scalar, "x")
        case "abs":
            return expressions.absolute(scalar, "x")
        case "magnitude":
            return expressions.extreme(scalar, "max", "x", expressions.negate(scalar, "x"))
        case "clamp":
            low, high = (30, 200) if scalar.is_unsigned else (-70, 80)
            raised = expressions.extreme(scalar, "max", "x", scalar.literal(low))
            return expressions.extreme(scalar, "min", raised, scalar.literal(high))
        case "scale":
            return expressions.wrapping(scalar, "{0} * 37", "x")
        case "shift":
            return "x >> 3"
    return "x"
