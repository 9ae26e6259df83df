// A packed struct is returned from a real call. cicc writes its int with one store at offset 3 of
// the result.
//
// miscue-case: 1
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:cicc
#include <cstdio>

#pragma pack(push, 1)
struct Record { char a, b, c; int value; };
#pragma pack(pop)

__device__ __noinline__ Record fetch(const Record* p) { return *p; }

__global__ void kernel(const Record* in, int* out) {
    const Record r = fetch(in);
    out[0] = r.a;
    out[1] = r.b + r.c + r.value;
}

int main() {
    const Record input[] = {{1, 2, 3, 0x07060504}};
    Record* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, 2 * sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 1\n", result);
    return result != 1;
}
