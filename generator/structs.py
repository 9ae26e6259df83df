"""Lays out the structs that a family file declares under `[types]`, as the x86-64 ABI does."""

import re
from dataclasses import dataclass, replace

from generator.c_types import BUILT_IN_SCALARS, SCALARS, VECTORS, Scalar, Vector
from generator.kernel import round_up
from generator.table import Table, unknown

FIELD = re.compile(r"(?P<type>\w+) (?P<name>\w+)(?:\[(?P<count>[1-9]\d*)\]|:(?P<bits>[1-9]\d*))?")
PLAIN_TYPES = {**VECTORS, "f16": Vector(SCALARS["f16"], 1)}


@dataclass(frozen=True)
class Leaf:
    """A scalar within a type. A bit-field has `bits` bits from bit `shift` of the scalar."""

    path: str
    scalar: Scalar
    offset: int
    bits: int = 0
    shift: int = 0


@dataclass(frozen=True)
class Definition:
    name: str
    fields: tuple[str, ...]
    packed: bool = False


@dataclass(frozen=True)
class DataType:
    spelling: str
    size: int
    alignment: int
    leaves: tuple[Leaf, ...]
    definitions: tuple[Definition, ...] = ()  # Each comes after those that it uses.

    def __str__(self) -> str:
        return self.spelling


def type_names(types: Table) -> list[str]:
    return [*PLAIN_TYPES, *types.values]


def resolve_type(name: str, types: Table, enclosing: tuple[str, ...] = ()) -> DataType:
    """The type called `name`, which is one of `type_names(types)`."""
    if name in PLAIN_TYPES:
        vector = PLAIN_TYPES[name]
        leaves = tuple(
            Leaf(path, vector.element, i * vector.element.size)
            for i, path in enumerate(vector.paths)
        )
        return DataType(str(vector), vector.size, vector.alignment, leaves)
    if name in enclosing:
        raise types.error(name, "contains itself")
    words = types.words(name)
    packed = words[0] == "packed" and len(words) > 1
    struct = _StructBuilder(packed)
    for text in words[packed:]:
        field = FIELD.fullmatch(text)
        if field is None:
            raise types.error(name, f"`{text}` is not `type name`, with an optional `[N]` or `:N`")
        if field["type"] not in type_names(types):
            raise types.error(name, unknown("type", field["type"], type_names(types)))
        inner = resolve_type(field["type"], types, (*enclosing, name))
        if packed and (field["type"] not in BUILT_IN_SCALARS or field["bits"] or field["count"]):
            raise types.error(name, f"`{text}` must be a plain scalar, since the struct is packed")
        if field["bits"] is None:
            struct.add(inner, field["name"], int(field["count"] or 0))
            continue
        scalar = SCALARS.get(field["type"])
        if scalar is None or scalar.is_float or int(field["bits"]) > scalar.bits:
            raise types.error(name, f"`{text}` needs an integer type of at least that width")
        struct.add_bit_field(scalar, field["name"], int(field["bits"]))
    return struct.finish(name.title().replace("_", ""))


class _StructBuilder:
    def __init__(self, packed: bool = False) -> None:
        self._packed = packed
        self._end_bit = 0
        self._alignment = 1
        self._leaves: list[Leaf] = []
        self._fields: list[str] = []
        self._definitions: list[Definition] = []

    def add(self, inner: DataType, name: str, array_length: int) -> None:
        alignment = 1 if self._packed else inner.alignment
        offset = round_up(self._end_bit, 8 * alignment) // 8
        for path in [f".{name}[{i}]" for i in range(array_length)] or [f".{name}"]:
            self._leaves += [
                replace(leaf, path=path + leaf.path, offset=offset + leaf.offset)
                for leaf in inner.leaves
            ]
            offset += inner.size
        self._end_bit = 8 * offset
        self._alignment = max(self._alignment, alignment)
        self._fields.append(f"{inner} {name}" + (f"[{array_length}]" if array_length else ""))
        self._definitions += [item for item in inner.definitions if item not in self._definitions]

    def add_bit_field(self, scalar: Scalar, name: str, bits: int) -> None:
        if self._end_bit % scalar.bits + bits > scalar.bits:
            self._end_bit = round_up(self._end_bit, scalar.bits)
        unit, shift = divmod(self._end_bit, scalar.bits)
        self._leaves.append(Leaf(f".{name}", scalar, unit * scalar.size, bits, shift))
        self._end_bit += bits
        self._alignment = max(self._alignment, scalar.size)
        self._fields.append(f"{scalar} {name} : {bits}")

    def finish(self, spelling: str) -> DataType:
        size = round_up(self._end_bit, 8 * self._alignment) // 8
        definitions = (*self._definitions, Definition(spelling, tuple(self._fields), self._packed))
        return DataType(spelling, size, self._alignment, tuple(self._leaves), definitions)


def unpacked(packed: DataType, spelling: str) -> DataType:
    """A struct with a whole scalar for each leaf of `packed`, in the same order."""
    struct = _StructBuilder()
    for leaf in packed.leaves:
        plain = DataType(str(leaf.scalar), leaf.scalar.size, leaf.scalar.size, ())
        name = re.sub(r"\W+", "_", leaf.path).strip("_")
        struct.add(replace(plain, leaves=(Leaf("", leaf.scalar, 0),)), name, 0)
    return struct.finish(spelling)
