// __hmul_sat turns a NaN into +0. In this loop ptxas merges it with the addition into an HFMA2 that
// does not saturate.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cuda_fp16.h>

#include <cstdio>

__global__ void kernel(const unsigned short* in, unsigned short* out) {
    const __half zero = __ushort_as_half(0);
    __half x = __ushort_as_half(in[0]);
    do {
        *out = __half_as_ushort(__hadd(__hmul_sat(zero, x), zero));
        x = __hadd(x, zero);
    } while (in[1] == 0);
}

int main() {
    const unsigned short input[] = {0x7e00, 1};
    unsigned short* in;
    unsigned short result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%#x, expected 0\n", result);
    return result != 0;
}
