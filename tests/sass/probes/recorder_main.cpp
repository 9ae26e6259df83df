// The program `sass_recorder`. See docs/sass.md.
#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "runner/engine/disassembler.hpp"
#include "runner/gpu/gpu_engine.hpp"
#include "runner/gpu/worker_main.hpp"
#include "simulator/sass/syntax/cubin.hpp"
#include "simulator/sass/tables/forms.hpp"
#include "tests/sass/probes/compiled_probes.hpp"
#include "tests/sass/probes/discovery.hpp"
#include "tests/sass/probes/tables.hpp"
#include "tests/sass/probes/whole_kernels.hpp"

namespace miscue::sass_probes {
namespace {

namespace sass = simulator::sass;
using Paths = std::vector<fs::path>;

constexpr std::string_view sass_usage = R"(usage, with ptxas and nvdisasm on PATH:
  sass_recorder discover RECORD CUBIN...     add probes for the forms that have none
  sass_recorder ask RECORD FOLDER            ask the GPU those without an answer, and keep in
                                             FOLDER what the simulator gets wrong
  sass_recorder explain RECORD FOLDER        show where the simulator is wrong
  sass_recorder probed RECORD TABLE          write the table of probed forms
  sass_recorder ask-kernels RECORD CUBIN...  record the GPU's answers to builds of breadth.cu
  sass_recorder witness TABLE FILE...        add the forms of kernels that agree with a GPU, from
                                             a crosscheck.json, the record of PTX probes, or a
                                             record of kernels with their cubins behind it
)";

fs::path tool(std::string_view name) {
    const auto path = find_program(name, environment_value("PATH"));
    if (!path) throw SetupError(fmt::format("there is no {} on PATH", name));
    return *path;
}

class Gpu {
public:
    Gpu() : engine_(fs::read_symlink("/proc/self/exe"), Seconds(5)) {
        const std::string obstacle = gpu::obstacle_on_gpu(engine_.found(), {90}, 12);
        if (!obstacle.empty()) throw SetupError(obstacle);
    }

    [[nodiscard]] std::string name() const { return engine_.found().devices.front().name; }
    Outcome run(const Image& image, const Launch& launch) {
        return engine_.run(image, {90}, launch);
    }

private:
    gpu::GpuEngine engine_;
};

Image image_of(std::string cubin) {
    return {std::make_shared<const std::string>(std::move(cubin)), nullptr};
}

fs::path kept_answer(const fs::path& folder, const Spelt& probe) {
    return folder / fmt::format("{:032x}", probe.encoding.bits);
}

void add_probes(const fs::path& path, const Paths& cubins) {
    Record record = fs::exists(path) ? parse_record(read_file(path)) : Record{};
    const Harness harness(tool("ptxas"));
    std::erase_if(record.entries, [&](const Entry& entry) {
        return entry.answer.empty() && !harness.is_modelled(entry.probe);
    });
    std::vector<Spelt> known;
    for (const Entry& entry : record.entries) {
        if (entry.answer != refused) known.push_back(entry.probe);
    }
    for (Spelt& probe : discover(harness, tool("nvdisasm"), known, cubins)) {
        const auto is_same = [&](const Entry& entry) { return entry.probe.text == probe.text; };
        if (std::ranges::none_of(record.entries, is_same))
            record.entries.push_back({std::move(probe)});
    }
    write_file_atomically(path, format_record(record));
}

void ask(const fs::path& path, const fs::path& folder) {
    Record record = parse_record(read_file(path));
    const Harness harness(tool("ptxas"));
    create_folders(folder);
    Gpu gpu;
    record.gpu = gpu.name();
    std::size_t asked = 0;
    for (Entry& entry : record.entries) {
        if (!entry.answer.empty()) continue;
        const ProbeKernel kernel = harness.kernel_for(entry.probe);
        const Outcome outcome = gpu.run(image_of(kernel.cubin), kernel.launch);
        entry.answer = answer_of(entry.probe, kernel, outcome);
        if (entry.answer == refused) {
            fmt::print(stderr, "{}: {}\n", entry.probe.text, outcome.message);
        } else if (!replay(harness, entry).empty()) {
            // What changed compresses well.
            std::vector<std::uint32_t> words = words_of(outcome);
            for (std::size_t word = 0; word < words.size(); ++word)
                words[word] ^= kernel.operands.words[word];
            write_file(kept_answer(folder, entry.probe),
                       {reinterpret_cast<const char*>(words.data()), 4 * words.size()});
        }
        if (++asked % 256 == 0 || entry.answer == refused)
            write_file_atomically(path, format_record(record));
    }
    write_file_atomically(path, format_record(record));
}

int explain(const fs::path& path, const fs::path& folder) {
    const Harness harness(tool("ptxas"));
    int status = 0;
    for (const Entry& entry : parse_record(read_file(path)).entries) {
        const std::string trouble = entry.answer == refused ? "" : replay(harness, entry);
        if (trouble.empty()) continue;
        status = 1;
        fmt::print("{}: {}\n", entry.probe.text, trouble);
        const std::optional<std::string> kept = try_read_file(kept_answer(folder, entry.probe));
        const ProbeKernel kernel = harness.kernel_for(entry.probe);
        std::vector<std::uint32_t> words = kernel.operands.words;
        if (!kept || kept->size() != 4 * words.size() || entry.probe.text.starts_with("MUFU"))
            continue;
        for (std::size_t word = 0; word < words.size(); ++word) {
            words[word] ^= sass::record_at<std::uint32_t>(*kept, 4 * word);
        }
        const Words lines = differences(kernel, words);
        constexpr std::size_t most_shown = 8;
        for (std::size_t line = 0; line < lines.size(); line += 1 + lines.size() / most_shown) {
            fmt::print("    {} of {}, {}\n", line + 1, lines.size(), lines[line]);
        }
    }
    return status;
}

int ask_kernels(const fs::path& path, const Paths& cubins) {
    Gpu gpu;
    KernelRecord record;
    int status = 0;
    for (const fs::path& cubin : cubins) {
        const Image image = image_of(read_file(cubin));
        for (const std::string& kernel : kernels_in(*image.cubin)) {
            const std::string answer = kernel_answer(gpu.run(image, launch_of_kernel(kernel)));
            if (record.try_emplace(kernel, answer).first->second == answer) continue;
            fmt::print(stderr, "{} of {} gives {}, unlike the first build\n", kernel,
                       cubin.string(), answer);
            status = 1;
        }
    }
    write_file(path, format_kernel_record(record));
    return status;
}

sass::Setup witnessing() {
    return {
        .options = {.instruction_budget = 5'000'000}, .trusts_model = true, .lists_forms = true};
}

Traits forms_of_crosscheck(const std::string& text) {
    const nlohmann::json report = nlohmann::json::parse(text);
    Traits forms;
    for (const auto& [form, counts] : report.at("forms").items()) {
        if (counts.at("agree") != 0) forms.insert(form);
    }
    return forms;
}

Traits forms_of_ptx_probes(const std::string& text) {
    const conformance::Record record = conformance::parse_record(text);
    Traits forms;
    for (const conformance::ProbeGroup& group : conformance::probe_groups()) {
        for (const std::string_view level : conformance::levels) {
            Replayed replayed = replay_compiled({tool("ptxas"), tool("nvdisasm")}, group.probes,
                                                level, record, witnessing());
            for (const std::string& trouble : replayed.troubles)
                fmt::print(stderr, "{} {}\n", level, trouble);
            forms.merge(replayed.forms);
        }
    }
    return forms;
}

Traits forms_of_kernels(const KernelRecord& record, const fs::path& path) {
    const std::string cubin = read_file(path);
    if (!sass::is_checked_against_hardware(sass::read_cubin(cubin).arch)) {
        throw UsageError(fmt::format("`{}` is not for the arch of the record", path.string()));
    }
    const auto module = sass::load_module(cubin, Disassembler(tool("nvdisasm")).listing(cubin));
    Traits forms;
    for (const std::string& kernel : kernels_in(cubin)) {
        sass::Simulation simulation =
            sass::simulate(*module, launch_of_kernel(kernel), witnessing());
        const std::string answer = kernel_answer(simulation.outcome);
        if (record.contains(kernel) && record.at(kernel) == answer) {
            forms.merge(simulation.forms);
        } else {
            fmt::print(stderr, "{} of {} gives {} {}\n", kernel, path.string(), answer,
                       simulation.outcome.message);
        }
    }
    return forms;
}

void witness(const fs::path& table, const Paths& files) {
    Traits forms;
    KernelRecord kernels;
    for (const fs::path& path : files) {
        const std::string text = read_file(path);
        if (path.extension() == ".json") {
            forms.merge(forms_of_crosscheck(text));
        } else if (path.extension() == ".cubin") {
            forms.merge(forms_of_kernels(kernels, path));
        } else if (text.starts_with("miscue sass kernels")) {
            kernels = parse_kernel_record(text);
        } else {
            forms.merge(forms_of_ptx_probes(text));
        }
    }
    const std::string old = read_file(table);
    Traits witnessed =
        sass::traits_in_table(old.substr(old.find('\n'), old.rfind(')') - old.find('\n')));
    for (const std::string& form : forms) {
        if (needs_witness(form)) {
            witnessed.insert(form);
        } else if (!sass::is_established(form)) {
            fmt::print("{} needs a probe\n", form);
        }
    }
    write_file_atomically(table, format_table(witnessed));
}

int run_sass_recorder(const Words& words) {
    if (words.size() == 1 && words[0] == gpu::worker_argument) return gpu::worker_main();
    const std::string command = words.size() < 3 ? "" : words[0];
    const Paths rest = command.empty() ? Paths{} : Paths(words.begin() + 2, words.end());
    if (command == "explain") return explain(words[1], rest[0]);
    if (command == "ask-kernels") return ask_kernels(words[1], rest);
    if (command == "discover") {
        add_probes(words[1], rest);
    } else if (command == "ask") {
        ask(words[1], rest[0]);
    } else if (command == "probed") {
        write_file_atomically(rest[0],
                              format_table(probed_traits(parse_record(read_file(words[1])))));
    } else if (command == "witness") {
        witness(words[1], rest);
    } else {
        fmt::print(stderr, "{}", sass_usage);
        return 2;
    }
    return 0;
}

}  // namespace
}  // namespace miscue::sass_probes

int main(int argc, char** argv) {
    try {
        return miscue::sass_probes::run_sass_recorder({argv + 1, argv + argc});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 3;
    }
}
