// Makes a workload from JSON text, and reads its buffers as plain C++ values.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "reference/workload.hpp"

namespace miscue::reference {

/// `changes` are merged over `parameters`.
inline Workload workload_of(std::string_view family, std::string_view parameters,
                            std::string_view changes = "{}", FloatMode mode = {}) {
    nlohmann::json merged = nlohmann::json::parse(parameters);
    merged.update(nlohmann::json::parse(changes));
    return make_workload(family, merged, 2841, mode);
}

template <typename Buffer>
const Buffer& named(const std::vector<Buffer>& buffers, std::string_view name) {
    for (const Buffer& buffer : buffers) {
        if (buffer.name == name) return buffer;
    }
    throw std::out_of_range("no buffer `" + std::string(name) + "`");
}

template <typename T>
std::vector<T> values_in(const Bytes& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
}

template <typename T>
std::vector<T> given(const Workload& workload, std::string_view name) {
    return values_in<T>(named(workload.inputs, name).bytes);
}

template <typename T>
std::vector<T> expected(const Workload& workload, std::string_view name) {
    return values_in<T>(named(workload.outputs, name).expected);
}

}  // namespace miscue::reference
