// a < b ? 0 : a - b. cicc makes it max(a - b, 0), which is wrong where the difference, which the
// source does not compute, overflows.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

__global__ void kernel(const int* in, int* out) {
    *out = in[0] < in[1] ? 0 : in[0] - in[1];
}

int main() {
    const int input[] = {-2000000000, 2000000000};
    int* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 0\n", result);
    return result != 0;
}
