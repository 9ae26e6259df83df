#include "reference/array.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace miscue::reference {

Array Array::poisoned(Scalar type, std::size_t count) {
    return {type, Bytes(count * size_of(type), poison)};
}

Array Array::filled(Number value, std::size_t count) {
    Array array = poisoned(value.type, count);
    for (std::size_t i = 0; i < count; ++i) array.set(i, value);
    return array;
}

Array Array::drawn(Scalar type, std::size_t count, FloatRange range, Random& random) {
    Array array = poisoned(type, count);
    for (std::size_t i = 0; i < count; ++i) array.set(i, random.mixed(type, range));
    return array;
}

Array Array::indices(std::size_t count, std::size_t limit, Random& random) {
    Array array = poisoned(Scalar::u8, count);
    for (std::uint8_t& index : array.bytes) index = static_cast<std::uint8_t>(random.below(limit));
    return array;
}

std::string Array::text(std::size_t first, std::size_t count) const {
    std::string list = get(first).text();
    for (std::size_t i = 1; i < count; ++i) list += ", " + get(first + i).text();
    return count == 1 ? list : "{" + list + "}";
}

Output make_output(std::string name, Array expected, std::size_t components) {
    constexpr std::string_view component_names = "xyzw";
    const std::size_t size = size_of(expected.type);
    Output output{.name = std::move(name), .record_size = components * size};
    for (std::size_t i = 0; i < components; ++i) {
        const std::string field = components == 1 ? "" : std::string(1, component_names.at(i));
        output.fields.push_back({field, i * size, expected.type});
    }
    output.initial.assign(expected.bytes.size(), poison);
    output.expected = std::move(expected.bytes);
    return output;
}

void drop_zero_bounds(Output& output) {
    const auto is_zero = [](double bound) { return bound == 0; };
    if (std::ranges::all_of(output.bounds, is_zero)) output.bounds.clear();
}

}  // namespace miscue::reference
