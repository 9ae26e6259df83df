// A packed struct is a member of an ordinary one, which is copied whole. cicc reads the short at
// offset 1 with one misaligned load.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

#pragma pack(push, 1)
struct Packed { signed char tag; short value; };
#pragma pack(pop)
struct Outer { Packed packed; unsigned short bits : 11; };

__global__ void kernel(const Outer* in, int* out) {
    const Outer copy = in[threadIdx.x];
    *out = copy.packed.value;
}

int main() {
    const Outer input[] = {{{1, 2}, 3}};
    Outer* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 2\n", result);
    return result != 2;
}
