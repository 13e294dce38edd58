// The members of `Module` and `Sequential` that are templates over a module's type.
#pragma once
#include <torch/nn.h>

#include "layers.h"
#include "mended/module.h"

namespace __layer {

namespace detail {

inline std::shared_ptr<torch::nn::Module> share(const torch::nn::Module &module) {
    auto shared = const_cast<torch::nn::Module &>(module).weak_from_this().lock();
    TORCH_CHECK(shared, "the module must be made by its holder, such as nn::Linear, or by Module::container");
    return shared;
}

}  // namespace detail

inline void refuse_cycle(const torch::nn::Module &parent, const torch::nn::Module &child) {
    TORCH_CHECK(is_no_cycle(parent, child), "a module cannot contain itself");
}

inline void register_module(torch::nn::Module &parent, std::string name, const torch::nn::Module &child) {
    refuse_cycle(parent, child);
    parent.register_module(std::move(name), detail::share(child));
}

// A tied tensor has all its names here.
inline std::vector<std::pair<std::string, at::Tensor>> state_of(const torch::nn::Module &module) {
    auto state = module.named_parameters().pairs();
    for (const auto &buffer : module.named_buffers()) state.push_back(buffer.pair());
    return state;
}

inline at::Tensor forward_layers(torch::nn::SequentialImpl &sequence, const at::Tensor &input) {
    return sequence.forward(input);
}

}  // namespace __layer
