#include "runner/reduce/passes/table.hpp"

#include <array>

#include "runner/reduce/passes/passes.hpp"

namespace miscue::reduce {
namespace {

using enum Pass::Stage;
using enum Pass::Pace;

constexpr auto source_rows = std::to_array<Pass>({
    {"comments", coarse, together, drop_comments},
    {"unused declarations", coarse, together, drop_unused_declarations},
    {"launch shape", coarse, one_by_one, shrink_shape},
    {"declarations", coarse, one_by_one, drop_declarations},
    {"unused macros", coarse, together, drop_unused_macros},
    {"function bodies", coarse, one_by_one, empty_functions},
    {"conditionals", coarse, one_by_one, choose_conditional_branches},
    {"directives", coarse, one_by_one, drop_directives},
    {"buffers", coarse, one_by_one, shrink_buffers},
    {"statements", coarse, one_by_one, drop_statements},
    {"control flow", coarse, one_by_one, unwrap_statements},

    {"macros", fine, together, expand_macros},
    {"needless casts", fine, together, drop_needless_casts},
    {"needless parentheses", fine, together, drop_needless_parentheses},
    {"operands", fine, one_by_one, keep_operands},
    {"parameters", fine, one_by_one, drop_parameters},
    {"list items", fine, one_by_one, drop_list_items},
    {"functions", fine, one_by_one, inline_functions},
    {"variables", fine, one_by_one, inline_variables},
    {"template parameters", fine, one_by_one, drop_template_parameters},
    {"namespaces", fine, together, unwrap_scopes},
    {"needless braces", fine, together, drop_needless_braces},
    {"constants", fine, one_by_one, use_constants},
    {"flags", fine, one_by_one, drop_flags},

    {"results", polish, one_by_one, drop_results},
    {"aliases", polish, together, inline_aliases},
    {"qualifiers", polish, one_by_one, drop_qualifiers},
    {"twin variables", polish, one_by_one, merge_variables},
    {"buffer layout", polish, one_by_one, pack_buffers},
    {"types", polish, one_by_one, simplify_types},
    {"numbers", polish, one_by_one, shrink_numbers},
    {"data", polish, one_by_one, shrink_data},
    {"declaration lists", polish, together, join_declarations},
    {"names", polish, together, shorten_names},
    {"layout", polish, together, lay_out_text},
});

constexpr auto ptx_rows = std::to_array<Pass>({
    {"PTX comments", coarse, together, drop_comments},
    {"PTX blocks", coarse, one_by_one, drop_ptx_blocks},
    {"PTX lines", coarse, one_by_one, drop_ptx_lines},
    {"PTX guards", fine, one_by_one, drop_ptx_guards},
    {"PTX instructions", fine, one_by_one, bypass_ptx_instructions},
});

}  // namespace

std::span<const Pass> source_passes() {
    return source_rows;
}

std::span<const Pass> ptx_passes() {
    return ptx_rows;
}

}  // namespace miscue::reduce
