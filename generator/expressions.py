"""C++ expressions that are defined for every input: integers wrap around, and never overflow.

Operands must be postfix or cast expressions, and the result has the operands' type.
"""

from generator.c_types import Scalar


def cast(source: Scalar, target: Scalar, value: str) -> str:
    return value if source == target else f"({target}){value}"


def wrapping(scalar: Scalar, formula: str, *operands: str) -> str:
    """`formula` with its `{0}`, `{1}` filled in. Integers of up to 16 bits must fit an `int`."""
    if scalar.is_float or scalar == scalar.as_unsigned.promoted:
        return formula.format(*operands)
    if scalar.bits >= 32:
        operands = tuple(f"({scalar.as_unsigned}){operand}" for operand in operands)
    return f"({scalar})({formula.format(*operands)})"


def negate(scalar: Scalar, x: str) -> str:
    if scalar.name == "f16":
        return f"__hneg({x})"
    return wrapping(scalar, "-{0}" if scalar.is_float or scalar.bits < 32 else "0 - {0}", x)


def absolute(scalar: Scalar, x: str) -> str:
    if scalar.is_float:
        return {16: "__habs", 32: "fabsf", 64: "fabs"}[scalar.bits] + f"({x})"
    return x if scalar.is_unsigned else f"{x} < 0 ? {negate(scalar, x)} : {x}"


def extreme(scalar: Scalar, which: str, x: str, y: str) -> str:
    """A call of the library's `min` or `max`. The operands may be any expressions."""
    if scalar.is_float:
        return f"f{which}{'f' if scalar.bits == 32 else ''}({x}, {y})"
    return f"({scalar}){which}({x}, {y})" if scalar.bits < 32 else f"{which}({x}, {y})"


def distance(scalar: Scalar, x: str, y: str) -> str:
    if scalar.is_float:
        return absolute(scalar, f"__hsub({x}, {y})" if scalar.bits == 16 else f"{x} - {y}")
    rising, falling = wrapping(scalar, "{0} - {1}", y, x), wrapping(scalar, "{0} - {1}", x, y)
    return f"{x} < {y} ? {rising} : {falling}"


def with_product(scalar: Scalar, formula: str, x: str, y: str) -> str:
    """As `wrapping`, for a formula that begins `{0} * {1}`, which can overflow an `int`."""
    return wrapping(scalar, f"(unsigned){formula}" if scalar.name == "u16" else formula, x, y)


def to_bits(scalar: Scalar, x: str) -> str:
    """The unsigned integer that has the bits of `x`."""
    if scalar.name == "f32":
        return f"__float_as_uint({x})"
    if scalar.name == "f64":
        return f"(unsigned long long)__double_as_longlong({x})"
    return cast(scalar, scalar.as_unsigned, x)


def from_bits(scalar: Scalar, bits: str) -> str:
    if scalar.name == "f32":
        return f"__uint_as_float({bits})"
    if scalar.name == "f64":
        return f"__longlong_as_double((long long){bits})"
    return cast(scalar.as_unsigned, scalar, bits)


def reverse_bytes(scalar: Scalar, x: str) -> str:
    bits = to_bits(scalar, x)
    reversal = {
        8: bits,
        16: f"({bits} << 8 | {bits} >> 8)",
        32: f"__byte_perm({bits}, 0, 0x0123)",
        64: f"((unsigned long long)__byte_perm((unsigned){x}, 0, 0x0123) << 32 |\n"
        f"        __byte_perm((unsigned)({x} >> 32), 0, 0x0123))",
    }
    return f"({scalar}){reversal[scalar.bits]}"
