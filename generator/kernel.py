"""What a family computes for one case, and the finished case."""

from collections.abc import Mapping
from dataclasses import dataclass, field

Dim3 = tuple[int, int, int]
Part = Mapping[str, object]

OLDEST_ARCH = 50


@dataclass(frozen=True)
class Argument:
    """A kernel parameter: its C++ declaration, and the parts that make up its bytes."""

    declaration: str
    parts: tuple[Part, ...]


def pointer(pointee: str, name: str) -> Argument:
    """A pointer to the buffer that the reference calls by the same name."""
    return Argument(f"{pointee}* {name}", ({"address": name},))


def unsigned(name: str, value: int) -> Argument:
    return Argument(f"unsigned {name}", ({"type": "u32", "value": value},))


def integer(name: str, value: int) -> Argument:
    return Argument(f"int {name}", ({"type": "i32", "value": value},))


@dataclass(frozen=True)
class Constant:
    """A `__constant__` variable, filled from the input of the same name."""

    name: str
    size: int


@dataclass(frozen=True)
class Kernel:
    summary: str
    grid: Dim3
    block: Dim3
    arguments: list[Argument]
    parameters: Mapping[str, object]  # For the reference.
    context: Mapping[str, object]  # For the template.
    shared_bytes: int = 0
    min_arch: int = OLDEST_ARCH
    includes: tuple[str, ...] = ()
    constants: list[Constant] = field(default_factory=list)


@dataclass(frozen=True)
class Case:
    name: str
    family: str
    quick: bool
    kernel_name: str
    kernel: Kernel
    source: str
    pool: str = "full"
    batch: str = ""


def ceil_div(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)


def round_up(value: int, multiple: int) -> int:
    return ceil_div(value, multiple) * multiple


def grid_over(size: Dim3, block: Dim3) -> Dim3:
    return (ceil_div(size[0], block[0]), ceil_div(size[1], block[1]), ceil_div(size[2], block[2]))
