// An unsigned atomicSub of either 0 or 0x80000000. The toolkit's header negates the value as an
// int, which overflows, so cicc takes it to be 0.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

__global__ void kernel(const unsigned* in, unsigned* out) {
    *out = 0x80000005u;
    atomicSub(out, *in << 31);
}

int main() {
    const unsigned input[] = {1};
    unsigned* in;
    unsigned result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%#x, expected 0x5\n", result);
    return result != 0x5;
}
