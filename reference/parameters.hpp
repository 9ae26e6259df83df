// Typed access to a case's `parameters`, which keeps the JSON library out of the families.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/launch/scalar.hpp"

namespace miscue::reference {

/// A view of a JSON object. An accessor throws `std::invalid_argument`, naming the key, if the
/// value is missing or of the wrong kind.
class Parameters {
public:
    explicit Parameters(const nlohmann::json& object) : object_(&object) {}

    [[nodiscard]] bool has(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] bool flag(std::string_view key) const;
    [[nodiscard]] Scalar scalar(std::string_view key) const;
    /// A whole number above zero.
    [[nodiscard]] std::size_t count(std::string_view key) const;
    /// A whole number that may be zero; `absent` if there is none.
    [[nodiscard]] std::size_t number_or(std::string_view key, std::size_t absent) const;
    /// A list, not empty, of whole numbers.
    [[nodiscard]] std::vector<std::size_t> numbers(std::string_view key) const;
    /// A list, not empty, of objects.
    [[nodiscard]] std::vector<Parameters> objects(std::string_view key) const;

    /// The meaning of the word at `key`.
    template <typename T>
    [[nodiscard]] T one_of(std::string_view key,
                           std::initializer_list<std::pair<std::string_view, T>> meanings) const {
        const std::string word = text(key);
        for (const auto& [name, meaning] : meanings) {
            if (name == word) return meaning;
        }
        refuse(key, "has the unknown value `" + word + "`");
    }

    [[noreturn]] static void refuse(std::string_view key, std::string_view problem);

private:
    [[nodiscard]] const nlohmann::json& at(std::string_view key) const;
    [[nodiscard]] const nlohmann::json& list_at(std::string_view key) const;

    const nlohmann::json* object_;
};

}  // namespace miscue::reference
