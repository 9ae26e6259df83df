"""`reinterpret`: a value in registers is read, or changed, as lanes of another type."""

from dataclasses import dataclass

from generator import expressions
from generator.c_types import SCALARS, VECTORS, Scalar, Vector, scalar_of, vector_of
from generator.family_file import Choice
from generator.kernel import Argument, Kernel, pointer
from generator.steps import Step, step_of

BLOCK = 32
LEAST_BLOCKS = 4

METHODS = {
    "memcpy": "through `memcpy` of the whole",
    "memcpy_lane": "through `memcpy` of one lane",
    "bit_cast": "through a bit cast",
    "bytes": "through its bytes",
    "shifts": "by shifts",
    "byte_perm": "with `__byte_perm`",
    "intrinsic": "with intrinsics such as `__float_as_uint`",
    "memory": "straight from memory",
}
INDICES = {
    "all": "every lane",
    "odd": "each odd lane",
    "bottom": "the lowest lane",
    "top": "the highest lane",
    "data": "the lane whose number it loads",
    "thread": "the lane that its own number picks",
    "block": "the lane that its block's number picks",
}
CHANGES = {
    "replace": "replaces",
    "increment": "increments",
    "negate": "negates",
    "swap": "swaps with its mirror image",
    "reverse": "reverses the bytes of",
}
MAGNITUDES = {
    "mask": "({unsigned})((({unsigned})x ^ ({unsigned})(x >> {top})) - ({unsigned})(x >> {top}))",
    "ternary": "x < 0 ? ({unsigned})(0 - ({unsigned})x) : ({unsigned})x",
    "llabs": "({unsigned})llabs((long long)x)",
}
WRITE_HOMES = {"register": "a local", "shared": "shared memory", "global": "global memory"}
FIELD_HOMES = {"local": "a local array", "shared": "shared memory", "global": "global memory"}


@dataclass(frozen=True)
class Parts:
    """The whole as an array `parts` of unsigned integers, and the way back."""

    scalar: Scalar
    taken: list[str]
    rebuilt: str


@dataclass(frozen=True)
class View:
    """A whole, seen as lanes, and the lanes that a thread works on."""

    whole: Vector
    lane: Scalar
    index: str

    @property
    def lanes(self) -> int:
        return self.whole.size // self.lane.size

    @property
    def constant_lanes(self) -> list[int]:
        """Empty if the lane is known only at run time."""
        every = list(range(self.lanes))
        known = {"all": every, "odd": every[1::2], "bottom": every[:1], "top": every[-1:]}
        return known.get(self.index, [])

    @property
    def blocks(self) -> int:
        return max(LEAST_BLOCKS, self.lanes if self.index == "block" else 0)

    @property
    def arguments(self) -> list[Argument]:
        return [pointer("const unsigned char", "indices")] if self.index == "data" else []

    @property
    def parameters(self) -> dict[str, object]:
        return {
            "elements": self.whole.count,
            "lane": self.lane.name,
            "index": "constant" if self.constant_lanes else self.index,
            **({"lanes": self.constant_lanes} if self.constant_lanes else {}),
            "blocks": self.blocks,
            "block": BLOCK,
        }


def build_read(choice: Choice) -> Kernel:
    view = _view_of(choice, scalar_of(choice, "lane"))
    step = step_of(choice, view.whole.element)
    method = _method_of(choice, view)
    result = view.lane if choice.text("result") == "same" else scalar_of(choice, "result")
    choice.require(result == view.lane or not view.lane.is_float, "a float lane is stored as it is")
    choice.require(method != "memory" or step.name == "plain", "memory holds no computed value")
    source = pointer(f"const {view.lane}", "in") if method == "memory" else _source(view, step)
    magnitude = _magnitude_of(choice, view.lane)
    stored = f"the magnitude of {INDICES[view.index]}" if magnitude else INDICES[view.index]
    return Kernel(
        summary=f"Each thread loads one `{view.whole}`{step.clause}, reads it as `{view.lane}` "
        f"{METHODS[method]}, and stores {stored} as `{result}`",
        grid=(view.blocks, 1, 1),
        block=(BLOCK, 1, 1),
        arguments=[source, *view.arguments, pointer(str(result), "out")],
        parameters={
            "action": "read",
            **step.parameters,
            **view.parameters,
            "result": result.name,
            **({"magnitude": view.lane.as_unsigned.name} if magnitude else {}),
        },
        context={
            **_lane_context(view, step, method),
            "conversion": expressions.cast(view.lane, result, ""),
            "magnitude": magnitude,
            "reads": method != "memory",
            "writes": False,
        },
    )


def build_write(choice: Choice) -> Kernel:
    view = _view_of(choice, scalar_of(choice, "lane"))
    step = step_of(choice, view.whole.element)
    method = _method_of(choice, view)
    change = choice.word("change", CHANGES)
    home = choice.word("home", WRITE_HOMES)
    choice.require(method != "memory" and view.lanes > 1, "it needs several lanes, in registers")
    choice.require(change == "replace" or not view.lane.is_float, "a float lane may be any NaN")
    values = [pointer(f"const {view.lane}", "values")] if change == "replace" else []
    return Kernel(
        summary=f"Each thread puts one `{view.whole}`{step.clause} in {WRITE_HOMES[home]}, sees it "
        f"as `{view.lane}` {METHODS[method]}, {CHANGES[change]} {INDICES[view.index]}, "
        "and stores the whole",
        grid=(view.blocks, 1, 1),
        block=(BLOCK, 1, 1),
        arguments=[_source(view, step), *view.arguments, *values, pointer(str(view.whole), "out")],
        parameters=_write_parameters(view, step, change, home),
        context={
            **_lane_context(view, step, method),
            "change": change,
            "changed": _changed(view.lane, change, "old"),
            "home": home,
            "reads": change != "replace",
            "writes": True,
        },
    )


def build_fields(choice: Choice) -> Kernel:
    whole = vector_of(choice, "whole")
    view = _view_of(choice, whole.element)
    change = choice.word("change", ("increment", "negate", "reverse"))
    home = choice.word("home", FIELD_HOMES)
    other = scalar_of(choice, "other")
    choice.require(whole.count > 1 and not whole.element.is_float, "it needs a vector of integers")
    choice.require(bool(view.constant_lanes), "a field has no run-time number")
    choice.require(other.size <= whole.size, "the union's other member must fit in the vector")
    return Kernel(
        summary=f"Each thread copies one `{whole}` into a union in {FIELD_HOMES[home]}, whose "
        f"unused first member holds `{other}`; it {CHANGES[change]} {INDICES[view.index]} in "
        "place, and the whole is read back",
        grid=(view.blocks, 1, 1),
        block=(BLOCK, 1, 1),
        arguments=[
            pointer(f"const {whole}", "in"),
            pointer("Slot" if home == "global" else str(whole), "out"),
        ],
        parameters=_write_parameters(view, Step("plain", view.lane, view.lane, "x"), change, home),
        context={
            "whole": whole,
            "other": other,
            "home": home,
            "block": BLOCK,
            "changed": _changed(view.lane, change, "old"),
            "paths": [whole.paths[lane] for lane in view.constant_lanes],
        },
    )


def _view_of(choice: Choice, lane: Scalar) -> View:
    view = View(vector_of(choice, "whole"), lane, choice.word("index", INDICES))
    choice.require(view.whole.size % lane.size == 0, "the lanes must fill the whole")
    choice.require(view.lanes > 1 or view.index == "all", "there is only one lane")
    return view


def _method_of(choice: Choice, view: View) -> str:
    method = choice.word("method", METHODS)
    has_float = view.whole.element.is_float or view.lane.is_float
    possible = {
        "bytes": not view.lane.is_float,
        "shifts": not has_float,
        "intrinsic": has_float,
        "byte_perm": view.whole.element.bits == 32 and view.lane.bits < 32,
    }
    choice.require(possible.get(method, True), "the method does not apply to these types")
    return method


def _magnitude_of(choice: Choice, lane: Scalar) -> str:
    """The unsigned magnitude of a lane `x`; empty unless the group has the axis `magnitude`."""
    if "magnitude" not in choice.values:
        return ""
    form = choice.word("magnitude", MAGNITUDES)
    choice.require(not lane.is_float and not lane.is_unsigned, "a magnitude needs a signed integer")
    choice.require(form != "llabs" or lane.bits < 64, "`llabs` of the lowest value is undefined")
    return MAGNITUDES[form].format(unsigned=lane.as_unsigned, top=lane.bits - 1)


def _loads_vector(view: View, step: Step) -> bool:
    return Vector(step.loaded, view.whole.count) in VECTORS.values()


def _source(view: View, step: Step) -> Argument:
    count = view.whole.count if _loads_vector(view, step) else 1
    return pointer(f"const {Vector(step.loaded, count)}", "in")


def _write_parameters(view: View, step: Step, change: str, home: str) -> dict[str, object]:
    return {
        "action": "write",
        **step.parameters,
        **view.parameters,
        "change": change,
        "reversed": home == "shared",
    }


def _lane_context(view: View, step: Step, method: str) -> dict[str, object]:
    whole = view.whole
    loaded_vector = _loads_vector(view, step) and step.name != "plain"
    if loaded_vector:
        loaded = [f"loaded{path}" for path in whole.paths]
    else:
        loaded = [f"in[{whole.count} * i + {k}]" for k in range(whole.count)]
    made = whole.make([step.applied_to(value) for value in loaded])
    return {
        "view": view,
        "whole": whole,
        "lane": view.lane,
        "step": step,
        "method": method,
        "block": BLOCK,
        "loaded_type": Vector(step.loaded, whole.count) if loaded_vector else None,
        "whole_value": "in[i]" if step.name == "plain" else made,
        "parts": _parts(view),
        "lane_from_bits": expressions.from_bits(view.lane, "bits"),
        "bits_from_lane": expressions.to_bits(view.lane, "value"),
    }


def _parts(view: View) -> Parts:
    whole, element = view.whole, view.whole.element
    values = [f"whole{path}" for path in whole.paths]
    if element.name == "f64" and view.lane.bits < 64:
        halves = [f"(unsigned)__double2{half}int({x})" for x in values for half in ("lo", "hi")]
        joined = [
            f"__hiloint2double((int)parts[{2 * k + 1}], (int)parts[{2 * k}])"
            for k in range(whole.count)
        ]
        return Parts(SCALARS["u32"], halves, whole.make(joined))
    return Parts(
        element.as_unsigned,
        [expressions.to_bits(element, value) for value in values],
        whole.make([expressions.from_bits(element, f"parts[{k}]") for k in range(whole.count)]),
    )


def _changed(lane: Scalar, change: str, old: str) -> str:
    """The new value of a lane, for the changes that need only its old value."""
    match change:
        case "increment":
            return expressions.wrapping(lane, "{0} + 1", old)
        case "negate":
            return expressions.negate(lane, old)
        case "reverse":
            return expressions.reverse_bytes(lane, old)
    return old
