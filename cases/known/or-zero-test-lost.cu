// An index is built as (block << 8) | low_byte and also tested against zero. ptxas
// turns the OR that should set the predicate into a byte permute, which sets none,
// so the select that follows reads a predicate nothing has written.
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.1 12.2 -> wrong-result:ptxas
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

constexpr int PAIRS = 512;

__global__ void advance_pairs(const float *samples, float *out)
{
    int at = (blockIdx.x << 8) | ((threadIdx.x << 1) & 0xfe);
    int next = ((at >> 1) + 1) % PAIRS;
    float left = samples[2 * next], right = samples[2 * next + 1];
    if (at == 0) left = right = 0.0f;
    out[at] = left;
    out[at + 1] = right;
}

int main()
{
    static float samples[2 * PAIRS];
    static float got[2 * PAIRS], want[2 * PAIRS];
    for (int i = 0; i < 2 * PAIRS; i++) samples[i] = 1.0f + i;
    for (int i = 0; i < 2 * PAIRS; i++) want[i] = i < 2 ? 0.0f : samples[(i + 2) % (2 * PAIRS)];

    float *d_samples;
    CHECK(cudaMalloc(&d_samples, sizeof samples));
    CHECK(cudaMemcpy(d_samples, samples, sizeof samples, cudaMemcpyHostToDevice));
    float *d_out;
    CHECK(cudaMalloc(&d_out, sizeof got));
    CHECK(cudaMemset(d_out, 0xff, sizeof got));

    advance_pairs<<<PAIRS / 128, 128>>>(d_samples, d_out);
    CHECK(cudaGetLastError());
    cudaError_t status = cudaDeviceSynchronize();
    if (status != cudaSuccess) {
        printf("FAIL: kernel stopped: %s\n", cudaGetErrorString(status));
        return 1;
    }
    CHECK(cudaMemcpy(got, d_out, sizeof got, cudaMemcpyDeviceToHost));

    int bad = 0;
    for (int i = 0; i < 2 * PAIRS; i++) {
        bool differs = !(got[i] == want[i]);
        bad += differs;
        if (i < 8 || (differs && bad <= 8))
            printf("[%d] got %g expected %g%s\n", i, got[i], want[i], differs ? "  <--" : "");
    }
    printf("%s: %d of %d differ\n", bad ? "FAIL" : "PASS", bad, 2 * PAIRS);
    return bad ? 1 : 0;
}
