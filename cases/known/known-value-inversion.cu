// ~a & b, in a branch where a is zero. ptxas puts the zero in for ~a, and stores 0.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const int* a, const int* b, int* out) {
    const unsigned i = threadIdx.x;
    const int masked = ~a[i] & b[i];
    if (a[i] == 0) out[i] = masked;
}

int main() {
    const int input[] = {0, 7};
    int* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, in + 1, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 7\n", result);
    return result != 7;
}
