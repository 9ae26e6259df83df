#include "simulator/sass/execute/machine.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include <fmt/core.h>

#include "simulator/core/block.hpp"

namespace miscue::simulator::sass {
namespace {

constexpr Row stack_pointer = 1;

bool is_uniform_row(Row row) {
    return row >= row::first_uniform && row < row::discarded;
}

}  // namespace

Machine::Machine(const Program& program, const Environment& environment, std::uint32_t entry_pc,
                 const MachineSettings& settings)
    : program(program), environment(environment), settings(settings), entry_pc_(entry_pc) {
    if (settings.lists_instructions) notes.executed.resize(program.end_pc());
}

std::string Machine::describe(Site site) const {
    const Routine& routine = program.routine_at(site);
    return fmt::format("`{}` ({}+{:#x})", program.text_at(site),
                       routine.section->name.substr(std::string_view(".text.").size()),
                       (site - routine.first_pc) * instruction_bytes);
}

void Machine::run(Warp& warp, Path path) {
    enter(warp);
    path_ = path;
    take_preferred_path();
    if (path_.pc == start_pc) start_warp();
    if (path_.pc == gathered_pc) take_gathered_group();
    state_->aside &= ~path_.lanes;
    warp.check_time(path_.lanes, path_.pc);
    try {
        const Step* first = go_to(path_.pc);
        settings.lists_instructions ? run_steps<true>(first) : run_steps<false>(first);
    } catch (const Stop&) {
        for (const unsigned lane : EachBit{path_.lanes & state_->written_rows[stack_pointer]}) {
            notes.left_stack |= static_cast<std::int32_t>(state_->rows[stack_pointer][lane]) <
                                std::int32_t{Environment::stack_limit};
        }
        throw;
    }
    state_->convergence.settle(warp, state_->aside);
}

template <bool lists_instructions>
void Machine::run_steps(const Step* step) {
    while (step != nullptr) {
        step_ = step;
        active_ = path_.lanes;
        if (step->guard != truth::always) {
            active_ &= holds(step->guard);
            if (active_ == 0) {
                ++step;
                continue;
            }
        }
        if constexpr (lists_instructions) notes.executed[step->pc] = true;
        active_ |= step->also_active;
        step = step->run(*this, *step);
    }
}

void Machine::enter(Warp& warp) {
    const std::size_t index = warp.block.slot() * warp.block.warp_count() + warp.index;
    if (index >= states_.size()) states_.resize(index + 1);
    if (!states_[index]) {
        warp.device.limit.take(sizeof(WarpState));
        states_[index] = std::make_unique<WarpState>();
    }
    warp_ = &warp;
    state_ = states_[index].get();
}

void Machine::start_warp() {
    WarpState& state = *state_;
    state.written_rows.fill(0);
    state.written_rows[row::zero] = all_lanes;
    state.written_predicates.fill(0);
    state.written_predicates[truth::always / 2] = all_lanes;
    state.predicates[truth::always / 2] = all_lanes;
    state.convergence.clear();
    state.may_yield = 0;
    state.aside = 0;
    path_.pc = entry_pc_;
}

void Machine::take_preferred_path() {
    Paths& paths = warp_->paths;
    const LaneMask held = paths.waiting() | paths.yielded();
    const LaneMask wanted = std::exchange(state_->preferred, 0) & warp_->live() & ~held;
    if (wanted == 0 || (wanted & path_.lanes) != 0) return;
    paths.add(path_);
    path_ = paths.take_with(first_lane(wanted));
}

void Machine::take_gathered_group() {
    const WarpState& state = *state_;
    const unsigned leader = first_lane(path_.lanes);
    LaneMask group = path_.lanes & lanes_equal(state.gathered_masks, state.gathered_masks[leader]);
    const LaneMask alike = lanes_equal(state.gathered_pcs, state.gathered_pcs[leader]);
    group &= has_lane(state.gathered_as_one, leader) ? state.gathered_as_one : alike;
    if (group != path_.lanes) warp_->paths.add({path_.frame, gathered_pc, path_.lanes & ~group});
    path_.lanes = group;
    path_.pc = state.gathered_pcs[leader];
}

const Step* Machine::go_to(std::uint32_t pc) {
    if (routine_ == nullptr || !routine_->holds(pc)) {
        routine_ = &program.routine_at(pc);
        code_ = &program.code_of(*routine_);
        literals_ = code_->literals.data();
    }
    path_.pc = pc;
    return &code_->steps[code_->starts[pc - routine_->first_pc]];
}

void Machine::count_up_to(const Step& step) {
    warp_->count(step.pc + 1 - path_.pc, std::popcount(path_.lanes));
}

const Step* Machine::jump(const Step& step, std::uint32_t pc) {
    if (pc > step.pc) return go_to(pc);
    warp_->check_time(path_.lanes, step.pc);
    if (!warp_->should_yield()) return go_to(pc);
    warp_->paths.add({path_.frame, pc, path_.lanes});
    if ((state_->may_yield & path_.lanes) != 0) {
        state_->may_yield &= ~path_.lanes;
        state_->aside |= path_.lanes;
        warp_->paths.yield(path_.lanes);
    } else {
        // Other warps get their turn, but no other path of this one.
        state_->preferred = path_.lanes;
        warp_->paths.yield(warp_->live());
    }
    return nullptr;
}

const Step* Machine::branch(const Step& step, LaneMask taken, std::uint32_t pc) {
    if (taken == 0) return &step + 1;
    count_up_to(step);
    const LaneMask staying = path_.lanes & ~taken;
    if (staying == 0) return jump(step, pc);
    // The larger part goes first.
    if (std::popcount(staying) >= std::popcount(taken)) {
        warp_->paths.add({path_.frame, pc, taken});
        path_.lanes = staying;
        return go_to(step.pc + 1);
    }
    warp_->paths.add({path_.frame, step.pc + 1, staying});
    path_.lanes = taken;
    return jump(step, pc);
}

const Step* Machine::scatter(const Step& step, const Words& pcs) {
    const std::uint32_t first_pc = pcs[first_lane(active_)];
    const LaneMask first = active_ & lanes_equal(pcs, first_pc);
    if (first == active_) return branch(step, first, first_pc);
    count_up_to(step);
    if (active_ != path_.lanes)
        warp_->paths.add({path_.frame, step.pc + 1, path_.lanes & ~active_});
    for (const unsigned lane : EachBit{active_ & ~first}) {
        warp_->paths.add({path_.frame, pcs[lane], lane_bit[lane]});
    }
    path_.lanes = first;
    return jump(step, first_pc);
}

const Step* Machine::exit(const Step& step, LaneMask lanes) {
    if (lanes == 0) return &step + 1;
    count_up_to(step);
    path_.lanes &= ~lanes;
    warp_->exit({path_.frame, 0, lanes});
    return path_.lanes != 0 ? go_to(step.pc + 1) : nullptr;
}

const Step* Machine::pause(const Step& step) {
    count_up_to(step);
    warp_->paths.add({path_.frame, step.pc + 1, path_.lanes});
    state_->preferred = path_.lanes;
    return nullptr;
}

const Step* Machine::gather(const Step& step, const Words& masks, bool as_one) {
    WarpState& state = *state_;
    count_up_to(step);
    if (active_ != path_.lanes)
        warp_->paths.add({path_.frame, step.pc + 1, path_.lanes & ~active_});
    for (const unsigned lane : EachBit{active_}) state.gathered_pcs[lane] = step.pc + 1;
    blend(state.gathered_masks, masks, active_);
    state.gathered_as_one = (state.gathered_as_one & ~active_) | (as_one ? active_ : 0);
    warp_->meet(Collective::sync, active_, masks, step.pc);
    warp_->paths.add({path_.frame, gathered_pc, active_});
    state.preferred = active_;
    return nullptr;
}

void Machine::broadcast(Row row, std::uint32_t value) {
    if (is_uniform_row(row)) {
        state_->written_rows[row] = all_lanes;
        return fill(state_->rows[row], value);
    }
    Words values;
    fill(values, value);
    state_->written_rows[row] |= active_;
    blend(state_->rows[row], values, active_);
}

void Machine::broadcast_truth(Truth truth, bool holds) {
    const LaneMask lanes =
        std::exchange(active_, truth >= truth::first_uniform ? all_lanes : active_);
    set(truth, holds ? all_lanes : 0);
    active_ = lanes;
}

std::uint32_t Machine::invent(std::string_view what) {
    constexpr std::size_t most_noted = 4;
    if (unwritten_sites_.size() < most_noted &&
        std::ranges::find(unwritten_sites_, step_->pc) == unwritten_sites_.end()) {
        unwritten_sites_.push_back(step_->pc);
        notes.unwritten_reads.push_back(fmt::format("{} in {}", what, describe(step_->pc)));
    }
    return settings.garbage;
}

void Machine::invent_row(Row row) {
    const bool is_uniform = is_uniform_row(row);
    Words garbage;
    fill(garbage, invent((is_uniform ? "UR" : "R") +
                         std::to_string(is_uniform ? row - row::first_uniform : row)));
    blend(state_->rows[row], garbage, ~std::exchange(state_->written_rows[row], all_lanes));
}

void Machine::invent_predicate(unsigned number) {
    const LaneMask garbage = -(invent(fmt::format("{}P{}", number < 8 ? "" : "U", number % 8)) & 1);
    const LaneMask written = std::exchange(state_->written_predicates[number], all_lanes);
    state_->predicates[number] = (state_->predicates[number] & written) | (garbage & ~written);
}

}  // namespace miscue::simulator::sass
