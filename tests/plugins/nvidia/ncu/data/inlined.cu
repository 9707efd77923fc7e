// inlined.sm_86.cubin and inlined.sm_100.cubin are this file, built by CUDA 13.0 in a folder named /src:
//     nvcc -cubin -lineinfo -arch=sm_86 inlined.cu
__device__ float record(float* total, float x) {
    return atomicAdd(total, x) * 3.0f;
}

__global__ void first(float* p) { p[threadIdx.x] = __ldg(p + 1000); }

__global__ void second(float* p) {
    float x = p[threadIdx.x];
    x += __shfl_xor_sync(~0u, x, 1);
    x += record(p + 99, x);
    p[threadIdx.x] = x;
}
