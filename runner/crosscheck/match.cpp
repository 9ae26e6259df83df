#include "runner/crosscheck/match.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "simulator/core/stop.hpp"

namespace miscue::crosscheck {
namespace {

using Kind = Match::Kind;

constexpr std::size_t most_words_shown = 8;

/// Such as `12`, `0x1f0`, `R4`, `UP1` or `R2.64`; but not `F64` or `LDG.E.64`.
bool is_numbered(std::string_view word) {
    for (const std::string_view prefix : {"UR", "UP", "R", "P", "B"}) {
        if (word.starts_with(prefix) && word.size() > prefix.size()) {
            const std::string_view rest = word.substr(prefix.size());
            const std::string_view number = rest.substr(0, rest.find('.'));
            if (number.find_first_not_of("0123456789") == std::string_view::npos) return true;
        }
    }
    return std::isdigit(static_cast<unsigned char>(word.front())) != 0;
}

/// The message without what tells one place from another.
std::string general_message(std::string_view message, const std::string& kernel) {
    const auto in_word = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '_' || c == '.';
    };
    message = message.substr(0, message.find('\n'));
    std::string general;
    while (!message.empty()) {
        const auto length = std::ranges::find_if_not(message, in_word) - message.begin();
        const std::string_view word = message.substr(0, std::max<std::size_t>(length, 1));
        const bool is_place = word.starts_with(".L") || word.starts_with("_Z") ||
                              contains(word, kernel) || is_numbered(word);
        general += is_place ? "#" : word;
        message.remove_prefix(word.size());
    }
    return general;
}

std::string ending_text(const Outcome& outcome) {
    if (outcome.ending == Ending::finished) return "finishes";
    return outcome.ending == Ending::fault ? fmt::format("faults ({})", outcome.cause) : "hangs";
}

/// A GPU shows a deadlock as a hang.
Ending ending_as_on_gpu(const Outcome& outcome) {
    return outcome.cause == simulator::cause::deadlock ? Ending::timeout : outcome.ending;
}

std::string word_text(const Bytes& bytes, std::size_t start) {
    std::string digits;
    for (std::size_t at = std::min(start + 4, bytes.size()); at-- > start;) {
        digits += fmt::format("{:02x}", bytes[at]);
    }
    return "0x" + digits;
}

/// The simulator's memory beside a witness's.
class MemoryComparison {
public:
    MemoryComparison(const Subject& subject, const Prediction& prediction, const Outcome* on_gpu)
        : subject_(subject), prediction_(prediction), on_gpu_(on_gpu) {
        for (std::size_t i = 0; i < subject.promises.size(); ++i) compare_allocation(i);
    }

    Words differing_words;
    bool padding_differs = false;
    bool has_unwritten_padding = false;
    bool has_unwritten_values = false;
    bool exact_value_moved = false;

private:
    void compare_allocation(std::size_t index) {
        const Allocation& own = prediction_.simulation.outcome.memory.allocations[index];
        const Bytes& expected = subject_.expected.allocations[index].bytes;
        const Bytes& seen =
            on_gpu_ != nullptr ? on_gpu_->memory.allocations[index].bytes : expected;
        const bool has_moved = !prediction_.moved.empty() && !prediction_.moved[index].empty();
        if (own.bytes == seen && own.undefined.empty() && !has_moved) return;
        // Where anything moves, a value with a bound may move too, though no variation showed it.
        const bool near_is_exact = on_gpu_ != nullptr && prediction_.freedom.empty();

        std::size_t next_word = 0;
        for (std::size_t at = 0; at < seen.size(); ++at) {
            const auto promise = static_cast<Promise>(subject_.promises[index][at]);
            const bool unwritten = !own.undefined.empty() && own.undefined[at] != 0;
            const bool moved = has_moved && prediction_.moved[index][at] != 0;
            if (unwritten) {
                (promise == Promise::nothing ? has_unwritten_padding : has_unwritten_values) = true;
            }
            exact_value_moved = exact_value_moved || (moved && promise == Promise::exact);
            if (unwritten || own.bytes[at] == seen[at] || (moved && on_gpu_ != nullptr)) continue;
            if (promise == Promise::nothing) {
                padding_differs = true;
            } else if ((promise == Promise::exact || near_is_exact) && at >= next_word &&
                       differing_words.size() < most_words_shown) {
                const std::size_t word = at / 4 * 4;
                next_word = word + 4;
                differing_words.push_back(fmt::format(
                    "`{}` at byte {}: sass {}, {}reference {}", own.name, word,
                    word_text(own.bytes, word),
                    on_gpu_ != nullptr ? fmt::format("gpu {}, ", word_text(seen, word)) : "",
                    word_text(expected, word)));
            }
        }
    }

    const Subject& subject_;
    const Prediction& prediction_;
    const Outcome* on_gpu_;
};

Words messages_of(const Outcome& own, const Outcome* on_gpu) {
    Words messages;
    if (!own.message.empty()) messages.push_back("sass: " + own.message);
    if (on_gpu != nullptr && !on_gpu->message.empty())
        messages.push_back("gpu: " + on_gpu->message);
    return messages;
}

Match match_with_reference(const Subject& subject, const Prediction& prediction) {
    const Outcome& own = prediction.simulation.outcome;
    if (own.ending != Ending::finished) {
        return {Kind::disagree, "sass " + ending_text(own), messages_of(own, nullptr)};
    }
    MemoryComparison memory(subject, prediction, nullptr);
    if (memory.has_unwritten_values) {
        return {Kind::disagree, "a value depends on an unwritten register",
                messages_of(own, nullptr)};
    }
    if (is_as_promised(subject, own)) return {};
    return {Kind::disagree, "memory differs", std::move(memory.differing_words)};
}

Match match_with_gpu(const Subject& subject, const Prediction& prediction, const Outcome& on_gpu) {
    const Outcome& own = prediction.simulation.outcome;
    const auto inexact = [&](std::string reason) {
        return Match{Kind::not_comparable, std::move(reason), messages_of(own, &on_gpu)};
    };
    if (own.cause == simulator::cause::uninitialised) {
        return inexact("the ending depends on an unwritten register");
    }
    if (prediction.ending_moved) return inexact("the ending depends on " + prediction.freedom);
    // No variation covers these choices. A result that the source fixes does not depend on them.
    if (prediction.simulation.freedoms.hardware && !is_as_promised(subject, own)) {
        return inexact("the result may depend on a choice of the hardware");
    }
    if (ending_as_on_gpu(own) != on_gpu.ending) {
        return {Kind::disagree,
                fmt::format("sass {}, and the GPU {}", ending_text(own), ending_text(on_gpu)),
                messages_of(own, &on_gpu)};
    }
    if (own.ending != Ending::finished) return {};

    MemoryComparison memory(subject, prediction, &on_gpu);
    if (!memory.differing_words.empty()) {
        return {Kind::disagree, "memory differs", std::move(memory.differing_words)};
    }
    if (own.memory.symbols != on_gpu.memory.symbols) return {Kind::disagree, "a variable differs"};
    if (own.printed != on_gpu.printed) return {Kind::disagree, "the printed text differs"};
    if (memory.has_unwritten_values) return inexact("a value depends on an unwritten register");
    if (!prediction.freedom.empty()) {
        return inexact(fmt::format("{} moves with {}",
                                   memory.exact_value_moved ? "an exact value" : "a free value",
                                   prediction.freedom));
    }
    if (memory.has_unwritten_padding) return inexact("padding holds unwritten bits");
    if (memory.padding_differs) return inexact("only padding differs");
    return {};
}

}  // namespace

Match match(const Subject& subject, const Prediction& prediction, const Outcome* on_gpu) {
    const Outcome& own = prediction.simulation.outcome;
    if (own.ending == Ending::unsupported) {
        return {Kind::unsupported, general_message(own.message, subject.launch.kernel),
                messages_of(own, nullptr)};
    }
    if (on_gpu == nullptr) return match_with_reference(subject, prediction);
    Match found = match_with_gpu(subject, prediction, *on_gpu);
    found.is_miscompiled = !is_as_promised(subject, *on_gpu);
    return found;
}

bool is_same_outcome(const Outcome& left, const Outcome& right) {
    return left.ending == right.ending && left.memory == right.memory &&
           left.printed == right.printed;
}

}  // namespace miscue::crosscheck
