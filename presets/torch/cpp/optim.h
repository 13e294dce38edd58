// An optimizer is shared with its scheduler, so it cannot lend its groups to be changed in place.
#pragma once
#include <torch/optim.h>

namespace __layer {

inline std::vector<double> learning_rates(const torch::optim::Optimizer &optimizer) {
    std::vector<double> rates;
    for (const auto &group : optimizer.param_groups()) rates.push_back(group.options().get_lr());
    return rates;
}

inline void set_learning_rate(torch::optim::Optimizer &optimizer, size_t group, double rate) {
    TORCH_CHECK_INDEX(group < optimizer.param_groups().size(), "the optimizer has no group ", group);
    optimizer.param_groups()[group].options().set_lr(rate);
}

}  // namespace __layer
