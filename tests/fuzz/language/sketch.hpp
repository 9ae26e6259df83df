// Builds small trees by hand.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string_view>

#include "fuzz/language/oracle/oracle.hpp"

namespace miscue::fuzz {

class Sketch : public testing::Test {
protected:
    static constexpr ShapeId int_shape = shape_of(Type::i32);

    static Node number(int value) { return make_constant(Type::i32, value); }
    static Node index(unsigned value) { return make_constant(Type::u32, value); }
    static Node thread() { return make_node(Kind::thread, shape_of(Type::u32)); }
    static Node op(std::string_view name, std::vector<Node> operands) {
        return make_operation(*find_operation(name), std::move(operands));
    }
    static Node store(Node place, Node value) {
        return make_statement(Kind::assign, std::move(place), std::move(value));
    }
    template <class... Statements>
    static Node block(Statements... statements) {
        return make_statement(Kind::block, std::move(statements)...);
    }
    static Node when(Node condition, Node statement) {
        return make_statement(Kind::branch, std::move(condition), block(std::move(statement)),
                              Node{});
    }
    static Node at(Node array, Node position) {
        return make_node(Kind::element, int_shape, std::move(array), std::move(position));
    }

    /// Sets the number of threads too.
    Node input(const std::vector<int>& values) {
        tree.threads = values.size();
        Cells cells;
        for (const int value : values) cells.push_back(static_cast<std::uint32_t>(value));
        return tree.read(
            tree.add_variable({int_shape, Home::global, std::make_shared<const Cells>(cells)}));
    }
    Node output(ShapeId shape = int_shape) {
        return tree.read(tree.add_variable({shape, Home::global}));
    }
    Node declared(ShapeId shape, std::optional<Node> initialiser, Home home = Home::local) {
        const VariableId id = tree.add_variable({shape, home});
        add(make_declaration(id, std::move(initialiser)));
        return tree.read(id);
    }
    void add(Node statement) { tree.functions[0].body.kids.push_back(std::move(statement)); }

    Program program() {
        tree.number_nodes();
        return std::make_shared<const Tree>(tree);
    }
    std::string_view refusal() { return evaluate_program(*program()).refusal; }
    std::vector<int> result(const Node& variable) {
        const Evaluation evaluation = evaluate_program(*program());
        EXPECT_EQ(evaluation.refusal, "");
        if (!evaluation.refusal.empty()) return {};
        return {evaluation.cells[variable.ref].begin(), evaluation.cells[variable.ref].end()};
    }

    Tree tree;
};

}  // namespace miscue::fuzz
