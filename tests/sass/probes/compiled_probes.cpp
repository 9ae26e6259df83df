#include "tests/sass/probes/compiled_probes.hpp"

#include <cstring>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/process.hpp"
#include "runner/engine/disassembler.hpp"
#include "tests/conformance/replay.hpp"

namespace miscue::sass_probes {

Replayed replay_compiled(const Tools& tools, std::span<const conformance::Probe> probes,
                         std::string_view level, const conformance::Record& record,
                         const simulator::sass::Setup& setup) {
    std::vector<const conformance::Probe*> chosen;
    for (const conformance::Probe& probe : probes) {
        if (!probe.approximate && runs_on(probe, record.arch)) chosen.push_back(&probe);
    }
    if (chosen.empty()) return {};
    const TempFolder folder;
    write_file(folder.path() / "probes.ptx",
               module_text(chosen, record.arch, conformance::Machine::gpu));
    const ProcessResult ptxas = run_process({{tools.ptxas, "-arch", record.arch, std::string(level),
                                              "probes.ptx", "-o", "probes.cubin"},
                                             folder.path()},
                                            Seconds(600));
    if (!ptxas.succeeded()) throw SetupError("ptxas refuses the probes: " + ptxas.output);
    const std::string cubin = read_file(folder.path() / "probes.cubin");
    const auto module =
        simulator::sass::load_module(cubin, Disassembler(tools.nvdisasm).listing(cubin));

    Replayed replayed;
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        const conformance::Probe& probe = *chosen[index];
        Launch launch = conformance::launch_of(probe);
        launch.kernel = conformance::kernel_name(index);
        simulator::sass::Simulation simulation = simulator::sass::simulate(*module, launch, setup);
        const Outcome& outcome = simulation.outcome;
        if (outcome.ending != Ending::finished) {
            replayed.troubles.push_back(fmt::format("{}: {}", probe.name, outcome.message));
        } else if (digest_of_results(probe, conformance::results_of(outcome)) !=
                   record.entries.at(probe.name)) {
            replayed.troubles.push_back(probe.name + ": the results differ from the GPU's");
        } else {
            replayed.forms.merge(simulation.forms);
        }
    }
    return replayed;
}

}  // namespace miscue::sass_probes
