// The state of a thread or of the process that Python reaches through `torch.autocast` and `torch.get_rng_state`.
#pragma once
#include <ATen/autocast_mode.h>
#include <c10/util/ScopeExit.h>
#include <torch/types.h>

namespace __layer {

// With no dtype, it turns autocast off.
inline void with_autocast(std::optional<c10::ScalarType> dtype, const std::function<void()> &work) {
    TORCH_CHECK_TYPE(!dtype || dtype == c10::kBFloat16 || dtype == c10::kHalf, "autocast takes kBFloat16 or kHalf, not ", *dtype);
    auto entered = [&](c10::DeviceType device) {
        auto restore = [device, was_on = at::autocast::is_autocast_enabled(device), former = at::autocast::get_autocast_dtype(device)] {
            at::autocast::set_autocast_enabled(device, was_on);
            at::autocast::set_autocast_dtype(device, former);
        };
        at::autocast::set_autocast_enabled(device, dtype.has_value());
        if (dtype) at::autocast::set_autocast_dtype(device, *dtype);
        return c10::make_scope_exit(restore);
    };
    auto cpu = entered(c10::kCPU), gpu = entered(c10::kCUDA);
    // The cache would give a weight's cast from before an optimizer's step, or from under `no_grad`.
    auto cache = c10::make_scope_exit([was_on = at::autocast::is_autocast_cache_enabled()] { at::autocast::set_autocast_cache_enabled(was_on); });
    at::autocast::set_autocast_cache_enabled(false);
    work();
}

namespace detail {

// The CPU's, then each GPU's.
inline std::vector<at::Generator> default_generators() {
    std::vector<at::Generator> all{at::globalContext().defaultGenerator(c10::kCPU)};
    for (int gpu = 0; at::hasCUDA() && gpu < int(at::getNumGPUs()); ++gpu)
        all.push_back(at::globalContext().defaultGenerator(c10::Device(c10::kCUDA, gpu)));
    return all;
}

}  // namespace detail

inline std::vector<at::Tensor> random_states() {
    std::vector<at::Tensor> states;
    for (at::Generator &generator : detail::default_generators()) {
        std::lock_guard lock(generator.mutex());
        states.push_back(generator.get_state());
    }
    return states;
}

// A run may go on with fewer GPUs, or with more.
inline void set_random_states(at::TensorList states) {
    auto generators = detail::default_generators();
    for (size_t at = 0; at != std::min(states.size(), generators.size()); ++at) {
        std::lock_guard lock(generators[at].mutex());
        generators[at].set_state(states[at]);
    }
}

}  // namespace __layer
