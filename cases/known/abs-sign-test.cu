// A magnitude is taken in unsigned arithmetic, so that of INT_MIN is 2^31. cicc emits abs.s32, and
// ptxas takes the top bit of its result to be clear.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 -> wrong-result:ptxas
#include <climits>
#include <cstdio>

__global__ void kernel(const int* in, int* out) {
    const unsigned magnitude = *in < 0 ? -(unsigned)*in : *in;
    if (magnitude <= INT_MAX) *out = 1;
}

int main() {
    const int input[] = {INT_MIN};
    int* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof result);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 0\n", result);
    return result != 0;
}
