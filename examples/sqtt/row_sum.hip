// Each thread sums one column of a matrix. Every load is waited for before the next one is issued.
extern "C" __global__ void row_sum(const float* matrix, float* sums, int rows) {
    float sum = 0;
    for (int row = 0; row < rows; ++row) {
        const float value = matrix[row * 64 + threadIdx.x];
        sum += value;
    }
    sums[threadIdx.x] = sum;
}
