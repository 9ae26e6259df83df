// A sum is narrowed to a short and goes into the low word of a 64-bit value. cicc drops the
// narrowing.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>
#include <cstring>

__global__ void kernel(const long long* in, long long* out) {
    long long whole = in[0] + 1;
    int2 words;
    memcpy(&words, &whole, sizeof whole);
    words.x = (int)in[1] + (short)((int)whole + (signed char)in[2]);
    memcpy(&whole, &words, sizeof whole);
    *out = whole;
}

int main() {
    const long long input[] = {0x12340000, 0, 2};
    long long* in;
    long long result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%#llx, expected 0x3\n", result);
    return result != 0x3;
}
