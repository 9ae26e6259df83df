#include "fuzz/language/tree/usage.hpp"

namespace miscue::fuzz {
namespace {

/// Empty for a node that is no feature in itself.
std::string_view construct_name(const Tree& tree, const Node& node) {
    switch (node.kind) {
        case Kind::operation: return node.operation->name;
        case Kind::thread: return "thread-index";
        case Kind::both:
        case Kind::either: return "short-circuit";
        case Kind::collective: return name_of(static_cast<Collective>(node.style));
        case Kind::atomic: return name_of(static_cast<Atomic>(node.style));
        case Kind::copy: return "memcpy";
        case Kind::branch: return "branch";
        case Kind::choice: return "switch";
        case Kind::loop: return "loop";
        case Kind::next_turn: return "continue";
        case Kind::address: return "pointer";
        case Kind::differ: return "pointer.compare";
        case Kind::barrier:
            return static_cast<Reach>(node.style) == Reach::warp ? "__syncwarp" : "__syncthreads";
        case Kind::call:
            return tree.functions[node.ref].inlining == Inlining::never ? "call.noinline" : "call";
        case Kind::element:
        case Kind::pointee: return node.kids[1].kind == Kind::constant ? "" : "dynamic-index";
        case Kind::select:
            if (is_scalar(node.shape)) return typed_operation("select", node.type())->name;
            return tree.shapes[node.shape].form == Form::pointer ? "pointer.select"
                                                                 : "struct.select";
        case Kind::assign:
            return tree.shapes[node.kids[0].shape].form == Form::pointer ? "pointer.walk" : "";
        case Kind::variable:
            switch (tree.variables[node.ref].home) {
                case Home::parameter: return "parameter";
                case Home::constant: return "constant-memory";
                case Home::shared: return "shared";
                default: return "";
            }
        default: return "";
    }
}

/// A jump that ends an arm or a function is part of that construct, and no feature.
void report_node(const Tree& tree, const Node& node, const Node* usual_jump,
                 const FeatureSink& sink) {
    if (const auto name = construct_name(tree, node); !name.empty()) sink(name);
    if (node.kind == Kind::loop && node.bits != 0) sink("unroll");
    if (node.kind == Kind::leave && &node != usual_jump) sink("break");
    if (node.kind == Kind::give_back && &node != usual_jump) sink("return");
    if (node.kind == Kind::arm && !node.kids[0].is_empty()) {
        const Node& last = node.kids[0].kids.back();
        if (last.kind == Kind::leave) usual_jump = &last;
    }
    for (const Node& kid : node.kids) report_node(tree, kid, usual_jump, sink);
}

void report_shape(const Shape& shape, const FeatureSink& sink) {
    if (shape.form == Form::array) sink("array");
    if (shape.form == Form::vector) sink("vector");
    if (shape.form != Form::record) return;
    sink(shape.is_union ? "union" : "struct");
    if (shape.packed) sink("struct.packed");
    if (shape.alignment != 0) sink("struct.aligned");
    for (const Field& field : shape.fields) {
        if (field.bits != 0 && !field.dropped) sink("bit-field");
    }
}

}  // namespace

void report_features(const Tree& tree, const Node& root, const FeatureSink& sink) {
    report_node(tree, root, nullptr, sink);
}

std::map<std::string, unsigned> features_of(const Program& program) {
    std::map<std::string, unsigned> counts;
    const FeatureSink count = [&](std::string_view name) { ++counts[std::string(name)]; };
    for (const Function& function : program->functions) {
        const Node* last =
            function.result && !function.body.is_empty() ? &function.body.kids.back() : nullptr;
        report_node(*program, function.body, last, count);
    }
    for (const ShapeId id : Usage(*program).shapes) report_shape(program->shapes[id], count);
    return counts;
}

}  // namespace miscue::fuzz
