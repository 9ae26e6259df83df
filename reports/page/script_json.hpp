// JSON that is safe inside a `<script>` element. It is written as text, since a tree of half a
// million cells would take several times the memory.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace miscue::page {

/// A JSON string on one line, without `<`, of the text as `clipped` gives it.
std::string json_string(std::string_view text, std::size_t most_bytes = 1000);

/// `write` gives the JSON of one item.
template <typename Range, typename Write>
std::string json_array(const Range& items, Write write) {
    std::string text(1, '[');
    for (const auto& item : items) {
        if (text.size() > 1) text += ',';
        text += std::invoke(write, item);
    }
    text += ']';
    return text;
}

template <typename Range>
std::string json_strings(const Range& texts) {
    return json_array(texts, [](std::string_view text) { return json_string(text); });
}

class JsonObject {
public:
    JsonObject& json(std::string_view key, std::string_view value);
    JsonObject& number(std::string_view key, std::size_t value);
    JsonObject& text(std::string_view key, std::string_view value, std::size_t most_bytes = 1000);

    /// Leaves this object empty.
    std::string finish();

private:
    std::string text_{'{'};
};

}  // namespace miscue::page
