// A register that holds a product gets two companions, which keep its factors: the originals may be
// overwritten before the product is added.
#include "simulator/ptx/decode/fusion.hpp"

#include <array>
#include <optional>
#include <unordered_map>

#include "simulator/ptx/syntax/data_type.hpp"

namespace miscue::simulator::ptx {
namespace {

/// An opcode of the form `name[.ftz][.sat].type`, with no rounding modifier.
struct PlainOpcode {
    std::string_view name;
    bool flushes = false;
    bool saturates = false;
    const DataType* type = nullptr;
};

std::optional<PlainOpcode> read_plain_opcode(std::string_view opcode) {
    PlainOpcode plain{opcode.substr(0, opcode.find('.'))};
    opcode.remove_prefix(plain.name.size());
    const auto take = [&](std::string_view prefix) {
        const bool found = opcode.starts_with(prefix);
        if (found) opcode.remove_prefix(prefix.size());
        return found;
    };
    plain.flushes = take(".ftz");
    plain.saturates = take(".sat");
    if (!take(".")) return std::nullopt;
    plain.type = find_data_type(opcode);
    if (plain.type == nullptr) return std::nullopt;
    return plain;
}

class Fuser {
public:
    explicit Fuser(const Function& function)
        : original_(function), fused_(function), writes_(function.register_bits.size()) {
        for (const Statement& statement : function.statements) {
            for (const Term& term : written_by(statement)) {
                if (term.kind == Term::Kind::reg) ++writes_[term.index];
            }
        }
    }

    Function run() {
        fused_.statements.clear();
        std::size_t label = 0;
        for (std::uint32_t index = 0; index <= original_.statements.size(); ++index) {
            for (; label < fused_.labels.size(); ++label) {
                std::optional<std::uint32_t>& place = fused_.labels[label].statement;
                if (place > index) break;
                if (!place) continue;
                place = static_cast<std::uint32_t>(fused_.statements.size());
                ++labels_passed_;
            }
            if (index < original_.statements.size()) rewrite(original_.statements[index]);
        }
        return std::move(fused_);
    }

private:
    struct Product {
        std::array<Term, 2> factors;
        const DataType* type;
        bool flushes;
        std::uint32_t labels_passed;
    };

    /// Its first argument, unless that is an address. Taking too many for written is safe.
    [[nodiscard]] std::span<const Term> written_by(const Statement& statement) const {
        const std::span arguments = original_.arguments_of(statement);
        if (arguments.empty() || arguments[0].shape == Argument::Shape::address) return {};
        return original_.terms_of(arguments[0]);
    }

    /// Where control flow joins, another write of the register might be the one that is seen.
    [[nodiscard]] const Product* product_in(const Term& term) const {
        const auto found =
            term.kind == Term::Kind::reg ? products_.find(term.index) : products_.end();
        if (found == products_.end()) return nullptr;
        const bool certain =
            writes_[term.index] == 1 || found->second.labels_passed == labels_passed_;
        return certain ? &found->second : nullptr;
    }

    void rewrite(const Statement& statement) {
        std::vector<Term> operands;
        for (const Argument& argument : original_.arguments_of(statement)) {
            operands.push_back(argument.shape == Argument::Shape::single
                                   ? original_.terms[argument.first_term]
                                   : Term{});
        }
        const auto opcode = read_plain_opcode(statement.opcode);
        std::optional<Product> product;
        bool replaced = false;
        if (opcode && operands.size() >= 2 && operands[0].kind == Term::Kind::reg) {
            if (!statement.guard) product = keep_factors(statement, *opcode, operands);
            replaced = fuse_sum(statement, *opcode, operands);
        }
        if (!replaced) fused_.statements.push_back(statement);
        for (const Term& term : written_by(statement)) {
            if (term.kind == Term::Kind::reg) products_.erase(term.index);
        }
        if (product) products_[operands[0].index] = *product;
    }

    std::optional<Product> keep_factors(const Statement& statement, const PlainOpcode& opcode,
                                        const std::vector<Term>& operands) {
        if (opcode.saturates) return std::nullopt;
        Product product{};
        if (opcode.name == "mul" && operands.size() == 3 && opcode.type->format != nullptr) {
            product = {{operands[1], operands[2]}, opcode.type, opcode.flushes};
        } else if (const Product* source = product_in(operands[1]);
                   source != nullptr && operands.size() == 2 &&
                   (opcode.name == "mov" ? opcode.type->bits == source->type->bits
                                         : opcode.name == "neg" && opcode.type == source->type)) {
            product = *source;
        } else {
            return std::nullopt;
        }
        product.factors = {
            copy_of(statement, product.factors[0], *product.type, opcode.name == "neg"),
            copy_of(statement, product.factors[1], *product.type, false)};
        product.labels_passed = labels_passed_;
        return product;
    }

    bool fuse_sum(const Statement& statement, const PlainOpcode& opcode,
                  const std::vector<Term>& operands) {
        const bool subtracts = opcode.name == "sub";
        if ((!subtracts && opcode.name != "add") || operands.size() != 3) return false;
        for (const std::size_t side : {1, 2}) {
            const Product* product = product_in(operands[side]);
            if (product == nullptr || product->type != opcode.type ||
                product->flushes != opcode.flushes) {
                continue;
            }
            std::array terms{operands[0], product->factors[0], product->factors[1],
                             operands[3 - side]};
            Term& negated = side == 1 ? terms[3] : terms[1];
            if (subtracts) negated = copy_of(statement, negated, *opcode.type, true);
            const std::string_view suffixes = statement.opcode.substr(opcode.name.size());
            append_statement(statement, "fma.rn" + std::string(suffixes), terms);
            return true;
        }
        return false;
    }

    Term copy_of(const Statement& statement, const Term& term, const DataType& type, bool negate) {
        const Term copy{.kind = Term::Kind::reg,
                        .index = static_cast<std::uint32_t>(fused_.register_bits.size())};
        fused_.register_bits.push_back(type.bits);
        append_statement(statement, std::string(negate ? "neg." : "mov.").append(type.name),
                         std::array{copy, term});
        return copy;
    }

    /// With the guard and location of `statement`.
    void append_statement(Statement statement, std::string opcode, std::span<const Term> terms) {
        statement.opcode = fused_.keep(std::move(opcode));
        statement.first_argument = static_cast<std::uint32_t>(fused_.arguments.size());
        statement.argument_count = static_cast<std::uint32_t>(terms.size());
        for (const Term& term : terms) {
            fused_.arguments.push_back(
                {Argument::Shape::single, static_cast<std::uint32_t>(fused_.terms.size()), 1});
            fused_.terms.push_back(term);
        }
        fused_.statements.push_back(statement);
    }

    const Function& original_;
    Function fused_;
    std::vector<std::uint32_t> writes_;  ///< By register.
    std::unordered_map<std::uint32_t, Product> products_;
    std::uint32_t labels_passed_ = 0;
};

}  // namespace

Function fuse_multiply_adds(const Function& function) {
    return Fuser(function).run();
}

}  // namespace miscue::simulator::ptx
