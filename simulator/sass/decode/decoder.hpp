// Turns one statement into steps. A suffix, an operand or a decoration that the instruction's own
// decoding does not take makes it `NotModelled`, so none is ever ignored.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "simulator/math/format.hpp"
#include "simulator/sass/execute/basic_steps.hpp"
#include "simulator/sass/execute/program.hpp"
#include "simulator/sass/syntax/statement.hpp"

namespace miscue::simulator::sass {

/// What `-` or `~` does to an integer: flip its bits, and then add.
struct Sign {
    std::uint32_t flip = 0;
    std::uint32_t addend = 0;
};

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

class Decoder {
public:
    Decoder(const Program& program, const Routine& routine, Code& code)
        : program(program), routine_(routine), code_(code) {}

    /// Starts on an instruction. One for the uniform datapath acts on the warp as a whole.
    void begin(std::uint32_t pc, const Statement& statement, bool is_uniform);
    /// Ends it, with the results and sources that were taken, each in the order of their taking.
    void emit(Handler handler);
    template <class Detail>
    void emit(Handler handler, const Detail& detail) {
        step_.set_detail(detail);
        emit(handler);
    }

    [[nodiscard]] const Statement& statement() const { return *statement_; }
    [[nodiscard]] std::uint32_t pc() const { return step_.pc; }
    [[nodiscard]] bool is_uniform() const { return step_.also_active != 0; }

    // Suffixes.

    bool take(std::string_view suffix);
    void expect(std::string_view suffix);
    /// Takes the first suffix that is among the choices.
    template <class T>
    std::optional<T> take(Choices<T> choices) {
        for (std::size_t index = 0; index < statement_->suffixes.size(); ++index) {
            for (const auto& [suffix, value] : choices) {
                if (take_at(index, suffix)) return value;
            }
        }
        return std::nullopt;
    }
    template <class T>
    T expect(Choices<T> choices) {
        const std::optional<T> value = take(choices);
        if (!value) throw NotModelled{"the lack of a suffix"};
        return *value;
    }

    // Operands, from left to right. `words` counts registers.

    [[nodiscard]] std::size_t left() const { return statement_->operands.size() - next_; }
    [[nodiscard]] bool next_is(Kind kind) const;
    [[nodiscard]] bool next_is_predicate() const;
    /// It may have no decoration.
    const Operand& next(Kind kind);
    std::uint32_t integer() { return static_cast<std::uint32_t>(next(Kind::integer).value); }
    /// Takes the selector of the next operand, such as `B1`.
    template <class T>
    T selector(Choices<T> choices) {
        for (const auto& [name, value] : choices) {
            if (peek().selector != name) continue;
            took_selector_ = true;
            return value;
        }
        refuse_operand();
    }

    /// Takes `-RZ`, with any selector of halves.
    void expect_negative_zero();
    /// Takes the bars of a float such as `|R4|`, which is then read with its sign.
    void take_absolute();

    void result(unsigned words = 1);
    /// For an instruction of the vector datapath that writes a uniform register.
    void uniform_result(unsigned words = 1);
    void predicate_result();
    /// nvdisasm leaves out some that are discarded.
    void optional_predicate_result();

    void source(unsigned words = 1);
    /// For `-`, or with `takes_inverse` for `~`, which an instruction with a carry has instead.
    Sign signed_source(unsigned words = 1, bool takes_inverse = false);
    void float_source();
    /// For an instruction that passes a NaN on: `-` and `|` leave that as it is. `shift` is where
    /// a half lies in its word.
    void payload_source(const math::Format& format, unsigned shift = 0);
    /// Two halves. A literal is spelt as two operands.
    void half_source();
    void predicate_source();
    /// Makes the guard a source, so that the step runs in every lane.
    void guard_source() { add_source(std::exchange(step_.guard, truth::always)); }
    /// Takes a constant operand as a load does: its index becomes a source.
    ConstantRead constant_read();

    /// For what has no operand of its own.
    void add_source(std::uint16_t row_or_truth);
    void add_result(std::uint16_t row_or_truth);
    Row literal(std::uint32_t value);
    /// The row of a register, or of one that follows it.
    static Row row_of(Kind kind, unsigned number, unsigned word = 0);

    /// The `pc` of a label in this routine.
    [[nodiscard]] std::optional<std::uint32_t> find_label(std::string_view name) const;
    /// What the loader would fill in for this instruction.
    [[nodiscard]] Relocation relocation() const;

    [[noreturn]] void refuse_operand() const;

    const Program& program;

private:
    bool take_at(std::size_t index, std::string_view suffix);
    [[nodiscard]] const Operand& peek() const;
    /// Takes the next operand, and refuses a selector that nobody took.
    const Operand& advance();
    void register_result(Kind kind, unsigned words);
    void add_sources(const Operand& operand, unsigned words);
    void add_float_sources(unsigned words, std::uint32_t signs, Decoration decoration);
    [[nodiscard]] std::uint32_t encoded_literal() const;
    /// Adds a step that leaves `words` scratch rows for the instruction, and makes those sources.
    template <class Detail>
    void prepare(Handler handler, std::array<Row, 2> sources, unsigned words, const Detail& detail);

    const Routine& routine_;
    Code& code_;
    std::unordered_map<std::uint32_t, Row> literals_;
    const Statement* statement_ = nullptr;
    Step step_;
    std::uint64_t taken_suffixes_ = 0;
    std::size_t next_ = 0;
    std::size_t results_ = 0;
    std::size_t sources_ = 0;
    Row scratch_ = 0;
    bool took_selector_ = false;
    bool took_absolute_ = false;
};

/// How one opcode is decoded. Its twin for the uniform datapath has a `U` before its name.
struct Form {
    std::string_view opcode;
    void (*decode)(Decoder& decoder);
    bool has_uniform_twin = false;
};

using Forms = std::span<const Form>;

Truth truth_of(const Operand& predicate);

}  // namespace miscue::simulator::sass
