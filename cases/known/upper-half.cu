// The upper half of a widened 16-bit value, read through memcpy.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cstdint>
#include <cstdio>
#include <cstring>

__host__ __device__ inline uint64_t upper(uint64_t a) {
    const uint32_t wide = (uint16_t)a;
    uint16_t halves[2];
    memcpy(halves, &wide, sizeof wide);
    return halves[1];
}

struct Args { uint64_t a; };

__global__ void kernel(const Args* in, uint64_t* out) {
    const Args& x = in[threadIdx.x];
    out[threadIdx.x] = upper(x.a);
}

int main() {
    const Args args[] = {{0}, {31}, {0xffff}};
    constexpr int n = sizeof args / sizeof *args;
    Args* in;
    uint64_t* out;
    uint64_t got[n] = {};
    cudaMalloc(&in, sizeof args);
    cudaMalloc(&out, sizeof got);
    cudaMemcpy(in, args, sizeof args, cudaMemcpyHostToDevice);
    kernel<<<1, n>>>(in, out);
    if (cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    int wrong = 0;
    for (int i = 0; i < n; ++i) {
        const Args& x = args[i];
        const uint64_t want = upper(x.a);
        std::printf("%d: got %lld, want %lld\n", i, (long long)got[i], (long long)want);
        wrong += got[i] != want;
    }
    return wrong != 0;
}
