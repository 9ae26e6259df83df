#include "runner/bundle/known_case.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/digest.hpp"
#include "base/support/files.hpp"
#include "base/tokens/tokens.hpp"
#include "runner/bundle/gather.hpp"
#include "runner/cases/case_header.hpp"

namespace miscue {
namespace {

/// They might hold a header of their own, or a line that reads like part of one.
std::string without_leading_comments(std::string_view source) {
    if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
    for (const Token& token : tokenise(source)) {
        if (token.kind != Token::Kind::comment) return std::string(source.substr(token.offset));
    }
    return {};
}

bool has_main(std::string_view source) {
    const std::vector<Token> tokens = tokenise(source);
    return std::ranges::adjacent_find(tokens, [](const Token& name, const Token& next) {
               return name.text == "main" && next.text == "(";
           }) != tokens.end();
}

std::string on_one_line(std::string_view text) {
    return replaced(printable(text), "\n", " ");
}

std::string header_line(std::string_view key, const Words& words) {
    if (words.empty()) return {};
    std::string line = fmt::format("// {}:", key);
    for (const std::string& word : words) {
        line += is_plain_word(word) ? " " + word
                                    : " \"" + replaced(on_one_line(word), "\"", "\"'\"'\"") + "\"";
    }
    return line + "\n";
}

/// `12.9`, unless another 12.9 was seen to differ.
Words affected_versions(const std::vector<ReachRow>& toolkits) {
    Words versions;
    for (const ReachRow& row : toolkits) {
        if (row.reach != Reach::affected) continue;
        const std::string version = row.name.substr(0, row.name.find('+'));
        const std::string release = version.substr(0, version.rfind('.'));
        const bool is_mixed = std::ranges::any_of(toolkits, [&](const ReachRow& other) {
            return other.reach != Reach::affected && other.name.starts_with(release + ".");
        });
        add_once(versions, is_mixed ? version : release);
    }
    return versions;
}

/// Paths in a header start at its own file's folder.
std::string header_of(const Bundle& bundle, const std::string& lead) {
    const Reproducer& reproducer = bundle.reproducer;
    const auto from_lead = [&](const std::string& path) {
        return fs::path(path).lexically_proximate(fs::path(lead).parent_path()).string();
    };
    Words flags;
    for (const std::string& word : reproducer.command) {
        if (word == "-arch=" + bundle.arch || reproducer.files.contains(word)) continue;
        const std::size_t at = std::min(word.find("source"), word.size());
        const std::string name = word.substr(0, at);
        const bool has_path = name == "-I" || name == "-isystem=" || name == "-include=";
        flags.push_back(has_path ? name + from_lead(word.substr(at)) : word);
    }
    Words others;
    for (const std::string& source : reproducer.sources) {
        if (source != lead) others.push_back(from_lead(source));
    }
    Words arguments;
    for (const std::string& word : reproducer.arguments) {
        arguments.push_back(reproducer.files.contains(word) ? from_lead(word) : word);
    }
    const Answer& answer = bundle.answer;
    const bool runs = !bundle.symptom.is_of_build();
    return fmt::format("// With nvcc {}, {}.\n//\n// miscue-case: 1\n", bundle.toolkit,
                       on_one_line(answer.summary)) +
           header_line("flags", flags) + header_line("files", others) +
           header_line("args", arguments) +
           (reproducer.input.empty() ? "" : header_line("stdin", {from_lead(reproducer.input)})) +
           (runs && answer.blame == Blame::ptxas ? "// needs: machine-code\n" : "") +
           (runs && answer.program_exit == 0 ? "// expect: blame none\n" : "") +
           fmt::format("// profiles: default\n// archs: {}\n// fails: {} -> {}\n\n", bundle.arch,
                       join(affected_versions(bundle.toolkits), " "), trim(answer.signature));
}

}  // namespace

KnownCase known_case_of(const Bundle& bundle) {
    const Reproducer& reproducer = bundle.reproducer;
    const Words& sources = reproducer.sources;
    const auto is_text = [&](const std::string& path) {
        return reproducer.files.at(path).find('\0') == std::string::npos;
    };
    auto lead = std::ranges::find_if(sources, [&](const std::string& path) {
        return is_text(path) && has_main(reproducer.files.at(path));
    });
    if (lead == sources.end()) lead = std::ranges::find_if(sources, is_text);
    if (lead == sources.end()) return {};

    const std::string name =
        fmt::format("case/{}-{}-{}", name_of(bundle.answer.blame), bundle.answer.cause,
                    digest_of(reproducer.files.at(*lead)).substr(0, 6));
    KnownCase known;
    for (const auto& [path, contents] : reproducer.files) {
        const bool is_source = std::ranges::count(sources, path) > 0 && is_text(path);
        const std::string place = reproducer.files.size() == 1
                                      ? name + fs::path(path).extension().string()
                                      : fmt::format("{}/{}", name, path);
        known.files[place] = (path == *lead ? header_of(bundle, path) : "") +
                             (is_source ? without_leading_comments(contents) : contents);
        if (path == *lead) known.lead = place;
    }
    return known;
}

Program unpack(const KnownCase& known, const fs::path& folder) {
    write_files(folder, known.files);
    const fs::path lead = folder / known.lead;
    const CaseHeader header = read_case_header(known.files.at(known.lead), known.lead);
    Program program{.folder = lead.parent_path(),
                    .files = {lead},
                    .flags = texts_of(header.flags),
                    .arguments = header.arguments,
                    .input = header.input ? lead.parent_path() / header.input->text : fs::path()};
    for (const HeaderWord& file : header.files.value_or(HeaderWords{})) {
        program.files.emplace_back(file.text);
    }
    return program;
}

}  // namespace miscue
