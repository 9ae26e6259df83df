// Kernels for the forms of machine code that only a whole kernel can show. Each runs as 2 blocks of
// 96 threads with 1024 bytes of dynamic shared memory, on 2048 zeros and 2048 random words. No
// result depends on the build or on the order of threads.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>

#include <cassert>
#include <cstdio>

namespace cg = cooperative_groups;

#define KERNEL(name) extern "C" __global__ void name(unsigned* out, const unsigned* in)

__device__ unsigned me() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL(printing) {
    const unsigned x = in[me()];
    if (x % 16 == 0) printf("%u %s %.2f %lld\n", me(), x % 32 ? "a" : "b", x / 4.0, -1LL * x);
    assert(in[0] != in[1]);
}

KERNEL(heap) {
    unsigned* block = static_cast<unsigned*>(malloc(4 + in[me()] % 8 * 4));
    for (unsigned i = 0; i <= in[me()] % 8; ++i) block[i] = in[i] ^ me();
    out[me()] = block[in[me()] % 8 / 2];
    free(block);
}

__device__ __noinline__ unsigned descend(unsigned depth, const unsigned* above) {
    unsigned own[4];
    for (int i = 0; i < 4; ++i) own[i] = above[i] * 3 + depth;
    if (depth < 2) return own[above[0] % 4];
    return descend(depth - 1, own) + (depth % 2 ? descend(depth - 2, above) : 7);
}

KERNEL(recursion) {
    out[me()] = descend(in[me()] % 5, in + me());
}

struct Shape {
    __device__ virtual unsigned area(unsigned x) const { return x + 1; }
};
struct Square : Shape {
    __device__ unsigned area(unsigned x) const override { return x * x; }
};
__device__ unsigned halve(unsigned x) {
    return x / 2;
}
__device__ unsigned spin(unsigned x) {
    while (x % 7 != 0) x = x / 3 + (x > 9);
    return x;
}
__device__ unsigned (*const choices[])(unsigned) = {halve, spin};

KERNEL(indirect_calls) {
    const Shape shape;
    const Square square;
    const unsigned x = in[me()];
    const Shape* chosen = x & 1 ? &shape : &square;
    out[me()] = chosen->area(x) + choices[x >> 1 & 1](x | 64);
}

KERNEL(jump_table) {
    unsigned x = in[me()];
    for (int round = 0; round < 4; ++round) {
        switch ((round % 2 ? x : in[round] + blockIdx.x) % 11) {
            case 0: x = x / (in[1] | 1); break;
            case 1: x += in[x % 64]; continue;
            case 2: out[256 + me()] += x; break;
            case 3: x = __brev(x);
            case 4: x ^= in[x % 32 + 9]; break;
            case 5: out[512 + me()] = x; return;
            case 6: x = spin(x | 64); break;
            case 7: x = __popc(x) * in[7]; break;
            case 8: out[768 + me()] ^= x; break;
            case 9: x %= in[2] | 1; break;
        }
        x = x * 5 + 1;
    }
    out[me()] = x;
}

KERNEL(locks) {
    __shared__ unsigned lock, total;
    if (threadIdx.x == 0) lock = total = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1) != 0) continue;
    __threadfence_block();
    *static_cast<volatile unsigned*>(&total) += in[me()];
    __threadfence_block();
    atomicExch(&lock, 0);
    if (me() % 8 == 0) {
        while (atomicCAS(out, 0, 1) != 0) __nanosleep(20);
        __threadfence();
        *static_cast<volatile unsigned*>(out + 1) += in[me()];
        __threadfence_system();
        atomicExch(out, 0);
    }
    __syncthreads();
    out[2 + me()] = total;
}

KERNEL(relay) {
    __shared__ volatile unsigned turn, value;
    if (threadIdx.x == 0) turn = 95, value = 1;
    __syncthreads();
    while (turn != threadIdx.x) continue;
    out[me()] = value = value * 3 + in[me()];
    __threadfence_block();
    turn = threadIdx.x - 1;
}

KERNEL(barriers) {
    extern __shared__ unsigned dynamic[];
    __shared__ unsigned fixed[96];
    const unsigned x = in[me()];
    fixed[threadIdx.x] = x;
    dynamic[95 - threadIdx.x] = ~x;
    unsigned votes = __syncthreads_count(x & 1) + __syncthreads_count(x < 1000000000) * 128;
    votes += __syncthreads_or(x % 97 == 0) << 16 | __syncthreads_and(x != in[3]) << 17;
    votes += __syncthreads_or(!(x & 2)) << 18 | __syncthreads_and(!(x % 211 == 0)) << 19;
    out[me()] = votes + fixed[x % 96] * dynamic[threadIdx.x] + fixed[blockIdx.x] + dynamic[3];
    __syncthreads();
    if (threadIdx.x < 32) {
        fixed[threadIdx.x] = x + 1;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (threadIdx.x < 64) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[256 + me()] = fixed[threadIdx.x - 32];
    }
    asm volatile("barrier.sync %0;" ::"r"(2 + in[0] % 4) : "memory");
    if (threadIdx.x >= 64) return;
    asm volatile("barrier.sync %0, %1;" ::"r"(8 + threadIdx.x / 32),
                 "r"(32 + (in[0] == in[1]) * 32));
}

KERNEL(divergent_collectives) {
    const unsigned x = in[me()];
    const unsigned lane = threadIdx.x % 32;
    unsigned y = 0;
    if (x & 1) {
        y = __shfl_xor_sync(~0U, x * 3, 5);
        out[256 + me()] = y;
    } else {
        y = __shfl_xor_sync(~0U, spin(x | 64), 9);
    }
    const unsigned mine = __match_any_sync(~0U, x % 3);
    y += __ballot_sync(mine, x & 4) + __reduce_add_sync(mine, x) + __any_sync(mine, x % 9 == 0);
    const unsigned members = __ballot_sync(~0U, x & 8);
    if (x & 8) {
        if (x & 16) y = spin(y | 64);
        y += __shfl_sync(members, y, __ffs(members) - 1) + __all_sync(members, y != 7);
        __syncwarp(members);
    }
    for (unsigned round = 0; round < in[me() / 32] % 4; ++round) {
        if (lane < x % 32) y = spin(y + round | 64);
        y ^= __shfl_down_sync(~0U, y, 1) + __shfl_up_sync(~0U, y, round, 16);
    }
    __syncwarp();
    out[me()] = y;
}

KERNEL(groups) {
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    const unsigned x = in[me()];
    unsigned y = cg::reduce(tile, x, cg::plus<unsigned>()) + tile.shfl(x, 3);
    if (tile.meta_group_rank() % 3 == 0) {
        tile.sync();
        y += tile.ballot(x & 1) + cg::reduce(tile, x, cg::greater<unsigned>());
    }
    out[me()] = y;
}

template <class T>
__device__ __noinline__ void accumulate(T* where, T value) {
    atomicAdd(where, value);
}

KERNEL(atomics) {
    __shared__ struct {
        double wide;
        unsigned long long whole, bits;
        float single;
        unsigned word, count, most, buckets[8];
    } s;
    if (threadIdx.x == 0) s = {};
    __syncthreads();
    const unsigned x = in[me()];
    const bool near = x & 1;
    unsigned long long* wholes = reinterpret_cast<unsigned long long*>(out);
    accumulate(near ? &s.wide : reinterpret_cast<double*>(out), double(x % 64));
    accumulate(near ? &s.whole : wholes + 1, 0x12345ULL * x);
    accumulate(near ? &s.single : reinterpret_cast<float*>(out + 4), float(x % 64));
    accumulate(near ? &s.word : out + 5, x);
    atomicAdd(&s.single, 1.0F);
    atomicAdd(&s.count, 1);
    atomicAdd(&s.buckets[x % 8], 1);
    atomicMax(&s.most, x);
    atomicXor(&s.bits, 0x100000001ULL * x);
    atomicAdd(out + 6, 1);
    atomicOr(out + 7, 1U << x % 32);
    atomicInc(out + 8, 50);
    atomicMin(reinterpret_cast<int*>(out + 9), int(x));
    atomicMax(wholes + 5, 3ULL * x);
    atomicAdd_block(out + 12 + blockIdx.x, x);
    atomicAdd_system(out + 14, x);
    out[256 + atomicAdd(out + 15, 1)] = 1;
    __syncthreads();
    if (threadIdx.x < sizeof s / 4) {
        out[32 + 32 * blockIdx.x + threadIdx.x] = reinterpret_cast<unsigned*>(&s)[threadIdx.x];
    }
}

__constant__ unsigned constant_words[8] = {3, 1, 4, 1, 5, 9, 2, 6};
__constant__ signed char constant_bytes[4] = {-1, 2, -3, 4};
__constant__ short constant_halves[4] = {-5, 6, -7, 8};
__constant__ double constant_doubles[2] = {0.5, -8};
__device__ unsigned global_words[4] = {2, 7, 1, 8};
__device__ unsigned* global_pointer = global_words + 1;

__device__ __noinline__ unsigned fetch(const unsigned* from) {
    return *from + __isShared(from) * 16 + __isLocal(from) * 32;
}

KERNEL(spaces) {
    __shared__ unsigned shared_words[96];
    const unsigned x = in[me()];
    const unsigned uniform =
        blockIdx.x + gridDim.x * gridDim.y * gridDim.z + blockDim.y * blockDim.z;
    unsigned local_words[4] = {x, x + 1, x * 2, ~x};
    shared_words[threadIdx.x] = x / 3;
    const unsigned* places[] = {constant_words + x % 8, global_pointer + x % 3, local_words + x % 4,
                                shared_words + threadIdx.x, in + 5};
    out[me()] = fetch(places[x % 5]) + constant_words[x % 8] * constant_words[uniform % 8];
    out[256 + me()] = constant_bytes[x % 4] +
                      constant_halves[x / 4 % 4] * constant_bytes[uniform % 4] +
                      constant_halves[uniform % 4] +
                      int(constant_doubles[x % 2] * constant_doubles[uniform % 2] * 4) +
                      static_cast<unsigned char>(constant_bytes[x / 2 % 4]) +
                      static_cast<unsigned short>(constant_halves[x / 8 % 4]);
    out[512 + me()] = threadIdx.y + threadIdx.z + blockIdx.y + blockIdx.z + __isGlobal(in);
}

KERNEL(copies) {
    __shared__ uint4 quads[96];
    __shared__ uint2 pairs[96];
    __shared__ unsigned words[96];
    const unsigned t = threadIdx.x;
    __pipeline_memcpy_async(quads + t, in + 4 * me(), 16);
    __pipeline_memcpy_async(pairs + t, in + 2 * me(), 8);
    __pipeline_commit();
    __pipeline_memcpy_async(words + t, in + me(), 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[me()] = quads[95 - t].w + quads[t].y * pairs[95 - t].y + words[t / 2];
    out[256 + me()] = __ldcg(in + t) + __ldcv(in + t + 1) + __ldca(in + t + 2) + __ldlu(in + t + 3);
    __stcg(out + 512 + me(), t);
    __stwt(out + 768 + me(), t);
}

KERNEL(dynamic_stack) {
    const unsigned count = 1 + in[me()] % 16;
    unsigned* words = static_cast<unsigned*>(alloca(4 * count));
    for (unsigned i = 0; i < count; ++i) words[i] = in[i] + me();
    out[me()] = words[in[me() + 1] % count];
}

KERNEL(clocks) {
    const long long start = clock64();
    const unsigned short_start = clock();
    out[me()] = spin(in[me()] | 64);
    __nanosleep(10);
    __nanosleep(in[me()] % 16);
    __nanosleep(blockIdx.x);
    out[256 + me()] = (clock64() >= start) + (unsigned(clock()) - short_start < 1U << 31);
}

// Exact by IEEE 754, though built on the approximate unit.
KERNEL(exact_division) {
    const unsigned long long wide = in[me()] * 0x10001ULL << in[me() + 1] % 16;
    const float a = __uint_as_float(in[me() + 2] & ~(1U << 23));
    const float b = __uint_as_float(in[me() + 3] & ~(1U << 23) & ~(1U << 31));
    const double c = __hiloint2double(in[me() + 4] & ~(1 << 20) & ~(1U << 31), in[me()]);
    unsigned* own = out + 8 * me();
    own[0] = in[me()] / (in[me() + 1] >> me() % 32 | 1) + int(in[me()]) % (int(in[me() + 2]) | 2);
    own[1] = wide / (in[me() + 5] | 1) + wide % (wide >> 7 | 1);
    own[2] = __float_as_uint(__fdiv_rn(a, b));
    own[3] = __float_as_uint(__fsqrt_rn(b)) ^ __float_as_uint(__frcp_rn(a));
    own[4] = __double2loint(a / c) ^ __double2hiint(a / c);
    own[5] = __double2loint(sqrt(c)) ^ __double2loint(1 / c);
    own[6] = __float_as_uint(fmodf(a, b));
}

#ifdef WITH_TRAP
KERNEL(trapping) {
    if (in[me()] % 64 == 0) __trap();
    out[me()] = 1;
}
#endif
