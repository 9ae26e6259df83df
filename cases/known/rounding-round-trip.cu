// A float is rounded to the nearest integer, converted back, and rounded down. ptxas keeps only the
// last conversion, so the value is rounded down from the start.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const float* in, unsigned* out) {
    *out = __float2uint_rd((float)__float2uint_rn(*in));
}

int main() {
    const float input[] = {2.75f};
    float* in;
    unsigned result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%u, expected 3\n", result);
    return result != 3;
}
