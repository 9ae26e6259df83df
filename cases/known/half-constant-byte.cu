// The low byte of the bits of a constant half. ptxas folds the abs, and then converts the value,
// 4.125, to an integer instead of taking its bits.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 -> wrong-result:ptxas
#include <cuda_fp16.h>

#include <cstdio>

__global__ void kernel(unsigned char* out) {
    *out = (unsigned char)__half_as_ushort(__habs(__ushort_as_half(0x4420)));
}

int main() {
    unsigned char result, *out;
    cudaMalloc(&out, sizeof result);
    kernel<<<1, 1>>>(out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%#x, expected 0x20\n", result);
    return result != 0x20;
}
