// Each kernel is named after the fault that it must cause, on the line with that name in a comment.
#include "check.cuh"

KERNEL(race) {
    __shared__ int cells[block_size];
    cells[threadIdx.x] = threadIdx.x;
    passed[blockIdx.x * block_size + threadIdx.x] = cells[opaque(threadIdx.x ^ 1)];  // race
}

KERNEL(uninitialised) {
    int counts[4];
    counts[opaque(1)] = 0;
    passed[counts[opaque(2)]] = 1;  // uninitialised
}

KERNEL(misaligned) {
    *reinterpret_cast<int*>(reinterpret_cast<char*>(passed) + opaque(2)) = 1;  // misaligned
}
