// A magnitude is taken in unsigned arithmetic, so that of INT_MIN is 2^31. cicc emits abs.s32, and
// ptxas, taking its top bit to be clear, converts it to float as a signed value.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <climits>
#include <cstdio>

__global__ void kernel(const int* in, float* out) {
    const unsigned magnitude = *in < 0 ? -(unsigned)*in : *in;
    *out = (float)magnitude;
}

int main() {
    const int input[] = {INT_MIN};
    int* in;
    float result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%.0f, expected 2147483648\n", result);
    return result != 2147483648.0f;
}
