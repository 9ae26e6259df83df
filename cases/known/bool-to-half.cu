// ptxas drops the conversion of a truth value to half, in a kernel that also compares halves.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cuda_fp16.h>

#include <cstdio>

__global__ void convert(const int* in, const __half* halves, unsigned long long* out) {
    out[0] = __half_as_ushort(__int2half_rn(*in != 0));
    out[1] = __hge(halves[0], halves[1]);
}

int main() {
    int value = 5, *in;
    __half* halves;
    unsigned long long result = 0, *out;
    cudaMalloc(&in, sizeof value);
    cudaMalloc(&halves, 2 * sizeof(__half));
    cudaMalloc(&out, 2 * sizeof result);
    cudaMemcpy(in, &value, sizeof value, cudaMemcpyHostToDevice);
    cudaMemset(halves, 0, 2 * sizeof(__half));
    convert<<<1, 1>>>(in, halves, out);
    cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
    printf("%#llx, expected 0x3c00\n", result);
    return result != 0x3c00;
}
