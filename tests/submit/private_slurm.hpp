#pragma once

#include <deque>
#include <functional>
#include <string>

#include "base/support/files.hpp"
#include "base/support/process.hpp"

namespace miscue::test {

/// A real Slurm of one node that listens on loopback alone, with a configuration and a munge key of
/// its own. It stops with this object.
class PrivateSlurm {
public:
    /// Why none can be started here; empty if one can.
    static std::string obstacle();

    /// `settings` are more lines of slurm.conf. Throws if the node does not come up.
    explicit PrivateSlurm(const std::string& settings);
    PrivateSlurm(const PrivateSlurm&) = delete;
    PrivateSlurm& operator=(const PrivateSlurm&) = delete;
    ~PrivateSlurm();

    /// The value for `SLURM_CONF`.
    [[nodiscard]] fs::path configuration() const { return folder_.path() / "slurm.conf"; }

    /// What a client such as `squeue` prints.
    std::string ask(Words words);

private:
    [[nodiscard]] Command command_for(Words words) const;
    void start(const Words& daemon);

    TempFolder folder_;
    Descriptor log_;
    std::deque<Child> daemons_;
};

/// Polls for up to five minutes, and says whether the condition came to hold.
bool comes_true(const std::function<bool()>& condition);

}  // namespace miscue::test
