// Lanes return from a call by two paths, and the caller then complements a parameter. ptxas does
// that in place in a uniform register, and one lane finds it complemented twice.
//
// miscue-case: 1
// needs: machine-code
// profiles: cicc-O1
// archs: sm_90
// fails: 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdio>

__device__ void search(double* found, double* x) {
    unsigned turn = 0;
    do {
        ++turn;
        if ((unsigned char)fmin(fmax(*x, 1.0), 64.0) != 1) continue;
        if (*x != 0) {
            *found = 0;
            break;
        }
        *x = 0;
    } while (turn != 11);
}

__global__ void kernel(const double* in, unsigned char mask, unsigned* out) {
    double x = in[threadIdx.x], found = 1;
    search(&found, &x);
    out[threadIdx.x] = __vsubss2(0x100, out[threadIdx.x] + (unsigned char)~mask);
}

int main() {
    const double input[] = {1.5, 5};
    double* in;
    unsigned result[2], *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof result);
    kernel<<<1, 2>>>(in, 0xfe, out);
    if (cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%#x %#x, expected 0xff 0xff\n", result[0], result[1]);
    return result[0] != 0xff || result[1] != 0xff;
}
