// The conditional operator chooses between members of two packed structs, of which only one is
// const. Under -G, cicc loads the other's member, at offset 1, as an aligned int. Only -G shows it,
// so the check cannot decide.
//
// miscue-case: 1
// profiles: debug
// archs: sm_90
// fails: 12.0 12.1 12.2 12.4 12.6 12.8 12.9 13.0 13.1 13.2 -> wrong-result:undecided:packed-member
#include <cstdio>

#pragma pack(push, 1)
struct Record { char tag; int value; };
#pragma pack(pop)

__global__ void kernel(const Record* in, int* out) {
    Record first = in[0];
    *out = first.tag ? first.value : in[1].value;
}

int main() {
    const Record input[] = {{1, 2}, {3, 4}};
    Record* in;
    int result, *out;
    cudaMalloc(&in, sizeof input);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(in, input, sizeof input, cudaMemcpyHostToDevice);
    kernel<<<1, 1>>>(in, out);
    if (cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost) != cudaSuccess) return 2;
    printf("%d, expected 2\n", result);
    return result != 2;
}
