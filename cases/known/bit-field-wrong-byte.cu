// A struct of bit-fields is copied from a parameter to shared memory and read back. cicc takes the
// second field from byte 0 instead of byte 2.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

struct Bits {
    int first : 14;
    unsigned char second : 7;
};

__global__ void kernel(Bits bits, int* out) {
    __shared__ Bits slots[32];
    slots[threadIdx.x] = bits;
    *out = slots[threadIdx.x].second;
}

int main() {
    int result, *out;
    cudaMalloc(&out, sizeof result);
    kernel<<<1, 1>>>(Bits{1, 2}, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 2\n", result);
    return result != 2;
}
