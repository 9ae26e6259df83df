#include "base/support/task_pool.hpp"

#include <algorithm>

#include "base/support/error.hpp"

namespace miscue {

TaskPool::TaskPool(const std::vector<unsigned>& threads_in_lane) : lanes_(threads_in_lane.size()) {
    try {
        for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
            for (unsigned i = 0; i < threads_in_lane[lane]; ++i) {
                threads_.emplace_back([this, lane] { serve(lane); });
            }
        }
    } catch (const std::exception& error) {
        close();
        throw SetupError(std::string("cannot start a thread: ") + error.what(), "try a lower `-j`");
    }
}

TaskPool::~TaskPool() {
    close();
}

void TaskPool::close() {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    changed_.notify_all();
}

void TaskPool::add(std::size_t lane, double priority, Task task) {
    const std::lock_guard lock(mutex_);
    lanes_.at(lane).emplace(priority, std::move(task));
    ++unfinished_;
    changed_.notify_all();
}

void TaskPool::wait_for_room(std::size_t lane, std::size_t limit) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closing_ || lanes_.at(lane).size() < limit; });
}

void TaskPool::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return unfinished_ == 0; });
    if (failure_) std::rethrow_exception(failure_);
}

void TaskPool::serve(std::size_t lane) {
    std::unique_lock lock(mutex_);
    for (;;) {
        changed_.wait(lock, [&] { return closing_ || !lanes_[lane].empty(); });
        if (closing_) return;
        auto entry = lanes_[lane].extract(lanes_[lane].begin());
        const bool dropped = failure_ != nullptr;
        lock.unlock();
        std::exception_ptr thrown;
        try {
            if (!dropped) entry.mapped()();
        } catch (...) {
            thrown = std::current_exception();
        }
        entry = {};
        lock.lock();
        if (!failure_) failure_ = thrown;
        --unfinished_;
        changed_.notify_all();
    }
}

void for_each_index(std::size_t count, unsigned threads,
                    const std::function<void(std::size_t)>& body) {
    TaskPool pool({static_cast<unsigned>(std::min<std::size_t>(count, threads))});
    for (std::size_t i = 0; i < count; ++i) pool.add(0, 0, [&body, i] { body(i); });
    pool.wait();
}

}  // namespace miscue
