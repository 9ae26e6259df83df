#include "simulator/sass/simulate.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "simulator/core/grid.hpp"
#include "simulator/sass/execute/machine.hpp"
#include "simulator/sass/link.hpp"
#include "simulator/sass/tables/forms.hpp"

namespace miscue::simulator::sass {

class Module {
public:
    Module(std::string_view cubin, std::string listing)
        : program(std::string(cubin), std::move(listing), decode_routine),
          data(program.cubin()),
          kernels(program.arch() != nullptr ? read_kernels(program) : Kernels{}) {}

    const Program program;
    const DataIndex data;
    const Kernels kernels;
};

namespace {

/// What a GPU gives each thread unless the program asks for more.
constexpr std::uint32_t usual_stack_bytes = 1024;
/// It changes each byte of an address that a stack can have.
constexpr std::uint32_t stack_shift = 0x1'1560;
constexpr std::uint32_t most_stack_bytes = Stack::capacity - Environment::stack_limit;

struct Attempt {
    GridRun run;
    Notes notes;
};

class Launcher {
public:
    Launcher(const Module& module, const Kernel& kernel, const Launch& launch, const Setup& setup)
        : module_(module),
          kernel_(kernel),
          launch_(launch),
          setup_(setup),
          stack_bytes_(static_cast<std::uint32_t>(std::min<std::uint64_t>(
              align_up(std::uint64_t{kernel.stack_bytes} + usual_stack_bytes, widest_access) +
                  (setup.moves_leftovers ? stack_shift : 0),
              most_stack_bytes))) {}

    /// A launch does not say how much stack the program asked for, so it gets what it needs.
    Attempt run(std::uint32_t garbage) {
        for (;; stack_bytes_ = std::min(8 * stack_bytes_, most_stack_bytes)) {
            Attempt attempt = run_once(garbage);
            Outcome& outcome = attempt.run.outcome;
            if (outcome.ending != Ending::fault || !attempt.notes.left_stack) return attempt;
            if (stack_bytes_ < most_stack_bytes) continue;
            outcome.cause = cause::stack_overflow;
            outcome.message = "the stack is full: " + outcome.message;
            return attempt;
        }
    }

private:
    [[nodiscard]] Attempt run_once(std::uint32_t garbage) const {
        const Environment environment(module_.program, module_.data, kernel_, launch_,
                                      setup_.placed, stack_bytes_);
        Options options = setup_.options;
        options.check = false;  // The checkers need what only PTX tells.
        options.variation = {options.variation.approximation};
        Machine machine(module_.program, environment, kernel_.entry_pc,
                        {options.variation.approximation, options.schedule_seed, garbage,
                         setup_.trusts_model, setup_.lists_forms});
        Image image = environment.image();
        image.entry_pc = Machine::start_pc;
        for (Variable& variable : image.variables) {
            if (!setup_.moves_leftovers || space_of(variable.address) != Space::shared) continue;
            variable.initial.assign(variable.size, static_cast<std::uint8_t>(~garbage_word));
        }
        GridRun run = run_grid(launch_, options, image, machine);
        return {std::move(run), std::move(machine.notes)};
    }

    const Module& module_;
    const Kernel& kernel_;
    const Launch& launch_;
    const Setup& setup_;
    std::uint32_t stack_bytes_;
};

/// Marks the bits in which two runs differ. Gives whether there are any.
bool mark_differences(Snapshot& memory, const Snapshot& other) {
    bool differs = false;
    for (std::size_t index = 0; index < memory.allocations.size(); ++index) {
        Allocation& allocation = memory.allocations[index];
        const Bytes& bytes = other.allocations[index].bytes;
        if (allocation.bytes == bytes) continue;
        differs = true;
        allocation.undefined.resize(bytes.size());
        for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
            allocation.undefined[byte] |= allocation.bytes[byte] ^ bytes[byte];
        }
    }
    return differs;
}

bool ends_alike(const Outcome& a, const Outcome& b) {
    const auto size_of = [](const Allocation& allocation) { return allocation.bytes.size(); };
    return a.ending == b.ending && a.cause == b.cause && a.printed == b.printed &&
           a.memory.symbols == b.memory.symbols &&
           std::ranges::equal(a.memory.allocations, b.memory.allocations, {}, size_of, size_of);
}

/// Code reads unwritten registers all the time, as when it fills one half of a word. So the launch
/// runs again with every such bit flipped, and with zeros, to see whether anything depends on them.
void weigh_unwritten_reads(Launcher& launcher, Attempt& first) {
    Outcome& outcome = first.run.outcome;
    const std::string reads = fmt::format("{}", fmt::join(first.notes.unwritten_reads, "; "));
    for (const std::uint32_t garbage : {~garbage_word, 0U}) {
        const Outcome other = launcher.run(garbage).run.outcome;
        if (other.ending == Ending::unsupported) {
            outcome = other;
            return;
        }
        if (!ends_alike(outcome, other)) {
            outcome.ending = Ending::fault;
            outcome.cause = cause::uninitialised;
            outcome.message =
                "what the kernel does depends on a value that nothing wrote, such as " + reads;
            return;
        }
        if (outcome.ending != Ending::finished) continue;
        if (mark_differences(outcome.memory, other.memory)) {
            outcome.message = "a result depends on a value that nothing wrote, such as " + reads;
        }
    }
}

/// Library code fetches some of the driver's values, and then does not use them.
void weigh_unknown_constant(Launcher& launcher, Attempt& first) {
    Outcome& outcome = first.run.outcome;
    const auto gives_the_same = [&](std::uint32_t garbage) {
        const Outcome other = launcher.run(garbage).run.outcome;
        return ends_alike(outcome, other) && outcome.memory == other.memory;
    };
    if (outcome.ending == Ending::finished && gives_the_same(~garbage_word) && gives_the_same(0))
        return;
    outcome.ending = Ending::unsupported;
    outcome.cause.clear();
    outcome.message = fmt::format("the driver's constant at {:#x} is not modelled",
                                  *first.notes.unknown_constant);
}

std::set<std::string> forms_of(const Program& program, const std::vector<bool>& executed) {
    std::set<std::string> forms;
    for (std::uint32_t pc = 0; pc < executed.size(); ++pc) {
        if (!executed[pc] || program.text_at(pc).empty()) continue;
        try {
            for (std::string& trait :
                 traits_of(parse_statement(program.text_at(pc)), *program.arch())) {
                forms.insert(std::move(trait));
            }
        } catch (const NotModelled&) {
            continue;  // The launch ended there, and says why.
        }
    }
    return forms;
}

}  // namespace

std::shared_ptr<const Module> load_module(std::string_view cubin, std::string listing) {
    return std::make_shared<Module>(cubin, std::move(listing));
}

Simulation simulate(const Module& module, const Launch& launch, const Setup& setup) try {
    if (module.program.arch() == nullptr) {
        throw Stop{
            Ending::unsupported,
            {},
            fmt::format("the machine code of sm_{} is not modelled", module.program.cubin().arch)};
    }
    const auto kernel = module.kernels.find(launch.kernel);
    if (kernel == module.kernels.end()) {
        throw std::invalid_argument(fmt::format("the module has no kernel `{}`", launch.kernel));
    }
    Launcher launcher(module, kernel->second, launch, setup);
    Attempt attempt = launcher.run(garbage_word);
    GridRun& run = attempt.run;
    const bool is_supported = run.outcome.ending != Ending::unsupported;
    if (is_supported && attempt.notes.unknown_constant) {
        weigh_unknown_constant(launcher, attempt);
    } else if (is_supported && setup.options.check && !attempt.notes.unwritten_reads.empty()) {
        weigh_unwritten_reads(launcher, attempt);
    }
    return {std::move(run.outcome),
            run.thread_instructions,
            run.warp_instructions,
            run.finished_blocks,
            attempt.notes.freedoms,
            run.ran_out_of_memory,
            forms_of(module.program, attempt.notes.executed)};
} catch (Stop& stop) {
    return {{stop.ending, std::string(stop.cause), std::move(stop.message), launch.memory}};
}

}  // namespace miscue::simulator::sass
