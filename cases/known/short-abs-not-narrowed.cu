// The magnitude of a short is stored back in a short and then widened. For -32768 the
// short wraps to -32768 (the negation is done in int, so nothing overflows), but ptxas
// keeps the 32-bit result of the abs and skips the sign extension.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>

#define CHECK(call)                                                  \
    do {                                                             \
        cudaError_t e_ = (call);                                     \
        if (e_ != cudaSuccess) {                                     \
            printf("%s: %s\n", #call, cudaGetErrorString(e_));       \
            return 2;                                                \
        }                                                            \
    } while (0)

constexpr int N = 8;

__global__ void magnitude_bits(const short *samples, int *out)
{
    short s = samples[threadIdx.x];
    if (s < 0) s = (short)-s;
    out[threadIdx.x] = __popc((unsigned)s);
}

int main()
{
    static short samples[N];
    static int got[N], want[N];
    const short values[N] = {0, 1, -1, 1234, -1234, 32767, -32767, -32768};
    for (int i = 0; i < N; i++) {
        samples[i] = values[i];
        short s = (short)(values[i] < 0 ? -values[i] : values[i]);
        for (int b = 0; b < 32; b++) want[i] += (unsigned)s >> b & 1;
    }

    short *d_samples;
    CHECK(cudaMalloc(&d_samples, sizeof samples));
    CHECK(cudaMemcpy(d_samples, samples, sizeof samples, cudaMemcpyHostToDevice));
    int *d_out;
    CHECK(cudaMalloc(&d_out, sizeof got));
    CHECK(cudaMemset(d_out, 0xff, sizeof got));

    magnitude_bits<<<1, N>>>(d_samples, d_out);
    CHECK(cudaGetLastError());
    cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess) {
        printf("FAIL: kernel stopped: %s\n", cudaGetErrorString(status));
        return 1;
    }
    CHECK(cudaMemcpy(got, d_out, sizeof got, cudaMemcpyDeviceToHost));

    int bad = 0;
    for (int i = 0; i < N; i++) {
        bool differs = !(got[i] == want[i]);
        bad += differs;
        if (i < 8 || (differs && bad <= 8))
            printf("[%d] got %d expected %d%s\n", i, got[i], want[i], differs ? "  <--" : "");
    }
    printf("%s: %d of %d differ\n", bad ? "FAIL" : "PASS", bad, N);
    return bad ? 1 : 0;
}
