"""`struct_split`: each thread picks one member of a struct, and stores it."""

from dataclasses import dataclass, replace

from generator import expressions
from generator.c_types import Scalar
from generator.covering import stable_hash
from generator.family_file import Choice
from generator.kernel import (
    OLDEST_ARCH,
    Argument,
    Constant,
    Kernel,
    pointer,
    round_up,
    unsigned,
)
from generator.structs import DataType, resolve_type, type_names, unpacked

BLOCK = 64
CONSTANT_RECORDS = 7
HALF_ARITHMETIC_ARCH = 53
MEMBER_NAMES = ("first", "second", "third", "fourth", "fifth", "sixth")

LAYOUTS = {
    "natural": "",
    "padded": " with a byte before each",
    "packed": " packed, with a byte before each",
    "spread": " each aligned to 16 bytes",
    "align32": " aligned to 32 bytes as a whole",
}
SELECTIONS = {
    "if": "`if`",
    "branch": "a store in each branch",
    "ternary": "`?:`",
    "switch": "`switch`",
    "pointer": "pointer",
    "reference": "reference",
    "index": "index",
    "table": "a table of pointers",
}
CONDITIONS = {
    "thread": "the thread's number",
    "data": "a value loaded for each thread",
    "warp": "the warp's number",
    "block": "the block's number",
    "argument": "a kernel argument",
}
HOMES = {
    "local": "copied from global memory",
    "global": "in global memory",
    "shared": "in shared memory",
    "constant": "in constant memory",
    "parameter": "passed as a kernel parameter",
    "inlined": "returned by an inlined call",
    "noinline": "returned by a `__noinline__` call",
}
ARITHMETIC = {
    "copy": "it",
    "negate": "its negative",
    "abs": "its absolute value",
    "max": "the larger of it and the last member",
    "distance": "its distance from the last member",
    "mul_add": "its product with the last member, plus 5",
    "mul_sub": "its product with the last member, less itself",
    "divide": "its quotient by the last member (floats) or by 7 (integers)",
    "excess": "zero if it is less than the last member, and else their difference",
    "surplus": "its difference from the last member if it is greater, and else zero",
}
REDIRECT_MEMBERS = 4
READS = {
    "direct": "the local",
    "own": "the local or the global, through a second pointer",
    "spare": "another local or the global, through a second pointer",
}


@dataclass(frozen=True)
class RecordLayout:
    offsets: list[int]
    size: int


def lay_out_record(member: DataType, count: int, layout: str) -> RecordLayout:
    member_alignment = {"packed": 1, "spread": 16}.get(layout, member.alignment)
    tag_size = 1 if layout in ("padded", "packed") else 0
    offsets, end = [], 0
    for _ in range(count):
        offsets.append(round_up(end + tag_size, member_alignment))
        end = offsets[-1] + member.size
    return RecordLayout(offsets, round_up(end, 32 if layout == "align32" else member_alignment))


def build_original(choice: Choice) -> Kernel:
    member = _member_of(choice)
    record = lay_out_record(member, 2, "natural")
    return Kernel(
        summary=f"A struct of two `{member}` is copied from global memory into a local; "
        "thread 0 stores its first member, and thread 1 its second",
        grid=(1, 1, 1),
        block=(2, 1, 1),
        arguments=[pointer("const Pair", "records"), pointer(str(member), "out")],
        parameters={
            **_shape_parameters(member, member, record),
            "blocks": 1,
            "block": 2,
            "records": 1,
            "reversed": False,
            "condition": "thread",
            "arithmetic": "copy",
        },
        context={"member": member},
    )


def build_select(choice: Choice) -> Kernel:
    member = _member_of(choice)
    count = choice.number("count", 2, len(MEMBER_NAMES))
    layout = choice.word("layout", LAYOUTS)
    select = choice.word("select", SELECTIONS)
    condition = choice.word("condition", CONDITIONS)
    home = choice.word("home", HOMES)
    arithmetic = choice.word("arithmetic", ARITHMETIC)
    has_half = any(leaf.scalar.name == "f16" for leaf in member.leaves)
    _check(choice, member, has_half)

    record = lay_out_record(member, count, layout)
    part = choice.values.get("part", "whole")
    if part != "whole":
        member = _only_leaf(choice, member)
    converted = part != "whole" or any(leaf.bits for leaf in member.leaves)
    result = unpacked(member, "Result") if converted else member
    names = [f"members[{k}]" for k in range(count)] if select == "index" else MEMBER_NAMES[:count]
    which = stable_hash(choice.name) % count
    records = {"constant": CONSTANT_RECORDS, "parameter": 1}.get(home, count * BLOCK)
    return Kernel(
        summary=f"A struct of {count} `{member}`{LAYOUTS[layout]} is {HOMES[home]}; "
        f"{CONDITIONS[condition]} picks a member by {SELECTIONS[select]}, "
        f"and the thread stores {ARITHMETIC[arithmetic]}"
        + ("" if part == "whole" else f" (only the field `{part}`)"),
        grid=(count, 1, 1),
        block=(BLOCK, 1, 1),
        arguments=[*_inputs(home, condition, which), pointer(str(result), "out")],
        parameters={
            **_shape_parameters(member, result, record),
            "blocks": count,
            "block": BLOCK,
            "records": records,
            "reversed": home == "shared",
            "condition": condition,
            "arithmetic": arithmetic,
            **({"which": which} if condition == "argument" else {}),
        },
        context={
            **choice.values,
            "member": member,
            "result": result,
            "definitions": member.definitions + (() if result is member else result.definitions),
            "count": count,
            "names": names,
            "record_size": record.size,
            "records": records,
            "block": BLOCK,
            "statements": _statements(member, arithmetic),
            "uses_last": _uses_last(member, arithmetic),
        },
        min_arch=HALF_ARITHMETIC_ARCH if has_half else OLDEST_ARCH,
        includes=("cuda_fp16.h",) if has_half else (),
        constants=[Constant("records", records * record.size)] if home == "constant" else [],
    )


def build_redirect(choice: Choice) -> Kernel:
    member = _member_of(choice)
    select = choice.word("select", ("if", "ternary", "reference"))
    condition = choice.word("condition", ("thread", "data", "warp", "block"))
    read = choice.word("read", READS)
    choice.require(
        all(not leaf.bits and leaf.scalar.name != "f16" for leaf in member.leaves),
        "the member may hold no bit-field or half",
    )
    record = lay_out_record(member, REDIRECT_MEMBERS, "natural")
    return Kernel(
        summary=f"Each thread stores a `{member}` in a local or in global memory, which "
        f"{CONDITIONS[condition]} picks by {SELECTIONS[select]}. Then it reads {READS[read]}",
        grid=(REDIRECT_MEMBERS, 1, 1),
        block=(BLOCK, 1, 1),
        arguments=[
            *_inputs("global", condition, 0),
            pointer(str(member), "out"),
            pointer(str(member), "seen"),
        ],
        parameters={
            **_shape_parameters(member, member, record),
            "blocks": REDIRECT_MEMBERS,
            "block": BLOCK,
            "records": REDIRECT_MEMBERS * BLOCK,
            "reversed": False,
            "condition": condition,
            "arithmetic": "copy",
            "read": read,
        },
        context={
            **choice.values,
            "member": member,
            "definitions": member.definitions,
            "count": REDIRECT_MEMBERS,
            "record_size": record.size,
        },
    )


def _member_of(choice: Choice) -> DataType:
    return resolve_type(choice.word("member", type_names(choice.types)), choice.types)


def _only_leaf(choice: Choice, member: DataType) -> DataType:
    """The same type, of which the kernel and the reference use only the axis `part`."""
    leaves = {leaf.path.removeprefix("."): leaf for leaf in member.leaves}
    return replace(member, leaves=(leaves[choice.word("part", leaves)],))


def _check(choice: Choice, member: DataType, has_half: bool) -> None:
    layout, select = choice.text("layout"), choice.text("select")
    choice.require(
        layout != "packed"
        or (select in ("if", "branch", "switch") and not member.leaves[0].path and not has_half),
        "a packed member is misaligned, so nothing may point or refer to it",
    )
    choice.require(
        select != "index" or layout in ("natural", "align32"),
        "an array has no gaps between members",
    )
    choice.require(
        not has_half or choice.text("arithmetic") not in ("mul_sub", "divide", "excess", "surplus"),
        "that arithmetic has no exact form on halves",
    )


def _inputs(home: str, condition: str, which: int) -> list[Argument]:
    arguments = []
    if home == "parameter":
        arguments.append(Argument("Record record", ({"contents": "records"},)))
    elif home != "constant":
        arguments.append(pointer("const Record", "records"))
    if condition == "data":
        arguments.append(pointer("const unsigned char", "choices"))
    elif condition == "argument":
        arguments.append(unsigned("which", which))
    return arguments


def _shape_parameters(
    member: DataType, result: DataType, record: RecordLayout
) -> dict[str, object]:
    leaves = [
        {
            "name": leaf.path.removeprefix("."),
            "type": leaf.scalar.name,
            "offset": leaf.offset,
            **({"result_offset": stored.offset} if stored.offset != leaf.offset else {}),
            **({"bits": leaf.bits, "shift": leaf.shift} if leaf.bits else {}),
        }
        for leaf, stored in zip(member.leaves, result.leaves, strict=True)
    ]
    return {
        "leaves": leaves,
        "member_offsets": record.offsets,
        "record_size": record.size,
        "result_size": result.size,
    }


def _uses_last(member: DataType, arithmetic: str) -> bool:
    if arithmetic == "divide":
        return any(leaf.scalar.is_float for leaf in member.leaves)
    return arithmetic not in ("copy", "negate", "abs")


def _statements(member: DataType, arithmetic: str) -> list[str]:
    statements = []
    for leaf in member.leaves:
        target = f"value{leaf.path}"
        # A narrow bit-field is promoted to `int`, whatever its declared type.
        prefix = f"({leaf.scalar})" if leaf.bits else ""
        x, y = f"{prefix}{target}", f"{prefix}last{leaf.path}"
        result = _compute(leaf.scalar, arithmetic, x, y)
        if result != x:
            statements.append(f"{target} = {result};")
    return statements


def _compute(scalar: Scalar, arithmetic: str, x: str, y: str) -> str:
    is_half = scalar.name == "f16"
    match arithmetic:
        case "negate":
            return expressions.negate(scalar, x)
        case "abs":
            return expressions.absolute(scalar, x)
        case "max" if is_half:
            return f"__hgt({x}, {y}) ? {x} : {y}"
        case "max":
            return expressions.extreme(scalar, "max", x, y)
        case "distance":
            return expressions.distance(scalar, x, y)
        case "mul_add" if is_half:
            return f"__hfma({x}, {y}, __float2half(5.0f))"
        case "mul_add":
            five = scalar.literal(5) if scalar.is_float else "5"
            return expressions.with_product(scalar, f"{{0}} * {{1}} + {five}", x, y)
        case "mul_sub":
            return expressions.with_product(scalar, "{0} * {1} - {0}", x, y)
        case "divide":
            return f"{x} / {y if scalar.is_float else 7}"
        # These may subtract signed values: the reference keeps the last member at or above zero.
        case "excess":
            return f"{x} < {y} ? 0 : {x} - {y}"
        case "surplus":
            return f"{x} > {y} ? {x} - {y} : 0"
    return x
