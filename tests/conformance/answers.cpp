#include "tests/conformance/answers.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "base/support/text.hpp"

namespace miscue::conformance {
namespace {

constexpr std::string_view answers_heading = "miscue conformance answers 1";

std::string_view take_bytes(std::string_view& text, std::size_t size) {
    if (size > text.size()) throw UsageError("the answers are cut short");
    const std::string_view taken = text.substr(0, size);
    text.remove_prefix(size);
    return taken;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = take_bytes(text, text.find('\n'));
    text.remove_prefix(1);
    return line;
}

std::size_t packed_size(Type type) {
    return type == Type::pred ? 1 : register_bits(type) / 8;
}

}  // namespace

std::string format_answers(const Answers& answers) {
    std::string text = fmt::format("{}\n{}\n{}\n", answers_heading, answers.arch, answers.origin);
    std::set<std::string> stored;
    for (const auto& [key, packed] : answers.results) {
        const std::string digest = digest_of(packed);
        const std::string_view bytes = stored.insert(digest).second ? packed : std::string_view{};
        text += fmt::format("{}\t{}\t{}\t{}\n", key.first, key.second, digest, bytes.size());
        text += bytes;
    }
    return text;
}

Answers parse_answers(std::string_view text) {
    if (take_line(text) != answers_heading) throw UsageError("this is not a file of answers");
    Answers answers;
    answers.arch = take_line(text);
    answers.origin = take_line(text);
    std::map<std::string_view, std::string_view> by_digest;
    while (!text.empty()) {
        const auto fields = split(take_line(text), '\t');
        if (fields.size() != 4) throw UsageError("the answers are damaged");
        const std::string_view bytes = take_bytes(text, std::stoul(std::string{fields[3]}));
        answers.results[{std::string{fields[0]}, std::string{fields[1]}}] =
            by_digest.try_emplace(fields[2], bytes).first->second;
    }
    return answers;
}

std::string packed_results(const Probe& probe, const Column& cells) {
    std::string packed;
    for (std::size_t index = 0; index < cells.size(); ++index) {
        packed.append(reinterpret_cast<const char*>(&cells[index]),
                      packed_size(probe.results[index / probe.threads]));
    }
    return packed;
}

Column unpacked_results(const Probe& probe, std::string_view packed) {
    Column cells(probe.results.size() * probe.threads);
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const auto bytes = take_bytes(packed, packed_size(probe.results[index / probe.threads]));
        std::memcpy(&cells[index], bytes.data(), bytes.size());
    }
    return cells;
}

}  // namespace miscue::conformance
