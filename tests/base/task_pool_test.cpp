#include "base/support/task_pool.hpp"

#include <atomic>
#include <stdexcept>
#include <string>

#include <gtest/gtest.h>

#include "base/support/memo.hpp"

namespace miscue {
namespace {

TEST(TaskPool, TakesHigherPrioritiesFirstAndEqualsInOrder) {
    TaskPool pool({1});
    std::string order;
    pool.add(0, 0, [&] {
        pool.add(0, 1, [&] { order += 'b'; });
        pool.add(0, 2, [&] { order += 'a'; });
        pool.add(0, 1, [&] { order += 'c'; });
    });
    pool.wait();
    EXPECT_EQ(order, "abc");
}

TEST(TaskPool, AnExceptionDropsWaitingTasksAndIsRethrown) {
    TaskPool pool({1});
    bool ran = false;
    pool.add(0, 0, [&] {
        pool.add(0, 0, [&] { ran = true; });
        throw std::out_of_range("first");
    });
    EXPECT_THROW(pool.wait(), std::out_of_range);
    EXPECT_FALSE(ran);
}

TEST(TaskPool, OneLaneCanFeedAnotherThroughANarrowQueue) {
    TaskPool pool({3, 1});
    std::atomic<int> done = 0;
    for (int i = 0; i < 200; ++i) {
        pool.add(0, 0, [&] {
            pool.wait_for_room(1, 2);
            pool.add(1, 0, [&] { ++done; });
        });
    }
    pool.wait();
    EXPECT_EQ(done, 200);
}

TEST(Memo, ComputesEachKeyOnceAcrossThreads) {
    Memo<std::size_t, std::size_t> squares;
    std::atomic<int> computed = 0;
    for_each_index(400, 4, [&](std::size_t i) {
        const std::size_t key = i % 10;
        EXPECT_EQ(squares.get(key, [&] { return ++computed, key * key; }), key * key);
    });
    EXPECT_EQ(computed, 10);
}

}  // namespace
}  // namespace miscue
