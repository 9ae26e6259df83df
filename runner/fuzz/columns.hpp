// The toolkits, profiles and archs that a campaign builds with.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/plan/plan.hpp"

namespace miscue::fuzz {

/// As `13.0.88:default:sm_90`.
std::string name_of(const Column& column);

class Columns {
public:
    /// With no profiles or no archs, it takes those that find most here. The toolkits must outlive
    /// it. Throws `UsageError` for a profile whose floats are not exact, and `SetupError` if
    /// nothing can be run, or something not on the `required` engine.
    Columns(const std::vector<Toolkit>& toolkits, const std::vector<Profile>& profiles,
            std::vector<Arch> archs, const gpu::Greeting& gpus, std::optional<EngineKind> wanted,
            EngineKind required);

    /// Batches take turns through these. One that comes twice gets twice the work.
    [[nodiscard]] const std::vector<const Column*>& hunted() const { return hunted_; }

    /// Those that differ from it in the profile, the arch or the toolkit alone.
    [[nodiscard]] std::vector<const Column*> around(const Column& column) const;

    /// Null if there is none of that name.
    [[nodiscard]] const Column* find(const std::string& name) const;

    Columns(const Columns&) = delete;
    Columns& operator=(const Columns&) = delete;
    ~Columns() = default;

private:
    std::vector<Column> all_;
    std::vector<const Column*> hunted_;
};

}  // namespace miscue::fuzz
