#include "runner/install/catalogue.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "runner/matrix/version.hpp"

namespace miscue {

const Catalogue::Listing& Catalogue::listing_of(const Registry& registry) {
    const auto [entry, is_new] = listings_.try_emplace(registry.name);
    Listing& listing = entry->second;
    if (!is_new) return listing;
    try {
        listing.versions = registry.versions();
    } catch (const SetupError& error) {
        listing.problem = fmt::format("cannot ask {}: {}", registry.name, error.what());
    }
    std::erase_if(listing.versions, [&](const std::string& version) {
        return !is_version_number(version) || major_of_version(version) < registry.oldest_major;
    });
    std::ranges::sort(listing.versions, version_precedes);
    return listing;
}

std::vector<Offer> Catalogue::all() {
    std::vector<Offer> offers;
    for (const Registry* registry : {&conda_forge, &pypi}) {
        for (const std::string& version : listing_of(*registry).versions) {
            offers.push_back({version, registry});
        }
    }
    std::ranges::stable_sort(offers, version_precedes, &Offer::version);
    return offers;
}

std::vector<Offer> Catalogue::offers_for(const std::string& wanted) {
    const bool latest = wanted == "latest";
    std::vector<Offer> offers;
    for (const Registry* registry : {&conda_forge, &pypi}) {
        if (!latest && major_of_version(wanted) < registry->oldest_major) continue;
        Offer newest{.registry = registry};
        for (const std::string& version : listing_of(*registry).versions) {
            if (latest || version_starts_with(version, wanted)) newest.version = version;
        }
        if (!newest.version.empty()) offers.push_back(newest);
    }
    if (offers.empty()) refuse(wanted);
    if (!contains(wanted, ".")) {
        // It asks for the newest, so an older one must not stand in if that one fails.
        const std::string newest =
            std::ranges::max(offers, version_precedes, &Offer::version).version;
        std::erase_if(offers, [&](const Offer& offer) { return offer.version != newest; });
    }
    return offers;
}

void Catalogue::refuse(const std::string& wanted) {
    if (const Words reasons = problems(); !reasons.empty()) {
        throw SetupError(fmt::format("cannot find nvcc {}\n  {}", wanted, join(reasons, "\n  ")),
                         "toolkits come from conda-forge through `micromamba`, and from 13.0 on "
                         "also from PyPI through `pip`; neither needs root");
    }
    Words releases;
    for (const Offer& offer : all())
        add_once(releases, std::string(release_of_version(offer.version)));
    throw UsageError(fmt::format("no registry has nvcc {}", wanted),
                     fmt::format("there are {}; `miscue toolkits list` shows each version",
                                 join(releases, ", ")));
}

Words Catalogue::problems() const {
    Words found;
    for (const auto& [name, listing] : listings_) {
        if (!listing.problem.empty()) found.push_back(listing.problem);
    }
    return found;
}

}  // namespace miscue
