// libtorch adds an attention mask to the scores whatever its dtype, so a boolean one does not mask. These do as Python.
#pragma once
#include <torch/nn.h>

namespace __layer {

inline at::Tensor additive(const at::Tensor &mask, const at::Tensor &query) {
    if (!mask.defined() || mask.is_floating_point()) return mask;
    TORCH_CHECK_TYPE(mask.scalar_type() == at::kBool, "an attention mask is boolean or floating-point, not ", mask.dtype());
    return at::zeros_like(mask, query.scalar_type()).masked_fill_(mask, -std::numeric_limits<double>::infinity());
}

inline auto attend(torch::nn::MultiheadAttentionImpl &layer, const at::Tensor &query, const at::Tensor &key,
                   const at::Tensor &value, const at::Tensor &padding, bool needs_weights, const at::Tensor &mask,
                   bool averages) {
    return layer.forward(query, key, value, padding, needs_weights, additive(mask, query), averages);
}

inline auto attend(const at::Tensor &query, const at::Tensor &key, const at::Tensor &value,
                   torch::nn::functional::MultiheadAttentionForwardFuncOptions options) {
    options.attn_mask(additive(options.attn_mask(), query));
    return torch::nn::functional::multi_head_attention_forward(query, key, value, options);
}

template <class Encoder>
at::Tensor encode(Encoder &encoder, const at::Tensor &source, const at::Tensor &mask, const at::Tensor &padding) {
    return encoder.forward(source, additive(mask, source), padding);
}

template <class Decoder, class... Padding>
at::Tensor decode(Decoder &decoder, const at::Tensor &target, const at::Tensor &memory, const at::Tensor &target_mask,
                  const at::Tensor &memory_mask, const Padding &...padding) {
    return decoder.forward(target, memory, additive(target_mask, target), additive(memory_mask, target), padding...);
}

template <class... Padding>
at::Tensor transform(torch::nn::TransformerImpl &model, const at::Tensor &source, const at::Tensor &target,
                     const at::Tensor &source_mask, const at::Tensor &target_mask, const at::Tensor &memory_mask,
                     const Padding &...padding) {
    return model.forward(source, target, additive(source_mask, source), additive(target_mask, target),
                         additive(memory_mask, target), padding...);
}

// These options make the layer, which divides by the number of heads.
template <class Options, class LayerOptions> Options stack_of(const LayerOptions &layer, int64_t layers) {
    TORCH_CHECK_VALUE(layer.nhead() > 0, "a layer needs at least one head");
    return Options(layer, layers);
}

}  // namespace __layer
