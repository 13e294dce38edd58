extern "C" __global__ void saxpy(float a, const float *x, float *y, unsigned n) {
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n) y[at] += a * x[at];
}
