// The result of a comparison of halves is used as the bits of a half, the smallest subnormal, and
// rounded down. ptxas takes those bits for the value 1.0.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cuda_fp16.h>

#include <cstdio>

__global__ void kernel(const unsigned short* in, unsigned short* out) {
    const bool positive = __hgt(__ushort_as_half(*in), __ushort_as_half(0));
    *out = __half_as_ushort(hfloor(__ushort_as_half(positive)));
}

int main() {
    const unsigned short input[] = {0x4000};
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
