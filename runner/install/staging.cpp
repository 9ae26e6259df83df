#include "runner/install/staging.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdio>
#include <thread>

#include <fmt/core.h>

#include "base/support/error.hpp"
#include "base/support/files.hpp"
#include "base/support/interrupt.hpp"
#include "runner/matrix/toolkit_search.hpp"

namespace miscue {
namespace {

fs::path unfinished_installs_folder() {
    return user_cache_folder() / "installing";
}

}  // namespace

Descriptor lock_installs(const std::function<void()>& on_wait) {
    create_folders(user_cache_folder());
    const fs::path path = user_cache_folder() / "installing.lock";
    Descriptor lock(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!lock) throw_system_error(fmt::format("write `{}`", path.string()), errno);
    for (bool first = true; ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0; first = false) {
        if (errno != EWOULDBLOCK)
            throw_system_error(fmt::format("lock `{}`", path.string()), errno);
        if (first) on_wait();
        throw_if_interrupted();
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    std::error_code ignored;
    fs::remove_all(unfinished_installs_folder(), ignored);
    return lock;
}

Staging::Staging() {
    create_folders(unfinished_installs_folder());
    // A new name each time, since the client of a killed install may still be writing.
    std::string name = unfinished_installs_folder() / "XXXXXX";
    if (::mkdtemp(name.data()) == nullptr)
        throw_system_error(fmt::format("create `{}`", name), errno);
    folder_ = name;
}

Staging::~Staging() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

void Staging::publish(const fs::path& home) const {
    // Else a power cut could keep the new name, and lose the files' contents.
    ::syncfs(Descriptor(::open(folder_.c_str(), O_RDONLY | O_CLOEXEC)).get());
    throw_if_interrupted();
    create_folders(home.parent_path());
    discard(home);
    if (::rename(root().c_str(), home.c_str()) != 0) {
        throw_system_error(fmt::format("create `{}`", home.string()), errno);
    }
}

void Staging::discard(const fs::path& unwanted) const {
    if (::rename(unwanted.c_str(), (folder_ / "discarded").c_str()) != 0 && errno != ENOENT) {
        throw_system_error(fmt::format("remove `{}`", unwanted.string()), errno);
    }
}

}  // namespace miscue
