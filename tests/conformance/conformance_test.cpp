// Replays a GPU's recorded answers in the simulator. See docs/conformance.md.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "base/support/files.hpp"
#include "tests/conformance/record.hpp"
#include "tests/conformance/replay.hpp"

namespace miscue::conformance {
namespace {

const Record& committed_record() {
    static const Record record =
        parse_record(read_file(MISCUE_SOURCE_DIR "/tests/conformance/sm_90.record"));
    return record;
}

const Probe& probe_named(std::string_view name) {
    for (const Probe* probe : probes_for(committed_record().arch)) {
        if (probe->name == name) return *probe;
    }
    throw std::invalid_argument(std::string{name});
}

class Group : public testing::TestWithParam<std::size_t> {};

TEST_P(Group, AgreesWithTheGpu) {
    const Record& record = committed_record();
    for (const Probe& probe : probe_groups()[GetParam()].probes) {
        if (!runs_on(probe, record.arch)) continue;
        const auto entry = record.entries.find(probe.name);
        const std::string trouble =
            entry == record.entries.end() ? "no answer is recorded" : replay(probe, entry->second);
        if (!trouble.empty()) ADD_FAILURE() << probe.name << ": " << trouble;
    }
}

std::string group_name(const testing::TestParamInfo<std::size_t>& group) {
    std::string name = lower_case(probe_groups()[group.param].title);
    std::erase(name, ',');
    std::ranges::replace(name, ' ', '_');
    return name;
}

INSTANTIATE_TEST_SUITE_P(Each, Group, testing::Range<std::size_t>(0, probe_groups().size()),
                         group_name);

TEST(Record, HasOneEntryForEachProbe) {
    std::set<std::string> unmatched;
    for (const auto& [name, entry] : committed_record().entries) unmatched.insert(name);
    for (const Probe* probe : probes_for(committed_record().arch)) {
        EXPECT_EQ(unmatched.erase(probe->name), 1U) << probe->name;
    }
    EXPECT_EQ(unmatched, std::set<std::string>{});
}

TEST(Record, TellsSimilarFormsApart) {
    for (const auto& [asked, answered] : {std::pair{"add.rz.f32/3", "add.rn.f32/3"},
                                          {"fma.rn.ftz.f16x2/4", "fma.rn.f16x2/4"},
                                          {"setp.le.u64/3", "setp.lt.u64/3"},
                                          {"ex2.approx.ftz.f32/2", "ex2.approx.f32/2"},
                                          {"sin.approx.f32/2", "cos.approx.f32/2"}}) {
        EXPECT_NE(replay(probe_named(asked), committed_record().entries.at(answered)), "") << asked;
    }
}

TEST(Unrecorded, FormsStillRun) {
    for (const ProbeGroup& group : probe_groups()) {
        for (const Probe& probe : group.probes) {
            if (runs_on(probe, committed_record().arch)) continue;
            EXPECT_NO_THROW(simulate_probe(probe)) << probe.name;
        }
    }
}

}  // namespace
}  // namespace miscue::conformance
