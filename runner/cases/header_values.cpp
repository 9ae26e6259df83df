#include "runner/cases/header_values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/suggest.hpp"

namespace miscue {
namespace {

VersionRange versions_named(const HeaderWord& word) {
    if (auto range = VersionRange::parse(word.text)) return *range;
    throw UsageError(fmt::format("`{}` is no toolkit version", word.text),
                     "write `12.9`, `12.9.86`, `12.0-12.6` or `12.6+`", word.location);
}

Blame blame_named(const HeaderWord& word) {
    Words names;
    for (int i = 0; i <= static_cast<int>(Blame::none); ++i) {
        names.emplace_back(name_of(static_cast<Blame>(i)));
        if (names.back() == word.text) return static_cast<Blame>(i);
    }
    throw unknown_name("blame", word.text, names, word.location);
}

/// The words of `a or b or c`, which follow the first of `words`.
HeaderWords alternatives_in(const HeaderWords& words) {
    HeaderWords found;
    for (std::size_t i = 1; i < words.size(); i += 2) {
        found.push_back(words[i]);
        if (i + 1 == words.size()) return found;
        if (words[i + 1].text == "or") continue;
        throw UsageError(fmt::format("unexpected word `{}`", words[i + 1].text),
                         "put a text between quotes, and a comma between clauses, as in `blame "
                         "source, cause race`",
                         words[i + 1].location);
    }
    throw UsageError(fmt::format("`{}` needs something after it", words.back().text), "",
                     words.back().location);
}

void read_clause(const HeaderWords& words, Expected& expected) {
    const HeaderWord& kind = words.front();
    const Words kinds{"pass", "blame", "cause", "at", "error", "output"};
    if (std::ranges::count(kinds, kind.text) == 0) {
        throw UsageError(fmt::format("unknown expectation `{}`", kind.text),
                         fmt::format("did you mean `{}`? There are {}; a failure of nvcc that is "
                                     "on record goes under `fails`",
                                     nearest_name(kind.text, kinds), join(kinds, ", ")),
                         kind.location);
    }
    if (kind.text == "pass") {
        if (words.size() == 1) return;
        throw UsageError("`pass` takes nothing after it", "", words[1].location);
    }
    const HeaderWords choices = alternatives_in(words);
    for (const HeaderWord& choice : choices) {
        if (choice.text.empty()) throw UsageError("the text is empty", "", choice.location);
    }
    if (kind.text == "error" || kind.text == "output") {
        if (choices.size() > 1) {
            throw UsageError(fmt::format("`{}` takes one text", kind.text), "", words[2].location);
        }
        (kind.text == "error" ? expected.errors : expected.outputs).push_back(choices[0].text);
        return;
    }
    Words& texts = kind.text == "cause" ? expected.causes : expected.places;
    if (!(kind.text == "blame" ? expected.blames.empty() : texts.empty())) {
        throw UsageError(fmt::format("`{}` is expected twice", kind.text),
                         "join the choices with `or`", kind.location);
    }
    for (const HeaderWord& choice : choices) {
        if (kind.text == "blame") {
            expected.blames.push_back(blame_named(choice));
        } else {
            texts.push_back(choice.text);
        }
    }
}

}  // namespace

HeaderWords listed_words(const CommentLine& value) {
    return value.words(" \t,");
}

void read_needs(const CommentLine& value, Needs& needs) {
    for (const HeaderWord& word : listed_words(value)) {
        const std::string name = lower_case(word.text);
        const char* end = name.data() + name.size();
        if (name == "gpu") {
            needs.gpu = true;
        } else if (name == "machine-code") {
            needs.machine_code = true;
        } else if (name == "clang") {
            needs.clang = true;
        } else if (name == "libnvvm") {
            needs.libnvvm = true;
        } else if (!name.starts_with("sm_") || name == "sm_" ||
                   std::from_chars(name.data() + 3, end, needs.min_arch).ptr != end) {
            throw UsageError(
                fmt::format("unknown need `{}`", word.text),
                "there are gpu, machine-code, clang, libnvvm, and a lowest arch such as sm_80; "
                "versions go under `toolkits`",
                word.location);
        }
    }
}

std::vector<VersionRange> read_versions(const CommentLine& value) {
    std::vector<VersionRange> ranges;
    for (const HeaderWord& word : listed_words(value)) ranges.push_back(versions_named(word));
    return ranges;
}

void read_expected(const CommentLine& value, Expected& expected) {
    for (const CommentLine& clause : value.pieces(",")) read_clause(clause.words(), expected);
}

RecordedFailure read_recorded_failure(const CommentLine& value) {
    constexpr std::string_view arrow = "->";
    constexpr const char* example = "write it as in `fails: 12.9 13.0 -> wrong-result:ptxas`";
    const std::size_t at = std::min(value.text.find(arrow), value.text.size());
    const CommentLine signature = value.part(at + arrow.size());
    RecordedFailure failure{.signature = signature.text};
    if (signature.text.empty()) {
        throw UsageError("the failure has no signature", example, signature.location());
    }
    Words verdicts;
    for (const VerdictRow& row : verdict_rows) {
        if (row.standing == Standing::failed) verdicts.emplace_back(row.name);
    }
    const std::string verdict = signature.text.substr(0, signature.text.find(':'));
    if (std::ranges::count(verdicts, verdict) == 0) {
        throw unknown_name("verdict", verdict, verdicts, signature.location());
    }
    for (const HeaderWord& word : listed_words(value.part(0, at))) {
        if (std::isdigit(static_cast<unsigned char>(word.text[0])) != 0) {
            failure.toolkits.push_back(versions_named(word));
        } else {
            const std::string lower = lower_case(word.text);
            const bool is_arch = lower.starts_with("sm") && lower.find_first_of("_0123456789") == 2;
            (is_arch ? failure.archs : failure.profiles).push_back(word);
        }
    }
    if (failure.toolkits.empty()) {
        throw UsageError("the failure names no toolkit version", example, value.location());
    }
    return failure;
}

}  // namespace miscue
