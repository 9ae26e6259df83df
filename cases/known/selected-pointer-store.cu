// A store goes through a pointer to either a local or global memory. cicc drops the store, in a
// kernel that also loads through such a pointer.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 -> wrong-result:cicc
#include <cstdio>

__global__ void kernel(const int* in, int* out) {
    int unused = 0, other = 0;
    *(in[0] ? &unused : out) = 7;
    out[1] = *(in[1] ? out : &other);
}

int main() {
    const int input[] = {0, 0};
    int* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, 2 * sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, 2 * sizeof result);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 7\n", result);
    return result != 7;
}
