// __vibmax_u16x2 with a constant first operand. ptxas swaps the operands and keeps the predicates,
// which then say b >= a instead of a >= b.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const unsigned* in, unsigned* out) {
    bool high, low;
    out[1] = __vibmax_u16x2(0x00050005, *in, &high, &low);
    out[0] = 2 * high + low;
}

int main() {
    const unsigned input[] = {0x00010009};
    unsigned* in;
    unsigned result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, 2 * sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%u, expected 2\n", result);
    return result != 2;
}
