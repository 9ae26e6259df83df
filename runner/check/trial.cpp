#include "runner/check/trial.hpp"

#include <algorithm>

#include "runner/check/machine.hpp"
#include "simulator/core/stop.hpp"

namespace miscue {
namespace {

std::vector<TypedRange> types_of(Engines& engines, std::uint32_t module, const Launch& launch) {
    const auto& ptx = engines.code(engines.unoptimised(), module).ptx;
    return ptx ? simulator::ptx::typed_ranges(*ptx, launch) : std::vector<TypedRange>{};
}

constexpr std::uint64_t schedules = 6;

/// Whether the simulator's own limits or its order of threads may be what ended the machine code.
bool ends_by_the_simulator(const Simulation& actual, std::uint64_t budget,
                           const simulator::Freedoms& free) {
    const Outcome& outcome = actual.outcome;
    const bool may_wait = free.order || free.clock || free.hardware;
    if (outcome.ending == Ending::timeout) return may_wait || actual.warp_instructions < budget;
    return outcome.cause == simulator::cause::stack_overflow ||
           (outcome.cause == simulator::cause::deadlock && may_wait);
}

}  // namespace

LaunchTrial::LaunchTrial(Engines& engines, std::uint32_t module, const Launch& launch,
                         std::size_t number, Seconds patience)
    : engines(engines),
      module(module),
      launch(launch),
      buffers(launch, types_of(engines, module, launch)),
      number_(number),
      patience_(patience) {}

LaunchTrial::LaunchTrial(const LaunchTrial& other, const Launch& launch)
    : LaunchTrial(other.engines, other.module, launch, other.number_, other.patience_) {
    blocks = other.blocks;
    instruction_budget = other.instruction_budget;
    heap_bytes = other.heap_bytes;
}

simulator::Options LaunchTrial::options_for(const Variant& variant) const {
    const bool is_debug = variant.debug || engines.builder().flags().debug;
    return {.check = false,
            .instruction_budget = instruction_budget,
            .variation = {.fuse = !is_debug},
            .blocks = blocks,
            .heap_bytes = heap_bytes};
}

Simulation LaunchTrial::simulate(const Variant& variant, simulator::Options options) const {
    return engines.simulate(variant, module, launch, std::move(options), patience_);
}

simulator::Options LaunchTrial::options_on_sass() const {
    simulator::Options options = options_for({});
    // One instruction of PTX, such as a wide division, may become a routine.
    options.instruction_budget *= 5;
    return options;
}

Outcome LaunchTrial::on_machine(const Variant& variant, const Simulation& expected) const {
    if (engines.has_gpu()) return engines.on_gpu(variant, module, launch);
    simulator::Options options = options_on_sass();
    options.check = true;
    Simulation actual = engines.on_sass(variant, module, launch, options, patience_);
    if (actual.outcome.cause == simulator::cause::uninitialised) {
        // That register may only fill a variable's padding, so the values must speak.
        options.check = false;
        actual = engines.on_sass(variant, module, launch, options, patience_);
    }
    if (ends_by_the_simulator(actual, options.instruction_budget, expected.freedoms)) {
        return {.ending = Ending::unsupported,
                .message = "the simulation did not come to an end: " + actual.outcome.message};
    }
    expose_unwritten_bits(actual.outcome, expected.outcome.memory);
    return std::move(actual.outcome);
}

SourceRun LaunchTrial::on_source(std::uint64_t seed, Seconds time_limit) const {
    return engines.on_source(
        module, launch,
        {.seed = seed, .blocks = blocks, .time_limit = std::min(time_limit, patience_)});
}

simulator::Observations LaunchTrial::observe(const Variant& variant,
                                             const Mismatch& mismatch) const {
    simulator::Options options = options_for(variant);
    options.check = true;
    options.observe = true;
    if (!mismatch.elements.empty()) {
        const Element& first = mismatch.elements.front();
        const std::size_t allocations = buffers.count() - launch.memory.symbols.size();
        if (buffers.is_allocation(first.buffer)) {
            options.watched_address =
                launch.memory.allocations[first.buffer].address + first.offset;
        } else {
            const std::string& name = launch.memory.symbols[first.buffer - allocations].name;
            for (const VariableInfo& variable : engines.code(variant, module).info.variables) {
                if (variable.name == name)
                    options.watched_address = variable.address + first.offset;
            }
        }
    }
    return simulate(variant, options).observations;
}

Mask LaunchTrial::mask_for(const Simulation& reference) const {
    Mask mask(buffers, reference.freedoms.floats,
              [this](std::uint64_t value) { return engines.is_private_address(value); });
    mask.hide_undefined(reference.outcome);
    const std::vector<Symbol>& symbols = launch.memory.symbols;
    for (std::size_t i = 0; i < symbols.size(); ++i) {
        // A function's one-byte static may have become a flag without showing it.
        const bool may_be_flag = symbols[i].bytes.size() == 1 && symbols[i].name.starts_with("_ZZ");
        if (may_be_flag || engines.fate_of(module, symbols[i].name) != Engines::Fate::kept)
            mask.hide_buffer(buffers.count() - symbols.size() + i);
    }
    return mask;
}

void LaunchTrial::hide_legal_moves(const Variant& variant, const Simulation& base,
                                   Mask::Spread order_spread, Mask& mask,
                                   const std::function<bool()>& is_settled) const {
    using Approximation = simulator::Variation::Approximation;
    const simulator::Freedoms& free = base.freedoms;
    const auto vary = [&](Mask::Spread spread, const auto& change) {
        if (is_settled()) return;
        simulator::Options options = options_for(variant);
        change(options);
        mask.hide_moves(base.outcome, simulate(variant, options).outcome, spread);
    };

    if (free.contraction) {
        vary(Mask::Spread::rounding,
             [](auto& options) { options.variation.fuse = !options.variation.fuse; });
    }
    if (free.approximation) {
        for (const Approximation choice :
             {Approximation::low, Approximation::high, Approximation::mixed}) {
            vary(Mask::Spread::rounding,
                 [&](auto& options) { options.variation.approximation = choice; });
        }
    }
    if (free.order || free.clock || free.hardware) {
        for (std::uint64_t seed = 1; seed <= schedules; ++seed) {
            vary(free.order || free.hardware ? order_spread : Mask::Spread::element,
                 [&](auto& options) { options.schedule_seed = seed; });
        }
    }
    vary(Mask::Spread::pointer, [](auto& options) { options.variation.move_addresses = true; });
}

void LaunchTrial::hide_moves_on_sass(const Simulation& ptx, Mask& mask) const {
    using Approximation = simulator::Variation::Approximation;
    const auto run = [&](Approximation choice, std::uint64_t seed) {
        simulator::Options options = options_on_sass();
        options.variation.approximation = choice;
        options.schedule_seed = seed;
        return engines.on_sass({}, module, launch, options, patience_);
    };
    const Simulation base = run(Approximation::nearest, 0);
    if (base.outcome.ending == Ending::timeout) return;
    const simulator::Freedoms& free = base.freedoms;
    for (const Approximation choice :
         {Approximation::low, Approximation::high, Approximation::mixed}) {
        if (!free.approximation) break;
        mask.hide_moves(base.outcome, run(choice, 0).outcome, Mask::Spread::rounding);
    }
    const bool is_ordered = ptx.freedoms.order;
    for (std::uint64_t seed = 1; seed <= schedules && (is_ordered || free.clock); ++seed) {
        mask.hide_moves(base.outcome, run(Approximation::nearest, seed).outcome,
                        is_ordered ? Mask::Spread::buffer : Mask::Spread::element);
    }
}

Location LaunchTrial::locate(const std::vector<SourcePlace>& places,
                             std::optional<ThreadId> thread) const {
    return {users_place(engines.builder(), places), kernel(), number_, thread};
}

SourcePlace users_place(const ProgramBuilder& builder, const std::vector<SourcePlace>& places) {
    const auto own = std::ranges::find_if(
        places, [&](const SourcePlace& place) { return builder.is_users_file(place.file); });
    if (own != places.end()) return {builder.real_path(own->file), own->line};
    return {};
}

}  // namespace miscue
