// Constructed: kernels that make the compiler use much of each architecture's instruction set. They are never run.
// After a change, run data/make.sh.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdint>

template <class T> __global__ void integers(T* p, T a, T b) {
    T x = p[threadIdx.x * a + blockIdx.y], y = p[x / a + x % b], u = a / b + min(a, b) * blockIdx.x;
    p[u] = max(x + 3, y) + min(min(x, y), a) + (x >> (y & 7)) + (y << (a & 7)) + (x < y ? a : b) + x / 7;
    p[1] = __popc(x) + __clz(y) + __brev(x) + __byte_perm(x, y, a) + __dp4a(int(x), int(y), 1) + __sad(x, y, 2) +
           __vabsdiffu4(x, y) + __popc(a) + __clz(b) + __brev(a) + abs(int(x)) + __mul24(x, y) + __vmaxs2(x, y);
}
template __global__ void integers(int*, int, int);
template __global__ void integers(uint64_t*, uint64_t, uint64_t);
template __global__ void integers(short*, short, short);

template <class T> __global__ void reals(T* p, T a, int n) {
    T x = p[threadIdx.x], y = p[n];
    p[0] = sin(x) + exp(y) / log(x) + sqrt(y) + pow(x, y) + tanh(x) + rsqrt(y) + floor(x) + fmax(fmax(x, y), a);
    p[int(x) + (long long)(y)] = float(x) + double(y) + n * a + (a > n ? a + 2 : a * a) + (x > y) + T(int64_t(n) * n);
    p[int(a * n)] = __sinf(x) + fminf(a, 3) + ceilf(a);
}
template __global__ void reals(float*, float, int);
template __global__ void reals(double*, double, int);

__global__ void halves(__half2* p, __nv_bfloat162* q, float* f) {
    __half2 x = p[threadIdx.x], y = p[1];
    p[0] = __hmax2(x * y + x, y - x) + __hgt2(x, y) + __floats2half2_rn(f[0], f[1]) + h2exp(x);
#if __CUDA_ARCH__ >= 800
    if (__hlt(x.x, y.y)) q[0] = __hfma2(q[1], q[2], __floats2bfloat162_rn(f[2], x.y));
#endif
}

__constant__ int table[64];
__device__ __noinline__ int helper(int* p) { return atomicAdd(p, 2) + atomicCAS(p + 1, 1, 2) + atomicAdd((float*)p, 1); }

__global__ void memory(int* p, float4* v, char* c, cudaTextureObject_t image, cudaSurfaceObject_t surface, int n) {
    __shared__ int s[256];
    __shared__ float4 wide[64];
    int own[32], t = threadIdx.x;
    for (int i = 0; i < n; ++i) own[p[i] & 31] = table[i] + table[t];
    wide[t] = v[t], s[t] = c[t];
    atomicAdd(&s[own[n]], 1), atomicCAS(&s[n], 1, t), atomicAdd((float*)s, 1.f);
    n += __syncthreads_count(t > n) + helper(n ? p : s);
    atomicAdd(p, 1), atomicAdd(&v->x, 1.f), n += atomicMax(p + t, n) + atomicCAS(p + 9, t, n) + atomicAdd(&v->y, 2.f);
    __threadfence();
    v[n] = wide[n], c[t] = __shfl_xor_sync(~0u, n, 1) + __ballot_sync(~0u, n) + __match_any_sync(~0u, n) + clock64();
    __nanosleep(n);
    surf2Dwrite(tex2D<float>(image, t, n) + tex1Dfetch<float>(image, t) + surf2Dread<float>(surface, t, 0), surface, n, t);
    switch (p[t]) {
    case 0: p[3] = 1; break;
    case 1: c[4] = 2; break;
    case 2: s[n] = 7; break;
    case 3: __trap();
    case 4: v[2].x = n; break;
    case 5: (n & 1 ? p : s)[t] = (n & 2 ? p : s)[n]; break;
    }
}

template <class In, class Sum> __global__ void matrices(const In* a, Sum* c) {
    using namespace nvcuda::wmma;
    __shared__ In tile[512];
    tile[threadIdx.x] = a[threadIdx.x];
    __syncthreads();
    fragment<matrix_a, 16, 16, 16, In, row_major> x;
    fragment<matrix_b, 16, 16, 16, In, col_major> y;
    fragment<accumulator, 16, 16, 16, Sum> z;
    fill_fragment(z, 0), load_matrix_sync(x, tile, 16), load_matrix_sync(y, a, 16), mma_sync(z, x, y, z);
    store_matrix_sync(c, z, 16, mem_row_major);
}
template __global__ void matrices(const __half*, float*);
#if __CUDA_ARCH__ >= 800
template __global__ void matrices(const signed char*, int*);
#endif

__global__ void asynchronous(int* p, double* d, uint64_t map) {
    __shared__ alignas(128) int s[1024];
    [[maybe_unused]] unsigned at = __cvta_generic_to_shared(s), own = at + threadIdx.x * 16, x = p[1], y = p[2], z = p[3], w = p[4];
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global [%0+64], [%1+32], 16; cp.async.commit_group; cp.async.wait_group 0;"
                 "cp.async.ca.shared.global [%0], [%1], 4; cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(own),
                 "l"(p + threadIdx.x * 4));
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%0}, {%1}, {%0,%1};" : "+d"(d[0]), "+d"(d[1]));
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(y));
    x = __reduce_add_sync(~0u, x) + __reduce_max_sync(~0u, y);
#endif
#if __CUDA_ARCH__ >= 890
    asm volatile("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {%0,%1,%2,%3}, {%0,%1,%2,%3}, {%0,%1}, {%0,%1,%2,%3};"
                 : "+r"(x), "+r"(y), "+r"(z), "+r"(w));
#endif
#if __CUDA_ARCH__ >= 900
    asm volatile("{.reg .pred p; mbarrier.init.shared.b64 [%0], 1; fence.proxy.async; elect.sync _|p, -1;"
                 "@p mbarrier.arrive.expect_tx.shared.b64 _, [%0], 64;"
                 "@p cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0+128], [%1, {%0,%0}], [%0];"
                 "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0+128], [%1], 64, [%0];"
                 "again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again;"
                 "stmatrix.sync.aligned.m8n8.x2.shared.b16 [%2], {%0,%2}; prefetch.tensormap [%1];"
                 "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {%0,%0}], [%0]; cp.async.bulk.commit_group;"
                 "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%1, {%0,%0}], [%0];"
                 "cp.async.bulk.prefetch.tensor.2d.L2.global [%1, {%0,%0}]; griddepcontrol.wait;"
                 "griddepcontrol.launch_dependents; cp.async.bulk.wait_group 0;"
                 "barrier.cluster.arrive; barrier.cluster.wait;}" ::"r"(at), "l"(map), "r"(own));
#endif
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
    asm volatile("wgmma.fence.sync.aligned;"
                 "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, %4, %4, 1, 1, 1, 0, 0;"
                 "wgmma.mma_async.sync.aligned.m64n8k32.f32.e4m3.e4m3 {%0,%1,%2,%3}, %4, %4, 1, 1, 1;"
                 "wgmma.mma_async.sync.aligned.m64n8k32.s32.s8.s8 {%0,%1,%2,%3}, %4, %4, 1;"
                 "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, {%0,%1,%2,%3}, %4, 1, 1, 1, 0;"
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : "+r"(x), "+r"(y), "+r"(z), "+r"(w) : "l"(map));
#endif
#ifdef __CUDA_ARCH_FEAT_SM100_ALL
    asm volatile("{.reg .pred p; setp.ne.b32 p, %2, 0; tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%2], 32;"
                 "tcgen05.mma.cta_group::1.kind::f16 [%2], %3, %3, %2, p; tcgen05.mma.cta_group::1.kind::i8 [%2], %3, %3, %2, p;"
                 "tcgen05.mma.cta_group::1.kind::f8f6f4 [%2], %3, %3, %2, p; tcgen05.cp.cta_group::1.128x256b [%2], %3;"
                 "tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%3];"
                 "tcgen05.ld.sync.aligned.32x32b.x2.b32 {%0,%1}, [%2]; tcgen05.st.sync.aligned.32x32b.x2.b32 [%2], {%0,%1};"
                 "tcgen05.dealloc.cta_group::1.sync.aligned.b32 %2, 32;}" : "+r"(x), "+r"(y) : "r"(at), "l"(map));
    float2* pair = (float2*)d;
    pair[2] = __fmul2_rn(__fadd2_rn(pair[3], pair[4]), __ffma2_rn(pair[5], pair[6], pair[7]));
#endif
    p[0] = x + y + z + w + s[x];
}

// Blackwell does such arithmetic on parameters once for the warp.
__global__ void uniform(float* p, float a, float b, int n, int m) {
    for (int i = blockIdx.x; i < min(n, m); i += abs(m)) {
        float c = a * i + b, d = fminf(c * a, b + i);
        p[threadIdx.x + int(c > d ? c : floorf(d)) + (i << 8 >> 20)] *= c + d;
    }
}

#if __CUDA_ARCH__ >= 1000
__global__ void widest(double4_32a* p) { p[threadIdx.x + 3] = p[threadIdx.x * 2 + 5], p[int(threadIdx.x) - 9] = p[-7]; }
#endif
