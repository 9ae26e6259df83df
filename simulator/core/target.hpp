// Finds the memory behind addresses. Every access passes through here, so none can leave it.
#pragma once

#include "simulator/core/access.hpp"
#include "simulator/core/warp.hpp"

namespace miscue::simulator {

/// Lanes whose accesses are aligned and lie within one region or one local variable.
struct Target {
    Region* region = nullptr;  ///< Null for local memory.
    LaneMask lanes = 0;
    bool uniform = false;  ///< They all have the same address.
    /// Into the region, or local addresses. Other lanes repeat the offset of the first.
    Words offsets;
};

/// Faults unless the first lane of `path` may make the access. Fills `target` with that lane, and
/// with those of the others that go to the same place.
void resolve(Warp& warp, const Path& path, const Access& access, AccessKind kind,
             const Addresses& addresses, Target& target);

/// Calls `visit` for each target, until every lane of `path` has been in one.
template <class Visit>
void for_each_target(Warp& warp, Path path, const Access& access, AccessKind kind,
                     const Addresses& addresses, Visit visit) {
    Target target;
    for (; path.lanes != 0; path.lanes &= ~target.lanes) {
        resolve(warp, path, access, kind, addresses, target);
        visit(target);
    }
}

/// Such as `reads` or `atomically updates`.
std::string_view verb_for(AccessKind kind);

}  // namespace miscue::simulator
