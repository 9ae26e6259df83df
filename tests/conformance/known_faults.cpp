// Forms for which ptxas 13.0 makes sm_90 code that departs from PTX ISA, at every level. The GPU
// still supplies the right answers, through a detour. docs/conformance.md has examples.
#include <fmt/format.h>

#include <algorithm>

#include "tests/conformance/probe.hpp"

namespace miscue::conformance {
namespace {

struct KnownFault {
    std::vector<std::string_view> probes;
    /// PTX that goes before the instruction. By PTX ISA it does not change the result.
    std::string_view preparation;
};

std::vector<KnownFault> known_faults() {
    return {
        // Bits above the low 8 of the position and the length are not ignored.
        {{"bfe.u64/4", "bfe.s64/4"}, "and.b32 %s1, %s1, 255;\nand.b32 %s2, %s2, 255;"},
        {{"bfi.b64/5"}, "and.b32 %s2, %s2, 255;\nand.b32 %s3, %s3, 255;"},
        // An offset of -2^31 gives 0 instead of "not found".
        {{"fns.b32/4"}, "max.s32 %s2, %s2, -2147483647;"},
        // `.ftz` is dropped, which shows when a subnormal is rounded away from zero.
        {{"cvt.rm.ftz.f16.f32/2", "cvt.rp.ftz.f16.f32/2", "cvt.rp.ftz.sat.f16.f32/2"},
         "testp.subnormal.f32 %p0, %s0;\n@%p0 and.b32 %s0, %s0, 0x80000000;"},
        // A NaN whose payload lies in the low 13 bits becomes a number.
        {{"cvt.rna.tf32.f32/2", "cvt.rna.satfinite.tf32.f32/2"},
         "testp.notanumber.f32 %p0, %s0;\n@%p0 mov.b32 %s0, 0x7fffffff;"},
    };
}

}  // namespace

void add_known_faults(ProbeGroup& group) {
    for (const KnownFault& fault : known_faults()) {
        for (const std::string_view name : fault.probes) {
            const auto probe = std::ranges::find(group.probes, name, &Probe::name);
            if (probe == group.probes.end()) continue;
            Probe twin = *probe;
            twin.name += " as written";
            twin.shows_fault = true;
            probe->detour = fmt::format("{}\n{}", fault.preparation, probe->body);
            group.probes.push_back(std::move(twin));
        }
    }
}

}  // namespace miscue::conformance
