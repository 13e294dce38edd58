// Across a programmatic edge `add_one` starts early, and waits for `square` only when it needs its results.

extern "C" __global__ void square(unsigned *values, unsigned n) {
    cudaTriggerProgrammaticLaunchCompletion();
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n) values[at] *= values[at];
}

extern "C" __global__ void add_one(unsigned *values, unsigned n) {
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    cudaGridDependencySynchronize();
    if (at < n) values[at] += 1;
}
