// ceil of a constant double of 2^63 or more is folded to -2^63. -G gives the same, so only the
// source engine disagrees, and the check cannot decide.
//
// miscue-case: 1
// needs: clang
// profiles: default
// archs: sm_90
// fails: 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:undecided:engines-disagree
#include <cmath>
#include <cstdio>

__global__ void kernel(double* out) {
    *out = ceil(1e30);
}

int main() {
    double result, *out;
    cudaMalloc(&out, sizeof result);
    kernel<<<1, 1>>>(out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%g, expected 1e30\n", result);
    return result != 1e30;
}
