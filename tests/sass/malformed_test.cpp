// Damaged cubins and listings get an error or a verdict, and never crash the simulator.
#include <random>

#include "tests/sass/probes/whole_kernels.hpp"
#include "tests/sass/tools.hpp"

namespace miscue::sass_probes {
namespace {

class Damaged : public WithTools {
protected:
    [[nodiscard]] Built whole(const std::string& flag) const {
        return build(R"(
            #include <cstdio>
            __constant__ unsigned table[4] = {1, 2, 3, 4};
            __device__ unsigned words[2] = {5, 6};
            __device__ unsigned* pointer = words;
            __device__ __noinline__ float work(unsigned x) { return x % 7 / float(x | 1); }
            extern "C" __global__ void k(unsigned* out, const unsigned* in) {
                __shared__ unsigned shared[96];
                unsigned x = shared[threadIdx.x] = in[threadIdx.x];
                __syncthreads();
                while (x % 3 != 0) x = x / 2 + table[x % 4] / 4 * 3 * (x > 99);
                x += __shfl_xor_sync(~0U, shared[x % 96], 1) + pointer[x % 2];
                if (x == 0) printf("%u\n", x);
                atomicAdd(out + threadIdx.x, x + work(x));
            })",
                     {"-arch=sm_90", flag});
    }

    /// Counts the errors, and the launches that ran.
    void attempt(const Built& built) try {
        const auto module = sass::load_module(built.cubin, built.listing);
        sass::simulate(*module, launch_of_kernel("k"),
                       {{.instruction_budget = 20'000}, {}, true, true});
        ++ran;
    } catch (const sass::FormatError&) {
        ++refused;
    } catch (const std::invalid_argument&) {
        ++refused;
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

    int ran = 0;
    int refused = 0;

private:
    std::mt19937_64 random_{8};
};

TEST_F(Damaged, FilesThatAreCutOffOrMismatchedAreRefused) {
    const Built built = whole("-O3");
    const auto problem = [](std::string_view cubin, const std::string& listing) -> std::string {
        try {
            sass::load_module(cubin, listing);
        } catch (const sass::FormatError& error) {
            return error.what();
        }
        return {};
    };
    using testing::HasSubstr;
    EXPECT_EQ(problem(built.cubin, built.listing), "");
    EXPECT_THAT(problem("", built.listing), HasSubstr("not an ELF file"));
    for (std::size_t size = 4; size < built.cubin.size(); size += 61) {
        EXPECT_THAT(problem(built.cubin.substr(0, size), built.listing), HasSubstr("cut off"));
    }
    EXPECT_THAT(problem(built.cubin, ""), HasSubstr("the listing has 0 instructions"));
    EXPECT_THAT(problem(built.cubin, "hello\n"), HasSubstr("line 1 of the listing"));
    EXPECT_THAT(problem(built.cubin, built.listing.substr(0, built.listing.find("EXIT"))),
                HasSubstr("an instruction is cut off"));
    EXPECT_THAT(problem(built.cubin, replaced(built.listing, "/*0020*/", "/*0030*/")),
                HasSubstr("missing or repeated"));
}

TEST_F(Damaged, CubinsNeverCrash) {
    for (const char* flag : {"-O3", "-G"}) {
        const Built built = whole(flag);
        for (int round = 0; round < 1500; ++round) {
            Built damaged = built;
            for (int change = 0; change < 6; ++change) {
                // The tables that say where everything is lie at both ends.
                const std::size_t size = built.cubin.size();
                const std::array places{below(size), below(64), size - 1 - below(2048)};
                const std::array<std::size_t, 3> values{0xFF, 0, below(256)};
                damaged.cubin[places[change == 0 ? below(3) : 2 * below(2)]] =
                    static_cast<char>(values[below(3)]);
            }
            attempt(damaged);
        }
    }
    EXPECT_GT(ran, 100);
    EXPECT_GT(refused, 100);
}

TEST_F(Damaged, ListingsNeverCrash) {
    for (const char* flag : {"-O3", "-G"}) {
        const Built built = whole(flag);
        const std::vector<std::string_view> words = split(built.listing, ' ');
        const auto place_of = [&](std::string_view word) {
            return word.data() - built.listing.data();
        };
        for (int round = 0; round < 3000; ++round) {
            Built damaged = built;
            const std::string_view word = words[below(words.size())];
            constexpr std::string_view alphabet = "0123456789RUPZTB.,-+|~![]()`@x \n";
            if (round % 2 == 0) {
                damaged.listing.replace(place_of(word), word.size(), words[below(words.size())]);
            } else {
                damaged.listing[place_of(word) + below(word.size())] =
                    alphabet[below(alphabet.size())];
            }
            attempt(damaged);
        }
    }
    EXPECT_GT(ran, 100);
    EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace miscue::sass_probes
