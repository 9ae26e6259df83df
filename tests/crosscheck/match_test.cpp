#include "runner/crosscheck/match.hpp"

#include <gmock/gmock.h>

#include "runner/judge/trial.hpp"

namespace miscue::crosscheck {
namespace {

using Kind = Match::Kind;

/// One buffer: eight bytes of an exact value, eight of a float with a bound, and eight of padding.
class Matching : public testing::Test {
protected:
    static constexpr std::size_t exact = 0;
    static constexpr std::size_t near = 8;
    static constexpr std::size_t padding = 16;

    Matching() {
        subject.launch = {.kernel = "k7", .memory = {{{"out", 0x1000, Bytes(24)}}}};
        subject.expected = gpu.memory = own().memory = subject.launch.memory;
        Bytes& promises = subject.promises.emplace_back(24);
        std::fill_n(&promises[exact], 8, static_cast<std::uint8_t>(Promise::exact));
        std::fill_n(&promises[near], 8, static_cast<std::uint8_t>(Promise::near));
    }

    Outcome& own() { return prediction.simulation.outcome; }
    static Bytes& bytes_of(Outcome& outcome) { return outcome.memory.allocations[0].bytes; }

    void leave_unwritten(std::size_t at) {
        (own().memory.allocations[0].undefined = Bytes(24))[at] = 0xFF;
    }

    [[nodiscard]] Kind with_gpu() const { return match(subject, prediction, &gpu).kind; }
    [[nodiscard]] Kind with_reference() const { return match(subject, prediction, nullptr).kind; }

    Subject subject;
    Prediction prediction;
    Outcome gpu;
};

TEST_F(Matching, AMiscompileAgreesOnlyIfTheModelHasItToo) {
    bytes_of(gpu)[exact + 5] = 1;
    EXPECT_THAT(match(subject, prediction, &gpu).details,
                testing::ElementsAre(
                    "`out` at byte 4: sass 0x00000000, gpu 0x00000100, reference 0x00000000"));
    bytes_of(own())[exact + 5] = 1;
    EXPECT_EQ(with_gpu(), Kind::agree);
    EXPECT_TRUE(match(subject, prediction, &gpu).is_miscompiled);
    EXPECT_EQ(with_reference(), Kind::disagree);
}

TEST_F(Matching, ABoundOrANanExcusesNoBitOfTheGpus) {
    bytes_of(own())[near] = 1;
    EXPECT_EQ(with_gpu(), Kind::disagree);
    EXPECT_EQ(with_reference(), Kind::agree);
}

TEST_F(Matching, WhatMovesNeverAgreesAndHidesNoOtherValue) {
    Outcome varied = own();
    bytes_of(varied)[near] = 1;
    note_movement(prediction, varied, "approximation");
    EXPECT_EQ(with_gpu(), Kind::not_comparable);
    bytes_of(gpu)[near + 3] = 1;
    EXPECT_EQ(with_gpu(), Kind::not_comparable);
    bytes_of(gpu)[exact] = 1;
    EXPECT_EQ(with_gpu(), Kind::disagree);
}

TEST_F(Matching, UnwrittenBitsNeverAgreeWithAGpuAndMatterOnlyInValues) {
    leave_unwritten(padding);
    EXPECT_EQ(with_gpu(), Kind::not_comparable);
    EXPECT_EQ(with_reference(), Kind::agree);
    leave_unwritten(exact);
    EXPECT_EQ(with_gpu(), Kind::not_comparable);
    EXPECT_EQ(with_reference(), Kind::disagree);
}

TEST_F(Matching, EndingsAgreeAsAGpuCanShowThem) {
    own() = {.ending = Ending::fault, .cause = "deadlock"};
    EXPECT_EQ(with_gpu(), Kind::disagree);
    gpu = {.ending = Ending::timeout};
    EXPECT_EQ(with_gpu(), Kind::agree);
    own().cause = "misaligned";
    EXPECT_EQ(with_gpu(), Kind::disagree);
    gpu = {.ending = Ending::fault, .cause = "misaligned"};
    EXPECT_EQ(with_gpu(), Kind::agree);
}

TEST_F(Matching, UnsupportedLaunchesAreGroupedWithoutTheirPlaces) {
    own() = {.ending = Ending::unsupported,
             .message = "`LDG.E.64 R4, [UR6+0x10]` in `k7_f`, line 12, is not established"};
    EXPECT_EQ(match(subject, prediction, &gpu).reason,
              "`LDG.E.64 #, [#+#]` in `#`, line #, is not established");
}

/// Gives the right bytes, one of which came from a register that nothing wrote.
class LuckyEngine : public Engine {
public:
    explicit LuckyEngine(std::size_t unwritten) : unwritten_(unwritten) {}

    [[nodiscard]] EngineKind kind() const override { return EngineKind::sass; }
    Outcome run(const Image& /*image*/, Arch /*arch*/, const Launch& launch) override {
        Outcome outcome{.message = "R3 is read before it is written", .memory = launch.memory};
        (outcome.memory.allocations[0].undefined = Bytes(8))[unwritten_] = 0xFF;
        return outcome;
    }

private:
    std::size_t unwritten_;
};

TEST(UnwrittenRegister, FailsACaseOnlyWhereTheReferenceDefinesTheValue) {
    const PreparedCase prepared{{.memory = {{{"out", 0x1000, Bytes(8)}}}},
                                {{"out", 8, {{"x", 0, Scalar::u32}}, {}, Bytes(8)}}};
    const Image image(nullptr, nullptr);
    LuckyEngine in_padding(5);
    EXPECT_TRUE(try_once(in_padding, image, {90}, prepared).passed());
    LuckyEngine in_value(2);
    const Trial trial = try_once(in_value, image, {90}, prepared);
    EXPECT_EQ(trial.verdict, Verdict::wrong_result);
    EXPECT_THAT(trial.reason, testing::HasSubstr("R3 is read before it is written"));
}

}  // namespace
}  // namespace miscue::crosscheck
