#include "runner/program/plain_cpp.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "runner/matrix/nvcc.hpp"
#include "runner/program/compiled_file.hpp"
#include "runner/program/options.hpp"
#include "runner/program/shell_words.hpp"

namespace miscue {
namespace {

/// The end of `signs` at `at`, or npos. Blanks may stand between them, as in `<< <`.
std::size_t end_of_signs(std::string_view text, std::size_t at, std::string_view signs) {
    for (const char sign : signs) {
        at = text.find_first_not_of(" \t\r\n", at);
        if (at == std::string_view::npos || text[at] != sign) return std::string_view::npos;
        ++at;
    }
    return at;
}

/// The end of the launch configuration that opens at `start`, or npos if it is none.
std::size_t end_of_configuration(std::string_view text, std::size_t start) {
    if (end_of_signs(text, start, "<<<") == std::string_view::npos ||
        trim(text.substr(0, start)).ends_with("operator")) {
        return std::string_view::npos;
    }
    const std::size_t statement_end = text.find_first_of(";\"", start);
    for (std::size_t at = text.find('>', start); at < statement_end; at = text.find('>', at + 1)) {
        const std::size_t end = end_of_signs(text, at, ">>>(");
        if (end != std::string_view::npos) return end - 1;
    }
    return std::string_view::npos;
}

std::optional<fs::path> program_on_path(const std::string& name) {
    return contains(name, "/") ? name : find_program(name, environment_value("PATH"));
}

}  // namespace

std::string without_cuda_syntax(std::string_view preprocessed) {
    std::string text(preprocessed);
    for (const std::string_view space :
         {"host", "device", "global", "shared", "constant", "managed", "grid_constant"}) {
        text = without(text, fmt::format("__attribute__(({}))", space));
    }
    for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<', at + 1)) {
        const std::size_t end = end_of_configuration(text, at);
        for (std::size_t i = at; end != std::string::npos && i < end; ++i) {
            if (text[i] != '\n') text[i] = ' ';
        }
    }
    return text;
}

PlainCpp::PlainCpp(const ProgramBuilder& builder, const FailedBuild& failed, Diagnostic error)
    : builder_(builder), failed_(failed), error_(std::move(error)) {
    const bool in_device_pass =
        !failed.commands.empty() && tool_of(failed.commands.back()) == "cicc";
    const std::string kept = kept_file(failed.folder, in_device_pass ? ".cpp1.ii" : ".cpp4.ii");
    if (kept.empty()) return;
    // nvcc takes a file of this kind as preprocessed.
    text_ = folder_.path() / "plain.cup";
    write_file(text_, without_cuda_syntax(kept));
}

std::string PlainCpp::host_compiler() const {
    const auto preprocesses = [](const std::string& command) { return contains(command, " -E "); };
    const auto found = std::ranges::find_if(failed_.commands, preprocesses);
    return found != failed_.commands.end() ? program_of(*found) : "gcc";
}

std::optional<std::vector<Diagnostic>> PlainCpp::errors_of(Words command) const {
    const std::optional<fs::path> program = program_on_path(command.front());
    if (!program || text_.empty()) return std::nullopt;
    command.front() = *program;
    const Words environment{"PATH=" + environment_value("PATH"), "LC_ALL=C",
                            "LD_LIBRARY_PATH=" + environment_value("LD_LIBRARY_PATH"),
                            "TMPDIR=" + folder_.path().string()};
    const ProcessResult result =
        run_process({command, failed_.folder, environment}, builder_.time_limit());
    std::vector<Diagnostic> errors = errors_in(result.output);
    const bool broke_down = result.timed_out || result.exit.signal != 0 ||
                            mentions(result.output, {"internal compiler error", "fatal error"});
    if (broke_down || (!result.succeeded() && errors.empty())) return std::nullopt;
    return errors;
}

Words PlainCpp::syntax_check(const std::string& compiler) const {
    const std::string& standard = builder_.flags().standard;
    Words command{compiler,
                  "-std=gnu++" + (standard.empty() ? "17" : standard.substr(3)),
                  "-fsyntax-only",
                  "-Wno-attributes",
                  "-x",
                  "c++-cpp-output",
                  text_};
    if (contains(fs::path(compiler).filename().native(), "clang")) {
        command.insert(command.end(), {"-ferror-limit=0", "-fno-caret-diagnostics"});
    } else {
        command.emplace_back("-fno-diagnostics-show-caret");
    }
    for (const std::string& flag : builder_.flags().compile) {
        if (flag.starts_with("-Xcompiler=-f") || flag.starts_with("-Xcompiler=-m")) {
            command.push_back(list_items(flag.substr(flag.find('=') + 1)).front());
        }
    }
    return command;
}

bool PlainCpp::is_at_the_error(const Diagnostic& other) const {
    const SourcePlace users = users_place_of(error_, builder_);
    const SourcePlace place{builder_.real_path(other.place.file), other.place.line};
    return (!users.file.empty() && users_place_of(other, builder_) == users) ||
           place == SourcePlace{builder_.real_path(error_.place.file), error_.place.line};
}

PlainCpp::Opinion PlainCpp::host_compilers_opinion() const {
    Words command = syntax_check(host_compiler());
    command.emplace_back("-pedantic-errors");
    const std::optional<std::vector<Diagnostic>> errors = errors_of(command);
    if (!errors) return Opinion::cannot_judge;
    Opinion opinion = Opinion::accepts;
    for (const Diagnostic& error : *errors) {
        if (is_at_the_error(error)) return Opinion::refuses;
        // CUDA's own headers are not quite C++, and extensions elsewhere are beside the point.
        const bool is_extension = mentions(error.text, {"[-wpedantic]", "[-wvla", "extension"});
        if (!is_extension && !users_place_of(error, builder_).file.empty()) {
            opinion = Opinion::cannot_judge;
        }
    }
    return opinion;
}

PlainCpp::Opinion PlainCpp::clangs_opinion() const {
    constexpr int oldest = 14;
    constexpr int newest = 25;
    std::string name = "clang++";
    for (int version = newest; !program_on_path(name) && version >= oldest; --version) {
        name = "clang++-" + std::to_string(version);
    }
    Words command = syntax_check(name);
    command.emplace_back("-w");
    const std::optional<std::vector<Diagnostic>> errors = errors_of(command);
    if (!errors) return Opinion::cannot_judge;
    // The text was preprocessed for another compiler, whose headers may upset clang.
    const bool refuses = std::ranges::any_of(*errors, [&](const Diagnostic& error) {
        return builder_.is_users_file(error.place.file) && is_at_the_error(error);
    });
    return refuses ? Opinion::refuses : Opinion::accepts;
}

bool PlainCpp::nvcc_still_refuses() const {
    if (text_.empty()) return false;
    Words arguments{"-arch=" + builder_.arch().name(), "-c", "-w", text_};
    if (contains(host_compiler(), "/")) arguments.push_back("-ccbin=" + host_compiler());
    for (const std::string& flag : builder_.flags().compile) {
        const bool shapes_language = flag.starts_with("-std") || contains(flag, "expt-") ||
                                     contains(flag, "-lambda") || flag.starts_with("-ftemplate");
        if (shapes_language) arguments.push_back(flag);
    }
    const ProcessResult result =
        run_nvcc(builder_.toolkit().nvcc, arguments, folder_.path(), builder_.time_limit());
    return std::ranges::any_of(errors_in(printable(result.output)), [&](const Diagnostic& error) {
        return error.text == error_.text && is_at_the_error(error);
    });
}

bool PlainCpp::host_code_fails_to_parse() const {
    // The generated file is preprocessed already, save for the toolkit's headers.
    Words command = shell_words(failed_.commands.back());
    command.emplace_back("-fsyntax-only");
    const std::optional<std::vector<Diagnostic>> errors = errors_of(command);
    return errors && std::ranges::count(*errors, error_.text, &Diagnostic::text) > 0;
}

}  // namespace miscue
