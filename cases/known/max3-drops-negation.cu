// max(max(x, -x), y) on ints. ptxas merges the two max operations into one
// three-input max and loses the negation, so the kernel computes max(x, y).
//
// miscue-case: 1
// needs: machine-code
// profiles: default
// archs: sm_90
// fails: 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:ptxas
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

constexpr int N = 32;

__global__ void at_least(const int *offset, const int *lowest, int *out)
{
    int i = threadIdx.x;
    int x = offset[i];
    int size = max(x, -x);
    out[i] = max(size, lowest[i]);
}

int main()
{
    static int offset[N];
    static int lowest[N];
    static int got[N], want[N];
    for (int i = 0; i < N; i++) {
        offset[i] = 3 * i - 40;
        lowest[i] = 5 + i % 3;
        int size = offset[i] < 0 ? -offset[i] : offset[i];
        want[i] = size > lowest[i] ? size : lowest[i];
    }

    int *d_offset;
    CHECK(cudaMalloc(&d_offset, sizeof offset));
    CHECK(cudaMemcpy(d_offset, offset, sizeof offset, cudaMemcpyHostToDevice));
    int *d_lowest;
    CHECK(cudaMalloc(&d_lowest, sizeof lowest));
    CHECK(cudaMemcpy(d_lowest, lowest, sizeof lowest, cudaMemcpyHostToDevice));
    int *d_out;
    CHECK(cudaMalloc(&d_out, sizeof got));
    CHECK(cudaMemset(d_out, 0xff, sizeof got));

    at_least<<<1, N>>>(d_offset, d_lowest, d_out);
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
