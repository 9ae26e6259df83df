#include "histogram.h"

__global__ void count_bytes(const unsigned char* bytes, int size, unsigned* bins) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < size) atomicAdd(&bins[bytes[index] >> 4], 1U);
}

void add_to_histogram(const unsigned char* bytes, int size, unsigned* bins) {
    constexpr int threads = 128;
    count_bytes<<<(size + threads - 1) / threads, threads>>>(bytes, size, bins);
}
