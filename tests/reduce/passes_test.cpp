// Each pass alone, with an oracle that accepts only what still has certain tokens.
#include <gmock/gmock.h>

#include "base/launch/layout.hpp"
#include "runner/reduce/oracles/source_oracle.hpp"
#include "runner/reduce/passes/table.hpp"
#include "runner/reduce/search/launch_stub.hpp"
#include "runner/reduce/search/search.hpp"

namespace miscue::reduce {
namespace {

std::string squeezed(std::string_view text) {
    return without(without(text, " "), "\n");
}

Candidate after_pass(std::string_view name, const Candidate& start,
                     const PredicateOracle::Predicate& holds) {
    const std::span<const Pass> table = name.starts_with("PTX") ? ptx_passes() : source_passes();
    const auto pass = std::ranges::find(table, name, &Pass::name);
    if (pass == table.end()) throw std::invalid_argument("no such pass");
    PredicateOracle oracle(holds);
    return search(start, oracle, {.passes = {&*pass, 1}}).best;
}

struct PassCase {
    const char* pass;
    const char* input;
    const char* needed;
    const char* remainder;
};

const std::vector<PassCase> pass_cases{
    {"comments", "/* a */ int x; // trigger\n// b", "trigger", "int x; // trigger"},
    {"unused declarations",
     "int a; int b = a; enum { c }; __global__ void k() { int d, e; e = c; }", "",
     "enum { c }; __global__ void k() { int e; e = c; }"},
    {"declarations", "struct A {}; A f(); namespace n { int g(); int h() { return g(); } }", "h()",
     "namespace n { int g(); int h() { return g(); } }"},
    {"unused macros", "#define A 1\n#define B A\n#define C 2\nint c = C;", "",
     "#define C 2\nint c = C;"},
    {"function bodies", "int f() { int a = 1, b = 2; return a + b; }", "",
     "int f() { return {}; }"},
    {"conditionals", "#if A\nint a;\n#elif B\nint b;\n#else\nint c;\n#endif\n", "int b", "int b;"},
    {"directives", "#include <a>\n#include <b>\n#pragma unroll\n", "<b>", "#include <b>"},
    {"statements", "int f() { int a; a = 1; if (b) keep(); else c(); return a; }", "keep",
     "int f() { if (b) keep(); return {}; }"},
    {"statements", "struct A { A() : x(1), y(2) {} int x; int y; };", "y(2){}inty",
     "struct A { A() : y(2) {} int y; };"},
    {"control flow", "void f() { for (int i = 0; i < 2; ++i) if (i) break; else keep(i); }", "keep",
     "void f() { { int i = 0; keep(i); } }"},
    {"macros",
     "#define CAT(a, b) a##b\n#define SAY(x, ...) f(#x, __VA_ARGS__)\nint CAT(x, y) = SAY(1, 2, "
     "CAT(z, 3));",
     "", "int xy = f(\"1\", 2, z3);"},
    {"needless casts", "void f(int a) { unsigned b = (unsigned)(int)a + (unsigned)(unsigned)a; }",
     "", "void f(int a) { unsigned b = (unsigned)a + (unsigned)a; }"},
    {"needless parentheses", "int a = ((b * c)) + (d - e) + ((f + 1) << 2);", "",
     "int a = b * c + (d - e) + ((f + 1) << 2);"},
    {"operands", "int a = 2 * f<int>(b, x ? c + d : e) - 1;", "c+d", "int a = (c + d);"},
    {"operands", "int a = 2 * 3 + b[i];", "+b", "int a = 6 + b;"},
    {"parameters", "__global__ void k(int a, int* b) { *b = 1; } void f() { k<<<1, 2>>>(3, p); }",
     "", "__global__ void k(int* b) { *b = 1; } void f() { k<<<1, 2>>>(p); }"},
    {"list items", "struct A : B, C<1, 2> {}; int a[] = {1, 7, 3};", "7",
     "struct A {}; int a[] = {7};"},
    {"functions",
     "template <class T> T twice(T a) { return a + a; } int f(int b) { return 3 * twice<int>(b - "
     "1); }",
     "", "int f(int b) { return 3 * (int)(b - 1 + (b - 1)); }"},
    {"functions", "void g(int* p, int n) { p[n] = 1; } void f(int* p, int n) { g(p, n + 1); }", "",
     "void f(int* p, int n) { int n_ = n + 1; p[n_] = 1; }"},
    {"variables", "void f(int* p) { int a = p[0] + 1, b; b = a * 2; p[1] = b; }", "",
     "void f(int* p) { int b; p[1] = (p[0] + 1) * 2; }"},
    {"template parameters", "template <class T, int N> struct A { T a[N]; }; A<char, 2> x;", "",
     "struct A { char a[2]; }; A x;"},
    {"namespaces", "namespace n { int a; } using namespace n; int b = n::a;", "",
     "int a; int b = a;"},
    {"needless braces", "void f() { { a(); } if (b) { c(); } if (d) { int e; } }", "",
     "void f() { a(); if (b) c(); if (d) { int e; } }"},
    {"constants", "void f() { a[i + 1] = g(x); }", "=g", "void f() { a[0] = g(0); }"},
    {"results", "static int f() { return g(); }", "", "static void f() { g(); }"},
    {"aliases", "typedef uint16_t half; using word = int; half a; word b;", "",
     "unsigned short a; int b;"},
    {"qualifiers", "[[nodiscard]] static __device__ __launch_bounds__(2) const int f() noexcept;",
     "__device__", "__device__ int f();"},
    {"twin variables", "void f(int a) { int b = 2; g(a, b); }", "", "void f(int a) { g(a, a); }"},
    {"types", "const Big<char>* a; unsigned long b;", "", "const int* a; int b;"},
    {"numbers", "int a = 0x1234u, b = 0x7ull, c[9];", "7", "int a = 0, b = 7, c[1];"},
    {"declaration lists", "void f() { int a = 1; int *b; char c; }", "",
     "void f() { int a = 1, *b; char c; }"},
    {"names",
     "struct Long { int size; }; __global__ void go(Long x, int* sums) { sums[threadIdx.x] = "
     "x.size; }",
     "", "struct A { int a; }; __global__ void kernel(A b, int* out) { out[threadIdx.x] = b.a; }"},
    {"PTX blocks", ".version 8.0\n.func f()\n{\nret;\n}\n.visible .entry k()\n{\nret;\n}\n", "k()",
     ".version 8.0 .visible .entry k() { ret; }"},
    {"PTX lines", "{\nadd.s32 %r1, %r2, 1;\nL1:\nneg.s32 %r3, %r1;\nret;\n}\n", "neg",
     "{ neg.s32 %r3, %r1; ret; }"},
    {"PTX guards", "@%p1 neg.s32 %r1, %r2;\n@!q trap;\n@!%p2 exit;\n@%p3 bra L1;", "%p2",
     "neg.s32 %r1, %r2; trap; @!%p2 exit; @%p3 bra L1;"},
    {"PTX instructions", "{\nadd.s32 %r1, %r2, 1;\nst.u32 [%rd1], %r1;\n}", "",
     "{ st.u32 [%rd1], %r2; }"},
};

TEST(Passes, LeaveWhatIsExpected) {
    for (const PassCase& row : pass_cases) {
        const Candidate result =
            after_pass(row.pass, {.text = row.input}, [&](const Candidate& candidate) {
                return contains(squeezed(candidate.text), squeezed(row.needed));
            });
        EXPECT_EQ(squeezed(result.text), squeezed(row.remainder)) << row.pass;
    }
}

TEST(Passes, DropFlagsOrMoveThemIntoTheText) {
    const Candidate start{.text = "int a = N;",
                          .flags = {"-O3", "-DN=4", "-Xptxas=-O1", "-lineinfo"}};
    const Candidate result = after_pass("flags", start, [](const Candidate& candidate) {
        const std::string all = candidate.text + join(candidate.flags, " ");
        return contains(all, "-Xptxas") && contains(all, "4");
    });
    EXPECT_EQ(result.flags, Words{"-Xptxas=-O1"});
    EXPECT_EQ(result.text, "#define N 4\nint a = N;");
}

/// 64 threads with a word each. The fault needs a thread whose word has bit 4 in its second byte.
class LaunchPasses : public testing::Test {
protected:
    LaunchPasses() {
        Launch launch{.block = {64}};
        Bytes data(64 * 4, 3);
        data[41 * 4 + 1] = 0x13;
        const std::uint64_t address = add_allocation(launch.memory, "in", data);
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(&address);
        launch.arguments = {Bytes(bytes, bytes + sizeof address)};
        start.launch = std::make_shared<Launch>(launch);
    }

    static bool shows_fault(const Candidate& candidate) {
        const Bytes& data = candidate.launch->memory.allocations[0].bytes;
        const std::size_t end = candidate.launch->block.x * 4;
        for (std::size_t at = 1; end <= data.size() && at < end; at += 4) {
            if ((data[at] & 0x10) != 0) return true;
        }
        return false;
    }

    Candidate start{.text = "__global__ void k(int* in) { in[41] = in[7]; }" + stub_text("k", 1)};
};

TEST_F(LaunchPasses, MoveTheFailingThreadToTheFrontWithItsData) {
    Candidate result = start;
    for (const char* pass : {"launch shape", "buffers", "data"})
        result = after_pass(pass, result, shows_fault);
    EXPECT_EQ(result.launch->block.x, 1);
    EXPECT_EQ(result.launch->memory.allocations[0].bytes, (Bytes{0, 0x10, 0, 0}));
    EXPECT_EQ(result.launch->arguments, start.launch->arguments);
}

TEST_F(LaunchPasses, PackTheElementsThatAreUsed) {
    const Candidate result =
        after_pass("buffer layout", start, [](const Candidate&) { return true; });
    EXPECT_THAT(result.text, testing::HasSubstr("in[0] = in[1];"));
    EXPECT_EQ(result.launch->memory.allocations[0].bytes, (Bytes{3, 0x13, 3, 3, 3, 3, 3, 3}));
}

}  // namespace
}  // namespace miscue::reduce
