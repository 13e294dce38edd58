// Across a programmatic edge `add_one` starts early, and waits for `square` only when it needs its results.
// The two instructions are cudaTriggerProgrammaticLaunchCompletion and cudaGridDependencySynchronize, which
// NVRTC has only with the toolkit's headers.

extern "C" __global__ void square(unsigned *values, unsigned n) {
    asm volatile("griddepcontrol.launch_dependents;");
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n) values[at] *= values[at];
}

extern "C" __global__ void add_one(unsigned *values, unsigned n) {
    unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
    asm volatile("griddepcontrol.wait;" ::: "memory");
    if (at < n) values[at] += 1;
}
