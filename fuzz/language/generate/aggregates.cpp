// Arrays, vectors and records: their shapes, and statements that handle them whole.
#include <algorithm>
#include <array>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {

/// The 16-bit floats are classes, which cannot go in vectors, unions or packed records.
Type Builder::plain_type() {
    const Type type = drawn_type();
    return header_of(type).empty() ? type : Type::u16;
}

ShapeId Builder::flat_shape(Type element, unsigned count) {
    if (count == 1) return shape_of(element);
    const bool has_vector =
        header_of(element).empty() && count <= (size_of(element) == 8 ? 2U : 4U);
    if (has_vector && swarm_.allows("vector") && !random_.one_in(3)) {
        return tree_.shapes.vector(element, count);
    }
    return swarm_.allows("array") ? tree_.shapes.array(shape_of(element), count)
                                  : shape_of(element);
}

ShapeId Builder::record_shape(unsigned depth) {
    Shape record{.form = Form::record};
    if (swarm_.has_trait(Choice::unions, random_)) {
        record.is_union = true;
        record.element =
            shape_of(random_.pick(std::array{Type::u8, Type::i32, Type::u64, Type::f32}));
        const Type type = plain_type();
        record.fields.push_back({.shape = flat_shape(type, random_.between(1, 4))});
        return tree_.shapes.add(std::move(record));
    }
    record.packed = swarm_.has_trait(Choice::packed, random_);
    if (!record.packed && swarm_.has_trait(Choice::aligned, random_)) {
        record.alignment = 4U << random_.below(3);
    }
    for (std::size_t n = random_.between(2, 5); n > 0; --n) {
        Type type = record.packed ? plain_type() : drawn_type();
        if (random_.one_in(3))
            type = random_.one_in(8) ? Type::boolean : random_.pick(integer_types);
        Field field{.shape = shape_of(type)};
        if (!record.packed && is_integer(type) && swarm_.has_trait(Choice::bit_fields, random_)) {
            field.bits = random_.between(1, width_of(type) - 1);
        } else if (!record.packed && type != Type::boolean &&
                   swarm_.has_trait(Choice::nested, random_)) {
            field.shape = depth > 0 && random_.one_in(3) ? record_shape(depth - 1)
                                                         : flat_shape(type, random_.between(2, 4));
        }
        record.fields.push_back(field);
    }
    return tree_.shapes.add(std::move(record));
}

ShapeId Builder::aggregate_shape(bool may_be_array) {
    if (!aggregates_.empty() && !random_.one_in(3)) {
        const ShapeId known = random_.pick(aggregates_);
        if (may_be_array || tree_.shapes[known].form != Form::array) return known;
    }
    const Choice choice =
        swarm_.draw(may_be_array ? Choice::array : Choice::vector, Choice::record, random_);
    ShapeId shape = shape_of(drawn_type());
    if (choice == Choice::record) {
        shape = record_shape(1);
    } else if (choice == Choice::vector && swarm_.allows("vector")) {
        const Type type = plain_type();
        shape = tree_.shapes.vector(type,
                                    size_of(type) == 8 ? 2 : random_.pick(std::array{2, 3, 4, 4}));
    } else if (choice == Choice::array && swarm_.allows("array")) {
        const bool is_nested = swarm_.has_trait(Choice::nested, random_);
        if (is_nested)
            shape = random_.one_in(2) ? aggregate_shape(false) : flat_shape(type_of(shape), 2);
        shape =
            tree_.shapes.array(shape, is_nested ? 2 : random_.pick(std::array{2, 3, 4, 4, 5, 8}));
    }
    if (!is_scalar(shape)) aggregates_.push_back(shape);
    return shape;
}

/// An existing value of the shape, or one of two.
std::optional<Node> Builder::whole_value(ShapeId shape) {
    if (tree_.shapes[shape].form == Form::array) return std::nullopt;
    std::optional<Node> first = find_place(shape, Use::read);
    if (!first || !swarm_.allows("struct.select") || !random_.one_in(3)) return first;
    std::optional<Node> second = find_place(shape, Use::read);
    if (same_text(*first, *second)) return first;
    return selected(condition(0), std::move(*first), std::move(*second));
}

Node Builder::initial_value(ShapeId id, unsigned depth) {
    if (is_scalar(id)) return value(type_of(id), random_.below(depth + 1));
    if (auto known = random_.one_in(3) ? whole_value(id) : std::nullopt) return std::move(*known);
    const Shape shape = tree_.shapes[id];
    Node list = make_node(Kind::list, id);
    if (random_.one_in(12)) return list;
    const std::size_t count = tree_.shapes.part_count(id);
    for (std::size_t i = 0; i < count; ++i) {
        const ShapeId part = shape.fields.empty() ? shape.element : shape.fields[i].shape;
        list.kids.push_back(initial_value(part, shape.cells > 4 ? 0 : depth));
    }
    return list;
}

VariableId Builder::add_aggregate(Statements& out, ShapeId shape) {
    if (context_.in_function || input_count_ >= 10 || random_.one_in(2)) {
        return declare(out, shape, initial_value(shape, 1));
    }
    const bool is_array = tree_.shapes[shape].form == Form::array;
    const bool is_uniform = !is_array && swarm_.weight(Choice::parameter) != 0 && random_.one_in(3);
    const VariableId input = new_input(shape, is_uniform ? Home::parameter : Home::global);
    if (is_array) return input;
    facts_[input].is_loaded = true;
    return declare(out, shape, tree_.read(input));
}

void Builder::add_whole_copy(Statements& out) {
    std::optional<Node> target = find_aggregate(Use::write);
    std::optional<Node> source = target ? whole_value(target->shape) : std::nullopt;
    if (source && !same_text(*target, *source))
        add_store(out, std::move(*target), std::move(*source));
}

/// Like work on neighbouring elements, which vectorisers look for.
void Builder::add_lanes(Statements& out) {
    const Type type = drawn_type();
    const unsigned count = random_.one_in(2) ? 2 : 4;
    const ShapeId shape = flat_shape(type, count);
    if (is_scalar(shape)) return;
    aggregates_.push_back(shape);
    std::optional<Node> source = random_.one_in(2) ? find_place(shape, Use::read) : std::nullopt;
    if (!source) source = tree_.read(add_aggregate(out, shape));
    std::optional<Node> target = find_place(shape, Use::write);
    if (!context_.in_function && (!target || random_.one_in(2))) {
        target = tree_.read(new_variable({.shape = shape, .home = Home::global}));
    }
    if (!target) return;
    const Operation* operation =
        drawn_operation([&](const Operation& some) { return some.operands[0] == type; });
    const unsigned turn = random_.one_in(3) ? random_.below(count) : 0;
    for (unsigned lane = 0; lane < count; ++lane) {
        if (random_.one_in(10)) continue;
        Node stored = tree_.part_of(*source, lane ^ turn);
        if (operation != nullptr && !random_.one_in(5)) {
            stored = converted(operation_on(*operation, 1, std::move(stored)), type);
        }
        add_store(out, tree_.part_of(*target, lane), std::move(stored));
    }
}

/// Views a value as parts of another type. Half of the time a part changes and the whole goes back.
void Builder::add_reinterpretation(Statements& out) {
    const auto some_type = [&] {
        return random_.one_in(2) ? plain_type() : random_.pick(integer_types);
    };
    const Type from = some_type();
    const Type to = some_type();
    const unsigned smallest = std::max(size_of(from), size_of(to));
    const unsigned size =
        std::min({smallest << random_.below(3), 16U, 8 * size_of(from), 8 * size_of(to)});
    const ShapeId from_shape = flat_shape(from, size / size_of(from));
    const ShapeId to_shape = flat_shape(to, size / size_of(to));
    if (from_shape == to_shape ||
        tree_.shapes.layout(from_shape).size != tree_.shapes.layout(to_shape).size)
        return;
    std::optional<Node> source =
        random_.one_in(2) ? find_place(from_shape, Use::address) : std::nullopt;
    if (!source)
        source = tree_.read(declare(out, from_shape, initial_value(from_shape, swarm_.depth)));
    const Node view = tree_.read(declare(out, to_shape, std::nullopt));
    out.push_back(make_statement(Kind::copy, view, *source));
    if (random_.one_in(2)) return;
    Node part = descend(view, std::nullopt, Use::write);
    add_store(out, std::move(part), value(to, swarm_.depth));
    out.push_back(make_statement(Kind::copy, *source, view));
    if (const auto root = root_of(*source)) facts_[*root].is_unread = true;
}

}  // namespace miscue::fuzz
