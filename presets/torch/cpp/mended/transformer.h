// The Transformer layers, over the attention that takes masks as Python's does.
#pragma once
#include "attention.h"

namespace __layer {

inline at::Tensor attended(torch::nn::MultiheadAttention &heads, const at::Tensor &query, const at::Tensor &memory,
                           const at::Tensor &mask, const at::Tensor &padding) {
    return std::get<0>(attend(*heads, query, memory, memory, padding, false, mask, true));
}

template <class Layer> at::Tensor fed_forward(Layer &layer, const at::Tensor &input) {
    const auto &activation = layer.options.activation();
    at::Tensor wide = layer.linear1(input);
    if (std::holds_alternative<torch::enumtype::kReLU>(activation)) wide = at::relu(wide);
    else if (std::holds_alternative<torch::enumtype::kGELU>(activation)) wide = at::gelu(wide);
    else wide = std::get<2>(activation)(wide);
    return layer.linear2(layer.dropout(wide));
}

inline at::Tensor encode(torch::nn::TransformerEncoderLayerImpl &layer, at::Tensor x, const at::Tensor &mask, const at::Tensor &padding) {
    x = layer.norm1(x + layer.dropout1(attended(layer.self_attn, x, x, mask, padding)));
    return layer.norm2(x + layer.dropout2(fed_forward(layer, x)));
}

inline at::Tensor encode(torch::nn::TransformerEncoderImpl &stack, at::Tensor x, const at::Tensor &mask, const at::Tensor &padding) {
    for (size_t at = 0; at != stack.layers->size(); ++at)
        x = encode(stack.layers->at<torch::nn::TransformerEncoderLayerImpl>(at), x, mask, padding);
    return stack.norm.is_empty() ? x : stack.norm.forward(x);
}

inline at::Tensor decode(torch::nn::TransformerDecoderLayerImpl &layer, at::Tensor x, const at::Tensor &memory, const at::Tensor &mask,
                         const at::Tensor &memory_mask, const at::Tensor &padding, const at::Tensor &memory_padding) {
    x = layer.norm1(x + layer.dropout1(attended(layer.self_attn, x, x, mask, padding)));
    x = layer.norm2(x + layer.dropout2(attended(layer.multihead_attn, x, memory, memory_mask, memory_padding)));
    return layer.norm3(x + layer.dropout3(fed_forward(layer, x)));
}

template <class... Rest> at::Tensor decode(torch::nn::TransformerDecoderImpl &stack, at::Tensor x, const Rest &...rest) {
    for (size_t at = 0; at != stack.layers->size(); ++at) x = decode(stack.layers->at<torch::nn::TransformerDecoderLayerImpl>(at), x, rest...);
    return stack.norm.is_empty() ? x : stack.norm.forward(x);
}

inline at::Tensor transform(torch::nn::TransformerImpl &model, const at::Tensor &source, const at::Tensor &target,
                            const at::Tensor &source_mask, const at::Tensor &mask, const at::Tensor &memory_mask,
                            const at::Tensor &source_padding, const at::Tensor &padding, const at::Tensor &memory_padding) {
    auto *encoder = model.encoder.ptr()->as<torch::nn::TransformerEncoder>();
    auto *decoder = model.decoder.ptr()->as<torch::nn::TransformerDecoder>();
    at::Tensor memory = encoder ? encode(*encoder, source, source_mask, source_padding) : model.encoder.forward(source, source_mask, source_padding);
    return decoder ? decode(*decoder, target, memory, mask, memory_mask, padding, memory_padding)
                   : model.decoder.forward(target, memory, mask, memory_mask, padding, memory_padding);
}

}  // namespace __layer
