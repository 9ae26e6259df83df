"""`shared_minmax`: each block reduces its values to their minimum and maximum."""

from generator import expressions
from generator.c_types import SCALARS, Scalar, scalar_of
from generator.family_file import Choice
from generator.kernel import OLDEST_ARCH, Kernel, pointer, round_up, unsigned
from generator.steps import Step, step_of

WARP = 32
REDUX_ARCH = 80
PACKED_BYTES = 16
STRIDED_ITEMS = 3
BLOCKS_PER_ATOMIC = 2

LOADS = {
    "single": "one to a thread",
    "strided": "several to a thread",
    "packed": "out of one `uint4` for each thread",
}
TREE_REDUCTIONS = {
    "halving": "by halving",
    "interleaved": "by interleaved pairs",
    "unrolled": "by unrolled halving",
}
WARP_REDUCTIONS = {
    "shuffle": "by shuffling down",
    "butterfly": "by butterfly shuffles",
    "redux": "with `__reduce_min_sync` and `__reduce_max_sync`",
}
REDUCTIONS = TREE_REDUCTIONS | WARP_REDUCTIONS
IDLE = {"wait": "wait at the barriers", "exit": "return early"}
OUTPUTS = {
    "block": "Each block stores its pair",
    "atomic": "Every two blocks merge their pairs by atomics",
    "argmin": "Each block stores its pair and the first place of its minimum",
}


def block_count(block: int) -> int:
    """A block gives only one result, so there are many: the reference fills each differently."""
    return 14 if block <= 100 else 8


def build_original(choice: Choice) -> Kernel:
    block = int(choice.word("block", ("32", "64", "128", "256")))
    scalar = SCALARS["u16"]
    span = block * PACKED_BYTES // scalar.size
    return Kernel(
        summary="Each thread reads a `uint4` as eight `unsigned short` and keeps their minimum "
        "and maximum in two shared arrays, which the block halves to one pair; idle threads "
        "return early",
        grid=(block_count(block), 1, 1),
        block=(block, 1, 1),
        arguments=[
            pointer("const uint4", "in"),
            pointer(str(scalar), "out_low"),
            pointer(str(scalar), "out_high"),
        ],
        parameters={
            **Step("plain", scalar, scalar, "x").parameters,
            "count": block_count(block) * span,
            "span": span,
            "output": "block",
            "result": scalar.name,
        },
        context={"block": block},
    )


def build_reduce(choice: Choice) -> Kernel:
    scalar = scalar_of(choice, "type")
    step = step_of(choice, scalar)
    load = choice.word("load", LOADS)
    ragged = choice.word("end", ("even", "ragged")) == "ragged"
    block = choice.number("block", WARP, 1024)
    reduction = choice.word("reduction", REDUCTIONS)
    idle = choice.word("idle", IDLE)
    memory = choice.word("memory", ("static", "dynamic"))
    output = choice.word("output", OUTPUTS)
    floored = choice.word("compare", ("call", "ternary", "if", "relu")) == "relu"
    choice.require(not floored or scalar.name == "i32", "the ReLU intrinsics take `int`")
    by_warp = reduction in WARP_REDUCTIONS
    choice.require(not by_warp or block % WARP == 0, "the full mask needs whole warps")
    choice.require(
        reduction != "redux" or scalar.promoted.name in ("u32", "i32"), "`redux` takes no such type"
    )
    choice.require(output != "atomic" or not scalar.is_float, "`atomicMin` takes no floats")

    items = {"single": 1, "strided": STRIDED_ITEMS}.get(load, PACKED_BYTES // step.loaded.size)
    blocks = block_count(block)
    per_load = items if load == "packed" else 1
    block_loads = block * items // per_load
    loads = blocks * block_loads - (block_loads * 3 // 5 if ragged else 0)
    result = scalar.promoted if output == "atomic" else scalar
    entries = block // WARP if by_warp else block
    return Kernel(
        summary=f"A block takes `{scalar}` values{step.clause}, {LOADS[load]}, and finds their "
        f"minimum and maximum{', floored at zero,' if floored else ''} {REDUCTIONS[reduction]}, "
        f"through {memory} shared memory; idle threads {IDLE[idle]}. {OUTPUTS[output]}",
        grid=(blocks, 1, 1),
        block=(block, 1, 1),
        arguments=[
            pointer("const uint4" if load == "packed" else f"const {step.loaded}", "in"),
            *([unsigned("count", loads)] if ragged else []),
            pointer(str(result), "out_low"),
            pointer(str(result), "out_high"),
            *([pointer("unsigned", "out_place")] if output == "argmin" else []),
        ],
        parameters={
            **step.parameters,
            "count": loads * per_load,
            "span": block * items * (BLOCKS_PER_ATOMIC if output == "atomic" else 1),
            "output": output,
            "result": result.name,
            **({"floored": True} if floored else {}),
        },
        context={
            **choice.values,
            "type": scalar,
            "step": step,
            "items": items,
            "size": "blockDim.x" if memory == "dynamic" else block,
            "entries": entries,
            "by_warp": by_warp,
            "halves": [1 << level for level in reversed(range((block - 1).bit_length()))],
            "uneven": block.bit_count() > 1,
            "blocks_per_result": BLOCKS_PER_ATOMIC,
            "promote": expressions.cast(scalar, scalar.promoted, ""),
            "demote": expressions.cast(scalar.promoted, scalar, ""),
            "lower": expressions.extreme(scalar, "min", "a.low", "b.low"),
            "higher": expressions.extreme(scalar, "max", "a.high", "b.high"),
        },
        shared_bytes=entries * _range_size(scalar, output) if memory == "dynamic" else 0,
        min_arch=REDUX_ARCH if reduction == "redux" else OLDEST_ARCH,
    )


def _range_size(scalar: Scalar, output: str) -> int:
    """The size of the template's `Range`."""
    if output != "argmin":
        return 2 * scalar.size
    return round_up(2 * scalar.size + 4, max(scalar.size, 4))
