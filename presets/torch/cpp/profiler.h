// The profiler, which is begun and ended by separate calls, around one function.
#pragma once
#include <ATen/Context.h>
#include <ATen/record_function.h>
#include <torch/csrc/autograd/profiler_kineto.h>

namespace __layer {

inline void with_profiler(const std::string &path, const std::function<void()> &work) {
    using namespace torch::profiler::impl;
    static std::mutex only_one;
    TORCH_CHECK(!torch::autograd::profiler::profilerEnabled(), "the profiler is running already");
    std::lock_guard lock(only_one);
    ProfilerConfig config(ProfilerState::KINETO, true);
    std::set<ActivityType> activities{ActivityType::CPU};
    if (at::hasCUDA()) activities.insert(ActivityType::CUDA);
    torch::autograd::profiler::prepareProfiler(config, activities);
    torch::autograd::profiler::enableProfiler(config, activities);
    try {
        work();
    } catch (...) {
        torch::autograd::profiler::disableProfiler();
        throw;
    }
    torch::autograd::profiler::disableProfiler()->save(path);
}

inline void with_span(const std::string &name, const std::function<void()> &work) {
    RECORD_USER_SCOPE(name.c_str());
    work();
}

}  // namespace __layer
