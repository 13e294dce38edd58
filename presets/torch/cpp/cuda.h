// The allocator indexes its devices unchecked, and has none until CUDA is first used.
#pragma once
#include <ATen/Context.h>
#include <c10/cuda/CUDAFunctions.h>

namespace __layer {

inline void require_gpu(c10::DeviceIndex device) {
    at::globalContext().lazyInitDevice(c10::kCUDA);
    TORCH_CHECK(0 <= device && device < c10::cuda::device_count(), "there is no GPU ", int(device));
}

}  // namespace __layer
