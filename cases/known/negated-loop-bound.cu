// A loop counts down to a negated bound. ptxas unrolls it by four, and leaves the negation out of
// the unrolled loop's test.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const unsigned* in, unsigned short* out) {
    unsigned short turns = 0;
    for (int i = 0; i > -(int)(*in & 7); --i) ++turns;
    *out = turns;
}

int main() {
    const unsigned input[] = {7};
    unsigned* in;
    unsigned short result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 7\n", result);
    return result != 7;
}
