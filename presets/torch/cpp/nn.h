// The members of `Module` and `Sequential` that are templates over a module's type.
#pragma once
#include <torch/nn.h>

#include "mended/module.h"

namespace __layer {

namespace detail {

inline std::shared_ptr<torch::nn::Module> share(const torch::nn::Module &module) {
    auto shared = const_cast<torch::nn::Module &>(module).weak_from_this().lock();
    TORCH_CHECK(shared, "the module must be made by its holder, such as nn::Linear, or by Module::container");
    return shared;
}

template <class... Holders> bool push_as(torch::nn::SequentialImpl &sequence, const std::shared_ptr<torch::nn::Module> &layer) {
    auto push = [&](auto typed) { return typed && (sequence.push_back(std::move(typed)), true); };
    return (push(std::dynamic_pointer_cast<typename Holders::ContainedType>(layer)) || ...);
}

inline void refuse_cycle(const torch::nn::Module &parent, const torch::nn::Module &child) {
    TORCH_CHECK(is_no_cycle(parent, child), "a module cannot contain itself");
}

}  // namespace detail

inline void register_module(torch::nn::Module &parent, std::string name, const torch::nn::Module &child) {
    detail::refuse_cycle(parent, child);
    parent.register_module(std::move(name), detail::share(child));
}

// A tied tensor has all its names here.
inline std::vector<std::pair<std::string, at::Tensor>> state_of(const torch::nn::Module &module) {
    auto state = module.named_parameters().pairs();
    for (const auto &buffer : module.named_buffers()) state.push_back(buffer.pair());
    return state;
}

inline void push_layer(torch::nn::SequentialImpl &sequence, const torch::nn::Module &layer) {
    using namespace torch::nn;
    detail::refuse_cycle(sequence, layer);
    bool is_pushed = detail::push_as<
        Functional, Identity, Linear, Flatten, Unflatten, Embedding, Conv1d, Conv2d, Conv3d, BatchNorm1d, BatchNorm2d,
        BatchNorm3d, GroupNorm, LayerNorm, Dropout, Dropout2d, MaxPool1d, MaxPool2d, AvgPool1d, AvgPool2d,
        AdaptiveAvgPool2d, Upsample, ReLU, LeakyReLU, GELU, SiLU, Sigmoid, Tanh, Softmax, LogSoftmax>(
        sequence, detail::share(layer));
    TORCH_CHECK(is_pushed, "a Sequential cannot hold a ", layer.name(), " from Rust; call it from a module of your own");
}

inline at::Tensor forward_layers(torch::nn::SequentialImpl &sequence, const at::Tensor &input) {
    return sequence.forward(input);
}

}  // namespace __layer
