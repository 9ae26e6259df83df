// (-x >> 1) + y, where x is the low word of a 64-bit value. ptxas folds the negation into a LEA.HI,
// which applies it after the shift, so an odd x rounds the wrong way.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__global__ void kernel(const long long* in, int* out) {
    const int low = (int)*in, high = (int)(*in >> 32);
    *out = (-low >> 1) + high;
}

int main() {
    const long long input[] = {100ll << 32 | 7};
    long long* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 96\n", result);
    return result != 96;
}
