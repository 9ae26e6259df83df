#include "reference/parameters.hpp"

#include <cstdint>
#include <stdexcept>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace miscue::reference {
namespace {

std::size_t whole_number(std::string_view key, const nlohmann::json& value) {
    constexpr std::int64_t largest = 1 << 24;
    if (!value.is_number_integer() || value.get<std::int64_t>() < 0 ||
        value.get<std::int64_t>() > largest) {
        Parameters::refuse(key, fmt::format("must be a whole number up to {}", largest));
    }
    return value.get<std::size_t>();
}

}  // namespace

void Parameters::refuse(std::string_view key, std::string_view problem) {
    throw std::invalid_argument(fmt::format("parameter `{}` {}", key, problem));
}

const nlohmann::json& Parameters::at(std::string_view key) const {
    const auto found = object_->find(std::string(key));
    if (found == object_->end()) refuse(key, "is missing");
    return *found;
}

const nlohmann::json& Parameters::list_at(std::string_view key) const {
    const nlohmann::json& list = at(key);
    if (!list.is_array() || list.empty()) refuse(key, "must be a list that is not empty");
    return list;
}

bool Parameters::has(std::string_view key) const {
    return object_->contains(key);
}

std::string Parameters::text(std::string_view key) const {
    const nlohmann::json& value = at(key);
    if (!value.is_string()) refuse(key, "must be a string");
    return value.get<std::string>();
}

bool Parameters::flag(std::string_view key) const {
    const nlohmann::json& value = at(key);
    if (!value.is_boolean()) refuse(key, "must be true or false");
    return value.get<bool>();
}

Scalar Parameters::scalar(std::string_view key) const {
    const auto type = parse_scalar(text(key));
    if (!type) refuse(key, "must name a type, such as `i16`");
    return *type;
}

std::size_t Parameters::count(std::string_view key) const {
    const std::size_t value = whole_number(key, at(key));
    if (value == 0) refuse(key, "must be above zero");
    return value;
}

std::size_t Parameters::number_or(std::string_view key, std::size_t absent) const {
    return object_->contains(std::string(key)) ? whole_number(key, at(key)) : absent;
}

std::vector<std::size_t> Parameters::numbers(std::string_view key) const {
    std::vector<std::size_t> values;
    for (const nlohmann::json& item : list_at(key)) values.push_back(whole_number(key, item));
    return values;
}

std::vector<Parameters> Parameters::objects(std::string_view key) const {
    std::vector<Parameters> values;
    for (const nlohmann::json& item : list_at(key)) values.emplace_back(item);
    return values;
}

}  // namespace miscue::reference
