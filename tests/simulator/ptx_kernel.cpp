#include "tests/simulator/ptx_kernel.hpp"

#include <algorithm>

namespace miscue::simulator::ptx {
namespace {

Bytes pointer_argument(std::uint64_t address) {
    return bytes_of(
        {static_cast<std::uint32_t>(address), static_cast<std::uint32_t>(address >> 32)});
}

constexpr std::uint64_t schedules_tried = 4;

}  // namespace

std::string PtxKernel::text() const {
    return ".version 8.0\n.target sm_90\n.address_size 64\n" + declarations + R"(
.visible .entry test(.param .u64 output, .param .u64 data)
{
    .reg .pred %p<20>; .reg .b16 %h<20>; .reg .b32 %r<20>; .reg .f32 %f<20>; .reg .b64 %d<20>;
    .reg .b32 %t, %v; .reg .b64 %out, %data;
    ld.param.u64 %out, [output];
    ld.param.u64 %data, [data];
    mad.lo.u32 %t, %ctaid.x, %ntid.x, %tid.x;
    mad.wide.u32 %out, %t, 4, %out;
    mov.u32 %v, 0;
)" + body + "\n    st.global.u32 [%out], %v;\n}\n";
}

Launch PtxKernel::launch() const {
    return {.kernel = "test",
            .grid = {blocks},
            .block = {threads},
            .shared_bytes = shared_bytes,
            .arguments = {pointer_argument(output_address), pointer_argument(data_address)},
            .memory = {{{"output", output_address, Bytes(4 * threads * blocks)},
                        {"data", data_address, bytes_of(data)}}}};
}

Outcome PtxKernel::run() const {
    return simulate(*parse_module(text()), launch(), options).outcome;
}

Values PtxKernel::output() const {
    const Outcome checked = run();
    EXPECT_TRUE(ended(checked, Ending::finished));
    PtxKernel unchecked = *this;
    unchecked.options.check = false;
    const Bytes& bytes = checked.memory.allocations[0].bytes;
    EXPECT_EQ(values_of(unchecked.run().memory.allocations[0].bytes), values_of(bytes));
    return values_of(bytes);
}

std::string PtxKernel::line_of(const std::string& part) const {
    const std::string whole = text();
    const std::string before = whole.substr(0, whole.find(part));
    return "PTX line " + std::to_string(1 + std::ranges::count(before, '\n'));
}

Bytes bytes_of(const Values& values) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
    return {first, first + 4 * values.size()};
}

Values values_of(const Bytes& bytes) {
    Values values(bytes.size() / 4);
    std::copy_n(bytes.begin(), 4 * values.size(), reinterpret_cast<std::uint8_t*>(values.data()));
    return values;
}

Values tabulate(std::uint32_t count, const std::function<std::uint32_t(std::uint32_t)>& value) {
    Values values;
    for (std::uint32_t index = 0; index < count; ++index) values.push_back(value(index));
    return values;
}

testing::AssertionResult ended(const Outcome& outcome, Ending ending, const std::string& cause,
                               std::initializer_list<std::string> parts) {
    const auto in_message = [&](const std::string& part) {
        return outcome.message.find(part) != std::string::npos;
    };
    if (outcome.ending == ending && outcome.cause == cause &&
        std::ranges::all_of(parts, in_message)) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "ending " << static_cast<int>(outcome.ending)
                                       << ", cause `" << outcome.cause << "`: " << outcome.message;
}

testing::AssertionResult finishes(PtxKernel kernel) {
    return faults(std::move(kernel), "");
}

testing::AssertionResult faults(PtxKernel kernel, const std::string& cause,
                                std::initializer_list<std::string> parts) {
    const Ending ending = cause.empty() ? Ending::finished : Ending::fault;
    // Which thread is named may depend on the schedule, so only the first must match `parts`.
    testing::AssertionResult result = ended(kernel.run(), ending, cause, parts);
    while (result && ++kernel.options.schedule_seed < schedules_tried) {
        result = ended(kernel.run(), ending, cause)
                 << " with seed " << kernel.options.schedule_seed;
    }
    return result;
}

}  // namespace miscue::simulator::ptx
