#include "runner/reduce/oracles/launch_oracle.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

#include <fmt/core.h>

#include "runner/check/machine.hpp"
#include "runner/reduce/oracles/doubts.hpp"
#include "runner/reduce/search/launch_stub.hpp"
#include "runner/source/source_engine.hpp"

namespace miscue::reduce {
namespace {

Words with_cubin(Words flags) {
    flags.emplace_back("-cubin");
    return flags;
}

const VariableInfo* variable_named(const BuiltModule& module, const std::string& name,
                                   const std::string& scope) {
    const auto found =
        std::ranges::find_if(module.info.variables, [&](const VariableInfo& variable) {
            return readable_name(variable.name).starts_with(scope) &&
                   source_name(variable.name, scope) == name;
        });
    return found != module.info.variables.end() ? &*found : nullptr;
}

/// What a candidate's kernel can still see of the launch: the arguments that it kept, the
/// variables that both builds have, and the allocations that those lead to.
Launch visible_part(const Launch& whole, const LaunchStub& stub, const BuiltKernel& built) {
    Launch launch{built.debug_name, whole.grid, whole.block, whole.shared_bytes};
    launch.cooperative = whole.cooperative;
    for (const std::size_t index : stub.arguments)
        launch.arguments.push_back(whole.arguments.at(index));
    for (const Symbol& symbol : whole.memory.symbols) {
        const VariableInfo* debug = variable_named(*built.debug, symbol.name, built.scope);
        const VariableInfo* optimised = variable_named(*built.optimised, symbol.name, built.scope);
        if (debug == nullptr || optimised == nullptr || debug->size != optimised->size) continue;
        Bytes& bytes = launch.memory.symbols.emplace_back(symbol).bytes;
        bytes.resize(std::min<std::size_t>(bytes.size(), debug->size));
    }

    std::vector<const Bytes*> pending;
    pending.reserve(launch.arguments.size() + launch.memory.symbols.size());
    for (const Bytes& argument : launch.arguments) pending.push_back(&argument);
    for (const Symbol& symbol : launch.memory.symbols) pending.push_back(&symbol.bytes);
    std::set<const Allocation*> reached;
    while (!pending.empty()) {
        const Bytes& bytes = *pending.back();
        pending.pop_back();
        for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
            const Allocation* target =
                allocation_at(whole.memory, load_bits(Scalar::u64, &bytes[at]));
            if (target != nullptr && reached.insert(target).second)
                pending.push_back(&target->bytes);
        }
    }
    for (const Allocation* allocation : reached) launch.memory.allocations.push_back(*allocation);
    return launch;
}

Launch with_names_of(Launch launch, const BuiltModule& module, const std::string& kernel,
                     const std::string& scope) {
    launch.kernel = kernel;
    for (Symbol& symbol : launch.memory.symbols) {
        symbol.name = variable_named(module, symbol.name, scope)->name;
    }
    return launch;
}

void add_observed(std::set<std::pair<std::string, bool>>& suspicions,
                  const simulator::Observations& seen) {
    if (!seen.retyped_accesses.empty()) suspicions.emplace("retyped access", true);
    if (!seen.stale_reads.empty()) suspicions.emplace("stale read", true);
    if (!seen.volatile_races.empty()) suspicions.emplace("volatile race", true);
    if (seen.used_local_memory) suspicions.emplace("local memory", false);
}

}  // namespace

LaunchOracle::LaunchOracle(const Toolkit& toolkit, Arch arch, Words arch_flags, Seconds time_limit,
                           Engine* machine)
    : toolchain_(toolkit, with_cubin(std::move(arch_flags)), time_limit),
      arch_(arch),
      machine_(machine),
      compiler_(toolchain_, machine != nullptr) {}

bool LaunchOracle::begin(const Candidate& start) {
    vouched_ = std::move(examine({&start, 1}, way_)[0]);
    if (!vouched_) return false;
    for (const auto& [suspicion, is_certain] : vouched_->suspicions) trusted_.insert(suspicion);
    return vouch(start);
}

std::size_t LaunchOracle::batch_size() const {
    return way_ == KernelCompiler::Way::batched ? 8 : 1;
}

simulator::Options LaunchOracle::simulation_options(bool is_reference) const {
    return {.check = is_reference,
            .instruction_budget = instruction_budget_,
            .variation = {.fuse = !is_reference},
            .observe = is_reference};
}

std::vector<std::optional<LaunchOracle::Showing>> LaunchOracle::examine(
    std::span<const Candidate> candidates, KernelCompiler::Way way) {
    std::deque<Tree> trees;
    std::vector<KernelSource> sources;
    std::vector<std::size_t> indices;
    for (const Candidate& candidate : candidates) {
        if (const auto stub = read_stub(trees.emplace_back(candidate.text))) {
            sources.push_back({stub->device_code, stub->kernel, candidate.flags});
            indices.push_back(trees.size() - 1);
        }
    }
    const std::vector<KernelCompiler::Built> built = compiler_.build(sources, way);
    std::vector<std::optional<Showing>> showings(candidates.size());
    for (std::size_t i = 0; i < built.size(); ++i) {
        if (built[i])
            showings[indices[i]] = run(candidates[indices[i]], trees[indices[i]], built[i]);
    }
    return showings;
}

Outcome LaunchOracle::on_machine(const Image& image, const SimulatedRun& ptx) const {
    const auto* sass = dynamic_cast<const SassEngine*>(machine_);
    if (sass == nullptr) return machine_->run(image, arch_, ptx.launch);
    simulator::sass::Setup setup = sass->setup();
    setup.options.instruction_budget = 100 * ptx.simulation.warp_instructions + 100'000;
    Outcome outcome = sass->simulate(image, ptx.launch, setup).outcome;
    expose_unwritten_bits(outcome, ptx.simulation.outcome.memory);
    return outcome;
}

std::optional<LaunchOracle::Showing> LaunchOracle::run(const Candidate& candidate, const Tree& tree,
                                                       const KernelCompiler::Built& built) {
    const LaunchStub stub = *read_stub(tree);
    Launch launch = visible_part(*candidate.launch, stub, *built);
    const SimulatedRun reference(
        *built->debug->ptx, with_names_of(launch, *built->debug, built->debug_name, built->scope),
        simulation_options(true));
    if (reference.simulation.outcome.ending != Ending::finished) return std::nullopt;
    simulator::Options options = simulation_options(false);
    options.check = machine_ != nullptr;
    const SimulatedRun as_built(
        *built->optimised->ptx,
        with_names_of(launch, *built->optimised, built->optimised_name, built->scope), options);
    if (machine_ != nullptr && as_built.simulation.outcome.ending != Ending::finished)
        return std::nullopt;

    const Buffers buffers(reference.launch,
                          simulator::ptx::typed_ranges(reference.module, reference.launch));
    std::optional<Witness> witness =
        machine_ != nullptr
            ? find_witness(buffers, {&reference, &as_built},
                           on_machine(*built->optimised->image, as_built), nullptr)
            : find_witness(buffers, {&reference}, as_built.simulation.outcome, &as_built);
    if (!witness) return std::nullopt;

    Showing showing{.built = built,
                    .harnessed = {stub.device_code,
                                  stub.kernel,
                                  std::move(launch),
                                  {},
                                  buffers.types(),
                                  std::move(witness)},
                    .debug_launch = reference.launch,
                    .optimised_launch = as_built.launch,
                    .instructions = reference.simulation.warp_instructions};
    for (const Node* parameter : stub.parameters) {
        showing.harnessed.parameter_names.emplace_back(tree[parameter->name]);
    }
    const simulator::Observations& seen = reference.simulation.observations;
    for (Doubt& doubt :
         doubts_of(seen, simulator::ptx::text_of(reference.module), tree, built->file)) {
        showing.suspicions.emplace(std::move(doubt.line), doubt.is_certain);
    }
    for (const std::string& number : built->warnings) showing.suspicions.emplace(number, true);
    add_observed(showing.suspicions, seen);
    return showing;
}

/// What is only possibly undefined is left to the source engine, or refused if there is none.
bool LaunchOracle::is_acceptable(const std::optional<Showing>& showing) const {
    return showing && showing->harnessed.witness->ending == vouched_->harnessed.witness->ending &&
           std::ranges::all_of(showing->suspicions, [&](const auto& suspicion) {
               return trusted_.contains(suspicion.first) ||
                      (!suspicion.second && source_obstacle_.empty());
           });
}

std::vector<bool> LaunchOracle::screen(std::span<const Candidate> candidates) {
    std::vector<bool> passed;
    for (const auto& showing : examine(candidates, way_)) passed.push_back(is_acceptable(showing));
    return passed;
}

bool LaunchOracle::source_engine_agrees(const Showing& showing, const Words& flags) {
    std::string obstacle = source_engine_obstacle();
    if (obstacle.empty()) {
        const TempFolder folder;
        const fs::path file = folder.path() / unit_name;
        write_file(file, harness_source(showing.harnessed));
        SourceEngine engine({file}, sort_flags(flags, folder.path()), toolchain_.toolkit(), arch_);
        const Outcome outcome = engine.run(showing.debug_launch, {}).outcome;
        if (outcome.ending != Ending::unsupported) {
            const Witness& witness = *showing.harnessed.witness;
            if (outcome.ending != Ending::finished) return false;
            source_obstacle_.clear();
            if (witness.ending != Ending::finished || is_float(witness.type)) return true;
            const Bytes& bytes =
                Buffers(showing.debug_launch, {}).in(outcome.memory, witness.buffer);
            return load_bits(witness.type, &bytes[witness.offset]) ==
                   load_bits(witness.type, &witness.expected[witness.offset]);
        }
        obstacle = outcome.message;
    }
    source_obstacle_ = obstacle;
    return std::ranges::all_of(showing.suspicions, [&](const auto& suspicion) {
        return trusted_.contains(suspicion.first);
    });
}

bool LaunchOracle::vouch(const Candidate& candidate) {
    using Way = KernelCompiler::Way;
    std::optional<Showing> showing = std::move(examine({&candidate, 1}, Way::real)[0]);
    if (!is_acceptable(showing) || !source_engine_agrees(*showing, candidate.flags)) return false;
    vouched_ = std::move(showing);
    // Room for a candidate that loops a little longer, but not for one that never ends.
    instruction_budget_ = 20 * vouched_->instructions + 20'000;
    for (const Way way : {Way::batched, Way::alone, Way::real}) {
        way_ = way;
        if (screen({&candidate, 1})[0]) break;
    }
    return true;
}

std::string LaunchOracle::source_of(const Candidate& /*candidate*/) const {
    return harness_source(vouched_->harnessed);
}

Words LaunchOracle::notes() const {
    if (source_obstacle_.empty()) {
        return {"the source engine and the simulator's checkers find no undefined behaviour in it"};
    }
    return {
        "the simulator's checkers find no undefined behaviour in it, and no step added "
        "arithmetic that might be undefined",
        "an overrun of a local array would go unseen, since the source engine did not run: " +
            source_obstacle_};
}

std::optional<PtxFault> LaunchOracle::ptx_fault(const Candidate& candidate) {
    if (machine_ == nullptr) return std::nullopt;
    Replay& replay = toolchain_.replay(candidate.flags);
    const auto witness_of = [this, &replay](const std::string& ptx) -> std::optional<Witness> {
        const TempFolder folder;
        write_file(folder.path() / replay.input_of(Stage::ptxas), ptx);
        if (!replay.run_alone(Stage::ptxas, folder.path()).succeeded()) return std::nullopt;
        std::shared_ptr<const simulator::ptx::Module> module;
        try {
            module = simulator::ptx::parse_module(ptx);
        } catch (const simulator::ptx::SyntaxError&) {
            return std::nullopt;
        }
        simulator::Options options = simulation_options(false);
        options.check = options.observe = true;
        const SimulatedRun reference(*module, vouched_->optimised_launch, options);
        if (reference.simulation.outcome.ending != Ending::finished) return std::nullopt;
        const Image image(std::make_shared<std::string>(
                              read_file(folder.path() / replay.output_of(Stage::ptxas))),
                          std::make_shared<std::string>(ptx));
        return find_witness(Buffers(reference.launch, vouched_->harnessed.types), {&reference},
                            on_machine(image, reference), nullptr);
    };
    return PtxFault{
        .ptx = *vouched_->built->optimised->image->ptx,
        .is_shown_by =
            [this, witness_of](const Candidate& ptx) {
                const std::optional<Witness> witness = witness_of(ptx.text);
                return witness && witness->ending == vouched_->harnessed.witness->ending;
            },
        .heading =
            [this, witness_of](const Candidate& ptx) {
                const std::optional<Witness> witness = witness_of(ptx.text);
                return witness ? launch_in_comments(vouched_->optimised_launch, *witness) : "";
            }};
}

}  // namespace miscue::reduce
