// x < 0 ? x : 0 is +0 for x = -0. cicc makes it a minimum, which takes -0 to be the lesser.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

__global__ void kernel(const float* in, unsigned* out) {
    const float x = *in;
    *out = __float_as_uint(x < 0.0f ? x : 0.0f);
}

int main() {
    const float input[] = {-0.0f};
    float* in;
    unsigned result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%#x, expected 0\n", result);
    return result != 0;
}
