#include "fuzz/language/tree/shape.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace miscue::fuzz {
namespace {

std::size_t round_up_to(std::size_t value, std::size_t unit) {
    return (value + unit - 1) / unit * unit;
}

void add_leaves(Layout& whole, const Layout& part, std::size_t bit_offset, const std::string& path,
                const Field& field) {
    for (Leaf leaf : part.leaves) {
        leaf.bit_offset += bit_offset;
        leaf.path.insert(0, path);
        leaf.dropped |= field.dropped;
        if (field.bits != 0) leaf.bits = field.bits;
        whole.leaves.push_back(std::move(leaf));
    }
}

}  // namespace

Shapes::Shapes() : table_(all_types.size()) {}

ShapeId Shapes::add(Shape shape) {
    if (shape.form == Form::array) shape.cells = shape.count * table_[shape.element].cells;
    if (!shape.fields.empty()) {
        shape.cells = 0;
        for (const Field& field : shape.fields) shape.cells += table_[field.shape].cells;
    }
    const auto id = static_cast<ShapeId>(std::ranges::find(table_, shape) - table_.begin());
    if (id == table_.size()) table_.push_back(std::move(shape));
    return id;
}

ShapeId Shapes::array(ShapeId element, unsigned count) {
    return add({.form = Form::array, .element = element, .count = count});
}

ShapeId Shapes::vector(Type element, unsigned count) {
    return add({.form = Form::vector,
                .element = shape_of(element),
                .count = count,
                .fields = std::vector<Field>(count, {.shape = shape_of(element)})});
}

ShapeId Shapes::pointer(ShapeId target) {
    return add({.form = Form::pointer, .element = target});
}

unsigned Shapes::part_count(ShapeId id) const {
    const Shape& shape = table_[id];
    return shape.fields.empty() ? shape.count : static_cast<unsigned>(shape.fields.size());
}

unsigned Shapes::first_cell(ShapeId record, std::size_t field) const {
    unsigned cell = 0;
    for (std::size_t i = 0; i < field; ++i) cell += table_[table_[record].fields[i].shape].cells;
    return cell;
}

std::string Shapes::field_name(ShapeId record, std::size_t field) const {
    if (table_[record].form == Form::vector) return {"xyzw"[field]};
    const auto& fields = table_[record].fields;
    return fmt::format("m{}", std::count_if(fields.begin(), fields.begin() + field,
                                            [](const Field& other) { return !other.dropped; }));
}

bool Shapes::has_bit_fields(ShapeId id) const {
    const Shape& shape = table_[id];
    if (shape.form == Form::array) return has_bit_fields(shape.element);
    return std::ranges::any_of(shape.fields, [&](const Field& field) {
        return field.bits != 0 || has_bit_fields(field.shape);
    });
}

bool Shapes::is_flat(ShapeId id) const {
    const Shape& shape = table_[id];
    if (shape.form == Form::array) return is_flat(shape.element);
    return shape.form == Form::scalar || shape.form == Form::vector;
}

Type Shapes::flat_type(ShapeId id) const {
    return is_scalar(id) ? type_of(id) : flat_type(table_[id].element);
}

Layout Shapes::layout(ShapeId id) const {
    Layout whole;
    if (is_scalar(id)) {
        whole.size = whole.alignment = size_of(type_of(id));
        whole.leaves.emplace_back().type = type_of(id);
        return whole;
    }
    const Shape& shape = table_[id];
    if (shape.form == Form::array) {
        const Layout part = layout(shape.element);
        for (unsigned i = 0; i < shape.count; ++i) {
            add_leaves(whole, part, i * part.size * 8, fmt::format("[{}]", i), {});
        }
        whole.size = part.size * shape.count;
        whole.alignment = part.alignment;
        return whole;
    }
    std::size_t bit = 0;
    for (std::size_t i = 0; i < shape.fields.size(); ++i) {
        const Field& field = shape.fields[i];
        const Layout part = layout(field.shape);
        const std::size_t unit = (shape.packed ? 1 : part.alignment) * 8;
        const bool fits = field.bits != 0 && bit % unit + field.bits <= unit;
        const std::size_t start = fits ? bit : round_up_to(bit, unit);
        add_leaves(whole, part, start, fmt::format(".{}", field_name(id, i)), field);
        if (field.dropped) continue;
        bit = start + (field.bits != 0 ? field.bits : part.size * 8);
        whole.alignment = std::max(whole.alignment, unit / 8);
    }
    whole.size = round_up_to(bit, 8) / 8;
    if (shape.form == Form::vector && shape.count != 3) whole.alignment = whole.size;
    const std::size_t other_member = shape.is_union ? size_of(type_of(shape.element)) : 1;
    whole.alignment = std::max({whole.alignment, other_member, std::size_t{shape.alignment}});
    whole.size = round_up_to(whole.size, whole.alignment);
    return whole;
}

Bits fit_field(Type type, unsigned bits, Bits value) {
    if (bits == 0) return value;
    const Bits low = value & (~Bits{0} >> (64 - bits));
    const Bits sign = is_signed(type) ? Bits{1} << (bits - 1) : 0;
    return ((low ^ sign) - sign) & mask_of(type);
}

}  // namespace miscue::fuzz
