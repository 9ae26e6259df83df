#include "simulator/ptx/values/lanes.hpp"

namespace miscue::simulator::ptx::values {

bool host_has_vectors() {
#ifdef __x86_64__
    // The same list as in MISCUE_VECTOR_TARGET.
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

}  // namespace miscue::simulator::ptx::values
