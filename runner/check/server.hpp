#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "runner/check/check.hpp"
#include "runner/check/coverage.hpp"
#include "runner/check/engines.hpp"
#include "runner/supervise/program_run.hpp"

namespace miscue {

/// What the launches of all runs of a program have shown.
struct LaunchFindings {
    std::optional<Checked> finding;  ///< The first. What follows it may be its consequence.
    std::optional<Answer> hole;
    std::optional<Answer> float_move;
    std::optional<Answer> stopped_kernel;  ///< The first that an `assert` or a trap ended.
    Coverage coverage;
    /// A few small launches that the source engine could not run, with their modules.
    std::vector<std::pair<std::uint32_t, Launch>> unseen_by_source;
    /// Unjudged machine code stored what an unwritten register held, if only as padding.
    bool stored_unwritten_register = false;
    /// Why the program was stopped at a launch that is only too heavy.
    std::string too_heavy;
};

/// The device that a program's launches go to. It judges each new one, and remembers the reply, so
/// that another run of the program costs little.
class Server : public LaunchServer {
public:
    /// `device` is the build whose results the program gets. Only the user's own is judged.
    Server(Engines& engines, const CheckOptions& options, Variant device, bool judges);

    /// To be called before each run. `host` is the variant that the executable was built in.
    void start_run(Variant host);

    simulator::runtime::DeviceModel device() override;
    std::optional<simulator::runtime::ModuleReply> load(const std::string& fatbin) override;
    std::optional<simulator::runtime::LaunchReply> launch(
        const simulator::runtime::LaunchRequest& request, Clock::time_point deadline) override;

    [[nodiscard]] LaunchFindings& findings() { return findings_; }

private:
    [[nodiscard]] bool wants_judgement(const Launch& launch, Clock::time_point deadline);
    [[nodiscard]] bool may_use_machine_for(const simulator::runtime::LaunchRequest& request);
    Outcome run_on_machine(const simulator::runtime::LaunchRequest& request,
                           const simulator::Options& options, Clock::time_point deadline);
    Outcome run_as_built(const simulator::runtime::LaunchRequest& request, bool may_use_machine,
                         Clock::time_point deadline);
    [[nodiscard]] bool may_go_on(const simulator::runtime::LaunchRequest& request,
                                 const Outcome& result);
    simulator::runtime::LaunchReply ask_for_all_memory();
    void remember(const std::string& digest, const simulator::runtime::LaunchReply& reply);

    Engines& engines_;
    const CheckOptions& options_;
    Variant device_;
    bool judges_;
    Variant host_;
    std::size_t launch_number_ = 0;
    std::optional<Clock::time_point> end_of_grace_;
    LaunchFindings findings_;
    std::map<std::string, simulator::runtime::LaunchReply> replies_;
    std::size_t remembered_bytes_ = 0;
    std::set<std::string> seen_launches_;
    std::set<std::string> ended_kernels_;
    std::set<std::string> kernels_on_ptx_;  ///< Unless judged, their machine code is not run.
};

}  // namespace miscue
