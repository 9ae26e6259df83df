#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fuzz/language/text/kernel_text.hpp"

namespace miscue::fuzz {

std::string preamble_of(std::span<const Program> programs) {
    std::set<std::string_view> headers;
    std::vector<std::string_view> helpers;
    for (const Program& program : programs) {
        for (const ShapeId shape : Usage(*program).shapes) {
            if (is_scalar(shape)) headers.insert(header_of(type_of(shape)));
        }
        walk_tree(*program, [&](const Node& node) {
            if (node.kind != Kind::operation) return;
            headers.insert(node.operation->header);
            for (const auto& helper : node.operation->helpers) {
                if (std::ranges::find(helpers, helper) == helpers.end())
                    helpers.emplace_back(helper);
            }
        });
    }
    std::string text;
    for (const std::string_view header : headers) {
        if (!header.empty()) text += fmt::format("#include <{}>\n", header);
    }
    for (const std::string_view helper : helpers) {
        text += fmt::format("\n{}{}", helper, helper.ends_with('\n') ? "" : "\n");
    }
    return text;
}

std::string kernel_name(std::size_t index) {
    return fmt::format("k{}", index);
}

std::string batch_source(std::span<const Program> programs) {
    std::string text = preamble_of(programs);
    for (std::size_t i = 0; i < programs.size(); ++i) {
        const std::string name = kernel_name(i);
        text += fmt::format("\n// Seed {}, language version {}.\n", programs[i]->request.seed,
                            language_version);
        text += KernelText(*programs[i], name + "_").definition(name);
    }
    return text;
}

}  // namespace miscue::fuzz
