#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "base/support/memo.hpp"
#include "base/support/task_pool.hpp"
#include "runner/engine/sass_engine.hpp"
#include "runner/judge/investigator.hpp"
#include "runner/plan/plan.hpp"
#include "runner/run/listener.hpp"

namespace miscue {

inline constexpr std::size_t core_lane = 0;
inline constexpr std::size_t gpu_lane = 1;

/// What the batches of a run share.
struct RunServices {
    const std::vector<KnownFault>& known_faults;
    Compiler& compiler;
    Investigator& investigator;
    Engine& gpu;
    Engine& ptx;
    std::map<std::filesystem::path, SassEngine>& sass;  ///< By their nvdisasm.
    const Listener& listener;
    TaskPool& pool;
    std::atomic<std::size_t>& launches;
};

/// Takes the selected cells of one batch from source to verdict, as tasks. Its tasks keep it
/// alive, so its references are computed once and freed with the last of them.
class BatchRun : public std::enable_shared_from_this<BatchRun> {
public:
    BatchRun(const RunServices& services, const BatchSelection& selection)
        : services_(services), selection_(selection) {}

    void start(const std::vector<Column>& columns);

private:
    void build_front(const Columns& sharers);
    void build_back(const Column& column, const StepResult& front);
    void take_apart(const Column& column, const BuildFailure& failure);
    void on_built(const Column& column, const Cases& cases, const UnitBuild& build);
    void execute(const Column& column, const Case& source, const UnitBuild& build);
    /// Sets `engine` to the one that gave the trial.
    Trial telling_trial(const Column& column, const Case& source, const Image& image,
                        EngineKind& engine);
    Trial trial_of(const Column& column, EngineKind kind, const Case& source, const Image& image);

    void report_build_failure(const Column& column, const Case& source, const BuildFailure& cause,
                              const std::function<Failure()>& investigate);
    void report_failure(const Column& column, const Case& source, Result result, Failure failure);
    [[nodiscard]] Cases selected_among(const Cases& cases) const;
    [[nodiscard]] Engine& engine_of(const Column& column, EngineKind kind) const;
    const PreparedCase& prepared(const Column& column, const Case& source);

    const RunServices& services_;
    const BatchSelection& selection_;
    Memo<std::tuple<const Case*, reference::FloatMode>, PreparedCase> prepared_;
    Memo<std::tuple<const PreparedCase*, std::string>, Trial> repeatable_trials_;
};

}  // namespace miscue
