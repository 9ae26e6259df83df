#include "simulator/sass/decode/decoder.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace miscue::simulator::sass {
namespace {

bool is_decorated(const Operand& operand) {
    return operand.negated || operand.inverted || operand.absolute;
}

}  // namespace

Truth truth_of(const Operand& predicate) {
    if (!is_predicate(predicate) || predicate.negated || predicate.absolute ||
        !predicate.selector.empty()) {
        throw NotModelled{"this kind of predicate"};
    }
    const bool is_uniform = predicate.kind != Kind::predicate && predicate.number != true_predicate;
    return (is_uniform ? truth::first_uniform : 0) + 2 * predicate.number +
           (predicate.inverted ? 1 : 0);
}

void Decoder::begin(std::uint32_t pc, const Statement& statement, bool is_uniform) {
    statement_ = &statement;
    step_ = {.pc = pc, .also_active = is_uniform ? all_lanes : 0};
    if (statement.guard) step_.guard = truth_of(*statement.guard);
    if (statement.suffixes.size() >= 64) throw NotModelled{"so many suffixes"};
    taken_suffixes_ = 0;
    next_ = results_ = sources_ = 0;
    scratch_ = row::first_scratch;
    took_selector_ = took_absolute_ = false;
}

void Decoder::emit(Handler handler) {
    const auto untaken = static_cast<std::size_t>(std::countr_one(taken_suffixes_));
    if (untaken < statement_->suffixes.size()) {
        throw NotModelled{fmt::format("the suffix `.{}`", statement_->suffixes[untaken])};
    }
    if (left() != 0) throw NotModelled{fmt::format("operand {}", next_ + 1)};
    step_.run = handler;
    code_.steps.push_back(step_);
}

bool Decoder::take_at(std::size_t index, std::string_view suffix) {
    const std::uint64_t bit = std::uint64_t{1} << index;
    if ((taken_suffixes_ & bit) != 0 || statement_->suffixes[index] != suffix) return false;
    taken_suffixes_ |= bit;
    return true;
}

bool Decoder::take(std::string_view suffix) {
    return take<bool>({{suffix, true}}).has_value();
}

void Decoder::expect(std::string_view suffix) {
    if (!take(suffix)) throw NotModelled{fmt::format("the lack of `.{}`", suffix)};
}

void Decoder::refuse_operand() const {
    throw NotModelled{"the kind of an operand"};
}

const Operand& Decoder::peek() const {
    if (left() == 0) throw NotModelled{"the lack of an operand"};
    return statement_->operands[next_];
}

const Operand& Decoder::advance() {
    const Operand& operand = peek();
    if (!std::exchange(took_selector_, false) && !operand.selector.empty()) {
        throw NotModelled{fmt::format("the selector `.{}`", operand.selector)};
    }
    ++next_;
    return operand;
}

bool Decoder::next_is(Kind kind) const {
    return left() != 0 && peek().kind == kind;
}

bool Decoder::next_is_predicate() const {
    return left() != 0 && is_predicate(peek());
}

const Operand& Decoder::next(Kind kind) {
    if (peek().kind != kind || is_decorated(peek())) refuse_operand();
    return advance();
}

Row Decoder::row_of(Kind kind, unsigned number, unsigned word) {
    const unsigned zero = kind == Kind::general ? zero_register : zero_uniform;
    if (number == zero) return row::zero;
    if (number + word >= zero) throw NotModelled{"a register beyond the last"};
    return static_cast<Row>((kind == Kind::general ? 0 : row::first_uniform) + number + word);
}

void Decoder::add_source(std::uint16_t row_or_truth) {
    if (sources_ == step_.sources.size()) refuse_operand();
    step_.sources[sources_++] = row_or_truth;
}

void Decoder::add_result(std::uint16_t row_or_truth) {
    if (results_ == step_.results.size()) refuse_operand();
    step_.results[results_++] = row_or_truth;
}

void Decoder::register_result(Kind kind, unsigned words) {
    const Operand& operand = next(kind);
    for (unsigned word = 0; word < words; ++word) {
        const Row row = row_of(kind, operand.number, word);
        add_result(row == row::zero ? row::discarded : row);
    }
}

void Decoder::result(unsigned words) {
    register_result(is_uniform() ? Kind::uniform : Kind::general, words);
}

void Decoder::uniform_result(unsigned words) {
    register_result(Kind::uniform, words);
}

void Decoder::predicate_result() {
    if (peek().inverted) refuse_operand();
    // Of two results in one predicate, the first stays.
    const bool repeats = next_ != 0 && is_same_predicate(statement_->operands[next_ - 1], peek());
    const Truth truth = truth_of(advance());
    add_result(truth == truth::always || repeats ? truth::discarded : truth);
}

void Decoder::optional_predicate_result() {
    next_is_predicate() ? predicate_result() : add_result(truth::discarded);
}

void Decoder::predicate_source() {
    add_source(truth_of(advance()));
}

Row Decoder::literal(std::uint32_t value) {
    if (value == 0) return row::zero;
    if (const auto known = literals_.find(value); known != literals_.end()) return known->second;
    const std::size_t row = row::count + code_.literals.size();
    if (row > Row(~0)) throw NotModelled{"a function with so many literals"};
    fill(code_.literals.emplace_back(), value);
    return literals_[value] = static_cast<Row>(row);
}

std::uint32_t Decoder::encoded_literal() const {
    return record_at<std::uint32_t>(routine_.section->bytes,
                                    (pc() - routine_.first_pc) * instruction_bytes + 4);
}

std::optional<std::uint32_t> Decoder::find_label(std::string_view name) const {
    const auto label = routine_.listed->labels.find(name);
    if (label == routine_.listed->labels.end()) return std::nullopt;
    return routine_.first_pc + label->second;
}

Relocation Decoder::relocation() const {
    const std::uint64_t offset = std::uint64_t{pc() - routine_.first_pc} * instruction_bytes;
    const auto entries =
        std::ranges::equal_range(routine_.section->relocations, offset, {}, &Relocation::offset);
    if (entries.size() != 1) throw NotModelled{"an address without one relocation"};
    Relocation relocation = entries.front();
    if (relocation.adds_contents && encoded_literal() != 0) {
        throw NotModelled{"a relocation that adds to an encoded value"};
    }
    return relocation;
}

template <class Detail>
void Decoder::prepare(Handler handler, std::array<Row, 2> sources, unsigned words,
                      const Detail& detail) {
    Step step{handler, pc(), step_.also_active, step_.guard, {}, {sources[0], sources[1]}};
    step.set_detail(detail);
    for (unsigned word = 0; word < words; ++word) {
        if (scratch_ == row::count) refuse_operand();
        add_source(step.results[word] = scratch_++);
    }
    code_.steps.push_back(step);
}

ConstantRead Decoder::constant_read() {
    const Operand& operand = next(Kind::constant);
    const AddressTerms& terms = operand.address;
    if (!terms.form.empty() || (terms.general && terms.uniform)) refuse_operand();
    add_source(terms.uniform ? row_of(Kind::uniform, *terms.uniform)
                             : row_of(Kind::general, terms.general.value_or(zero_register)));
    return {operand.number, static_cast<std::uint32_t>(operand.value)};
}

void Decoder::add_sources(const Operand& operand, unsigned words) {
    if (operand.kind == Kind::general || operand.kind == Kind::uniform) {
        for (unsigned word = 0; word < words; ++word) {
            add_source(row_of(operand.kind, operand.number, word));
        }
        return;
    }
    if (words > 2) refuse_operand();
    if (operand.kind == Kind::integer || operand.kind == Kind::real) {
        if (words == 2) add_source(row::zero);  // A literal is the high word.
        add_source(literal(operand.kind == Kind::real ? encoded_literal()
                                                      : static_cast<std::uint32_t>(operand.value)));
    } else if (operand.kind == Kind::constant && !operand.address.general) {
        const Row index = row_of(Kind::uniform, operand.address.uniform.value_or(zero_uniform));
        prepare(run_constant_read, {index}, words,
                ConstantRead{operand.number, static_cast<std::uint32_t>(operand.value),
                             static_cast<std::uint8_t>(4 * words)});
    } else if (operand.kind == Kind::low_address || operand.kind == Kind::high_address) {
        const Relocation entry = relocation();
        const bool is_high = operand.kind == Kind::high_address;
        constexpr std::uint32_t low_word_type = 0x38;
        if (words != 1 || entry.type != low_word_type + (is_high ? 1 : 0)) refuse_operand();
        prepare(run_symbol_word, {}, 1, SymbolWord{entry.symbol, is_high ? 32U : 0U, entry.addend});
    } else {
        refuse_operand();
    }
}

void Decoder::source(unsigned words) {
    if (is_decorated(peek())) refuse_operand();
    add_sources(advance(), words);
}

Sign Decoder::signed_source(unsigned words, bool takes_inverse) {
    const Operand& operand = advance();
    if (operand.absolute || (takes_inverse ? operand.negated : operand.inverted)) refuse_operand();
    add_sources(operand, words);
    return {operand.negated || operand.inverted ? ~0U : 0, operand.negated ? 1U : 0};
}

void Decoder::expect_negative_zero() {
    selector<bool>({{"", true}, {"H0_H0", true}, {"H1_H1", true}});
    const Operand& operand = advance();
    if (operand.kind != Kind::general || operand.number != zero_register || !operand.negated ||
        operand.absolute) {
        refuse_operand();
    }
}

void Decoder::take_absolute() {
    if (!peek().absolute || peek().negated) refuse_operand();
    took_absolute_ = true;
}

void Decoder::add_float_sources(unsigned words, std::uint32_t signs, Decoration decoration) {
    const Operand& operand = advance();
    if (operand.inverted || operand.kind == Kind::integer) refuse_operand();
    add_sources(operand, words);
    if (!std::exchange(took_absolute_, false) && operand.absolute) {
        decoration.keep = ~signs;
        decoration.flip = 0;
    }
    if (operand.negated) decoration.flip ^= signs;
    if (decoration.changes_nothing()) return;
    const Row source = step_.sources[--sources_];
    if (source == row::zero) return add_source(literal(decoration.flip));
    const Row low_word = words == 2 ? step_.sources[sources_ - 1] : row::zero;
    prepare(decorating_handler(), {source, low_word}, 1, decoration);
}

void Decoder::float_source() {
    add_float_sources(1, 1U << 31, {});
}

void Decoder::payload_source(const math::Format& format, unsigned shift) {
    const unsigned words = format == math::f64 ? 2 : 1;
    const auto in_word = [&](math::Bits bits) {
        return static_cast<std::uint32_t>(bits >> 32 * (words - 1)) << shift;
    };
    add_float_sources(
        words, in_word(format.sign_bit()),
        {.magnitude = in_word(format.sign_bit() - 1), .infinity = in_word(format.infinity())});
}

void Decoder::half_source() {
    if (next_is(Kind::real)) {
        advance();
        return add_sources(next(Kind::real), 1);
    }
    // The first part of a selector names the high half.
    const auto decoration = selector<Decoration>(
        {{"", {}}, {"H0_H0", {0, 0}}, {"H1_H1", {16, 16}}, {"H0_NH1", {16, 0, ~0U, 0x8000}}});
    add_float_sources(1, 0x8000'8000, decoration);
}

}  // namespace miscue::simulator::sass
