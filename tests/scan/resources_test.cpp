#include "runner/scan/resources.hpp"

#include <gmock/gmock.h>

#include "runner/build/failure.hpp"

namespace miscue {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr const char* ptxas_usage = R"(ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_Z9max_errorPi' for 'sm_90'
ptxas info    : Function properties for _Z9max_errorPi
    200 bytes stack frame, 12 bytes spill stores, 20 bytes spill loads
ptxas info    : Used 32 registers, used 1 barriers, 208 bytes cumulative stack size, 256 bytes smem
ptxas info    : Compile time = 4.566 ms
ptxas info    : Function properties for _Z6helperPi
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Compiling entry function 'copy' for 'sm_80'
ptxas info    : Function properties for copy
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 8 registers, 360 bytes cmem[0]
)";

TEST(Resources, AreReadForKernelsAlone) {
    EXPECT_THAT(kernel_resources_in(ptxas_usage),
                ElementsAre(FieldsAre("copy", "sm_80", 8, 0, 0, 0),
                            FieldsAre("max_error(int*)", "sm_90", 32, 32, 200, 256)));
}

TEST(Resources, AreNotJoinedAcrossAGapInTheOutput) {
    EXPECT_THAT(kernel_resources_in("ptxas info    : Compiling entry function 'a' for 'sm_80'\n"
                                    "[...]\nptxas info    : Used 99 registers\n"),
                testing::IsEmpty());
}

TEST(Resources, AreNoPartOfAFailure) {
    const BuildFailure failure = classify_failure(
        {.exit = {.status = 255},
         .output = join({"#$ ptxas -v a.ptx", ptxas_usage, "ptxas error   : too much shared data"},
                        "\n")});
    EXPECT_EQ(failure.message, "ptxas error   : too much shared data");
    EXPECT_EQ(failure.log, failure.message);
}

TEST(KernelNames, LoseTheHashesOfAFilesOwnNames) {
    const std::string plain = "(anonymous namespace)::an(int*)";
    EXPECT_EQ(steady_kernel_name("_ZN36_GLOBAL__N__6ef8c47e_4_a_cu_fae0ffd22anEPi"), plain);
    EXPECT_EQ(steady_kernel_name("_ZN42_GLOBAL__N__0badf00d_4_a_cu_fae0ffd2_123452anEPi"), plain);
    EXPECT_EQ(steady_kernel_name("_ZN3ns136_GLOBAL__N__6ef8c47e_4_a_cu_fae0ffd22anEPi"),
              "ns1::" + plain);
    EXPECT_EQ(steady_kernel_name("__nv_static_25__6ef8c47e_4_a_cu_fae0ffd2__Z2stPi"), "st(int*)");
    EXPECT_EQ(steady_kernel_name("_Z1tIZN34_INTERNAL_6ef8c47e_4_a_cu_fae0ffd21gEPiEUlvE_EvT_"),
              steady_kernel_name("_Z1tIZN34_INTERNAL_00000000_4_a_cu_111111111gEPiEUlvE_EvT_"));
}

TEST(KernelNames, LoseTheVersionsOfCubAndThrust) {
    for (const char* symbol :
         {"_ZN3cub17CUB_200700_SM_80011EmptyKernelIvEEvv",
          "_ZN3cub17_V_300200_SM_100011EmptyKernelIvEEvv", "_ZN3cub11EmptyKernelIvEEvv"}) {
        EXPECT_EQ(steady_kernel_name(symbol), "void cub::EmptyKernel<void>()");
    }
}

TEST(KernelNames, KeepWhatOnlyLooksLikeAVersion) {
    EXPECT_EQ(steady_kernel_name("_Z9solve_V_2Pi"), "solve_V_2(int*)");
    EXPECT_EQ(steady_kernel_name("_Z11CUB_3_orderPi"), "CUB_3_order(int*)");
    EXPECT_EQ(steady_kernel_name("f"), "f");
}

TEST(KernelNames, AreSteadyEvenIfTooLongToDemangle) {
    const std::string rest = "2anE" + std::string(3000, 'i');
    EXPECT_EQ(steady_kernel_name("_ZN36_GLOBAL__N__6ef8c47e_4_a_cu_fae0ffd2" + rest),
              steady_kernel_name("_ZN36_GLOBAL__N__00000000_4_a_cu_fae0ffd2" + rest));
}

}  // namespace
}  // namespace miscue
