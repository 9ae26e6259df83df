"""CUDA's scalar and vector types, under the manifest's names: `i16`, `f32x3`."""

from dataclasses import dataclass

from generator.family_file import Choice

COMPONENTS = ("x", "y", "z", "w")


@dataclass(frozen=True)
class Scalar:
    name: str
    spelling: str
    vector_stem: str

    def __str__(self) -> str:
        return self.spelling

    @property
    def bits(self) -> int:
        return int(self.name[1:])

    @property
    def size(self) -> int:
        return self.bits // 8

    @property
    def is_float(self) -> bool:
        return self.name[0] == "f"

    @property
    def is_unsigned(self) -> bool:
        return self.name[0] == "u"

    @property
    def as_unsigned(self) -> "Scalar":
        return SCALARS[f"u{self.bits}"]

    @property
    def promoted(self) -> "Scalar":
        """At least 32 bits, with the same sign."""
        return SCALARS[f"{self.name[0]}{max(self.bits, 32)}"]

    @property
    def lowest(self) -> str:
        if self.is_float:
            return "-INFINITY"
        if self.is_unsigned:
            return "0"
        return f"-{self.highest} - 1" if self.bits >= 32 else str(-(1 << (self.bits - 1)))

    @property
    def highest(self) -> str:
        if self.is_float:
            return "INFINITY"
        return hex((1 << (self.bits - (not self.is_unsigned))) - 1)

    def literal(self, value: float) -> str:
        if self.is_float:
            return f"{float(value)}{'f' if self.bits == 32 else ''}"
        suffixes = {"u32": "u", "i64": "ll", "u64": "ull"}
        return f"{int(value)}{suffixes.get(self.name, '')}"


SCALARS = {
    scalar.name: scalar
    for scalar in (
        Scalar("u8", "unsigned char", "uchar"),
        Scalar("i8", "signed char", "char"),
        Scalar("u16", "unsigned short", "ushort"),
        Scalar("i16", "short", "short"),
        Scalar("u32", "unsigned", "uint"),
        Scalar("i32", "int", "int"),
        Scalar("u64", "unsigned long long", "ulonglong"),
        Scalar("i64", "long long", "longlong"),
        Scalar("f16", "__half", "half"),
        Scalar("f32", "float", "float"),
        Scalar("f64", "double", "double"),
    )
}
BUILT_IN_SCALARS = {name: scalar for name, scalar in SCALARS.items() if name != "f16"}


@dataclass(frozen=True)
class Vector:
    """One of CUDA's vector types or, with a count of one, a plain scalar."""

    element: Scalar
    count: int

    def __str__(self) -> str:
        return str(self.element) if self.count == 1 else f"{self.element.vector_stem}{self.count}"

    @property
    def size(self) -> int:
        return self.element.size * self.count

    @property
    def alignment(self) -> int:
        return self.element.size if self.count == 3 else self.size

    @property
    def paths(self) -> list[str]:
        """What to append to a value of this type to reach each element."""
        return [""] if self.count == 1 else [f".{name}" for name in COMPONENTS[: self.count]]

    def make(self, elements: list[str]) -> str:
        return elements[0] if self.count == 1 else f"make_{self}({', '.join(elements)})"


# CUDA 13 deprecates the vectors of 32 bytes.
VECTORS = {
    scalar.name if count == 1 else f"{scalar.name}x{count}": Vector(scalar, count)
    for scalar in BUILT_IN_SCALARS.values()
    for count in (1, 2, 3, 4)
    if scalar.size * count < 32
}


def scalar_of(choice: Choice, axis: str) -> Scalar:
    return BUILT_IN_SCALARS[choice.word(axis, BUILT_IN_SCALARS)]


def vector_of(choice: Choice, axis: str) -> Vector:
    return VECTORS[choice.word(axis, VECTORS)]
