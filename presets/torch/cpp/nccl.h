// The NCCL back end as a pointer to its base.
#pragma once
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>

namespace __layer {

inline c10::intrusive_ptr<c10d::Backend> nccl_backend(c10::intrusive_ptr<c10d::Store> store, int rank, int world_size,
                                                      std::chrono::milliseconds timeout) {
    auto options = c10d::ProcessGroupNCCL::Options::create();
    options->timeout = timeout;
    auto backend = c10::make_intrusive<c10d::ProcessGroupNCCL>(store, rank, world_size, options);
    // As it comes, its watchdog ends the process when a rank fails. Otherwise only a variable chooses these.
    struct Open : c10d::ProcessGroupNCCL {
        using ProcessGroupNCCL::asyncErrorHandling_, ProcessGroupNCCL::blockingWait_;
    };
    (*backend).*&Open::asyncErrorHandling_ = c10d::CleanUpOnly;
    (*backend).*&Open::blockingWait_ = true;
    return backend;
}

}  // namespace __layer
