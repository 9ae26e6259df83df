// The GPU's histogram equals the CPU's.
//
// miscue-case: 1
// files: ../src/histogram.cu
#include <cstring>

#include "../src/histogram.h"

int main() {
    unsigned char bytes[1000];
    unsigned expected[bin_count] = {};
    for (unsigned i = 0; i < sizeof bytes; ++i) {
        bytes[i] = static_cast<unsigned char>(i * i);
        ++expected[bytes[i] >> 4];
    }

    unsigned char* device_bytes = nullptr;
    unsigned* device_bins = nullptr;
    unsigned actual[bin_count] = {};
    cudaMalloc(&device_bytes, sizeof bytes);
    cudaMalloc(&device_bins, sizeof actual);
    cudaMemcpy(device_bytes, bytes, sizeof bytes, cudaMemcpyHostToDevice);
    cudaMemset(device_bins, 0, sizeof actual);
    add_to_histogram(device_bytes, sizeof bytes, device_bins);
    cudaMemcpy(actual, device_bins, sizeof actual, cudaMemcpyDeviceToHost);
    cudaFree(device_bytes);
    cudaFree(device_bins);
    return std::memcmp(actual, expected, sizeof actual) == 0 ? 0 : 1;
}
