// Follows a case, a cell or a finding from run to run. docs/history.md gives the rules.
#pragma once

#include <map>
#include <string>

#include "runner/history/past.hpp"

namespace miscue::history {

/// A spell lasts while some cell has failed and has not been seen to stop.
class Spell {
public:
    /// Follows failures with this signature; all failures if it is empty.
    explicit Spell(std::string signature) : signature_(std::move(signature)) {}

    /// Runs must come oldest first.
    void see(const PastRun& run, const Sightings& sightings);

    [[nodiscard]] Course course() const;

private:
    [[nodiscard]] bool is_failure(const Sighting& sighting) const;
    void close_what_stopped(const Sighting& sighting);

    std::string signature_;
    std::map<Place, Sightings> open_;
    Course course_;
};

/// A spell over all toolkits, and one for each.
class Chronicle {
public:
    explicit Chronicle(const std::string& signature) : signature_(signature), overall_(signature) {}

    void see(const PastRun& run, const Sightings& sightings);

    [[nodiscard]] Story story() const;

private:
    std::string signature_;
    Spell overall_;
    std::map<std::string, Spell> toolkits_;
};

}  // namespace miscue::history
