// Each thread reads its neighbour's slot with no barrier after the writes.
__global__ void rotate(int* out) {
    __shared__ int slots[64];
    slots[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = slots[(threadIdx.x + 1) % 64];
}

int main() {
    int* out;
    cudaMalloc(&out, 64 * sizeof *out);
    rotate<<<1, 64>>>(out);
    return cudaDeviceSynchronize() != cudaSuccess;
}
