#include "runner/check/server.hpp"

#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "base/launch/layout.hpp"
#include "base/support/digest.hpp"
#include "runner/check/judge.hpp"
#include "runner/check/run_answer.hpp"
#include "simulator/core/stop.hpp"

namespace miscue {
namespace {

using simulator::runtime::LaunchReply;
using simulator::runtime::LaunchRequest;

std::string digest_of_bytes(const Bytes& bytes) {
    return digest_of({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::string digest_of_request(const LaunchRequest& request) {
    const Launch& launch = request.launch;
    Key key("launch");
    key.add("kernel", fmt::format("{} {}", request.module, launch.kernel));
    for (const Dim3& shape : {launch.grid, launch.block})
        key.add("shape", fmt::format("{} {} {}", shape.x, shape.y, shape.z));
    key.add("shared", std::to_string(launch.shared_bytes));
    for (const Bytes& argument : launch.arguments) key.add("argument", digest_of_bytes(argument));
    for (const Allocation& allocation : launch.memory.allocations) {
        key.add(std::to_string(allocation.address),
                digest_of_bytes(allocation.bytes) + digest_of_bytes(allocation.undefined));
    }
    for (const Symbol& symbol : launch.memory.symbols)
        key.add(symbol.name, digest_of_bytes(symbol.bytes));
    return key.digest();
}

/// The `cudaError_t` that a GPU gives.
int error_of(const Outcome& outcome) {
    namespace cause = simulator::cause;
    static const std::map<std::string_view, int> errors{
        {cause::out_of_bounds, 700}, {cause::assertion, 710},     {cause::stack_overflow, 714},
        {cause::misaligned, 716},    {cause::address_space, 717}, {cause::invalid_jump, 718}};
    constexpr int launch_failure = 719;
    if (outcome.ending == Ending::finished) return 0;
    return errors.contains(outcome.cause) ? errors.at(outcome.cause) : launch_failure;
}

/// Where the result is not the reference's, other bytes may have been written: all count as
/// defined.
LaunchReply reply_of(const Launch& launch, Outcome result,
                     const std::optional<Outcome>& reference) {
    LaunchReply reply{.error = error_of(result), .printed = std::move(result.printed)};
    if (reply.error != 0) return reply;
    for (std::size_t i = 0; i < result.memory.allocations.size(); ++i) {
        Allocation& after = result.memory.allocations[i];
        if (after.address < first_heap_address) {
            const bool is_known =
                reference && reference->memory.allocations.at(i).bytes == after.bytes;
            after.undefined = is_known ? reference->memory.allocations[i].undefined : Bytes{};
            const Allocation& before = launch.memory.allocations.at(i);
            if (after.bytes == before.bytes && after.undefined == before.undefined) continue;
        }
        reply.changed.allocations.push_back(std::move(after));
    }
    for (std::size_t i = 0; i < result.memory.symbols.size(); ++i) {
        if (result.memory.symbols[i] != launch.memory.symbols.at(i))
            reply.changed.symbols.push_back(std::move(result.memory.symbols[i]));
    }
    return reply;
}

template <typename Value>
void keep_first(std::optional<Value>& kept, std::optional<Value> found) {
    if (!kept) kept = std::move(found);
}

}  // namespace

Server::Server(Engines& engines, const CheckOptions& options, Variant device, bool judges)
    : engines_(engines), options_(options), device_(std::move(device)), judges_(judges) {}

void Server::start_run(Variant host) {
    host_ = std::move(host);
    launch_number_ = 0;
    end_of_grace_.reset();
}

simulator::runtime::DeviceModel Server::device() {
    const ProgramBuilder& builder = engines_.builder();
    const std::string& version = builder.toolkit().version;
    const int minor = std::stoi(version.substr(version.find('.') + 1));
    return {.capability = builder.arch().number,
            .runtime_version = 1000 * builder.toolkit().major_version() + 10 * minor};
}

std::optional<simulator::runtime::ModuleReply> Server::load(const std::string& fatbin) {
    const auto module = engines_.builder().module_of(host_, fatbin);
    if (!module) {
        keep_first(
            findings_.hole,
            {undecided("unsupported",
                       "the program has device code that came ready-built, without its source",
                       "name the `.cu` files instead of their objects or library")});
        return std::nullopt;
    }
    const ModuleInfo info =
        judges_ ? engines_.source_level_info(*module) : engines_.code(device_, *module).info;
    const std::string& problem = engines_.code(device_, *module).problem;
    if (problem.empty()) return {{static_cast<std::uint32_t>(*module), info}};
    keep_first(findings_.hole, {undecided("unsupported", problem, "")});
    return std::nullopt;
}

bool Server::wants_judgement(const Launch& launch, Clock::time_point deadline) {
    if (!judges_ || findings_.finding) return false;
    const bool is_new_kernel = findings_.coverage.kernels.insert(launch.kernel).second;
    // The second half of the time is for getting to the kernels that have not been seen yet.
    if (is_new_kernel || deadline - Clock::now() > options_.time_limit / 2) return true;
    findings_.coverage.add_gap("later launches were run but not checked, for lack of time",
                               readable_name(launch.kernel));
    return false;
}

bool Server::may_use_machine_for(const LaunchRequest& request) {
    if (engines_.machine() == EngineKind::none) return false;
    const char* obstacle = nullptr;
    if (judges_ && engines_.has_shrunk_variable(request.module)) {
        obstacle = "the optimiser has changed the form of a static variable";
    } else if (engines_.has_gpu() && request.uses_managed_memory) {
        obstacle = "managed memory is only simulated";
    } else {
        return true;
    }
    findings_.coverage.add_gap(fmt::format("not run {}, since {}", engines_.on_machine(), obstacle),
                               readable_name(request.launch.kernel));
    findings_.coverage.settled_for_ptx = true;
    return false;
}

Outcome Server::run_on_machine(const LaunchRequest& request, const simulator::Options& options,
                               Clock::time_point deadline) {
    const Launch& launch = request.launch;
    if (!engines_.suits_machine(request.module, launch.memory, launch.arguments))
        return {.ending = Ending::unsupported, .message = "its memory holds device-side addresses"};
    if (engines_.has_gpu()) return engines_.on_gpu(device_, request.module, launch);
    simulator::Options checked = options;
    checked.check = !judges_;
    Outcome outcome =
        engines_.on_sass(device_, request.module, launch, checked, deadline - Clock::now()).outcome;
    const auto has_unwritten_bits = [](const Allocation& allocation) {
        return std::ranges::any_of(allocation.undefined, std::identity());
    };
    const bool ends_on_one = outcome.cause == simulator::cause::uninitialised;
    if (ends_on_one || std::ranges::any_of(outcome.memory.allocations, has_unwritten_bits))
        findings_.stored_unwritten_register = true;
    if (!ends_on_one) return outcome;
    return engines_.on_sass(device_, request.module, launch, options, deadline - Clock::now())
        .outcome;
}

Outcome Server::run_as_built(const LaunchRequest& request, bool may_use_machine,
                             Clock::time_point deadline) {
    const Launch& launch = request.launch;
    const simulator::Options unlimited{.check = false,
                                       .instruction_budget = UINT64_MAX / 2,
                                       .variation = {.fuse = !engines_.builder().flags().debug},
                                       .heap_bytes = request.heap_limit};
    Coverage& coverage = findings_.coverage;
    if (may_use_machine && !kernels_on_ptx_.contains(launch.kernel)) {
        Outcome outcome = run_on_machine(request, unlimited, deadline);
        if (outcome.ending != Ending::unsupported) {
            coverage.used_machine = true;
            return outcome;
        }
        if (!findings_.finding) {
            coverage.add_gap(fmt::format("not run {}: {}", engines_.on_machine(), outcome.message),
                             readable_name(launch.kernel));
            coverage.settled_for_ptx = true;
        }
    }
    const bool has_shrunk_variable = judges_ && engines_.has_shrunk_variable(request.module);
    return engines_
        .simulate(has_shrunk_variable ? engines_.unoptimised() : device_, request.module, launch,
                  unlimited, deadline - Clock::now())
        .outcome;
}

bool Server::may_go_on(const LaunchRequest& request, const Outcome& result) {
    if (result.ending == Ending::finished) return true;
    const std::string kernel = readable_name(request.launch.kernel);
    const ProgramBuilder& builder = engines_.builder();
    const SourcePlace place =
        users_place(builder, result.places.empty() ? request.places : result.places);
    const Location location{place, kernel, launch_number_, result.thread};
    if (result.ending == Ending::fault) {
        keep_first(findings_.stopped_kernel,
                   {{.cause = result.cause, .summary = result.message, .location = location}});
        return true;
    }
    Answer hole =
        result.ending == Ending::timeout
            ? undecided("timeout",
                        fmt::format("`{}` did not end in the time that was left", kernel),
                        "look for an endless loop or a wait for the host; or use a smaller input, "
                        "or a longer `--time`")
            : undecided("unsupported",
                        fmt::format("`{}` cannot be simulated: {}", kernel, result.message), "");
    hole.location = location;
    keep_first(findings_.hole, {hole});
    return false;
}

LaunchReply Server::ask_for_all_memory() {
    --launch_number_;
    return {.wants_all_memory = true};
}

void Server::remember(const std::string& digest, const LaunchReply& reply) {
    constexpr std::size_t most_bytes = std::size_t{512} << 20;
    std::size_t bytes = 256 + reply.printed.size();
    for (const Allocation& allocation : reply.changed.allocations)
        bytes += allocation.bytes.size() + allocation.undefined.size();
    for (const Symbol& symbol : reply.changed.symbols) bytes += symbol.bytes.size();
    if (remembered_bytes_ + bytes > most_bytes) return;
    remembered_bytes_ += bytes;
    replies_.emplace(digest, reply);
}

std::optional<LaunchReply> Server::launch(const LaunchRequest& request,
                                          Clock::time_point deadline) {
    const Launch& launch = request.launch;
    const std::string kernel = readable_name(launch.kernel);
    ++launch_number_;
    const std::string digest = digest_of_request(request);
    if (const auto known = replies_.find(digest); known != replies_.end()) return known->second;
    if (options_.on_progress)
        options_.on_progress(fmt::format("launch {}: `{}`", launch_number_, kernel));

    const bool has_shrunk_variable = judges_ && engines_.has_shrunk_variable(request.module);
    const bool may_use_machine = may_use_machine_for(request);
    const bool may_use_gpu = may_use_machine && engines_.has_gpu();
    Judgement judgement;
    const bool is_new = seen_launches_.insert(digest).second;
    findings_.coverage.launches += is_new && !findings_.finding ? 1 : 0;
    const bool is_judged = is_new && wants_judgement(launch, deadline);
    if (is_judged) {
        LaunchTrial trial(engines_, request.module, launch, launch_number_, options_.time_limit);
        trial.heap_bytes = request.heap_limit;
        Coverage coverage = findings_.coverage;
        judgement = judge_launch(trial, may_use_machine, options_, coverage);
        if (judgement.finding &&
            judgement.finding->answer.cause == simulator::cause::out_of_bounds &&
            !request.has_all_memory) {
            // A pointer that was computed, not stored, may lead to an allocation that was left out.
            seen_launches_.erase(digest);
            --findings_.coverage.launches;
            return ask_for_all_memory();
        }
        constexpr std::size_t most_kept = 8;
        if (coverage.on_source == findings_.coverage.on_source && judgement.reference &&
            !ended_kernels_.contains(launch.kernel) &&
            findings_.unseen_by_source.size() < most_kept) {
            findings_.unseen_by_source.emplace_back(request.module, launch);
        }
        findings_.coverage = std::move(coverage);
        if (judgement.needs_ptx) kernels_on_ptx_.insert(launch.kernel);
        keep_first(findings_.finding, std::move(judgement.finding));
        keep_first(findings_.hole, std::move(judgement.hole));
        keep_first(findings_.float_move, std::move(judgement.float_move));
    }
    // PTX is simulated faster, and so takes a heavy program further.
    constexpr Seconds heavy_launch(1);
    if (engines_.has_sass() && judges_ && is_new && !findings_.finding &&
        (!is_judged || judgement.whole_launch > heavy_launch)) {
        kernels_on_ptx_.insert(launch.kernel);
        findings_.coverage.add_gap("what was not checked ran on PTX, not as machine code", kernel);
    }
    // Only unoptimised code keeps such a variable in the form that the runtime has.
    if (has_shrunk_variable) judgement.result = judgement.reference;
    if (!judgement.result) {
        // Once a fault is found, the rest of the run only supplies the exit status.
        if (findings_.finding) {
            if (!end_of_grace_) end_of_grace_ = deadline_after(Seconds(10));
            deadline = std::min(deadline, *end_of_grace_);
            if (Clock::now() > deadline) return std::nullopt;
        }
        const bool is_late =
            judgement.whole_launch > Seconds(0) && Clock::now() + judgement.whole_launch > deadline;
        if (!is_late || may_use_gpu)
            judgement.result = run_as_built(request, may_use_machine, deadline);
        const bool is_known_to_end = judgement.whole_launch > Seconds(0) ||
                                     (!is_judged && ended_kernels_.contains(launch.kernel));
        if (!judgement.result ||
            (judgement.result->ending == Ending::timeout && !may_use_gpu && is_known_to_end)) {
            findings_.too_heavy = fmt::format(
                "the program was stopped in launch {}, of `{}`, which is too heavy to simulate in "
                "the time that was left",
                launch_number_, kernel);
            return std::nullopt;
        }
    }
    if (judgement.result->ending == Ending::fault && !request.has_all_memory && !findings_.finding)
        return ask_for_all_memory();
    if (!may_go_on(request, *judgement.result)) return std::nullopt;
    ended_kernels_.insert(launch.kernel);
    LaunchReply reply = reply_of(launch, std::move(*judgement.result), judgement.reference);
    remember(digest, reply);
    return reply;
}

}  // namespace miscue
