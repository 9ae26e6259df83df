// printf, assert, malloc and free.
#include "tests/simulator/ptx_kernel.hpp"

namespace miscue::simulator::ptx {
namespace {

std::string string_variable(const std::string& name, const std::string& text) {
    std::string declaration = ".global .b8 " + name + "[] = {";
    for (const char character : text) declaration += std::to_string(character) + ",";
    return declaration + "0};\n";
}

/// `%v` gets the low half of the result, and `%d0` all of it.
std::string call_service(const std::string& name, const std::vector<std::string>& arguments) {
    std::string code = "{ .param .b64 r;";
    std::string names;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string slot = std::string("a").append(std::to_string(index));
        code.append(".param .b64 ").append(slot).append("; st.param.b64 [").append(slot);
        code.append("], ").append(arguments[index]).append(";");
        names.append(index == 0 ? "" : ", ").append(slot);
    }
    return code + "call (r), " + name + ", (" + names +
           "); ld.param.b64 %d0, [r]; cvt.u32.u64 %v, %d0; }";
}

PtxKernel printing(const std::string& format, const std::string& stores,
                   std::uint32_t threads = 1) {
    return {".local .align 8 .b8 list[64]; cvta.local.u64 %d1, list;" + stores +
                call_service("vprintf", {"format", "%d1"}),
            ".extern .func vprintf;" + string_variable("format", format) +
                string_variable("word", "nvcc"),
            threads};
}

TEST(Printf, FormatsEachKindOfArgument) {
    const PtxKernel kernel = printing("%+d %#llx %hhd|%*.2f|%-5.3s|%c%% %s\n", R"(
        st.u32 [%d1], 7; st.u64 [%d1+8], 0x123456789; st.u32 [%d1+16], 0x1FF; st.u32 [%d1+20], 7;
        st.f64 [%d1+24], 3.14159; st.u64 [%d1+32], word; st.u32 [%d1+40], 65; st.u64 [%d1+48], 0;)");
    EXPECT_EQ(kernel.run().printed, "+7 0x123456789 -1|   3.14|nvc  |A% (null)\n");
    EXPECT_EQ(kernel.output(), Values{8});
}

TEST(Printf, ThreadsPrintInOrder) {
    EXPECT_EQ(printing("%u,", "st.u32 [%d1], %t;", 4).run().printed, "0,1,2,3,");
}

TEST(Printf, ChecksWhatItReads) {
    EXPECT_TRUE(faults(printing("%d", "st.u16 [%d1], 1;"), "uninitialised", {"print"}));
    EXPECT_TRUE(finishes(printing("%hd", "st.u16 [%d1], 1;")));
    EXPECT_TRUE(faults(printing("%s", "st.u64 [%d1], 8;"), "out-of-bounds"));
    for (const char* format : {"%n", "%Lf", "%99999999999d", "%"}) {
        EXPECT_TRUE(
            ended(printing(format, "st.u64 [%d1], 8;").run(), Ending::unsupported, "", {"printf"}));
    }
}

TEST(Assert, GivesItsConditionAndPlace) {
    const PtxKernel kernel{call_service("__assertfail", {"condition", "file", "12", "file", "1"}),
                           ".extern .func __assertfail;" + string_variable("condition", "n > 0") +
                               string_variable("file", "sum.cu")};
    EXPECT_TRUE(faults(kernel, "assert", {"`n > 0`", "sum.cu:12"}));
}

PtxKernel with_heap(const std::string& code) {
    return {call_service("malloc", {"8"}) + "mov.u64 %d2, %d0;" + code,
            ".extern .func malloc; .extern .func free;"};
}

TEST(Heap, BlocksAreBoundedUninitialisedAndFreedOnce) {
    const std::string release = call_service("free", {"%d2"});
    EXPECT_EQ(with_heap("st.u32 [%d2+4], %t; ld.u32 %r0, [%d2+4];" + release + "mov.u32 %v, %r0;")
                  .output(),
              tabulate(32, [](auto t) { return t; }));
    EXPECT_TRUE(faults(with_heap("st.u32 [%d2+8], 1;"), "out-of-bounds", {"malloc"}));
    EXPECT_TRUE(faults(with_heap("ld.u64 %d3, [%d2]; ld.u32 %v, [%d3];"), "uninitialised"));
    EXPECT_TRUE(faults(with_heap(release + "ld.u32 %v, [%d2];"), "out-of-bounds"));
    EXPECT_TRUE(faults(with_heap(release + release), "invalid-free"));
    EXPECT_TRUE(faults(with_heap(call_service("free", {"%data"})), "invalid-free"));
}

TEST(Heap, GivesNullWhenFull) {
    EXPECT_EQ(
        with_heap(call_service("malloc", {"0x100000"}) + "set.ne.u32.u64 %v, %d0, 0;").output(),
        tabulate(32, [](auto t) { return t < 7 ? ~0U : 0; }));
}

}  // namespace
}  // namespace miscue::simulator::ptx
