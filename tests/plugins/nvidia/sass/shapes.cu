// Constructed: kernels whose counts and accesses follow from arithmetic. They are never run.
// After a change, run data/make.sh.
#define KERNEL extern "C" __global__ void
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL strides(const float* in, float* out) {
    float sum = in[THREAD];
    sum += in[1000000 + 3 * THREAD];
    sum += in[2000000 + blockIdx.x];
    out[THREAD + 1] = sum;
}

KERNEL product(const float* a, const float* b, float* c, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; ++k) {
        float x = a[row * n + k];
        sum += x * b[k * n + column];
    }
    c[row * n + column] = sum;
}

KERNEL gather(const int* index, const float* in, float* out) {
    out[THREAD] = in[index[THREAD]];
    out[1000000 + THREAD] = in[index[blockIdx.x] + threadIdx.x];
}

KERNEL banks(float* out) {
    __shared__ __align__(16) float words[4096];
    int lane = threadIdx.x % 32;
    words[threadIdx.x] = out[THREAD];
    __syncthreads();
    float sum = words[lane * 32];
    sum += words[lane * 33];
    sum += words[lane * 32 + (5 ^ lane)];
    sum += words[lane * 4 + 1];
    float4 wide = ((float4*)words)[lane * 2];
    out[THREAD] = sum + wide.x * wide.y + wide.z * wide.w;
}

KERNEL counted(float* data) {
    float x = data[THREAD];
#pragma unroll 1
    for (int outer = 0; outer < 1000; outer += 10)
#pragma unroll 1
        for (int inner = 500; inner > 0; --inner) x = x * x + inner;
#pragma unroll 1
    for (unsigned step = blockDim.x / 2; step > 0; step /= 2)
        if (threadIdx.x < step) data[threadIdx.x] = x;
    if (threadIdx.x % 4 == 0) data[5000 + THREAD] = x;
    if (threadIdx.x < 32) atomicAdd(data, x);
}

KERNEL divided(float* data) {
    unsigned width = blockDim.x / 16;
    data[threadIdx.x / width + threadIdx.x % width * 64] = 1;
}

KERNEL branching(const int* kind, float* data, int steps) {
    float x = data[THREAD];
    if (kind[THREAD] > 2)
        for (int k = 0; k < steps; ++k) x = x * x + 1;
    data[THREAD] = x * 3;
}

KERNEL filter(const float* in, float* out, int width, int side) {
    float sum = 0;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) sum += in[y * width + x + THREAD];
    out[THREAD] = sum;
}

KERNEL by_table(float* data) {
    float* own = data + THREAD;
    asm volatile("{ cases: .branchtargets a, b, c, d; brx.idx %1, cases;"
                 "a: st.global.f32 [%0], 1.0; bra end; b: red.global.add.f32 [%0], 2.0; bra end;"
                 "c: st.global.u8 [%0], 3; bra end; d: st.global.u16 [%0], 4; end: }" ::"l"(own), "r"(threadIdx.x % 4));
}
