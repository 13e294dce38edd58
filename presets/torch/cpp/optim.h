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

// What Python's one-cycle schedule calls the momentum.
inline void set_momentum(torch::optim::Optimizer &optimizer, double momentum) {
    using namespace torch::optim;
    for (auto &group : optimizer.param_groups()) {
        if (auto *sgd = dynamic_cast<SGDOptions *>(&group.options())) sgd->momentum(momentum);
        if (auto *rmsprop = dynamic_cast<RMSpropOptions *>(&group.options())) rmsprop->momentum(momentum);
        if (auto *adam = dynamic_cast<AdamOptions *>(&group.options())) std::get<0>(adam->betas()) = momentum;
        if (auto *adamw = dynamic_cast<AdamWOptions *>(&group.options())) std::get<0>(adamw->betas()) = momentum;
    }
}

inline std::vector<at::Tensor> parameters_of(const torch::optim::Optimizer &optimizer) {
    std::vector<at::Tensor> all;
    for (const auto &group : optimizer.param_groups()) all.insert(all.end(), group.params().begin(), group.params().end());
    return all;
}

// The archive as bytes, to go inside another file.
inline at::Tensor bytes_of(torch::serialize::OutputArchive &archive) {
    std::string bytes;
    archive.save_to([&](const void *part, size_t size) { return bytes.append((const char *)part, size), size; });
    return at::from_blob(bytes.data(), {int64_t(bytes.size())}, at::kByte).clone();
}

inline void read_bytes(torch::serialize::InputArchive &archive, const at::Tensor &bytes) {
    at::Tensor dense = bytes.cpu().contiguous();
    archive.load_from((const char *)dense.const_data_ptr<uint8_t>(), dense.numel());
}

}  // namespace __layer
