// Replays a GPU's answers to single instructions. See docs/sass.md.
#include <algorithm>

#include "simulator/sass/syntax/listing.hpp"
#include "simulator/sass/tables/forms.hpp"
#include "tests/sass/probes/compiled_probes.hpp"
#include "tests/sass/probes/tables.hpp"
#include "tests/sass/tools.hpp"

namespace miscue::sass_probes {
namespace {

using Probes = WithTools;
using Approximation = simulator::Variation::Approximation;

const Record& probe_record() {
    static const Record record = parse_record(read_file(sass_tests / "probes.record"));
    return record;
}

const Entry& entry_starting(std::string_view start) {
    const auto& entries = probe_record().entries;
    const auto entry = std::ranges::find_if(
        entries, [&](const Entry& other) { return other.probe.text.starts_with(start); });
    if (entry == entries.end()) throw std::invalid_argument(std::string(start));
    return *entry;
}

const conformance::Record& ptx_record() {
    static const conformance::Record record =
        conformance::parse_record(read_file(MISCUE_SOURCE_DIR "/tests/conformance/sm_90.record"));
    return record;
}

TEST_F(Probes, AgreeWithTheGpu) {
    const Harness harness(ptxas);
    ASSERT_GT(probe_record().entries.size(), 1000U);
    for (const Entry& entry : probe_record().entries) {
        if (entry.answer == refused) continue;
        const std::string trouble = replay(harness, entry);
        if (!trouble.empty()) ADD_FAILURE() << entry.probe.text << ": " << trouble;
    }
}

TEST_F(Probes, TellSimilarFormsApart) {
    const Harness harness(ptxas);
    for (const auto& [start, from, to] : {std::array{"FADD.RZ R4", ".RZ", ".RM"},
                                          {"ISETP.GE.U32.AND P0, P1", ".U32", ""},
                                          {"SHF.R.S32.HI R4, R8, 0xc", ".S32", ".U32"},
                                          {"MUFU.SIN R4", "SIN", "COS"}}) {
        Entry entry = entry_starting(start);
        entry.probe.text = replaced(entry.probe.text, from, to);
        EXPECT_NE(replay(harness, entry), "") << entry.probe.text;
    }
}

TEST_F(Probes, AreWhatNvdisasmReadsInTheirKernels) {
    const Harness harness(ptxas);
    for (const char* start : {"UISETP.GE.AND", "DFMA.RM", "SHFL.IDX"}) {
        const ProbeKernel kernel = harness.kernel_for(entry_starting(start).probe);
        const std::string listing = Disassembler(nvdisasm).listing(kernel.cubin);
        EXPECT_EQ(sass::read_listing(listing).at(".text.probe").instructions,
                  sass::read_listing(kernel.listing).at(".text.probe").instructions);
    }
}

TEST(ProbedTable, HoldsJustWhatTheGpuAnswered) {
    EXPECT_TRUE(read_file(MISCUE_SOURCE_DIR "/simulator/sass/tables/probed.inc") ==
                format_table(probed_traits(probe_record())));
    for (const std::string& trait : probed_traits(probe_record())) {
        EXPECT_TRUE(sass::is_established(trait)) << trait;
    }
}

TEST_F(Probes, OfMemoryAtomicsAndCollectivesAgreeOnceAssembled) {
    for (const conformance::ProbeGroup& group :
         {conformance::memory_probes(), conformance::atomic_probes(),
          conformance::collective_probes()}) {
        EXPECT_THAT(
            replay_compiled({ptxas, nvdisasm}, group.probes, "-O3", ptx_record(), {}).troubles,
            testing::IsEmpty());
    }
}

TEST_F(Probes, OfDivisionAndRootsStayExactWhereverTheApproximateUnitLands) {
    std::vector<conformance::Probe> probes;
    for (const conformance::Probe* probe : conformance::probes_for("sm_90")) {
        const std::string opcode = probe->name.substr(0, probe->name.find('.'));
        if (opcode == "div" || opcode == "rem" || opcode == "rcp" || opcode == "sqrt") {
            probes.push_back(*probe);
        }
    }
    ASSERT_GT(probes.size(), 40U);
    for (const Approximation where :
         {Approximation::nearest, Approximation::low, Approximation::high, Approximation::mixed}) {
        const sass::Setup setup{.options = {.variation = {where}}};
        EXPECT_THAT(replay_compiled({ptxas, nvdisasm}, probes, "-O3", ptx_record(), setup).troubles,
                    testing::IsEmpty())
            << static_cast<int>(where);
    }
}

}  // namespace
}  // namespace miscue::sass_probes
