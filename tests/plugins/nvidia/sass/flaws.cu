// Constructed: each kernel has one flaw, which its instance <true> lacks. A comment names the cause on the guilty line.
// They are for blocks of 256 threads, or of 32 x 8, and are never run. After a change, run data/make.sh.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cstdint>

#define KERNEL template <bool fixed> __global__ void
#define BOTH(name) (void*)name<false>, (void*)name<true>
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL row_sums(const float* in, float* out, int n) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[fixed ? k * n + THREAD : THREAD * n + k]; // uncoalesced-access
    out[THREAD] = sum;
}

KERNEL own_chunk(const float* in, float* out, int chunk) {
    for (int k = 0; k < chunk; ++k) {
        size_t i = fixed ? size_t(k) * gridDim.x * blockDim.x + THREAD : size_t(THREAD) * chunk + k;
        out[i] = 2 * in[i]; // uncoalesced-access
    }
}

KERNEL swapped_axes(float* image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[fixed ? y * width + x : x * height + y] += 1; // uncoalesced-access
}

KERNEL shifted_copy(const float* in, float* out) {
    out[THREAD + !fixed] = in[THREAD + !fixed]; // misaligned-access
}

KERNEL short_copy(const short* in, short* out, int n) {
    if (THREAD >= n) return;
    if (fixed) ((int4*)out)[THREAD] = ((const int4*)in)[THREAD];
    else out[THREAD] = in[THREAD]; // narrow-access
}

KERNEL interleaved_tree(const float* in, float* out) {
    __shared__ float part[2048];
    for (int k = threadIdx.x; k < 2048; k += 256) part[k] = in[blockIdx.x * 256 + k % 256];
    for (int step = 1, count = 1024; count > 0; step *= 2, count /= 2) {
        __syncthreads();
        for (int t = threadIdx.x; t < count; t += 256)
            part[fixed ? t : 2 * step * t] += part[fixed ? t + count : 2 * step * t + step]; // bank-conflicts
    }
    if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}

KERNEL private_rows(const double* in, double* out, int steps) {
    __shared__ double rows[256][fixed ? 17 : 16];
    double x = in[THREAD];
    for (int k = 0; k < steps; ++k) x += (rows[threadIdx.x][k & 15] += x); // bank-conflicts
    out[THREAD] = x;
}

KERNEL window(const float* in, const float* taps, float* out) {
    __shared__ float tile[256 + 32], weights[32];
    if (fixed) {
        tile[threadIdx.x] = in[THREAD];
        if (threadIdx.x < 32) tile[256 + threadIdx.x] = in[THREAD + 256], weights[threadIdx.x] = taps[threadIdx.x];
        __syncthreads();
    }
    float sum = 0;
    for (int k = 0; k < 32; ++k) sum += fixed ? tile[threadIdx.x + k] * weights[k] : in[THREAD + k] * taps[k]; // poor-reuse
    out[THREAD] = sum;
}

KERNEL all_pairs(const float2* bodies, float* out, int n) {
    __shared__ float2 tile[256];
    float2 own = bodies[THREAD];
    float sum = 0;
    for (int first = 0; first < n; first += 256) {
        if (fixed) __syncthreads(), tile[threadIdx.x] = bodies[first + threadIdx.x], __syncthreads();
        for (int k = 0; k < 256; ++k) {
            float2 other = fixed ? tile[k] : bodies[first + k]; // poor-reuse
            sum += own.x * other.x + own.y * other.y;
        }
    }
    out[THREAD] = sum;
}

KERNEL private_bins(const int* in, int* out, int n) {
    int bins[8] = {};
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) {
        int bin = in[i] & 7;
        if (!fixed) ++bins[bin]; // local-memory
        else for (int k = 0; k < 8; ++k) bins[k] += bin == k;
    }
    for (int k = 0; k < 8; ++k) out[k * n + THREAD] = bins[k];
}

__constant__ float gains[1024];
KERNEL lane_table(float* data, int steps) {
    float x = data[THREAD];
    for (int k = 0; k < steps; ++k) x = x * gains[(fixed ? k : threadIdx.x + k) & 1023] + 1; // constant-access
    data[THREAD] = x;
}

KERNEL circle(float* radius) {
    float r = radius[THREAD];
    radius[THREAD] = fixed ? 3.14159f * r * r + 0.1f : 3.14159 * r * r + 0.1; // double-precision
}

KERNEL wrap_round(int* data, int steps, int size) {
    int x = data[THREAD];
    for (int k = 0; k < steps; ++k) x = fixed ? (x * 5 + k) & (size - 1) : (x * 5 + k) % size; // expensive-math
    data[THREAD] = x;
}

KERNEL long_index(const float* in, float* out, uint64_t columns, uint64_t rows) {
    uint64_t i = THREAD;
    out[i] = in[i] * (fixed ? blockIdx.y + blockIdx.z : i / columns % rows + i / (columns * rows)); // expensive-math
}

KERNEL squares(float* data, float power) {
    float x = data[THREAD];
    for (int k = 0; k < 16; ++k) x = fixed ? x * x + 1 : powf(x, power) + 1; // expensive-math
    data[THREAD] = x;
}

KERNEL waves(float* data, int steps) {
    float x = data[THREAD], sum = 0, turn = 1;
    for (int k = 0; k < steps; ++k) sum += fixed ? turn *= x : sinf(x * k); // expensive-math
    data[THREAD] = sum;
}

KERNEL normalise(float2* data, int steps) {
    float2 v = data[THREAD];
    for (int k = 0; k < steps; ++k) {
        float square = v.x * v.x + v.y * v.y, scale = fixed ? rsqrtf(square) : 1 / sqrtf(square); // expensive-math
        v = {v.x * scale + 1, v.y * scale + 2};
    }
    data[THREAD] = v;
}

KERNEL global_bins(const int* in, int* bins, int n) {
    __shared__ int own[256];
    if (fixed) own[threadIdx.x] = 0, __syncthreads();
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) atomicAdd(&(fixed ? own : bins)[in[i] & 255], 1); // atomic-contention
    if (fixed) __syncthreads(), atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

KERNEL shared_total(const float* in, float* out) {
    __shared__ float total;
    float x = in[THREAD];
    for (int step = 16; fixed && step > 0; step /= 2) x += __shfl_down_sync(~0u, x, step);
    if (!fixed || threadIdx.x % 32 == 0) atomicAdd(&total, x); // atomic-contention
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}

KERNEL one_thread_sums(const float* in, float* out) {
    __shared__ float part[256];
    float x = in[THREAD], sum = 0;
    for (int step = 16; fixed && step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
    part[threadIdx.x] = x;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int k = 0; k < 256; k += fixed ? 32 : 1) sum += part[k] * part[k]; // barrier-wait
        part[0] = sum;
    }
    __syncthreads();
    out[THREAD] = x * part[0];
}

KERNEL needless_barriers(float* data, int steps) {
    float x = data[THREAD];
    for (int k = 0; k < steps; ++k) {
        x = x * x + 0.1f;
        if (!fixed) __syncthreads(); // barrier-wait
    }
    data[THREAD] = x;
}

KERNEL odd_and_even(float2* data, int steps) {
    float2 v = data[THREAD];
    if ((fixed ? threadIdx.x / 32 : threadIdx.x) % 2) for (int k = 0; k < steps; ++k) v = {v.x * v.x + 1, v.y * 3 + 1}; else for (int k = 0; k < steps; ++k) v = {v.x * 2 - 1, v.y * v.y - 2}; // divergence
    data[THREAD] = v;
}

KERNEL uneven_trips(float2* data) {
    float2 v = data[THREAD];
    int steps = 64 * (1 + (fixed ? threadIdx.x / 32 : threadIdx.x % 32));
    for (int k = 0; k < steps; ++k) v = {v.x * v.x + 1, v.y * v.y + 2}; // divergence
    data[THREAD] = v;
}

#define STEPS(x_next, y_next) for (int k = 0; k < steps; ++k) v = {x_next, y_next}; break;
#define CASES case 0: STEPS(v.x * v.x, v.y + 1) case 1: STEPS(v.x + 2, v.y * v.y) case 2: STEPS(v.x * 3, v.y - 1) \
              case 3: STEPS(v.x - 4, v.y * 5) case 4: STEPS(v.x * 6 + 1, v.y + 7) case 5: STEPS(v.x + 8, v.y * 9 - 1)
KERNEL six_ways(float2* data, int steps) {
    float2 v = data[THREAD];
    switch ((fixed ? blockIdx.x : threadIdx.x) % 6) { CASES }; // divergence
    data[THREAD] = v;
}

KERNEL rolled(float* data) {
    __shared__ float taps[64];
    float x = taps[threadIdx.x % 64] = data[THREAD], sum = 0;
    __syncthreads();
#pragma unroll(fixed ? 64 : 1)
    for (int k = 0; k < 64; ++k) sum = sum * x + taps[k]; // excess-instructions
    data[THREAD] = sum;
}

KERNEL take_turns(const float4* in, float* out, int tiles) {
    __shared__ float4 tile[2][256];
    float a = 0, b = 0;
    for (int t = 0; t < tiles; ++t) {
        const float4* next = in + (blockIdx.x * tiles + t) * 256 + threadIdx.x;
        if (!fixed) tile[0][threadIdx.x] = *next; // no-overlap
        else __pipeline_memcpy_async(&tile[~t & 1][threadIdx.x], next, 16), __pipeline_commit(), __pipeline_wait_prior(1);
        __syncthreads();
        for (int k = 0; k < 32; ++k) {
            float4 v = tile[fixed ? t & 1 : 0][k + threadIdx.x / 32 * 32];
            a = a * v.x + v.y, b = b * v.z + v.w;
        }
        __syncthreads();
    }
    out[THREAD] = a + b;
}

KERNEL fenced(int* flags, const int* in) {
    for (int k = 0; k < 4; ++k) {
        flags[k * 65536 + THREAD] = in[k * 65536 + THREAD];
        if (!fixed) __threadfence_system(); // memory-fence
    }
}

void* kernels[] = {BOTH(row_sums), BOTH(own_chunk), BOTH(swapped_axes), BOTH(shifted_copy), BOTH(short_copy),
                   BOTH(interleaved_tree), BOTH(private_rows), BOTH(window), BOTH(all_pairs), BOTH(private_bins),
                   BOTH(lane_table), BOTH(circle), BOTH(wrap_round), BOTH(long_index), BOTH(squares), BOTH(waves),
                   BOTH(normalise), BOTH(global_bins), BOTH(shared_total), BOTH(one_thread_sums),
                   BOTH(needless_barriers), BOTH(odd_and_even), BOTH(uneven_trips), BOTH(rolled), BOTH(take_turns),
                   BOTH(fenced), BOTH(six_ways)};
