// 2 * x + (x >> 63) on a signed 64-bit x. ptxas makes it a rotation, as if the shift were unsigned.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const long long* in, long long* out) {
    *out = 2 * *in + (*in >> 63);
}

int main() {
    const long long input[] = {-5};
    long long* in;
    long long result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%lld, expected -11\n", result);
    return result != -11;
}
