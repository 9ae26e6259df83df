#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace miscue {

/// Threads in lanes, such as one lane for the cores and one for the GPUs. Tasks may add tasks to
/// any lane. A lane takes its highest priority first, and equals in order of arrival.
class TaskPool {
public:
    using Task = std::function<void()>;

    explicit TaskPool(const std::vector<unsigned>& threads_in_lane);
    TaskPool(const TaskPool&) = delete;
    TaskPool& operator=(const TaskPool&) = delete;
    ~TaskPool();

    void add(std::size_t lane, double priority, Task task);

    /// Blocks while `lane` has `limit` or more tasks waiting. Not for that lane's own threads.
    void wait_for_room(std::size_t lane, std::size_t limit);

    /// Returns when no task is left. Once a task throws, those that have not started are dropped,
    /// and the first exception is rethrown here.
    void wait();

private:
    void close();
    void serve(std::size_t lane);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::multimap<double, Task, std::greater<>>> lanes_;
    std::size_t unfinished_ = 0;
    std::exception_ptr failure_;
    bool closing_ = false;
    std::vector<std::jthread> threads_;
};

/// Calls `body(0)` to `body(count - 1)` on up to `threads` threads.
void for_each_index(std::size_t count, unsigned threads,
                    const std::function<void(std::size_t)>& body);

}  // namespace miscue
