// Calls, structs, the device runtime, libm and intrinsics.
#include <cuda_fp16.h>

#include <cstdio>
#include <cstdlib>

#include "check.cuh"

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

KERNEL(recursion) {
    const int expected[] = {0, 1, 1, 2, 3, 5, 8, 13, 21, 34};
    assert(fibonacci(threadIdx.x % 10) == expected[threadIdx.x % 10]);
    PASS();
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {}
};

struct Square : Shape {
    char side;
    __device__ explicit Square(char side) : side(side) {}
    __device__ int area() const override { return side * side; }
};

struct Strip : Shape {
    long length;
    __device__ explicit Strip(long length) : length(length) {}
    __device__ int area() const override { return static_cast<int>(length); }
};

__device__ int negated(int x) {
    return -x;
}
__device__ int doubled(int x) {
    return 2 * x;
}
__device__ int (*functions[])(int) = {negated, doubled};

KERNEL(virtual_calls) {
    const int t = threadIdx.x;
    const Shape* shape = t % 3 == 0 ? static_cast<Shape*>(new Square(t)) : new Strip(t);
    assert(opaque(shape)->area() == (t % 3 == 0 ? t * t : t));
    delete shape;
    assert(functions[t % 2](t) == (t % 2 == 0 ? -t : 2 * t));
    PASS();
}

struct Padded {
    char tag;
    int low : 3, high : 9, never_set : 5;
    short parts[3];
    double weight;
};

__device__ __noinline__ Padded touched(Padded value, int part) {
    value.parts[part] = value.high;
    ++value.low;
    return value;
}

KERNEL(partly_initialised_structs) {
    __shared__ Padded slots[block_size];
    const int t = threadIdx.x;
    Padded own;
    own.tag = t;
    own.low = -2;
    own.high = t - 64;
    slots[t] = touched(own, t % 3);
    __syncthreads();
    const Padded other = slots[t ^ 37];
    assert(other.tag == (t ^ 37) && other.low == -1 && other.parts[(t ^ 37) % 3] == (t ^ 37) - 64);
    assert((other.high < 0) == ((t ^ 37) < 64));
    PASS();
}

KERNEL(printing) {
    if (blockIdx.x == 1 && threadIdx.x < 2) {
        printf("%s %d %5.2f %llu %c\n", threadIdx.x ? "odd" : "even", -7, 0.5F + threadIdx.x,
               1ULL << 40, 'x');
    }
    PASS();
}

__device__ bool near(double value, double expected, double tolerance) {
    return fabs(value - expected) <= tolerance * fabs(expected);
}

KERNEL(libm) {
    const float one = opaque(1.0F);
    assert(near(sinf(one), 0.8414709848078965, 3e-7) &&
           near(cosf(1e10F * one), 0.873119622676856, 3e-7));
    assert(near(expf(one), 2.718281828459045, 3e-7) &&
           near(logf(10 * one), 2.302585092994046, 3e-7));
    assert(near(powf(2 * one, 0.25F), 1.189207115002721, 5e-7) &&
           near(erff(one), 0.8427007929497149, 3e-7));
    assert(near(atan2f(one, -one), 2.356194490192345, 4e-7) && fmodf(7.5F * one, 2) == 1.5F);
    assert(near(__expf(one), 2.718281828459045, 1e-6) &&
           near(tanhf(one), 0.7615941559557649, 3e-7));
    const double unit = opaque(1.0);
    assert(near(sin(1e22 * unit), -0.8522008497671888, 5e-16) &&
           near(log(2 * unit), 0.6931471805599453, 5e-16));
    assert(near(pow(10 * unit, 0.5), 3.1622776601683795, 5e-16) &&
           near(tgamma(5 * unit), 24, 3e-15));
    assert(near(cbrt(2 * unit), 1.2599210498948732, 5e-16) && llrint(2.5 * unit) == 2);
    PASS();
}

KERNEL(intrinsics) {
    const unsigned x = opaque(0x80F01203U);
    assert(__popc(x) == 9 && __clz(x >> 5) == 5 && __ffs(x << 4) == 5 && __brev(x) == 0xC0480F01);
    assert(__byte_perm(x, 0, 0x0123) == 0x0312F080 && __funnelshift_l(x, x, 4) == 0x0F012038);
    assert(__vaddus4(x, x) == 0xFFFF2406 && __vabsdiffu2(x, 0x80001204) == 0x00F00001);
    assert(__dp4a(x, 0x01010101U, 1U) == 0x80 + 0xF0 + 0x12 + 0x03 + 1);
    const unsigned __int128 square = static_cast<unsigned __int128>(opaque(~0ULL)) * opaque(~0ULL);
    assert(static_cast<unsigned long long>((square + 5) / opaque(~0ULL - 1) >> 64) == 1);
    const __half2 pair = __hmul2(__floats2half2_rn(opaque(1.5F), -2), __float2half2_rn(3));
    assert(__low2float(pair) == 4.5F && __high2float(pair) == -6);
    PASS();
}

__device__ double total;
__device__ float shares[2];
__device__ unsigned tickets;

KERNEL(atomics) {
    // The loop that the CUDA Programming Guide gives for any atomic operation.
    auto* bits = reinterpret_cast<unsigned long long*>(&total);
    for (unsigned long long seen = *bits, assumed = ~seen; seen != assumed;) {
        assumed = seen;
        seen = atomicCAS(bits, assumed, __double_as_longlong(__longlong_as_double(assumed) + 0.5));
    }
    __shared__ float share;
    __shared__ bool is_last;
    if (threadIdx.x == 0) share = 0;
    __syncthreads();
    atomicAdd(&share, 2.0F);
    __syncthreads();
    if (threadIdx.x == 0) {
        shares[blockIdx.x] = share;
        __threadfence();
        is_last = atomicInc(&tickets, 2) == 1;
    }
    __syncthreads();
    if (is_last) assert(shares[0] + shares[1] == 4 * block_size && total == block_size);
    PASS();
}
