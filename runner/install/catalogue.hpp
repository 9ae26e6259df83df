#pragma once

#include <map>
#include <string>
#include <vector>

#include "runner/install/registry.hpp"

namespace miscue {

struct Offer {
    std::string version;
    const Registry* registry = nullptr;
};

/// What the registries have. Each is asked once, when it is first needed.
class Catalogue {
public:
    /// Oldest first, with conda-forge before PyPI for one version.
    std::vector<Offer> all();

    /// The offers to try for `latest`, or for a version or its start, best first. Throws
    /// `SetupError` if there is none and a registry could not be asked, and else `UsageError`.
    std::vector<Offer> offers_for(const std::string& wanted);

    /// Why registries could not be asked.
    [[nodiscard]] Words problems() const;

private:
    struct Listing {
        Words versions;  ///< Oldest first.
        std::string problem;
    };

    const Listing& listing_of(const Registry& registry);
    [[noreturn]] void refuse(const std::string& wanted);

    std::map<std::string, Listing> listings_;  ///< By the registry's name.
};

}  // namespace miscue
