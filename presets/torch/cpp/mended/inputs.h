// Inputs that Python's layers take, and libtorch's refuse or misread.
#pragma once
#include <torch/nn.h>

namespace __layer {

// The rows of a matrix are its bags, so there is no last offset. libtorch would drop the last bag.
inline at::Tensor embed_bags(const at::Tensor &input, const at::Tensor &weight, torch::nn::functional::EmbeddingBagFuncOptions options) {
    if (input.dim() == 2) options.include_last_offset(false);
    return torch::nn::functional::embedding_bag(input, weight, options);
}

inline at::Tensor embed_bags(torch::nn::EmbeddingBagImpl &layer, const at::Tensor &input, const at::Tensor &offsets, const at::Tensor &weights) {
    const torch::nn::EmbeddingBagOptions &own = layer.options;
    torch::nn::functional::EmbeddingBagFuncOptions options;
    options.offsets(offsets).per_sample_weights(weights).max_norm(own.max_norm()).norm_type(own.norm_type());
    options.scale_grad_by_freq(own.scale_grad_by_freq()).mode(own.mode()).sparse(own.sparse());
    return embed_bags(input, layer.weight, options.include_last_offset(own.include_last_offset()).padding_idx(own.padding_idx()));
}

// libtorch takes an input with an output size for a batch.
template <class Layer> at::Tensor convolve_transposed(Layer &layer, const at::Tensor &input, const std::optional<at::IntArrayRef> &output_size) {
    if (!output_size || input.dim() != layer.weight.dim() - 1) return layer.forward(input, output_size);
    at::IntArrayRef spatial = int64_t(output_size->size()) == input.dim() ? output_size->slice(1) : *output_size;
    return layer.forward(input.unsqueeze(0), spatial).squeeze(0);
}

}  // namespace __layer
