#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "simulator/ptx/syntax/data_type.hpp"

namespace miscue::simulator::ptx {

/// Thrown while an instruction is decoded. Lanes that reach it end the launch as `unsupported`.
struct NotModelled {
    std::string what;  ///< The part at fault, such as "the modifier `.x`"; empty for all of it.
};

/// The dotted parts of an opcode that its decoder has not yet accounted for, in any order.
class Suffixes {
public:
    /// Gives the mnemonic.
    std::string_view reset(std::string_view opcode) {
        left_.clear();
        for (std::size_t dot = 0; (dot = opcode.rfind('.')) != std::string_view::npos;) {
            left_.push_back(opcode.substr(dot + 1));
            opcode = opcode.substr(0, dot);
        }
        return opcode;
    }

    bool take(std::string_view suffix) {
        const auto found = std::ranges::find(left_, suffix);
        if (found == left_.end()) return false;
        left_.erase(found);
        return true;
    }

    bool take_any(std::initializer_list<std::string_view> suffixes) {
        return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return take(suffix); });
    }

    template <class T>
    std::optional<T> take_choice(std::initializer_list<std::pair<std::string_view, T>> choices) {
        for (const auto& [suffix, value] : choices) {
            if (take(suffix)) return value;
        }
        return std::nullopt;
    }

    template <class T>
    T require_choice(std::initializer_list<std::pair<std::string_view, T>> choices) {
        const std::optional<T> choice = take_choice(choices);
        if (!choice) throw NotModelled{};
        return *choice;
    }

    const DataType& require_type() {
        for (const std::string_view suffix : left_) {
            if (const DataType* type = find_data_type(suffix); type != nullptr && take(suffix)) {
                return *type;
            }
        }
        throw NotModelled{};
    }

    void require(std::string_view suffix) {
        if (!take(suffix)) throw NotModelled{};
    }

    void clear() { left_.clear(); }

    void require_none_left() const {
        if (!left_.empty()) throw NotModelled{"the modifier `." + std::string(left_.back()) + "`"};
    }

private:
    std::vector<std::string_view> left_;  ///< The last one first.
};

}  // namespace miscue::simulator::ptx
