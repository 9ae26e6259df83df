// A 16x2 addition of two constants, of which only the low half is used. ptxas loses one of them.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.4 12.6 12.8 12.9 13.0 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(unsigned short* out) {
    *out = (unsigned short)__vsub2(5, 2);
}

int main() {
    unsigned short result, *out;
    cudaMalloc(&out, sizeof result);
    kernel<<<1, 1>>>(out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 3\n", result);
    return result != 3;
}
