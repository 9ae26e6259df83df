// Pairing for wrong code: real toolkits make the cubins, and a fake GPU says what they compute.
#include "runner/bisect/pairing.hpp"

#include <elf.h>

#include "runner/compare/buffers.hpp"
#include "tests/bisect/bisecting.hpp"

namespace miscue::test {
namespace {

using bisect::Pairing;
using bisect::StageCheck;

/// Stores 1 if it takes the cubin for wrong, and else 0; and in another place, 1 if it strays.
class JudgingGpu : public Engine {
public:
    explicit JudgingGpu(std::function<bool(const std::string&)> is_wrong)
        : is_wrong_(std::move(is_wrong)) {}

    [[nodiscard]] EngineKind kind() const override { return EngineKind::gpu; }

    Outcome run(const Image& image, Arch /*arch*/, const Launch& launch) override {
        Outcome outcome{.memory = launch.memory};
        outcome.memory.allocations[0].bytes[0] = is_wrong_(*image.cubin) ? 1 : 0;
        outcome.memory.allocations[0].bytes[8] = ++noise_;
        if (strays && strays(*image.cubin)) outcome.memory.allocations[0].bytes[24] = 1;
        return outcome;
    }

    std::function<bool(const std::string&)> strays;

private:
    std::function<bool(const std::string&)> is_wrong_;
    std::uint8_t noise_ = 0;
};

bool has_new_ptxas(const std::string& cubin) {
    return cubin.at(EI_ABIVERSION) >= 8;
}

bool has_new_ptx(const std::string& cubin) {
    return contains(cubin, "made_by_13");
}

class WrongCode : public WithToolkits {
protected:
    /// 13.2 is the toolkit with the fault, and 12.9 the control.
    void build(const Words& flags) {
        keep_only({"12.9", "13.2"});
        write_file(root / "app.cu",
                   "#if __CUDACC_VER_MAJOR__ == 13\n__device__ int made_by_13;\n#endif\n"
                   "__global__ void kernel(int* out) { *out = 0; }\n");
        const auto builder = [&](const fs::path& toolkit) {
            return std::make_shared<ProgramBuilder>(Program{root, {"app.cu"}, flags},
                                                    inspect_toolkit(toolkit / "bin/nvcc"), Arch{90},
                                                    1, Seconds(300));
        };
        control = builder(roots[0]);
        fault.builder = builder(roots[1]);

        const Snapshot zeros{.allocations = {{"out", 0x10000, Bytes(32)}}};
        WrongLaunch wrong{.launch = {.kernel = "kernel", .memory = zeros},
                          .expected = {.memory = zeros},
                          .actual = {.memory = zeros}};
        // The second difference is legal variation, which the answer leaves out.
        wrong.actual.memory.allocations[0].bytes[0] = 1;
        wrong.actual.memory.allocations[0].bytes[8] = 200;
        const Buffers buffers(wrong.launch, {});
        fault.answer.differences = {{.element = buffers.name_of(buffers.element_at(0, 0).value())}};
        fault.wrong_launch = wrong;
    }

    StageCheck pair(Blame blame, bool (*is_wrong)(const std::string&)) {
        fault.answer.blame = blame;
        JudgingGpu gpu(is_wrong);
        return pair_toolkits(fault, *control, &gpu);
    }

    bisect::Attempt fault;
    std::shared_ptr<ProgramBuilder> control;
};

TEST_F(WrongCode, ConfirmsOnlyTheStageThatItGoesWith) {
    build({"-cubin"});
    const StageCheck of_ptxas = pair(Blame::ptxas, has_new_ptxas);
    ASSERT_EQ(of_ptxas.status, StageCheck::Status::confirmed) << of_ptxas.summary;
    EXPECT_EQ(of_ptxas.pairings.at(0).result, Pairing::Result::passes);
    EXPECT_EQ(of_ptxas.pairings.at(0).detail, "relabelled as PTX 8.8");
    EXPECT_EQ(of_ptxas.pairings.at(1).result, Pairing::Result::fails);
    EXPECT_EQ(pair(Blame::cicc, has_new_ptx).status, StageCheck::Status::confirmed);
    EXPECT_EQ(pair(Blame::cicc, has_new_ptxas).status, StageCheck::Status::not_confirmed);
    EXPECT_EQ(pair(Blame::ptxas, has_new_ptx).status, StageCheck::Status::not_confirmed);
    for (const auto misleading :
         {+[](const std::string&) { return true; }, +[](const std::string&) { return false; }}) {
        EXPECT_EQ(pair(Blame::ptxas, misleading).status, StageCheck::Status::not_tried);
    }
}

TEST_F(WrongCode, IsNoPassIfItMovesToAnotherPlace) {
    build({"-cubin"});
    fault.answer.blame = Blame::ptxas;
    JudgingGpu gpu(has_new_ptx);
    gpu.strays = has_new_ptxas;
    EXPECT_EQ(pair_toolkits(fault, *control, &gpu).pairings.at(1).result,
              Pairing::Result::not_tried);
}

TEST_F(WrongCode, IsPairedAcrossADeviceLink) {
    build({"-rdc=true", "-dlink"});
    const StageCheck stage = pair(Blame::ptxas, has_new_ptxas);
    EXPECT_EQ(stage.status, StageCheck::Status::confirmed) << stage.summary;
}

}  // namespace
}  // namespace miscue::test
