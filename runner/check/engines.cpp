#include "runner/check/engines.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <stdexcept>
#include <thread>
#include <tuple>

#include <fmt/core.h>

#include "base/launch/layout.hpp"
#include "base/support/error.hpp"
#include "simulator/core/address_space.hpp"

namespace miscue {
namespace {

namespace ptx = simulator::ptx;

/// Raises a flag at a deadline, or on Ctrl-C.
class Alarm {
public:
    explicit Alarm(Clock::time_point deadline)
        : watcher_([this, deadline](const std::stop_token& stop) {
              std::mutex mutex;
              std::unique_lock lock(mutex);
              std::condition_variable_any sleeper;
              while (!stop.stop_requested() && !raised_) {
                  sleeper.wait_for(lock, stop, std::chrono::milliseconds(50), [] { return false; });
                  raised_ = interrupt_flag() || Clock::now() >= deadline;
              }
          }) {}

    [[nodiscard]] const std::atomic<bool>* flag() const { return &raised_; }

private:
    std::atomic<bool> raised_ = false;
    std::jthread watcher_;
};

Outcome not_modelled(std::string reason) {
    return {.ending = Ending::unsupported, .message = std::move(reason)};
}

/// Runs a launch without the symbols that this build lacks, and puts them back unchanged.
template <typename Run>
Outcome with_own_symbols(const ModuleInfo& info, const Launch& launch, Run run) {
    const auto is_foreign = [&](const Symbol& symbol) {
        const auto found = std::ranges::find(info.variables, symbol.name, &VariableInfo::name);
        return found == info.variables.end() || found->size < symbol.bytes.size();
    };
    if (std::ranges::none_of(launch.memory.symbols, is_foreign)) return run(launch);
    Launch own = launch;
    std::erase_if(own.memory.symbols, is_foreign);
    Outcome outcome = run(own);
    std::vector<Symbol> all = launch.memory.symbols;
    for (Symbol& symbol : outcome.memory.symbols)
        *std::ranges::find(all, symbol.name, &Symbol::name) = std::move(symbol);
    outcome.memory.symbols = std::move(all);
    return outcome;
}

/// Whether memory or arguments hold such an address of a variable or function, even a packed one.
template <typename Test>
bool holds_address(const Snapshot& memory, const std::vector<Bytes>& arguments, const Test& test) {
    const auto holds = [&](const Bytes& bytes) {
        for (std::size_t offset = 0; offset + 8 <= bytes.size(); ++offset) {
            std::uint64_t value = 0;
            std::memcpy(&value, &bytes[offset], sizeof value);
            const bool may_be =
                (value >= first_variable_address && value < first_address) ||
                (value >= simulator::reserved_addresses && value < first_heap_address);
            if (may_be && test(value)) return true;
        }
        return false;
    };
    return std::ranges::any_of(memory.allocations, holds, &Allocation::bytes) ||
           std::ranges::any_of(memory.symbols, holds, &Symbol::bytes) ||
           std::ranges::any_of(arguments, holds);
}

}  // namespace

Engines::Engines(ProgramBuilder& builder, Engine* machine, Variant unoptimised)
    : builder_(builder), machine_(machine), unoptimised_(std::move(unoptimised)) {}

const Engines::Code& Engines::code(const Variant& variant, std::uint32_t module) {
    return codes_.get({variant, module}, [&] {
        const Build& build = builder_.device_code(variant);
        if (build.failed) {
            return Code{.problem = fmt::format("`{}` fails: {}",
                                               shell_command(builder_.plain_command(variant)),
                                               build.failed->failure.reason())};
        }
        const DeviceModule& built = build.modules.at(module);
        Code code{.image = std::make_shared<const Image>(built.cubin, nullptr)};
        try {
            code.ptx = ptx::link_module(built.ptx, *book_, module);
            code.info = ptx::describe_module(*code.ptx);
        } catch (const ptx::SyntaxError& error) {
            code.problem = fmt::format("the simulator cannot read the PTX: {}", error.what());
        }
        return code;
    });
}

ModuleInfo Engines::source_level_info(std::uint32_t module) {
    // The first build that is linked gives each variable its usual address.
    const Code& reference = code(unoptimised_, module);
    ModuleInfo info = code({}, module).info;
    if (reference.ptx) info.variables = reference.info.variables;
    return info;
}

Engines::Fate Engines::fate_of(std::uint32_t module, const std::string& variable) {
    const auto& before = code(unoptimised_, module).info.variables;
    const auto& after = code({}, module).info.variables;
    const auto original = std::ranges::find(before, variable, &VariableInfo::name);
    const auto optimised = std::ranges::find(after, variable, &VariableInfo::name);
    if (optimised == after.end()) return Fate::dropped;
    return original != before.end() && original->address != optimised->address ? Fate::shrunk
                                                                               : Fate::kept;
}

bool Engines::has_shrunk_variable(std::uint32_t module) {
    return std::ranges::any_of(code({}, module).info.variables, [&](const VariableInfo& variable) {
        return fate_of(module, variable.name) == Fate::shrunk;
    });
}

Simulation Engines::simulate(const Variant& variant, std::uint32_t module, const Launch& launch,
                             simulator::Options options, Seconds patience) try {
    const Code& built = code(variant, module);
    if (!built.ptx) return {not_modelled(built.problem)};
    const Alarm alarm(deadline_after(patience));
    options.cancel = alarm.flag();
    Simulation simulation = ptx::simulate(*built.ptx, launch, options);
    throw_if_interrupted();
    return simulation;
} catch (const std::invalid_argument& misfit) {
    return {not_modelled(misfit.what())};
}

Outcome Engines::on_gpu(const Variant& variant, std::uint32_t module, const Launch& launch) try {
    const Code& built = code(variant, module);
    if (!built.ptx) return not_modelled(built.problem);
    return with_own_symbols(built.info, launch, [&](const Launch& own) {
        Outcome outcome = machine_->run(*built.image, builder_.arch(), own);
        for (Allocation& allocation : outcome.memory.allocations) allocation.undefined.clear();
        return outcome;
    });
} catch (const SetupError& error) {
    return not_modelled(error.what());
}

Simulation Engines::on_sass(const Variant& variant, std::uint32_t module, const Launch& launch,
                            simulator::Options options, Seconds patience) try {
    const Code& built = code(variant, module);
    if (!built.ptx) return {not_modelled(built.problem)};
    const auto& sass = dynamic_cast<const SassEngine&>(*machine_);
    const Alarm alarm(deadline_after(patience));
    simulator::sass::Setup setup = sass.setup();
    setup.options = std::move(options);
    setup.options.cancel = alarm.flag();
    setup.placed = built.info.variables;
    Simulation made;
    made.outcome = with_own_symbols(built.info, launch, [&](Launch own) {
        for (Allocation& allocation : own.memory.allocations) allocation.undefined.clear();
        simulator::sass::Simulation simulation = sass.simulate(*built.image, own, setup);
        made.warp_instructions = simulation.warp_instructions;
        made.freedoms = simulation.freedoms;
        return std::move(simulation.outcome);
    });
    return made;
} catch (const SetupError& error) {
    return {not_modelled(error.what())};
}

void Engines::prepare_machine_code(std::uint32_t module) {
    if (!has_sass()) return;
    // The reference is linked first, so that it decides the variables' addresses.
    code(unoptimised_, module);
    if (const auto& image = code({}, module).image)
        std::ignore = dynamic_cast<const SassEngine&>(*machine_).load(*image);
}

SourceEngine* Engines::source(std::uint32_t module) {
    return sources_
        .get(module,
             [&]() -> std::unique_ptr<SourceEngine> {
                 if (!source_engine_obstacle().empty()) return nullptr;
                 return std::make_unique<SourceEngine>(
                     builder_.device_code({}).modules.at(module).sources, builder_.flags(),
                     builder_.toolkit(), builder_.arch());
             })
        .get();
}

SourceRun Engines::on_source(std::uint32_t module, const Launch& launch,
                             const SourceOptions& options) {
    SourceEngine* engine = source(module);
    if (engine == nullptr) return {not_modelled(source_engine_obstacle())};
    if (!engine->obstacle().empty()) return {not_modelled(engine->obstacle())};
    return engine->run(launch, options);
}

bool Engines::is_private_address(std::uint64_t value) const {
    constexpr std::uint64_t heap_span = std::uint64_t{1} << 36;
    return simulator::space_of(value) != simulator::Space::global ||
           value - first_heap_address < heap_span ||
           (value >= first_variable_address && ptx::is_in_book(*book_, value));
}

bool Engines::is_bound_to_simulator(const Snapshot& memory,
                                    const std::vector<Bytes>& arguments) const {
    const auto is_in_heap = [](const Allocation& allocation) {
        return allocation.address >= first_heap_address;
    };
    return std::ranges::any_of(memory.allocations, is_in_heap) ||
           holds_address(memory, arguments,
                         [&](std::uint64_t value) { return ptx::is_in_book(*book_, value); });
}

bool Engines::suits_machine(std::uint32_t module, const Snapshot& memory,
                            const std::vector<Bytes>& arguments) {
    if (!has_sass()) return !is_bound_to_simulator(memory, arguments);
    // Both simulators have one heap, and one place for each global variable of the source.
    const std::vector<VariableInfo>& variables = code({}, module).info.variables;
    return !holds_address(memory, arguments, [&](std::uint64_t value) {
        return ptx::is_in_book(*book_, value) &&
               std::ranges::none_of(variables, [&](const VariableInfo& variable) {
                   return !variable.is_constant && value - variable.address <= variable.size;
               });
    });
}

}  // namespace miscue
