#include <factor.h>
#include <size.h>

#include "neighbour.h"

static_assert(sizeof(GREETING) == sizeof("two words"), "the macro arrives whole");

namespace {
__global__ void rotate(int* values) {
    __shared__ int tile[TILE * FACTOR];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[(threadIdx.x + offset) % (TILE * FACTOR)];
}
}  // namespace

void launch(int* values) { rotate<<<1, TILE * FACTOR>>>(values); }
