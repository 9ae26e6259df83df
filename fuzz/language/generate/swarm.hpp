// Each program's own subset of the language, and its weights. A small subset makes particular pairs
// and triples of operations meet, which they seldom do when all are drawn from.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "fuzz/language/tree/tree.hpp"
#include "fuzz/operations/random.hpp"

namespace miscue::fuzz {

/// What the generator chooses among. weights.hpp has a row for each, in this order.
enum class Choice : std::uint8_t {
    // Statements.
    define,
    assign,
    output,
    branch,
    choice,
    loop,
    jump,
    early_return,
    aggregate,
    copy_whole,
    lanes,
    pointer,
    reinterpret,
    call,
    shared,
    exchange,
    reduction,
    collective,
    masked,
    atomic,
    // Expressions.
    operation,
    idiom,
    select,
    reuse,
    convert,
    // Leaves.
    variable,
    constant,
    part,
    parameter,
    table,
    thread,
    // Conditions.
    compare,
    short_circuit,
    logic,
    // Aggregates.
    array,
    vector,
    record,
    // Loops.
    count_up,
    count_down,
    near_end,
    from_value,
    until_zero,
    pointer_walk,
    // Traits, which are not drawn against each other: the weight is a percentage.
    bit_fields,
    packed,
    aligned,
    unions,
    nested,
    dynamic_index,
    unroll,
    no_inline,
    update_inputs,
    tame_inputs,
    end,
};

class Swarm {
public:
    Swarm(const Request& request, Random& random);

    /// One of the choices from `first` to `last`, by weight; `first` if the program has none.
    Choice draw(Choice first, Choice last, Random& random) const;
    bool has_trait(Choice trait, Random& random) const { return random.percent(weight(trait)); }
    [[nodiscard]] unsigned weight(Choice choice) const {
        return weights_[static_cast<std::size_t>(choice)];
    }
    [[nodiscard]] bool allows(const Operation* operation) const;
    [[nodiscard]] bool allows(std::string_view feature) const;

    std::vector<Type> types;     ///< Never empty, and never `bool`.
    std::vector<Type> integers;  ///< Those of them; `int` if there is none.
    /// Each entry holds the variants of one kin.
    std::vector<std::vector<const Operation*>> kins;
    std::vector<std::string_view> comparisons;
    std::vector<std::string_view> idioms;
    unsigned depth = 2;       ///< Of expressions.
    unsigned statements = 8;  ///< In the whole program, roughly.

private:
    void draw_types(Random& random);
    void draw_operations(Random& random);
    void draw_kin(const std::vector<const Operation*>& variants, Random& random);

    const Request& request_;
    std::array<unsigned, static_cast<std::size_t>(Choice::end)> weights_{};
};

}  // namespace miscue::fuzz
