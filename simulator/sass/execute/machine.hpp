// Runs the steps of one launch for the core.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulator/core/executor.hpp"
#include "simulator/core/observations.hpp"
#include "simulator/core/warp.hpp"
#include "simulator/sass/execute/convergence.hpp"
#include "simulator/sass/execute/environment.hpp"
#include "simulator/sass/execute/program.hpp"

namespace miscue::simulator::sass {

/// What machine code keeps for a warp, beyond what the core does.
struct WarpState {
    std::array<Words, row::count> rows{};
    /// The lanes in which each register holds a value.
    std::array<LaneMask, row::count> written_rows{};
    std::array<LaneMask, truth::predicates> predicates{};
    std::array<LaneMask, truth::predicates> written_predicates{};
    Convergence convergence;
    /// The lanes that go on first. A GPU stays with one path until it waits, and code counts on
    /// that, since all paths share the uniform registers.
    LaneMask preferred = 0;
    LaneMask may_yield = 0;  ///< They have run a `YIELD` since they last gave way.
    LaneMask aside = 0;      ///< They have given way.
    /// For lanes that `Machine::gather` holds: whom each named, and where it goes on.
    Words gathered_masks{};
    Words gathered_pcs{};
    LaneMask gathered_as_one = 0;
    Words collective_ends{};  ///< Where each lane goes at `ENDCOLLECTIVE`.
};

struct MachineSettings {
    Variation::Approximation approximation = Variation::Approximation::nearest;
    std::uint64_t seed = 0;
    /// What a register holds that nothing wrote. Its lowest bit is the value of such a predicate.
    std::uint32_t garbage = garbage_word;
    bool trusts_model = false;
    bool lists_instructions = false;
};

/// What a launch did, beyond its outcome.
struct Notes {
    Freedoms freedoms;
    /// The first few instructions that read something unwritten, each with what it read.
    std::vector<std::string> unwritten_reads;
    /// The offset of a value of the driver's that it read, and that is not modelled. It got
    /// garbage.
    std::optional<std::uint32_t> unknown_constant;
    bool left_stack = false;     ///< It stopped with a stack pointer below the stack.
    std::vector<bool> executed;  ///< By `pc`, under `lists_instructions`.
};

class Machine : public Executor {
public:
    /// Where the core must start each warp.
    static constexpr std::uint32_t start_pc = ~0U;

    Machine(const Program& program, const Environment& environment, std::uint32_t entry_pc,
            const MachineSettings& settings);

    void run(Warp& warp, Path path) override;
    [[nodiscard]] std::string describe(Site site) const override;
    [[nodiscard]] std::vector<SourcePlace> places_of(Site /*site*/) const override { return {}; }
    [[nodiscard]] std::vector<Site> calls_of(const Warp& /*warp*/,
                                             unsigned /*lane*/) const override {
        return {};
    }
    [[nodiscard]] Event locate(const Warp& /*warp*/, unsigned /*lane*/,
                               Site /*site*/) const override {
        return {};
    }
    [[nodiscard]] std::optional<Variable> variable_at(std::uint64_t address) const override {
        return environment.variable_at(address);
    }

    // What follows is for handlers.

    /// The lanes that execute the current step. Never none.
    [[nodiscard]] LaneMask active() const { return active_; }
    [[nodiscard]] Path active_path() const { return {path_.frame, 0, active_}; }
    [[nodiscard]] Warp& warp() const { return *warp_; }
    [[nodiscard]] WarpState& state() const { return *state_; }
    [[nodiscard]] const Code& code() const { return *code_; }

    const Words& read(Row row) {
        if (row >= row::count) return literals_[row - row::count];
        if ((active_ & ~state_->written_rows[row]) != 0) [[unlikely]] {
            invent_row(row);
        }
        return state_->rows[row];
    }
    /// A register of the first active lane, with the next as its high word.
    std::uint64_t read_wide(Row low, Row high, unsigned lane) {
        return std::uint64_t{read(high)[lane]} << 32 | read(low)[lane];
    }
    LaneMask holds(Truth truth) {
        if ((active_ & ~state_->written_predicates[truth / 2]) != 0) [[unlikely]] {
            invent_predicate(truth / 2);
        }
        return state_->predicates[truth / 2] ^ -static_cast<LaneMask>(truth % 2);
    }

    /// Sets the active lanes. `values` must be no register.
    void write(Row row, const Words& __restrict values) {
        state_->written_rows[row] |= active_;
        Words& __restrict to = state_->rows[row];
        const LaneMask lanes = active_;
        if (lanes == all_lanes) {
            for (unsigned lane = 0; lane < warp_size; ++lane) to[lane] = values[lane];
            return;
        }
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            const std::uint32_t take = -static_cast<std::uint32_t>((lanes & lane_bit[lane]) != 0);
            to[lane] = (values[lane] & take) | (to[lane] & ~take);
        }
    }
    void set(Truth truth, LaneMask holds) {
        LaneMask& to = state_->predicates[truth / 2];
        to = (to & ~active_) | (holds & active_);
        state_->written_predicates[truth / 2] |= active_;
    }
    /// Like `write` and `set`, for one value. A uniform register takes it in every lane.
    void broadcast(Row row, std::uint32_t value);
    void broadcast_truth(Truth truth, bool holds);
    /// A value that nothing defines, which is treated as that of an unwritten register.
    std::uint32_t invent(std::string_view what);

    // These end a step that changes where lanes are.

    /// Sends `taken`, which are running, to `pc`.
    const Step* branch(const Step& step, LaneMask taken, std::uint32_t pc);
    /// Sends each active lane to a `pc` of its own.
    const Step* scatter(const Step& step, const Words& pcs);
    const Step* exit(const Step& step, LaneMask lanes);
    /// Gives the running lanes back, to go on behind `step` once nothing holds them.
    const Step* pause(const Step& step);
    /// Makes the active lanes wait for those in their `masks`. Each such group then goes on
    /// alone: behind the instruction that each lane came from or, `as_one`, behind one of those.
    const Step* gather(const Step& step, const Words& masks, bool as_one);

    const Program& program;
    const Environment& environment;
    const MachineSettings settings;
    Notes notes;

private:
    static constexpr std::uint32_t gathered_pc = ~1U;

    void enter(Warp& warp);
    void start_warp();
    void take_preferred_path();
    void take_gathered_group();
    template <bool lists_instructions>
    void run_steps(const Step* step);
    const Step* go_to(std::uint32_t pc);
    const Step* jump(const Step& step, std::uint32_t pc);
    void count_up_to(const Step& step);
    void invent_row(Row row);
    void invent_predicate(unsigned number);

    std::uint32_t entry_pc_;
    std::vector<std::unique_ptr<WarpState>> states_;  ///< By block slot and warp.
    Warp* warp_ = nullptr;
    WarpState* state_ = nullptr;
    const Routine* routine_ = nullptr;
    const Code* code_ = nullptr;
    const Words* literals_ = nullptr;
    const Step* step_ = nullptr;
    Path path_;  ///< Its `pc` is the first instruction that is not yet counted.
    LaneMask active_ = 0;
    std::vector<Site> unwritten_sites_;
};

}  // namespace miscue::simulator::sass
