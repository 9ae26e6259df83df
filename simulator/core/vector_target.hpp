// For loops over lanes that are compiled twice, and chosen when an instruction is decoded.
#pragma once

#ifdef __x86_64__
#define MISCUE_VECTOR_TARGET [[gnu::target("avx2,fma,bmi,bmi2,popcnt")]]
#else
#define MISCUE_VECTOR_TARGET
#endif

namespace miscue::simulator {

/// Whether this host can run a function that is marked `MISCUE_VECTOR_TARGET`.
inline bool host_has_vectors() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
#else
    return false;
#endif
}

}  // namespace miscue::simulator
