// A loop of at most 7 turns under `#pragma unroll 3`. cicc leaves out the remainder loop, so the
// count is rounded up to a multiple of 3. With != as its test, such a loop does not end.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

__global__ void kernel(const unsigned* in, unsigned* out) {
    const unsigned turns = min(*in, 7u);
    unsigned power = 1;
#pragma unroll 3
    for (unsigned i = 0; i < turns; ++i) power *= 5;
    *out = power;
}

int main() {
    const unsigned input[] = {2};
    unsigned* in;
    unsigned result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%u, expected 25\n", result);
    return result != 25;
}
