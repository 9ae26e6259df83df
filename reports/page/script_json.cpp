#include "reports/page/script_json.hpp"

#include <utility>

#include "reports/page/report.hpp"

namespace miscue::page {

std::string json_string(std::string_view text, std::size_t most_bytes) {
    std::string quoted(1, '"');
    for (const char c : clipped(text, most_bytes)) {
        switch (c) {
            case '"': quoted += "\\\""; break;
            case '\\': quoted += "\\\\"; break;
            case '\n': quoted += "\\n"; break;
            case '\t': quoted += "\\t"; break;
            case '<': quoted += "\\u003c"; break;
            default: quoted += c;
        }
    }
    quoted += '"';
    return quoted;
}

JsonObject& JsonObject::json(std::string_view key, std::string_view value) {
    text_.append(text_.size() > 1 ? ",\"" : "\"").append(key).append("\":").append(value);
    return *this;
}

JsonObject& JsonObject::number(std::string_view key, std::size_t value) {
    return json(key, std::to_string(value));
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value, std::size_t most_bytes) {
    return json(key, json_string(value, most_bytes));
}

std::string JsonObject::finish() {
    text_ += '}';
    return std::exchange(text_, std::string(1, '{'));
}

}  // namespace miscue::page
