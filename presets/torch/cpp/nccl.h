// The NCCL back end as a pointer to its base.
#pragma once
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>

namespace __layer {

inline c10::intrusive_ptr<c10d::Backend> nccl_backend(c10::intrusive_ptr<c10d::Store> store, int rank, int world_size,
                                                      std::chrono::milliseconds timeout) {
    auto options = c10d::ProcessGroupNCCL::Options::create();
    options->timeout = timeout;
    return c10::make_intrusive<c10d::ProcessGroupNCCL>(store, rank, world_size, options);
}

}  // namespace __layer
