// The generator and the references must agree on every case that ships.
#include <fstream>
#include <set>

#include <gmock/gmock.h>

#include "tests/reference/buffers.hpp"

namespace miscue::reference {
namespace {

nlohmann::json shipped_cases() {
    std::ifstream file(MISCUE_BINARY_DIR "/share/miscue/cases/manifest.json");
    return nlohmann::json::parse(file).at("cases");
}

Workload workload_for(const nlohmann::json& entry, FloatMode mode, std::uint64_t seed_offset = 0) {
    return make_workload(entry.at("family").get<std::string>(), entry.at("parameters"),
                         entry.at("seed").get<std::uint64_t>() + seed_offset, mode);
}

std::multiset<std::string> buffers_named_by(const nlohmann::json& entry) {
    std::multiset<std::string> names;
    for (const auto& argument : entry.at("arguments")) {
        for (const auto& part : argument) {
            for (const char* key : {"address", "contents"}) {
                if (part.contains(key)) names.insert(part.at(key).get<std::string>());
            }
        }
    }
    for (const auto& input : entry.at("symbols")) names.insert(input.get<std::string>());
    return names;
}

void expect_well_formed(const Output& output) {
    const std::size_t records = output.expected.size() / output.record_size;
    EXPECT_EQ(records * output.record_size, output.expected.size());
    EXPECT_EQ(output.initial.size(), output.expected.size());
    EXPECT_NE(output.initial, output.expected) << "a kernel that does nothing would pass";
    EXPECT_FALSE(output.fields.empty());
    for (const Field& field : output.fields) {
        EXPECT_LE(field.offset + size_of(field.type), output.record_size);
    }
    EXPECT_THAT(output.bounds.size(), testing::AnyOf(0, records * output.fields.size()));
    if (!output.explain) return;
    EXPECT_NE(output.explain(0), "");
    EXPECT_NE(output.explain(records - 1), "");
}

TEST(Manifest, EveryCaseHasExactlyTheBuffersThatItNames) {
    const nlohmann::json cases = shipped_cases();
    ASSERT_FALSE(cases.empty());
    for (const auto& entry : cases) {
        SCOPED_TRACE(entry.at("name").get<std::string>());
        const Workload workload = workload_for(entry, {});
        std::multiset<std::string> names;
        for (const Input& input : workload.inputs) names.insert(input.name);
        for (const Output& output : workload.outputs) {
            names.insert(output.name);
            expect_well_formed(output);
        }
        ASSERT_EQ(names, buffers_named_by(entry));
    }
}

TEST(Manifest, TheSeedAloneDecidesInputsAndAStrictModeHasNoBounds) {
    for (const auto& entry : shipped_cases()) {
        if (!entry.at("quick").get<bool>()) continue;
        SCOPED_TRACE(entry.at("name").get<std::string>());
        const Workload strict = workload_for(entry, {.contraction = false});
        const Workload fast = workload_for(entry, {.flush_to_zero = true, .approximate = true});
        const Workload reseeded = workload_for(entry, {}, 1);
        bool seed_matters = false;
        for (std::size_t i = 0; i < strict.inputs.size(); ++i) {
            EXPECT_EQ(strict.inputs[i].bytes, fast.inputs.at(i).bytes);
            seed_matters |= strict.inputs[i].bytes != reseeded.inputs.at(i).bytes;
        }
        EXPECT_TRUE(seed_matters);
        for (const Output& output : strict.outputs) EXPECT_TRUE(output.bounds.empty());
    }
}

TEST(Manifest, AnUnknownFamilyIsAnError) {
    EXPECT_THROW(workload_of("graphcut", "{}"), std::invalid_argument);
}

}  // namespace
}  // namespace miscue::reference
