#include "tests/sass/probes/record.hpp"

#include <fmt/format.h>

#include "base/support/digest.hpp"
#include "base/support/error.hpp"
#include "simulator/math/estimates.hpp"

namespace miscue::sass_probes {
namespace {

namespace math = simulator::math;
using Approximation = simulator::Variation::Approximation;

constexpr std::string_view record_heading = "miscue sass probes 1\t";

/// In the order -∞ … -0, +0 … +∞. A NaN lies only between equal ones.
bool lies_between(math::Format format, std::uint32_t low, std::uint32_t value, std::uint32_t high) {
    const auto rank = [&](std::uint32_t bits) {
        const auto magnitude = static_cast<std::int64_t>(format.magnitude(bits));
        return format.is_negative(bits) ? ~magnitude : magnitude;
    };
    if (format.is_nan(low) || format.is_nan(value)) return value == low && value == high;
    return value < 2 * format.sign_bit() && rank(low) <= rank(value) && rank(value) <= rank(high);
}

std::string replay_approximate(const Entry& entry, const ProbeKernel& kernel) {
    const std::string& text = entry.probe.text;
    const math::Format format = contains(text, "64H")     ? math::estimates::high_word
                                : contains(text, ".BF16") ? math::bf16
                                : contains(text, ".F16")  ? math::f16
                                                          : math::f32;
    const auto low = words_of(simulate_probe(kernel, {Approximation::low}));
    const auto high = words_of(simulate_probe(kernel, {Approximation::high}));
    const Operands& operands = kernel.operands;
    if (entry.answer.size() != 8 * operands.threads()) return "the answer has another length";
    for (std::size_t thread = 0; thread < operands.threads(); ++thread) {
        const std::size_t word = thread * operands.slots.size();
        const std::uint32_t value = std::stoul(entry.answer.substr(8 * thread, 8), nullptr, 16);
        if (lies_between(format, low[word], value, high[word])) continue;
        return fmt::format(
            "thread {} with {:#x}: the GPU's {:#x} is not in [{:#x}, {:#x}]", thread,
            fmt::join(std::span(operands.words).subspan(word, operands.slots.size()), " "), value,
            low[word], high[word]);
    }
    return {};
}

std::string name_of(const Slot& slot) {
    if (slot.kind == Kind::predicate) return "P";
    if (slot.kind == Kind::uniform_predicate) return "UP";
    return fmt::format("{}R{}", slot.kind == Kind::uniform ? "U" : "", slot.number);
}

}  // namespace

Record parse_record(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    if (lines.empty() || !lines.front().starts_with(record_heading)) {
        throw UsageError("this is no record of probes, or one of another version");
    }
    Record record{std::string(lines.front().substr(record_heading.size()))};
    for (const std::string_view line : std::span(lines).subspan(1)) {
        const std::vector<std::string_view> fields = split(line, '\t');
        if (fields.size() < 2 || fields[1].size() != 32) {
            throw UsageError(fmt::format("the record has a malformed line: {}", line));
        }
        const auto half = [&](std::size_t start) {
            return std::stoull(std::string(fields[1].substr(start, 16)), nullptr, 16);
        };
        record.entries.push_back({{Encoding::of(half(0), half(16)), std::string(fields[0])},
                                  std::string(fields.size() > 2 ? fields[2] : "")});
    }
    return record;
}

std::string format_record(const Record& record) {
    std::string text = fmt::format("{}{}\n", record_heading, record.gpu);
    for (const auto& [probe, answer] : record.entries) {
        text += fmt::format("{}\t{:032x}\t{}\n", probe.text, probe.encoding.bits, answer);
    }
    return text;
}

std::string answer_of(const Spelt& probe, const ProbeKernel& kernel, const Outcome& outcome) {
    if (outcome.ending != Ending::finished) return std::string(refused);
    if (!is_approximate(simulator::sass::parse_statement(probe.text))) {
        const Bytes& bytes = outcome.memory.allocations.at(0).bytes;
        return digest_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()}).substr(0, 12);
    }
    const std::vector<std::uint32_t> words = words_of(outcome);
    std::string answer;
    for (std::size_t word = 0; word < words.size(); word += kernel.operands.slots.size()) {
        answer += fmt::format("{:08x}", words[word]);
    }
    return answer;
}

std::string replay(const Harness& harness, const Entry& entry) {
    if (entry.answer.empty()) return "no answer is recorded";
    const ProbeKernel kernel = harness.kernel_for(entry.probe);
    const Outcome outcome = simulate_probe(kernel);
    if (outcome.ending != Ending::finished) return outcome.message;
    if (is_approximate(simulator::sass::parse_statement(entry.probe.text))) {
        return replay_approximate(entry, kernel);
    }
    return answer_of(entry.probe, kernel, outcome) == entry.answer
               ? ""
               : "the results differ from the GPU's";
}

Words differences(const ProbeKernel& kernel, const std::vector<std::uint32_t>& on_gpu) {
    const std::vector<std::uint32_t> simulated = words_of(simulate_probe(kernel));
    const std::vector<Slot>& slots = kernel.operands.slots;
    Words lines;
    for (std::size_t first = 0; first < simulated.size(); first += slots.size()) {
        std::string sources;
        std::string results;
        for (std::size_t index = 0; index < slots.size(); ++index) {
            const std::size_t word = first + index;
            sources += fmt::format(" {}={:x}", name_of(slots[index]), kernel.operands.words[word]);
            if (on_gpu.at(word) == simulated[word]) continue;
            results += fmt::format(" {} is {:x} on the GPU, not {:x};", name_of(slots[index]),
                                   on_gpu[word], simulated[word]);
        }
        if (!results.empty()) {
            lines.push_back(
                fmt::format("thread {}:{} from{}", first / slots.size(), results, sources));
        }
    }
    return lines;
}

}  // namespace miscue::sass_probes
