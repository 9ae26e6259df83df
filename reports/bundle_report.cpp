#include "reports/bundle_report.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "reports/markdown.hpp"

namespace miscue {
namespace {

std::string_view reach_name(Reach reach) {
    constexpr std::array<std::string_view, 4> names{"affected", "unaffected", "fails otherwise",
                                                    "not run"};
    return names[static_cast<std::size_t>(reach)];
}

Words names_with(const std::vector<ReachRow>& rows, Reach reach, std::size_t from = 0) {
    Words names;
    for (std::size_t i = from; i < rows.size(); ++i) {
        if (rows[i].reach == reach) names.push_back(rows[i].name);
    }
    return names;
}

std::string effect_on_input(const std::optional<ReachRow>& row) {
    if (!row) return {};
    if (row->reach == Reach::unaffected) return " That cures the unreduced program too.";
    if (row->reach == Reach::affected) return " That does not cure the unreduced program.";
    return fmt::format(" Whether that cures the unreduced program is not known ({}).", row->detail);
}

/// Empty unless a newer toolkit is free of the fault.
std::string news_of_fix(const Bundle& bundle) {
    const ReachRow* good = bundle.newer_good_toolkit();
    if (good == nullptr) return {};
    const std::vector<ReachRow>& rows = bundle.toolkits;
    std::size_t last_bad = rows.size() - 1;
    while (rows[last_bad].reach != Reach::affected) --last_bad;
    const Words fixed = names_with(rows, Reach::unaffected, last_bad);
    if (fixed.empty()) {
        return fmt::format(
            "Fixed, then broken again: nvcc {} is free of this fault, but {} has it.", good->name,
            rows[last_bad].name);
    }
    return fmt::format("Already fixed in a newer toolkit: this fault of nvcc {} is gone in {}.{}",
                       bundle.toolkit, join(fixed, ", "),
                       effect_on_input(bundle.input_with_newer_toolkit));
}

std::string proof_sentence(const Bundle& bundle) {
    if (bundle.proof == Proof::reproduced) {
        return "`repro.sh` was run in an empty folder, and reproduced the fault.";
    }
    if (bundle.proof == Proof::simulated) {
        return "The result is simulated: `repro.sh` was run in an empty folder and builds the "
               "program, but no GPU ran it.";
    }
    return bundle.symptom.kind == Symptom::Kind::hidden
               ? "NOT PROVED: the wrong value changes neither the program's exit status nor its "
                 "output, so `repro.sh` cannot show it."
               : "NOT PROVED: `repro.sh` was run in an empty folder, and did not reproduce the "
                 "fault.";
}

std::string workaround_sentence(const Bundle& bundle) {
    if (!bundle.good) return "None was found among the flags and toolkits that were tried.";
    return fmt::format("Build {}.{}", bundle.good->change,
                       effect_on_input(bundle.input_with_workaround));
}

std::string bullets(const Words& lines) {
    std::string text;
    for (const std::string& line : lines) text += "- " + inline_markdown(line) + "\n";
    return text;
}

std::string steps_section(const Bundle& bundle) {
    constexpr long most_lines = 150;
    const Reproducer& reproducer = bundle.reproducer;
    std::string commands = "nvcc " + shell_command(reproducer.command);
    if (!bundle.symptom.is_of_build()) {
        Words run{"./repro"};
        run.insert(run.end(), reproducer.arguments.begin(), reproducer.arguments.end());
        commands += " -o repro\n" + shell_command(run);
        if (!reproducer.input.empty()) commands += " <" + shell_command({reproducer.input});
    }
    std::string text = fenced(commands, "sh") +
                       "\n`sh repro.sh` does the same, and exits with 1 if the fault reproduces "
                       "and with 0 if not. `NVCC=` names another nvcc.\n\n" +
                       inline_markdown(bundle.origin) + "\n";
    for (const std::string& source : reproducer.sources) {
        const std::string& code = reproducer.files.at(source);
        const bool fits =
            std::ranges::count(code, '\n') <= most_lines && code.find('\0') == std::string::npos;
        text += fmt::format("\n`{}`{}", source,
                            fits ? ":\n\n" + fenced(code, "cuda") : " is attached.\n");
    }
    return text;
}

std::string run_account(std::optional<int> status, const std::string& output) {
    const std::string ending = status ? fmt::format("exits with {}", *status) : "does not end";
    return trim(output).empty() ? ending + ".\n" : ending + ", and prints:\n\n" + fenced(output);
}

std::string results_section(const Bundle& bundle) {
    const Answer& answer = bundle.answer;
    if (bundle.symptom.is_of_build()) {
        return "Expected: the build ends without a crash or an error.\n\nActual: " +
               inline_markdown(answer.summary) + "\n" +
               (trim(bundle.build_log).empty() ? "" : "\n" + fenced(bundle.build_log));
    }
    std::string text;
    if (!answer.differences.empty()) text = "| Value | Expected | Actual |\n|---|---|---|\n";
    for (const Difference& difference : answer.differences) {
        text +=
            fmt::format("| {} | {} | {} |\n", inline_markdown("`" + difference.element + "`"),
                        inline_markdown(difference.expected), inline_markdown(difference.actual));
    }
    if (!text.empty()) text += "\n";
    text += fmt::format("Actual ({}): the program {}",
                        answer.engine == EngineKind::gpu    ? "on the GPU"
                        : answer.engine == EngineKind::sass ? "simulated from the machine code"
                        : bundle.symptom.needs_gpu          ? "simulated from the PTX"
                                                            : "on the host",
                        run_account(answer.program_exit, answer.program_output));
    if (bundle.good && bundle.good->program_exit) {
        text += fmt::format("\nExpected: built {}, it {}", inline_markdown(bundle.good->change),
                            run_account(bundle.good->program_exit, bundle.good->program_output));
    }
    return text;
}

std::string environment_section(const Bundle& bundle) {
    const MachineFacts& machine = bundle.machine;
    return bullets({"Toolkit: nvcc " + bundle.toolkit, "Host compiler: " + machine.host_compiler,
                    "Driver: " + machine.driver, "GPU: " + machine.gpu, "OS: " + machine.system});
}

std::string stage_section(const Bundle& bundle) {
    const Answer& answer = bundle.answer;
    std::string text = fmt::format("`{}`", name_of(answer.blame));
    const SourcePlace& place = answer.location.place;
    if (place.line > 0)
        text += inline_markdown(fmt::format(", at `{}:{}`", place.file, place.line));
    if (bundle.symptom.is_of_build()) {
        return text + ". The fault's signature is:\n\n" + fenced(answer.signature);
    }
    text += ". This is what each way of running the code gave:\n\n" + bullets(answer.evidence);
    if (answer.excerpt.empty()) return text;
    return text + "\nThe generated code that leads to the wrong value:\n\n" +
           fenced(answer.excerpt);
}

/// Rows with the same result share a line.
std::string reach_lines(std::string_view axis, const std::vector<ReachRow>& rows) {
    std::map<std::pair<Reach, std::string>, Words> groups;
    for (const ReachRow& row : rows) groups[{row.reach, row.detail}].push_back(row.name);
    std::string text;
    for (const auto& [result, names] : groups) {
        text += fmt::format("| {} | {} | {}{} |\n", axis, inline_markdown(join(names, ", ")),
                            reach_name(result.first),
                            result.second.empty() ? "" : ": " + inline_markdown(result.second));
    }
    return text;
}

std::string reach_section(const Bundle& bundle) {
    return "Each entry changes one thing in the command above. No other toolkit was found.\n\n"
           "| Change | To | Result |\n|---|---|---|\n" +
           reach_lines("Toolkit", bundle.toolkits) + reach_lines("Arch", bundle.archs) +
           reach_lines("Profile", bundle.profiles);
}

std::string validity_section(const Bundle& bundle) {
    const Answer& answer = bundle.answer;
    if (!bundle.symptom.is_of_build()) {
        return "These checks found no undefined behaviour, race or read of an unset value:\n\n" +
               bullets(answer.covered) +
               (answer.not_covered.empty() ? ""
                                           : "\nNot checked:\n\n" + bullets(answer.not_covered));
    }
    Words reasons;
    if (const Words good = names_with(bundle.toolkits, Reach::unaffected); !good.empty()) {
        reasons.push_back(fmt::format("it builds with nvcc {}", join(good, ", ")));
    }
    if (bundle.good && bundle.good->toolkit.empty()) {
        reasons.push_back("the same nvcc builds it " + bundle.good->change);
    }
    for (const std::string& fact : answer.evidence) {
        if (contains(fact, " accepts the code")) reasons.push_back(fact);
    }
    if (reasons.empty()) {
        return "That was not established: no compiler here accepts it. Invalid code should get a "
               "diagnostic all the same.\n";
    }
    return bullets(reasons) + "\nOnly the build was examined; the code was not run.\n";
}

std::string files_section(const Bundle& bundle) {
    const auto names_of = [](const BundleFiles& files) {
        Words names;
        for (const auto& [path, contents] : files) names.push_back("`" + path + "`");
        return join(names, ", ");
    };
    Words lines{names_of(bundle.reproducer.files) + " and `repro.sh`: the reproducer"};
    if (!bundle.code.empty()) {
        lines.push_back(names_of(bundle.code) + ": generated code" +
                        (bundle.good ? "; `good` is built " + bundle.good->change : ""));
    }
    lines.insert(lines.end(), bundle.code_gaps.begin(), bundle.code_gaps.end());
    if (!bundle.known_case.empty()) lines.emplace_back("`case/`: the fault as a test for miscue");
    return bullets(lines);
}

}  // namespace

std::string bundle_report(const Bundle& bundle) {
    std::string text;
    if (const std::string news = news_of_fix(bundle); !news.empty()) {
        text += "> **" + inline_markdown(news) + "**\n\n";
    }
    if (bundle.proof == Proof::failed) {
        text += "> **" + proof_sentence(bundle) + "**\n\n" + fenced(bundle.proof_log) + "\n";
    }
    text += fmt::format("# nvcc {}, {}: {}\n", bundle.toolkit, bundle.arch,
                        inline_markdown(bundle.answer.summary));
    const auto add = [&](std::string_view heading, const std::string& body) {
        text += fmt::format("\n## {}\n\n{}", heading, body);
    };
    add("Summary",
        fmt::format("nvcc {} {} the code below for {}, and the stage at fault is `{}`. {}\n",
                    bundle.toolkit,
                    !bundle.symptom.is_of_build()                ? "miscompiles"
                    : bundle.answer.verdict == Verdict::rejected ? "wrongly refuses"
                    : bundle.answer.verdict == Verdict::timeout  ? "does not finish compiling"
                                                                 : "crashes on",
                    bundle.arch, name_of(bundle.answer.blame), proof_sentence(bundle)));
    add("Command and source", steps_section(bundle));
    add("Expected and actual", results_section(bundle));
    add("Environment", environment_section(bundle));
    add("Failing stage", stage_section(bundle));
    add("Affected toolkits, archs and profiles", reach_section(bundle));
    add("Workaround", inline_markdown(workaround_sentence(bundle)) + "\n");
    add("Why the code is valid", validity_section(bundle));
    add("Attached files", files_section(bundle));
    return text;
}

std::string bundle_summary(const Bundle& bundle) {
    std::string text = news_of_fix(bundle);
    if (!text.empty()) text += "\n";
    text += fmt::format("blame: {}: {}\n", name_of(bundle.answer.blame), bundle.answer.summary);
    const auto add = [&](std::string_view label, const std::string& line) {
        text += fmt::format("  {}: {}\n", label, line);
    };
    add("source", bundle.origin);
    add("affected",
        fmt::format("nvcc {}; {}", join(names_with(bundle.toolkits, Reach::affected), ", "),
                    join(names_with(bundle.archs, Reach::affected), ", ")));
    add("workaround", workaround_sentence(bundle));
    add("proof", proof_sentence(bundle));
    if (bundle.answer.blame == Blame::host_compiler) {
        add("note", "this report is for the host compiler's makers, not for NVIDIA");
    }
    for (const std::string& gap : bundle.code_gaps) add("note", gap);
    for (const std::string& caution : bundle.cautions) add("note", caution);
    return printable(text);
}

}  // namespace miscue
