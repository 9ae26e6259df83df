// PTX has a statement a line, and its comments and braces are C's.
#include <algorithm>

#include "runner/reduce/passes/editing.hpp"
#include "runner/reduce/passes/passes.hpp"

namespace miscue::reduce {
namespace {

Edit without_line(const Tree& tree, std::string_view line) {
    const auto from = static_cast<std::size_t>(line.data() - tree.text().data());
    return {from, std::min(from + line.size() + 1, tree.text().size()), ""};
}

}  // namespace

/// Functions, sections and inner scopes.
Proposals drop_ptx_blocks(const Tree& tree, const Candidate& /*candidate*/) {
    Proposals proposals;
    std::size_t head = 0;
    for (std::size_t at = 0; at < tree.tokens().size(); ++at) {
        const bool starts_line = at == 0 || tree.tokens()[at - 1].line != tree.tokens()[at].line;
        if (starts_line && tree[at] == "." &&
            is_one_of(tree[at + 1], {"visible", "weak", "func", "entry", "section"})) {
            head = at;
        }
        if (tree[at] != "{" || !starts_line) continue;
        proposals.push_back({{deletion(tree, {head > 0 ? head : at, tree.step_over(at)})}});
        head = 0;
    }
    return largest_first(std::move(proposals));
}

/// From the end, since a value's last use can go before its definition can.
Proposals drop_ptx_lines(const Tree& tree, const Candidate& /*candidate*/) {
    Proposals proposals;
    for (const std::string_view line : split(tree.text(), '\n')) {
        const std::string_view text = trim(line);
        const bool is_whole = text.ends_with(';') || text.ends_with(':') ||
                              text.starts_with(".loc") || text.starts_with(".file");
        if (is_whole && text != "ret;") proposals.push_back({{without_line(tree, line)}});
    }
    std::ranges::reverse(proposals);
    return proposals;
}

/// Takes `@%p` or `@!%p` off an instruction, so that what computes the predicate can go too.
Proposals drop_ptx_guards(const Tree& tree, const Candidate& /*candidate*/) {
    Proposals proposals;
    for (std::size_t at = 0; at < tree.tokens().size(); ++at) {
        if (tree[at] != "@") continue;
        std::size_t name = at + 1;
        while (is_one_of(tree[name], {"!", "%"})) ++name;
        // A branch can go whole, and without its guard it might loop for ever.
        if (!tree.is_identifier(name) || tree[name + 1] == "bra") continue;
        proposals.push_back({{deletion(tree, {at, name + 1})}});
    }
    return proposals;
}

/// Takes `op %a, %b, %c` out, and lets `%b` or `%c` stand for `%a`.
Proposals bypass_ptx_instructions(const Tree& tree, const Candidate& /*candidate*/) {
    const auto register_class = [](std::string_view name) {
        return name.substr(0, name.find_first_of("0123456789"));
    };
    Proposals proposals;
    for (std::size_t at = 1; at < tree.tokens().size(); ++at) {
        const bool is_result = tree[at] == "%" && tree[at + 2] == "," && tree.is_identifier(at - 1);
        if (!is_result) continue;
        Span whole{at, at};
        while (whole.first > 0 && tree.tokens()[whole.first - 1].line == tree.tokens()[at].line) {
            --whole.first;
        }
        while (whole.last < tree.tokens().size() && tree[whole.last - 1] != ";") ++whole.last;
        for (std::size_t source = at + 3; source < whole.last; ++source) {
            if (tree[source - 1] != "%" || tree[source] == tree[at + 1] ||
                register_class(tree[source]) != register_class(tree[at + 1])) {
                continue;
            }
            Edits edits{deletion(tree, whole)};
            for (const std::size_t use : tree.mentions(tree[at + 1])) {
                edits.push_back(replacement(tree, {use, use + 1}, std::string(tree[source])));
            }
            proposals.push_back({std::move(edits), &tree.tokens()[at]});
        }
    }
    return proposals;
}

}  // namespace miscue::reduce
