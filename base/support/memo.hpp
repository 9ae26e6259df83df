#pragma once

#include <future>
#include <map>
#include <mutex>

namespace miscue {

/// Computes the value of each key once. Threads that ask meanwhile wait for it, and share its
/// exception if it throws.
template <typename KeyType, typename Value>
class Memo {
public:
    template <typename Compute>
    const Value& get(const KeyType& key, Compute&& compute) {
        std::unique_lock lock(mutex_);
        const auto [entry, is_new] = values_.try_emplace(key);
        if (!is_new) {
            const std::shared_future<Value> known = entry->second;
            lock.unlock();
            return known.get();
        }
        std::packaged_task<Value()> task(std::forward<Compute>(compute));
        const std::shared_future<Value> fresh = task.get_future();
        entry->second = fresh;
        lock.unlock();
        task();
        return fresh.get();
    }

private:
    std::mutex mutex_;
    std::map<KeyType, std::shared_future<Value>> values_;
};

}  // namespace miscue
