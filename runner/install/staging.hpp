// An install is put together where no search looks, and renamed into place when it is whole.
#pragma once

#include <filesystem>
#include <functional>

#include "base/support/descriptor.hpp"

namespace miscue {

/// Waits until no other process is changing the cache's toolkits, and clears away what killed ones
/// left. `on_wait` is called once if it has to wait. The lock ends with the descriptor.
Descriptor lock_installs(const std::function<void()>& on_wait);

/// A fresh folder in the user's cache, removed with what is left in it. The caller holds the lock.
class Staging {
public:
    Staging();
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    /// What `publish` moves. It does not exist at first.
    [[nodiscard]] std::filesystem::path root() const { return folder_ / "root"; }

    /// Replaces whatever is at `home`.
    void publish(const std::filesystem::path& home) const;

    /// Takes a folder out of sight in one step, to be removed with this one.
    void discard(const std::filesystem::path& unwanted) const;

private:
    std::filesystem::path folder_;
};

}  // namespace miscue
