#include "runner/reduce/replay/replay.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runner/matrix/nvcc.hpp"
#include "runner/program/plain_cpp.hpp"
#include "runner/program/shell_words.hpp"
#include "runner/reduce/syntax/directives.hpp"

namespace miscue::reduce {
namespace {

bool has_word(const Words& words, std::string_view word) {
    return std::ranges::count(words, word) > 0;
}

std::string value_of(const Words& step, std::string_view option) {
    const auto found = std::ranges::find(step, option);
    return step.end() - found >= 2 ? found[1] : "";
}

std::optional<Stage> stage_of_step(const Words& step) {
    const std::string tool = step.empty() ? "" : fs::path(step[0]).filename();
    if (tool == "cudafe++") return Stage::cudafe;
    if (tool == "cicc") return Stage::cicc;
    if (tool == "ptxas") return Stage::ptxas;
    return has_word(step, "-c") ? std::optional(Stage::host) : std::nullopt;
}

std::string output_of_step(const Words& step) {
    return value_of(step, stage_of_step(step) == Stage::cudafe ? "--gen_c_file_name" : "-o");
}

/// The text's system headers as lines of their own, and the text with those lines blanked.
std::pair<std::string, std::string> part_includes(const std::string& text) {
    Words includes;
    std::string rest = text;
    for (const Directive& line : directives_among(tokenise(text))) {
        if (line.header().empty()) continue;
        add_once(includes,
                 fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", line.header()));
        const auto first = rest.begin() + line.token.offset;
        std::replace_if(
            first, first + line.token.text.size(), [](char c) { return c != '\n'; }, ' ');
    }
    return {join(includes, ""), rest};
}

}  // namespace

std::optional<Stage> stage_of(std::string_view command) {
    return stage_of_step(shell_words(command));
}

Replay::Replay(const Toolkit& toolkit, const Words& arguments, Seconds time_limit)
    : time_limit_(time_limit) {
    Words question{"--dryrun", "--keep", unit_name};
    question.insert(question.end(), arguments.begin(), arguments.end());
    const ProcessResult answer = ask_nvcc(toolkit.nvcc, question);
    if (!answer.succeeded()) return;

    const Transcript transcript(answer.output);
    environment_ = {"LC_ALL=C", "TMPDIR=."};
    for (const std::string name : {"PATH", "LD_LIBRARY_PATH", "NVVMIR_LIBRARY_DIR", "CICC_PATH"}) {
        environment_.push_back(name + "=" + transcript.setting(name));
    }
    for (const std::string& command : transcript.commands) {
        Words step = shell_words(command);
        constexpr std::string_view variable = "$CICC_PATH";
        if (step.at(0).starts_with(variable)) {
            step[0].replace(0, variable.size(), transcript.setting("CICC_PATH"));
        }
        if (!contains(step[0], "/")) {
            step[0] = find_program(step[0], transcript.setting("PATH")).value_or("");
        }
        if (!is_program(step[0])) continue;
        // Else it would read this file from the step before it.
        const bool is_front_end = has_word(step, "--module_id_file_name");
        if (is_front_end && !has_word(step, "--gen_module_id_file")) {
            step.insert(step.begin() + 1, "--gen_module_id_file");
        }
        steps_.push_back(std::move(step));
    }
}

const Words* Replay::step_of(Stage stage) const {
    const auto found = std::ranges::find(steps_, stage, stage_of_step);
    return found != steps_.end() ? &*found : nullptr;
}

const Words* Replay::maker_of_input(const Words& step) const {
    for (const Words* earlier = steps_.data(); earlier != &step; ++earlier) {
        if (has_word(step, output_of_step(*earlier))) return earlier;
    }
    return nullptr;
}

std::string Replay::output_of(Stage stage) const {
    return output_of_step(*step_of(stage));
}

std::string Replay::input_of(Stage stage) const {
    const Words* maker = maker_of_input(*step_of(stage));
    return maker != nullptr ? output_of_step(*maker) : unit_name;
}

Command Replay::command(Stage stage, const fs::path& folder) const {
    return {*step_of(stage), folder, environment_};
}

ProcessResult Replay::run_step(const Words& step, const fs::path& folder) const {
    ProcessResult result = run_process({step, folder, environment_}, time_limit_);
    result.output = fmt::format("#$ \"{}\"\n{}", step[0], result.output);
    return result;
}

ProcessResult Replay::run_alone(Stage stage, const fs::path& folder) const {
    return run_step(*step_of(stage), folder);
}

ProcessResult Replay::run(Stage stage, const std::string& text, Headers headers,
                          const fs::path& folder) {
    write_file(folder / unit_name, text);
    std::vector<const Words*> chain;
    for (const Words* step = step_of(stage); step != nullptr; step = maker_of_input(*step)) {
        chain.insert(chain.begin(), step);
        // The host code includes a stub that only the device's steps would write.
        if (stage == Stage::host && has_word(*step, "--stub_file_name")) {
            write_file(folder / value_of(*step, "--stub_file_name"), "");
        }
    }
    ProcessResult result{.exit = {.status = 1}};
    for (const Words* step : chain) {
        const std::string earlier = std::move(result.output);
        result = headers == Headers::needed && has_word(*step, "-E")
                     ? preprocess(*step, text, folder)
                     : run_step(*step, folder);
        result.output.insert(0, earlier);
        if (!result.succeeded()) break;
    }
    return result;
}

ProcessResult Replay::preprocess(const Words& step, const std::string& text,
                                 const fs::path& folder) {
    const auto [includes, rest] = part_includes(text);
    const std::shared_ptr<const SystemHeaders> headers = system_headers(step, includes);
    if (!headers->prelude) return run_step(step, folder);

    Words quick = step;
    for (auto at = quick.begin(); (at = std::ranges::find(quick, "-include")) < quick.end() - 1;) {
        quick.erase(at, at + 2);
    }
    quick.insert(quick.end(), {"-w", "-imacros", headers->folder.path() / "macros.h"});
    write_file(folder / unit_name, rest);
    ProcessResult result = run_step(quick, folder);
    if (result.succeeded()) {
        const fs::path output = folder / output_of_step(step);
        std::string own = read_file(output);
        const std::string first_line = fmt::format("# 1 \"{}\"\n", unit_name);
        own.erase(0, std::min(own.find(first_line), own.size()));
        write_file(output, first_line + headers->prelude->needed_by(own) + own);
    }
    return result;
}

std::shared_ptr<const Replay::SystemHeaders> Replay::system_headers(const Words& step,
                                                                    const std::string& includes) {
    constexpr std::size_t most_kept = 6;
    const std::string key = output_of_step(step) + includes;
    std::unique_lock lock(mutex_);
    const auto known =
        std::ranges::find(recent_, key, [](const auto& entry) { return entry.first; });
    if (known != recent_.end()) {
        std::rotate(known, known + 1, recent_.end());
    } else {
        recent_.emplace_back(key, std::async(std::launch::deferred, [this, &step, includes] {
                                 auto headers = std::make_shared<SystemHeaders>();
                                 const fs::path& folder = headers->folder.path();
                                 const fs::path output = folder / output_of_step(step);
                                 write_file(folder / unit_name, includes);
                                 Words only_macros = step;
                                 only_macros.emplace_back("-dM");
                                 if (run_step(only_macros, folder).succeeded()) {
                                     write_file(folder / "macros.h", read_file(output));
                                     if (run_step(step, folder).succeeded())
                                         headers->prelude.emplace(read_file(output));
                                 }
                                 return std::shared_ptr<const SystemHeaders>(headers);
                             }));
    }
    const FutureHeaders wanted = recent_.back().second;
    if (recent_.size() > most_kept) recent_.pop_front();
    lock.unlock();
    return wanted.get();
}

bool Replay::is_plain_cpp(Stage stage, const fs::path& folder) const {
    const Words* first = step_of(stage);
    while (maker_of_input(*first) != nullptr) first = maker_of_input(*first);
    if (!has_word(*first, "-E")) return false;
    write_file(folder / "plain.ii",
               without_cuda_syntax(read_file(folder / output_of_step(*first))));
    Words check{first->at(0), "-fsyntax-only", "-w", "plain.ii"};
    std::ranges::copy_if(*first, std::back_inserter(check),
                         [](const std::string& word) { return word.starts_with("-std="); });
    return run_step(check, folder).succeeded();
}

}  // namespace miscue::reduce
