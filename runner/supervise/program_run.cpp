#include "runner/supervise/program_run.hpp"

#include <poll.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "base/support/error.hpp"
#include "runner/build/shortage.hpp"
#include "runner/program/scratch_folder.hpp"
#include "runner/supervise/capture.hpp"
#include "runner/supervise/input_feed.hpp"

namespace miscue {
namespace {

namespace runtime = simulator::runtime;

/// Acts on each kind of message, and says whether the program may go on.
struct Dispatcher {
    Channel& channel;
    LaunchServer& server;
    ProgramRun& run;
    Clock::time_point deadline;

    template <typename Reply>
    bool reply(const std::optional<Reply>& message) {
        if (message) channel.send(*message, deadline_after(Seconds(30)));
        return message.has_value();
    }

    bool operator()(const runtime::Hello& /*hello*/) {
        return reply(std::optional(server.device()));
    }
    bool operator()(const runtime::ModuleRequest& request) {
        return reply(server.load(request.fatbin));
    }

    bool operator()(const runtime::LaunchRequest& request) {
        ++run.launches;
        return reply(server.launch(request, deadline));
    }

    bool operator()(const runtime::Misuse& misuse) {
        constexpr std::size_t most_kept = 100;
        if (run.misuses.size() < most_kept) run.misuses.push_back(misuse);
        return true;
    }

    bool operator()(const runtime::ErrorSeen& seen) {
        run.errors_seen.insert(seen.id);
        return true;
    }

    bool operator()(const runtime::UncoveredCall& call) {
        run.uncovered = call;
        return false;
    }

    bool operator()(const runtime::Gap& gap) {
        add_once(run.gaps, gap.text);
        return true;
    }
};

Command command_for(const fs::path& executable, const Program& program, const fs::path& folder,
                    Words variables) {
    Words words{executable.string()};
    words.insert(words.end(), program.arguments.begin(), program.arguments.end());
    variables.push_back("PWD=" + folder.string());
    for (char** inherited = environ; *inherited != nullptr; ++inherited) {
        const std::string_view setting = *inherited;
        const std::string_view name = setting.substr(0, setting.find('=') + 1);
        const auto replaces = [&](const std::string& own) { return own.starts_with(name); };
        if (std::ranges::none_of(variables, replaces)) variables.emplace_back(setting);
    }
    return {words, folder, variables};
}

ProgramRun::End serve(const Child& child, Channel& channel, LaunchServer* server, InputFeed& input,
                      const RunLimits& limits, ProgramRun& run) {
    constexpr Seconds moment(0.02);
    const Clock::time_point start = Clock::now();
    const Clock::time_point deadline = deadline_after(limits.in_all);
    for (bool listening = server != nullptr;;) {
        // Asked before listening, so that its last message is not lost.
        const bool ended = child.has_ended();
        const auto next_look = deadline_after(ended ? Seconds(0) : moment);
        if (listening && wait_for_events(channel.descriptor(), POLLIN, next_look)) {
            const Clock::time_point asked = Clock::now();
            try {
                const auto message = channel.receive<runtime::Message>(deadline_after(Seconds(30)));
                const bool goes_on =
                    std::visit(Dispatcher{channel, *server, run, deadline}, message);
                run.in_launches += Clock::now() - asked;
                if (!goes_on) return ProgramRun::End::stopped;
            } catch (const Channel::Closed&) {
                listening = false;
            } catch (const Channel::Late&) {
                return ProgramRun::End::out_of_time;
            }
        } else if (ended) {
            return ProgramRun::End::by_itself;
        } else {
            throw_if_interrupted();
            if (!listening) std::this_thread::sleep_for(moment);
            input.look_at(child.pid());
        }
        const Seconds in_host_code = Clock::now() - start - run.in_launches;
        if (Clock::now() > deadline || in_host_code > limits.in_host_code) {
            if (!child.has_ended()) return ProgramRun::End::out_of_time;
        }
    }
}

}  // namespace

std::optional<int> ProgramRun::status() const {
    if (end != End::by_itself) return std::nullopt;
    return exit.signal != 0 ? 128 + exit.signal : exit.status;
}

ProgramRun run_program(const fs::path& executable, const Program& program, LaunchServer* server,
                       const RunLimits& limits, const Words& variables) {
    const ScratchFolder folder(program.folder);
    refuse_shortage(shortage_of_disk(folder.path()));
    InputFeed input(program.input.empty() ? fs::path() : program.folder / program.input);
    Capture output;
    Capture errors;
    auto [ours, theirs] = socket_pair();
    Channel channel(std::move(ours));
    const Clock::time_point start = Clock::now();
    Child child(command_for(executable, program, folder.path(), variables),
                {.input = input.reading_end(),
                 .output = output.writing_end(),
                 .error = errors.writing_end(),
                 .channel = server != nullptr ? theirs.get() : -1});
    theirs.close();

    ProgramRun run;
    run.end = serve(child, channel, server, input, limits, run);
    run.exit = child.finish();
    run.in_all = Clock::now() - start;
    if (run.end == ProgramRun::End::by_itself && run.exit.signal == SIGKILL) {
        throw SetupError("the program got SIGKILL from outside, as when memory runs out",
                         "free some memory, or use a lower `-j` or a smaller input");
    }
    if (run.status() != 0) refuse_shortage(shortage_of_disk(folder.path()));
    // These paths differ from run to run, and programs print them.
    const auto without_own_paths = [&](const std::string& text) {
        return replaced(replaced(text, executable.string(), "./a.out"), folder.path().string(),
                        program.folder.string());
    };
    run.output = without_own_paths(output.finish());
    run.errors = without_own_paths(errors.finish());
    run.awaited_input = input.was_awaited();
    return run;
}

}  // namespace miscue
