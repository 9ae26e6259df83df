#include "runner/program/diagnostics.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "base/support/encoding.hpp"
#include "base/support/files.hpp"
#include "runner/program/compiled_file.hpp"

namespace miscue {
namespace {

/// The text of an error; nothing for other lines. The linker's errors have no severity.
std::optional<std::string_view> error_text_in(std::string_view line) {
    for (const std::string_view mark : {"undefined reference to ", "multiple definition of "}) {
        if (contains(line, mark)) return line.substr(line.find(mark));
    }
    for (std::size_t colon = line.find(':'), start = 0; colon != std::string_view::npos;
         start = colon + 1, colon = line.find(':', start)) {
        // As in `fatal error`, `error #177-D`, `ptxas fatal   ` and `a.ptx, line 3; error   `.
        std::string severity = lower_case(line.substr(start, colon - start));
        severity = trim(std::string_view(severity).substr(0, severity.find(" #")));
        if (severity.ends_with("warning") || severity.ends_with("note")) break;
        if (severity.ends_with("error") || severity.ends_with("fatal")) {
            return trim(line.substr(colon + 1));
        }
    }
    return std::nullopt;
}

/// nvcc's front end ends a line of context in `at line 3 of file`.
std::optional<SourcePlace> instantiation_in(std::string_view line) {
    constexpr std::string_view mark = " at line ";
    const std::size_t at = line.rfind(mark);
    if (at == std::string_view::npos || !contains(line, "instantiation of")) return std::nullopt;
    const std::string rest(line.substr(at + mark.size()));
    const std::size_t of = rest.find(" of ");
    if (of == std::string::npos) return std::nullopt;
    return SourcePlace{std::string(trim(std::string_view(rest).substr(of + 4))),
                       static_cast<unsigned>(std::strtoul(rest.c_str(), nullptr, 10))};
}

constexpr std::string_view quotes = "\"'`";

std::string without_paths(const std::string& text, const std::filesystem::path& source) {
    const std::string rest = source.empty() ? text : without(text, source.native());
    Words kept;
    for (const std::string_view word : split(rest, ' ')) {
        if (!contains(word, "/")) kept.emplace_back(word);
    }
    return join(kept, " ");
}

}  // namespace

std::vector<Diagnostic> errors_in(std::string_view messages) {
    std::vector<Diagnostic> errors;
    std::vector<SourcePlace> leading;
    bool follows_error = false;
    for (const std::string_view line : split(messages, '\n')) {
        if (line.starts_with(' ')) {
            const std::optional<SourcePlace> place = instantiation_in(line);
            if (place && follows_error) errors.back().context.push_back(*place);
            continue;
        }
        const LocatedLine located = split_location(line);
        // The linker may put its own name before the place.
        const std::size_t tool = located.file.rfind("ld: ");
        const SourcePlace place{
            std::string(located.file.substr(tool == std::string_view::npos ? 0 : tool + 4)),
            located.line};
        if (const std::optional<std::string_view> text = error_text_in(located.rest)) {
            errors.push_back({place, std::string(*text), std::move(leading)});
            leading.clear();
            follows_error = true;
        } else if (located.rest.starts_with("warning")) {
            leading.clear();
            follows_error = false;
        } else if (located.rest.starts_with("note")) {
            if (follows_error) errors.back().context.push_back(place);
        } else if (located.line != 0) {
            leading.push_back(place);
        }
    }
    return errors;
}

Diagnostic main_error_of(const FailedBuild& failed) {
    const std::vector<Diagnostic> errors = errors_in(failed.messages);
    const std::string& message = failed.failure.message;
    if (failed.failure.kind != BuildFailure::Kind::crash) {
        return errors.empty() ? Diagnostic{.text = message} : errors.front();
    }
    const auto same = std::ranges::find_if(
        errors, [&](const Diagnostic& error) { return message.ends_with(error.text); });
    return same != errors.end() ? *same : Diagnostic{.text = message};
}

bool is_about_flags(const FailedBuild& failed) {
    const Diagnostic error = main_error_of(failed);
    return failed.commands.empty() ||
           (error.place.line == 0 &&
            mentions(error.text, {"unrecognized command", "unknown option", "unknown argument",
                                  "invalid option", "for option", "unrecognized argument",
                                  "bad value", "optimized debugging not supported"}));
}

fs::path wide_file_of(const FailedBuild& failed) {
    for (const fs::path& file : {failed.source, fs::path(main_error_of(failed).place.file)}) {
        std::error_code ignored;
        if (fs::is_regular_file(file, ignored) && is_wide_text(try_read_file(file).value_or(""))) {
            return file;
        }
    }
    return {};
}

std::string missing_header_in(const Diagnostic& error) {
    if (error.text.ends_with("' file not found")) return quoted_name_in(error.text);
    return error.text.ends_with(": No such file or directory")
               ? error.text.substr(0, error.text.find(':'))
               : "";
}

SourcePlace users_place_of(const Diagnostic& error, const ProgramBuilder& builder) {
    std::vector<SourcePlace> places{error.place};
    places.insert(places.end(), error.context.begin(), error.context.end());
    for (const SourcePlace& place : places) {
        if (builder.is_users_file(place.file)) return {builder.real_path(place.file), place.line};
    }
    return {};
}

std::string ptx_up_to_error(const FailedBuild& failed) {
    constexpr std::string_view mark = ".ptx, line ";
    const std::size_t at = failed.failure.message.find(mark);
    if (at == std::string::npos) return {};
    const std::string ptx = kept_file(failed.folder, ".ptx");
    std::size_t end = 0;
    for (long line = std::strtol(&failed.failure.message[at + mark.size()], nullptr, 10);
         line > 0 && end < ptx.size(); --line) {
        end = std::min(ptx.find('\n', end + 1), ptx.size());
    }
    return ptx.substr(0, end);
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
    const std::string lower = lower_case(text);
    return std::ranges::any_of(phrases, [&](std::string_view p) { return contains(lower, p); });
}

std::string quoted_name_in(std::string_view text) {
    const std::size_t start = text.find_first_of(quotes);
    if (start == std::string_view::npos) return {};
    text.remove_prefix(start + 1);
    return std::string(text.substr(0, text.find_first_of(quotes)));
}

std::string without_quoted_names(std::string_view text) {
    std::string kept;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool opens = quotes.find(text[i]) != std::string_view::npos &&
                           (i == 0 || std::isalnum(static_cast<unsigned char>(text[i - 1])) == 0);
        const std::size_t end =
            opens ? text.find(text[i] == '`' ? '\'' : text[i], i + 1) : std::string_view::npos;
        kept += end == std::string_view::npos ? text[i] : '#';
        if (end != std::string_view::npos) i = end;
    }
    return kept;
}

std::string signature_of(const FailedBuild& failed) {
    BuildFailure general = failed.failure;
    std::string text = without_paths(main_error_of(failed).text, failed.source);
    // What a crash quotes is the compiler's own.
    if (general.kind != BuildFailure::Kind::crash) {
        text = without_quoted_names(text.substr(0, text.find(';')));
    }
    general.message = text.empty() ? "" : "error: " + text;
    return general.signature();
}

}  // namespace miscue
