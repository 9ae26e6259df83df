// A 64-bit value is subtracted from the high word of a product. ptxas adds its negated low word in
// an IMAD.HI and takes the carry from there, which loses one where that word is zero.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const unsigned long long* in, unsigned long long* out) {
    *out = __umulhi((unsigned)in[0], 0xffa00000u) - in[1];
}

int main() {
    const unsigned long long input[] = {6, 0};
    unsigned long long* in;
    unsigned long long result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%llu, expected 5\n", result);
    return result != 5;
}
