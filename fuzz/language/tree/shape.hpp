// The types of a program. A value is a row of cells, one for each scalar in it; bytes matter only
// where it meets the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/operations/types.hpp"

namespace miscue::fuzz {

/// The first ones are the scalar types, in the order of `Type`.
using ShapeId = std::uint16_t;

constexpr ShapeId shape_of(Type type) {
    return static_cast<ShapeId>(type);
}
constexpr bool is_scalar(ShapeId shape) {
    return shape < all_types.size();
}
constexpr Type type_of(ShapeId scalar) {
    return static_cast<Type>(scalar);
}

enum class Form : std::uint8_t { scalar, array, vector, record, pointer };

struct Field {
    ShapeId shape = 0;
    unsigned bits = 0;     ///< A bit-field's width; otherwise 0.
    bool dropped = false;  ///< An edit took it out of the text. It keeps its cells.

    bool operator==(const Field&) const = default;
};

struct Shape {
    Form form = Form::scalar;
    ShapeId element = 0;          ///< Of an array, vector or pointer; a union's unused member.
    unsigned count = 0;           ///< Of an array or vector.
    std::vector<Field> fields{};  ///< Of a record or vector.
    bool packed = false;
    bool is_union = false;
    unsigned alignment = 0;  ///< What `alignas` asks for, if anything.
    unsigned cells = 1;

    bool operator==(const Shape&) const = default;
};

/// One cell, and where it lies in memory.
struct Leaf {
    Type type = Type::i32;
    std::size_t bit_offset = 0;
    unsigned bits = 0;
    bool dropped = false;
    std::string path;  ///< Such as `.m1[2]`.
};

struct Layout {
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::vector<Leaf> leaves;
};

class Shapes {
public:
    Shapes();

    const Shape& operator[](ShapeId id) const { return table_[id]; }
    Shape& operator[](ShapeId id) { return table_[id]; }

    /// Equal shapes share an id.
    ShapeId add(Shape shape);
    ShapeId array(ShapeId element, unsigned count);
    ShapeId vector(Type element, unsigned count);
    ShapeId pointer(ShapeId target);

    /// How many members or elements it has.
    [[nodiscard]] unsigned part_count(ShapeId id) const;
    [[nodiscard]] unsigned first_cell(ShapeId record, std::size_t field) const;
    [[nodiscard]] std::string field_name(ShapeId record, std::size_t field) const;
    [[nodiscard]] bool has_bit_fields(ShapeId id) const;
    /// Whether it is scalars of one type with nothing between them.
    [[nodiscard]] bool is_flat(ShapeId id) const;
    /// The scalars' type in a flat shape.
    [[nodiscard]] Type flat_type(ShapeId id) const;
    /// As the Itanium C++ ABI has it.
    [[nodiscard]] Layout layout(ShapeId id) const;

private:
    std::vector<Shape> table_;
};

/// What a bit-field of this width holds after `value` is stored in it. A width of 0 keeps all.
Bits fit_field(Type type, unsigned bits, Bits value);

}  // namespace miscue::fuzz
