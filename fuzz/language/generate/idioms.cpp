// Expands the patterns of weights.hpp, which are expressions in prefix form.
//
// Operands, each the same throughout a pattern:
//   a b c d       any values            k l    any constants      small  from 2 to 12
//   s t           constant counts       r      the width less s   n      a count from the data
//   byte          a multiple of 8       mask   low bits set       bytes  whole bytes set
//   power         a power of two        top, half, width, lowest, highest: of the pattern's type
// Operations are stems such as `add`, or one of a class: `cmp`, `bit`, `sum`, `shift`, `minmax`,
// and `any` for one of the program's own. `wide`, `narrow`, `flip`, `signed` and `unsigned` compute
// their operand in another type.
#include <algorithm>
#include <array>
#include <charconv>

#include "fuzz/language/generate/builder.hpp"

namespace miscue::fuzz {
namespace {

Bits whole_bytes(std::size_t choice) {
    Bits bits = 0;
    for (unsigned byte = 0; byte < 8; ++byte)
        bits |= (choice >> byte & 1) * (Bits{0xFF} << 8 * byte);
    return bits;
}

}  // namespace

struct Builder::Pattern {
    std::string_view rest;
    Type type;
    unsigned depth;
    std::size_t count;  ///< The `s`.
    std::map<std::string_view, Node> bound{};

    std::string_view take_word() {
        rest.remove_prefix(rest.find_first_not_of("( "));
        const std::string_view word = rest.substr(0, rest.find_first_of(" )"));
        rest.remove_prefix(word.size());
        return word;
    }
    bool take_end() {
        const bool ends = rest.starts_with(')');
        if (ends) rest.remove_prefix(1);
        return ends;
    }
};

Node Builder::idiom(Type type, unsigned depth) {
    Pattern pattern{random_.pick(swarm_.idioms), type, std::min(depth, 1U),
                    random_.between(1, width_of(type) - 1)};
    // A pattern that works on bits is for integers.
    const bool suits_floats = pattern.rest.find("(sh") == std::string_view::npos &&
                              pattern.rest.find("(bit") == std::string_view::npos &&
                              pattern.rest.find("(and") == std::string_view::npos;
    if (is_float(type) && !suits_floats) {
        pattern.type = random_.pick(swarm_.integers);
        pattern.count = random_.between(1, width_of(pattern.type) - 1);
    }
    return expand(pattern, pattern.type);
}

Node Builder::expand(Pattern& pattern, Type type) {
    const bool is_operation = pattern.rest.starts_with('(') || pattern.rest.starts_with(" (");
    const std::string_view word = pattern.take_word();
    if (is_operation) return expand_operation(pattern, word, type);
    if (!pattern.bound.contains(word)) {
        pattern.bound.emplace(word, expand_word(pattern, word, pattern.type));
    }
    return converted(pattern.bound.at(word), type);
}

Node Builder::expand_word(Pattern& pattern, std::string_view word, Type type) {
    const unsigned width = width_of(type);
    const auto number = [&](Bits bits) { return converted(make_constant(Type::i64, bits), type); };
    if (word.size() == 1 && word >= "a" && word <= "d") {
        Node operand = value(type, random_.below(pattern.depth + 1));
        const auto is_taken = [&](const auto& other) { return same_text(other.second, operand); };
        const bool is_dull =
            operand.kind == Kind::constant || std::ranges::any_of(pattern.bound, is_taken);
        return is_dull ? value(type, pattern.depth) : operand;
    }
    if (word == "k" || word == "l") return constant(type);
    if (word == "n") return bounded(width);
    if (word == "s") return number(pattern.count);
    if (word == "r") return number(width - pattern.count);
    if (word == "t") return number(random_.below(width));
    if (word == "small") return number(random_.between(2, 12));
    if (word == "byte") return number(8 * random_.below(width / 8));
    if (word == "bytes") return number(whole_bytes(random_.below(256)));
    if (word == "power") return number(Bits{1} << random_.below(width));
    if (word == "mask") {
        const std::size_t bits = random_.between(1, width - 1);
        return number((Bits{1} << (bits > 8 && random_.one_in(2) ? bits & ~7U : bits)) - 1);
    }
    if (word == "top") return number(width - 1);
    if (word == "half") return number(width / 2);
    if (word == "width") return number(std::min(width, 32U));
    if (word == "lowest") return number(lowest_of(type));
    if (word == "highest")
        return number(highest_of(type) & ~(is_float(type) ? top_bit_of(type) : 0));
    std::int64_t written = 0;
    std::from_chars(word.begin(), word.end(), written);
    return number(written);
}

Node Builder::expand_operation(Pattern& pattern, std::string_view word, Type type) {
    const unsigned width = width_of(type);
    Type inner = type;
    bool changes_type = true;
    if (word == "wide") {
        inner = integer_type(std::min(64U, 2 * width), is_signed(type));
    } else if (word == "narrow") {
        const unsigned narrower = std::max(8U, width >> (random_.one_in(3) ? 2 : 1));
        inner = integer_type(narrower, is_signed(type) != random_.one_in(4));
    } else if (word == "flip" || word == "signed" || word == "unsigned") {
        inner = integer_type(width, word == "flip" ? !is_signed(type) : word == "signed");
    } else {
        changes_type = false;
    }
    std::vector<Node> operands;
    while (!pattern.take_end()) operands.push_back(expand(pattern, inner));
    if (changes_type) return converted(converted(std::move(operands[0]), inner), type);

    if (word == "both" || word == "either") {
        if (!swarm_.allows("short-circuit")) return std::move(operands[0]);
        return make_node(word == "both" ? Kind::both : Kind::either, shape_of(Type::boolean),
                         std::move(operands[0]), std::move(operands[1]));
    }
    for (std::size_t i = word == "select" ? 1 : 0; i < operands.size(); ++i) {
        operands[i] = converted(std::move(operands[i]), type);
    }
    if (word == "select") return selected(operands[0], operands[1], operands[2]);
    if (word == "cmp") word = random_.pick(swarm_.comparisons);
    if (word == "bit") word = random_.pick(std::array{"and", "or", "xor"});
    if (word == "sum") word = random_.pick(std::array{"add", "sub"});
    if (word == "shift") word = random_.pick(std::array{"shl", "shr"});
    if (word == "minmax") word = random_.pick(std::array{"min", "max"});
    const Operation* operation = typed_operation(word == "any" ? "add" : word, type);
    if (word == "any") {
        const Operation* own = drawn_operation([&](const Operation& some) {
            return some.result == type && some.operands == std::vector{type, type} &&
                   some.guards[1] == Guard::none;
        });
        if (own != nullptr) operation = own;
    }
    const bool compares = operation != nullptr && operation->result == Type::boolean;
    return apply(operation, compares ? Type::boolean : type, std::move(operands));
}

}  // namespace miscue::fuzz
