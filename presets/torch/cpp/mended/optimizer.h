// What the preset calls in place of an optimizer's `step` and `load`.
#pragma once
#include <torch/optim.h>

#include <unordered_set>

namespace __layer {

// A parameter that was given twice would be stepped twice.
inline void untie(torch::optim::Optimizer &optimizer) {
    std::unordered_set<const void *> seen;
    for (auto &group : optimizer.param_groups())
        std::erase_if(group.params(), [&](const at::Tensor &it) { return !seen.insert(it.unsafeGetTensorImpl()).second; });
}

inline at::Tensor step_once(torch::optim::Optimizer &optimizer, torch::optim::Optimizer::LossClosure closure) {
    untie(optimizer);
    return optimizer.step(std::move(closure));
}

// A file may list a tied parameter twice. This puts a stand-in at each such place, so that the others line up.
inline void make_room_for_ties(torch::optim::Optimizer &optimizer, torch::serialize::InputArchive &archive) {
    torch::serialize::InputArchive groups, group;
    if (!archive.try_read("param_groups", groups)) return;
    std::unordered_set<std::string> seen;
    for (size_t number = 0; number != optimizer.param_groups().size(); ++number) {
        if (!groups.try_read("param_groups/" + std::to_string(number), group)) return;
        auto &own = optimizer.param_groups()[number].params();
        c10::IValue key;
        for (size_t at = 0; at <= own.size() && group.try_read("params/" + std::to_string(at), key); ++at)
            if (!seen.insert(key.toStringRef()).second) own.insert(own.begin() + at, at::empty({0}));
    }
}

// A tensor of the state that has its parameter's sizes, if there is one.
inline at::Tensor running_value(const torch::optim::OptimizerParamState &state) {
    using namespace torch::optim;
    if (auto *sgd = dynamic_cast<const SGDParamState *>(&state)) return sgd->momentum_buffer();
    if (auto *adam = dynamic_cast<const AdamParamState *>(&state)) return adam->exp_avg();
    if (auto *adamw = dynamic_cast<const AdamWParamState *>(&state)) return adamw->exp_avg();
    if (auto *adagrad = dynamic_cast<const AdagradParamState *>(&state)) return adagrad->sum();
    if (auto *rmsprop = dynamic_cast<const RMSpropParamState *>(&state)) return rmsprop->square_avg();
    return {};
}

// libtorch's takes a state of any sizes, and stops halfway at an error.
inline void load_optimizer(torch::optim::Optimizer &optimizer, torch::serialize::InputArchive &archive) {
    untie(optimizer);
    auto groups = optimizer.param_groups();
    auto state = std::exchange(optimizer.state(), {});
    try {
        make_room_for_ties(optimizer, archive);
        optimizer.load(archive);
        auto loaded = std::exchange(optimizer.state(), {});
        for (size_t number = 0; number != groups.size(); ++number) {
            optimizer.param_groups()[number].params() = groups[number].params();
            for (const at::Tensor &parameter : groups[number].params()) {
                auto &saved = loaded[parameter.unsafeGetTensorImpl()];
                if (!saved) continue;
                at::Tensor value = running_value(*saved);
                TORCH_CHECK(!value.defined() || value.sizes() == parameter.sizes(), "the file has a state of the sizes ",
                            value.sizes(), " for a parameter of ", parameter.sizes());
                optimizer.state()[parameter.unsafeGetTensorImpl()] = std::move(saved);
            }
        }
    } catch (...) {
        optimizer.param_groups().swap(groups);
        optimizer.state().swap(state);
        throw;
    }
}

}  // namespace __layer
