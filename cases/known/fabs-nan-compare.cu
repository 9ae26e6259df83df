// fabsf(x) >= 0 is false for a NaN. ptxas folds it to true.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cmath>
#include <cstdio>

__global__ void kernel(const float* in, int* out) {
    *out = fabsf(*in) >= 0.0f;
}

int main() {
    const float input[] = {NAN};
    float* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 0\n", result);
    return result != 0;
}
