// Each kernel of this folder takes `int* passed`, runs as 2 blocks of 128 threads, and checks its
// own results. It ends with `PASS()`, so that returning early is a failure too.
#pragma once

#undef NDEBUG
#include <cassert>

constexpr int block_size = 128;

#define KERNEL(name) extern "C" __global__ void name(int* passed)
#define PASS() passed[blockIdx.x * block_size + threadIdx.x] = 1

/// Hides a value from the optimiser.
template <class T>
__device__ T opaque(T value) {
    volatile T copy = value;
    return copy;
}
