#include "tests/submit/private_slurm.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <pwd.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <random>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>

namespace miscue::test {
namespace {

std::optional<fs::path> slurm_program(const std::string& name) {
    return find_program(name, environment_value("PATH") + ":/usr/sbin");
}

std::string host_name() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

/// The daemons listen at the address of the host's name. Empty if that is not a loopback address.
std::string loopback_of_host() {
    const addrinfo wanted{.ai_family = AF_INET};
    addrinfo* found = nullptr;
    if (::getaddrinfo(host_name().c_str(), nullptr, &wanted, &found) != 0) return {};
    const std::string address =
        ::inet_ntoa(reinterpret_cast<sockaddr_in*>(found->ai_addr)->sin_addr);
    ::freeaddrinfo(found);
    return address.starts_with("127.") ? address : "";
}

std::array<unsigned, 2> free_ports() {
    std::array<unsigned, 2> ports{};
    std::array<Descriptor, 2> holders;
    for (std::size_t i = 0; i < ports.size(); ++i) {
        holders[i] = Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        sockaddr_in address{.sin_family = AF_INET,
                            .sin_addr = {::inet_addr(loopback_of_host().c_str())}};
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (::bind(holders[i].get(), generic, size) != 0 ||
            ::getsockname(holders[i].get(), generic, &size) != 0) {
            throw std::runtime_error("there is no free port");
        }
        ports[i] = ntohs(address.sin_port);
    }
    return ports;
}

std::string configuration_in(const fs::path& folder) {
    const auto [controller_port, node_port] = free_ports();
    const std::string host = host_name();
    return fmt::format(
        R"(ClusterName=private
SlurmctldHost={host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
PlugStackConfig={folder}/plugstack.conf
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
ReturnToService=2
KillWait=5
NodeName=one NodeHostname={host} NodeAddr={address} CPUs=4
PartitionName=all Nodes=one Default=YES State=UP
)",
        fmt::arg("host", host.substr(0, host.find('.'))), fmt::arg("address", loopback_of_host()),
        fmt::arg("controller_port", controller_port), fmt::arg("node_port", node_port),
        fmt::arg("user", ::getpwuid(::getuid())->pw_name), fmt::arg("folder", folder.string()));
}

}  // namespace

bool comes_true(const std::function<bool()>& condition) {
    for (const auto deadline = deadline_after(Seconds(300)); Clock::now() < deadline;) {
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    return false;
}

std::string PrivateSlurm::obstacle() {
    for (const char* name :
         {"munged", "slurmctld", "slurmd", "sbatch", "squeue", "scancel", "sinfo"}) {
        if (!slurm_program(name)) return fmt::format("`{}` is not installed", name);
    }
    // This renames the host for the test's own processes alone.
    constexpr std::string_view local = "localhost";
    const bool is_local =
        !loopback_of_host().empty() ||
        (::unshare(CLONE_NEWUTS) == 0 && ::sethostname(local.data(), local.size()) == 0);
    return is_local ? "" : "Slurm would listen beyond loopback, since the host's name leads there";
}

PrivateSlurm::PrivateSlurm(const std::string& settings) {
    const fs::path& folder = folder_.path();
    log_ = Descriptor(
        ::open((folder / "log").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    std::random_device random;
    std::string key(64, '\0');
    for (char& byte : key) byte = static_cast<char>(random());
    write_file(folder / "munge.key", key);
    fs::permissions(folder / "munge.key", fs::perms::owner_read);
    for (const char* part : {"state", "spool"}) create_folders(folder / part);
    write_file(configuration(), fmt::format("{}{}\n", configuration_in(folder), settings));
    // No plugin here uses cgroups, but slurmd stops if it cannot detect their kind, as in a chroot.
    if (std::error_code error; fs::is_empty("/sys/fs/cgroup", error) || error) {
        write_file(folder / "cgroup.conf", "CgroupPlugin=cgroup/v1\n");
    }

    const auto in_folder = [&](const char* flag, const char* file) {
        return fmt::format("--{}={}/{}", flag, folder.string(), file);
    };
    start({"munged", "--foreground", "--force", in_folder("key-file", "munge.key"),
           in_folder("socket", "munge.socket"), in_folder("pid-file", "munge.pid"),
           in_folder("log-file", "munge.log"), in_folder("seed-file", "munge.seed")});
    const auto await = [&](const std::function<bool()>& is_up) {
        const auto has_died = [&] { return std::ranges::any_of(daemons_, &Child::has_ended); };
        if (comes_true([&] { return has_died() || is_up(); }) && !has_died()) return;
        throw std::runtime_error("Slurm did not start:\n" + read_file(folder / "log"));
    };
    await([&] { return fs::exists(folder / "munge.socket"); });
    start({"slurmctld", "-D"});
    start({"slurmd", "-D", "-N", "one"});
    await([&] { return ask({"sinfo", "--noheader", "--format=%T"}) == "idle"; });
}

PrivateSlurm::~PrivateSlurm() {
    // Tasks are not in the daemons' process groups.
    ask({"scancel", "--partition=all"});
    comes_true([&] { return !contains(ask({"squeue", "--noheader", "--format=job %i"}), "job "); });
}

Command PrivateSlurm::command_for(Words words) const {
    words.front() = slurm_program(words.front()).value_or(words.front());
    return {words, folder_.path(), Words{"SLURM_CONF=" + configuration().string()}};
}

void PrivateSlurm::start(const Words& daemon) {
    daemons_.emplace_back(command_for(daemon), Streams{.output = log_.get(), .error = log_.get()});
}

std::string PrivateSlurm::ask(Words words) {
    return std::string(trim(run_process(command_for(std::move(words)), Seconds(120)).output));
}

}  // namespace miscue::test
