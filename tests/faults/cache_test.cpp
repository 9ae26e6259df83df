// A cache that is full, read-only, damaged, shared, or over its limit.
#include <sys/stat.h>

#include <thread>

#include "base/support/digest.hpp"
#include "base/support/task_pool.hpp"
#include "runner/cache/cache_entry.hpp"
#include "runner/cache/cache_limit.hpp"
#include "tests/cli/verdicts.hpp"
#include "tests/faults/troubled.hpp"

namespace miscue::test {
namespace {

using testing::HasSubstr;

class CacheFaults : public Troubled<FakeMachine> {
protected:
    /// With a wrong result, so that a wrong entry could turn a verdict either way.
    void SetUp() override {
        set_rules({"lie:wrong " + kernels[3]});
        ASSERT_THAT(run(), exits_with(1));
        right = verdicts_in(root / "miscue-out");
    }

    [[nodiscard]] std::vector<fs::path> entries() const {
        std::vector<fs::path> found;
        for (const auto& entry : fs::recursive_directory_iterator(cache / builds_shelf)) {
            if (entry.is_regular_file()) found.push_back(entry);
        }
        return found;
    }

    void expect_right(const ProcessResult& result, const char* out = "miscue-out") const {
        EXPECT_THAT(result, exits_with(1));
        EXPECT_EQ(verdicts_in(root / out), right);
    }

    const fs::path cache = root / ".cache/miscue";
    Words right;
};

TEST_F(CacheFaults, OneOnAFullDiskOnlyWarns) {
    if (!can_mount()) GTEST_SKIP() << no_mounts;
    for (const char* options : {"size=4k", "nr_inodes=4"}) {
        const ProcessResult result = mounting(disk(".cache", options) + "\"$@\"", run_arguments());
        expect_right(result);
        EXPECT_THAT(result.output, HasSubstr("warning: builds were not cached"));
    }
}

TEST_F(CacheFaults, AReadOnlyOneStillServes) {
    if (!can_mount()) GTEST_SKIP() << no_mounts;
    const std::string read_only = "mount --bind -o ro .cache .cache && \"$@\"";
    const int builds_before = builds();
    expect_right(mounting(read_only, run_arguments({"--cache-size", "0"})));
    EXPECT_EQ(builds(), builds_before);

    fs::remove(entries().front());
    const ProcessResult result = mounting(read_only, run_arguments());
    expect_right(result);
    EXPECT_THAT(result.output, HasSubstr("Read-only file system"));
}

TEST_F(CacheFaults, EveryKindOfDamageIsAMiss) {
    using Damage = std::function<std::string(const std::string& own, const std::string& other)>;
    const std::vector<Damage> damages{
        [](const auto&, const auto&) { return ""; },
        [](const auto& own, const auto&) { return std::string(own.size(), '\0'); },
        [](const auto& own, const auto&) { return own.substr(0, own.size() - 1) + '?'; },
        [](const auto& own, const auto&) { return own.substr(0, own.find('\n') + 1); },
        [](const auto& own, const auto&) { return "[1]" + own.substr(own.find('\n')); },
        [](const auto&, const auto&) { return std::string(10'000, '[') + '\n'; },
        [](const auto&, const auto& other) { return other; }};
    for (const Damage& damage : damages) {
        const std::vector<fs::path> files = entries();
        std::string other = read_file(files.back());
        for (const fs::path& file : files) {
            std::string own = read_file(file);
            write_file(file, damage(own, other));
            other = std::move(own);
        }
        const int builds_before = builds();
        expect_right(run());
        EXPECT_EQ(builds() - builds_before, std::ssize(files));
    }
}

TEST_F(CacheFaults, APipeOrAFolderInAnEntrysPlaceIsAMiss) {
    const std::vector<fs::path> files = entries();
    for (const fs::path& file : files) fs::remove(file);
    ASSERT_EQ(::mkfifo(files.at(0).c_str(), 0600), 0);
    create_folders(files.at(1));
    expect_right(run());
}

TEST_F(CacheFaults, RunsShareOneWhileAnotherEmptiesIt) {
    fs::remove_all(cache);
    const std::jthread emptying([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
            trim_cache(cache, 0);
        }
    });
    const std::array outs{"a", "b", "c"};
    for_each_index(outs.size(), outs.size(), [&](std::size_t i) {
        const ProcessResult result = run({"--out", outs[i]});
        expect_right(result, outs[i]);
        EXPECT_THAT(result.output, testing::Not(HasSubstr("not cached")));
    });
}

TEST_F(CacheFaults, RunsThatFillOneTogetherLeaveItWhole) {
    fs::remove_all(cache);
    const std::array outs{"a", "b", "c"};
    for_each_index(outs.size(), outs.size(),
                   [&](std::size_t i) { expect_right(run({"--out", outs[i]}), outs[i]); });
    const int builds_before = builds();
    expect_right(run());
    EXPECT_EQ(builds(), builds_before);
}

TEST_F(CacheFaults, TheLimitComesFromTheFlagOrTheFile) {
    const std::size_t all = entries().size();
    write_file(root / "miscue.toml", "cache-size = '8 KiB'");
    expect_right(run({"--cache-size", "1.5G"}));
    EXPECT_EQ(entries().size(), all);

    expect_right(run());
    std::uintmax_t bytes = 0;
    for (const fs::path& file : entries()) bytes += fs::file_size(file);
    EXPECT_LE(bytes, 8192U);
    EXPECT_LT(entries().size(), all);

    for (const char* bad : {"10", "-1G", "G", "1X", "nanG", "1e30T", "1GG"}) {
        const ProcessResult result = run({fmt::format("--cache-size={}", bad)});
        EXPECT_THAT(result, exits_with(2));
        EXPECT_THAT(result.output, HasSubstr("must be a size with its unit"));
    }
}

class Trimming : public testing::Test {
protected:
    static constexpr std::size_t entry_bytes = 1 << 20;

    fs::path add(const fs::path& file, int hours_old) const {
        create_folders(file.parent_path());
        write_file(file, std::string(entry_bytes, 'x'));
        fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(hours_old));
        return file;
    }

    [[nodiscard]] fs::path entry(const char* shelf, const char* name) const {
        return cache_entry_path(temp.path() / shelf, digest_of(name));
    }

    TempFolder temp;
};

TEST_F(Trimming, TakesWhatWasUsedLongestAgoFromEveryShelf) {
    const fs::path read_again = add(entry(builds_shelf, "a"), 9);
    const fs::path old_listing = add(entry(listings_shelf, "b"), 8);
    const fs::path old_build = add(entry(builds_shelf, "c"), 7);
    const fs::path recent = add(entry(listings_shelf, "d"), 6);
    ASSERT_TRUE(read_cache_entry(read_again));
    trim_cache(temp.path(), entry_bytes * 5 / 2);
    EXPECT_TRUE(fs::exists(read_again));
    EXPECT_TRUE(fs::exists(recent));
    EXPECT_FALSE(fs::exists(old_listing));
    EXPECT_FALSE(fs::exists(old_build));
}

TEST_F(Trimming, TakesWhatKilledRunsLeftButNotWhatIsBeingWritten) {
    const fs::path left = add(entry(builds_shelf, "a").concat(".part-7-0"), 2);
    const fs::path being_written = add(entry(builds_shelf, "a").concat(".part-8-0"), 0);
    trim_cache(temp.path(), 0);
    EXPECT_FALSE(fs::exists(left));
    EXPECT_TRUE(fs::exists(being_written));
}

TEST_F(Trimming, NeverTouchesToolkitsOrTheUsersFiles) {
    const fs::path& root = temp.path();
    const fs::path behind_link = add(entry("elsewhere", "a"), 9);
    const std::vector<fs::path> others{
        add(root / "toolkits/13.0.88/bin/nvcc", 9), add(entry("toolkits", "b"), 9),
        add(root / "builds/ab/main.o", 9), add(entry("builds/release", "c"), 9), behind_link};
    fs::create_directory_symlink(behind_link.parent_path(), root / "builds/00");
    trim_cache(root, 0);
    for (const fs::path& file : others) EXPECT_TRUE(fs::exists(file)) << file;
}

}  // namespace
}  // namespace miscue::test
