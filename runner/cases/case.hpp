#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/launch/launch.hpp"

namespace miscue {

/// A piece of a kernel parameter.
struct ArgumentPart {
    enum class Kind { number, address, contents };

    Kind kind = Kind::number;
    Bytes number;
    std::string buffer;       ///< For an address or contents.
    std::int64_t offset = 0;  ///< Added to an address.
};

/// A kernel case, as docs/manifest.md describes it.
struct Case {
    std::string name;
    std::string family;
    std::string summary;
    bool quick = false;
    std::size_t batch = 0;  ///< Index into the manifest's batches.
    std::filesystem::path source;
    std::string kernel;
    int min_arch = 0;
    Dim3 grid;
    Dim3 block;
    std::uint32_t shared_bytes = 0;
    std::vector<std::vector<ArgumentPart>> arguments;
    std::map<std::string, std::string> symbols;  ///< Variable name to input name.
    std::uint64_t seed = 0;
    std::shared_ptr<const nlohmann::json> parameters;
};

using Cases = std::vector<const Case*>;

}  // namespace miscue
