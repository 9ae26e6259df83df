// max(max(a, b), 0) == b, which __vimax_s32_relu computes too. ptxas takes the answer from a
// predicate of the VIMNMX.RELU, which does not tell whether they are equal.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const int* in, int* out) {
    *out = max(max(in[0], in[1]), 0) == in[1];
}

int main() {
    const int input[] = {2, -1};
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
