// The address of a constant, which differs between engines, lies misaligned in an argument.
//
// miscue-case: 1
// expect: blame none
__constant__ int table[4] = {100, 200, 300, 400};

struct __attribute__((packed)) Arguments {
    char count;
    const int* words;
};

__global__ void copy(Arguments arguments, int* out) {
    if (threadIdx.x < arguments.count) out[threadIdx.x] = arguments.words[threadIdx.x];
}

int main() {
    void* words;
    int result[4], *out;
    cudaGetSymbolAddress(&words, table);
    cudaMalloc(&out, sizeof result);
    copy<<<1, 4>>>({4, static_cast<const int*>(words)}, out);
    if (cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    return result[3] != 400;
}
