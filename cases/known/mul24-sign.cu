// __mul24 gives the low 32 bits of a 48-bit product. cicc assumes that the product fits, so it
// takes a square to be positive and drops the abs.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

__global__ void kernel(const int* in, int* out) {
    *out = abs(__mul24(*in, *in));
}

int main() {
    const int input[] = {131071};
    int* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 262143\n", result);
    return result != 262143;
}
