// libtorch's attention adds a mask to the scores whatever its dtype, so a boolean one does not mask. It also lacks a mask for
// each head, a floating-point padding mask, and inputs with no batch. These do as Python.
#pragma once
#include <torch/nn.h>

namespace __layer {

using Attention = torch::nn::functional::MultiheadAttentionForwardFuncOptions;

inline at::Tensor additive(const at::Tensor &mask, const at::Tensor &query) {
    if (!mask.defined() || mask.is_floating_point()) return mask;
    TORCH_CHECK_TYPE(mask.scalar_type() == at::kBool, "an attention mask is boolean or floating-point, not ", mask.dtype());
    return at::zeros_like(mask, query.scalar_type()).masked_fill_(mask, -std::numeric_limits<double>::infinity());
}

inline void require_sizes(const char *name, const at::Tensor &tensor, at::IntArrayRef sizes) {
    TORCH_CHECK_VALUE(tensor.sizes() == sizes, "`", name, "` has the sizes ", tensor.sizes(), ", and needs ", sizes);
}

// The query, the key and the value, each as [batch, head, position, feature].
inline std::array<at::Tensor, 3> project(std::array<at::Tensor, 3> inputs, const Attention &it) {
    int64_t batch = inputs[0].size(1), width = it.embed_dim_to_check(), heads = it.num_heads();
    std::array<at::Tensor, 3> separate{it.q_proj_weight(), it.k_proj_weight(), it.v_proj_weight()};
    std::array<at::Tensor, 3> appended{at::Tensor(), it.bias_k(), it.bias_v()}, fixed{at::Tensor(), it.static_k(), it.static_v()};
    for (int at = 0; at != 3; ++at) {
        auto own = [&](const at::Tensor &all) { return all.defined() ? all.narrow(0, at * width, width) : all; };
        at::Tensor made = at::linear(inputs[at], it.use_separate_proj_weight() ? separate[at] : own(it.in_proj_weight()), own(it.in_proj_bias()));
        if (appended[at].defined()) made = at::cat({made, appended[at].repeat({1, batch, 1})});
        made = fixed[at].defined() ? fixed[at].reshape({batch, heads, fixed[at].size(1), width / heads})
                                   : made.reshape({made.size(0), batch, heads, width / heads}).permute({1, 2, 0, 3});
        inputs[at] = at && it.add_zero_attn() ? at::constant_pad_nd(made, {0, 0, 0, 1}) : made;
    }
    TORCH_CHECK_VALUE(inputs[1].size(2) == inputs[2].size(2), "the key and the value differ in length");
    return inputs;
}

// Both masks as one that can be added to the scores, which have these sizes. The last keys may be ones that `project` has added.
inline at::Tensor joined_mask(const at::Tensor &query, const at::Tensor &padding, at::IntArrayRef scores, const Attention &it) {
    int64_t batch = scores[0], heads = scores[1], added = it.bias_k().defined() + it.add_zero_attn(), keys = scores[3] - added;
    at::Tensor mask = additive(it.attn_mask(), query);
    if (mask.defined() && mask.dim() == 3) {
        require_sizes("attn_mask", mask, {batch * heads, scores[2], keys});
        mask = mask.reshape({batch, heads, scores[2], keys});
    } else if (mask.defined()) {
        require_sizes("attn_mask", mask, {scores[2], keys});
    }
    if (padding.defined()) {
        require_sizes("key_padding_mask", padding, {batch, keys});
        at::Tensor spread = additive(padding, query).reshape({batch, 1, 1, keys});
        mask = mask.defined() ? mask + spread : spread;
    }
    return mask.defined() && added ? at::constant_pad_nd(mask, {0, added}) : mask;
}

inline std::tuple<at::Tensor, at::Tensor> attend(const at::Tensor &query, const at::Tensor &key, const at::Tensor &value, const Attention &it) {
    bool has_batch = query.dim() == 3;
    TORCH_CHECK_VALUE((has_batch || query.dim() == 2) && key.dim() == query.dim() && value.dim() == query.dim(),
                      "the query, the key and the value all have two dimensions, or all three");
    TORCH_CHECK_VALUE(query.size(-1) == it.embed_dim_to_check(), "the query has ", query.size(-1), " features, not ", it.embed_dim_to_check());
    auto batched = [&](const at::Tensor &tensor, int at) { return has_batch || !tensor.defined() ? tensor : tensor.unsqueeze(at); };
    auto [q, k, v] = project({batched(query, 1), batched(key, 1), batched(value, 1)}, it);
    at::Tensor mask = joined_mask(query, batched(it.key_padding_mask(), 0), {q.size(0), q.size(1), q.size(2), k.size(2)}, it);
    double dropout = it.training() ? it.dropout_p() : 0;
    at::Tensor mixed, weights;
    if (it.need_weights()) {
        at::Tensor scores = at::matmul(q / std::sqrt(double(q.size(3))), k.transpose(2, 3));
        weights = at::dropout(at::softmax(mask.defined() ? scores + mask : scores, -1), dropout, true);
        mixed = at::matmul(weights, v);
        if (it.average_attn_weights()) weights = weights.mean(1);
        if (!has_batch) weights = weights.squeeze(0);
    } else {
        mixed = at::scaled_dot_product_attention(q, k, v, mask.defined() ? std::optional(mask) : std::nullopt, dropout);
    }
    return {at::linear(mixed.permute({2, 0, 1, 3}).reshape(query.sizes()), it.out_proj_weight(), it.out_proj_bias()), weights};
}

inline auto attend(torch::nn::MultiheadAttentionImpl &layer, const at::Tensor &query, const at::Tensor &key,
                   const at::Tensor &value, const at::Tensor &padding, bool needs_weights, const at::Tensor &mask,
                   bool averages) {
    const auto &own = layer.options;
    Attention it(own.embed_dim(), own.num_heads(), layer.in_proj_weight, layer.in_proj_bias, layer.bias_k, layer.bias_v,
                 own.add_zero_attn(), own.dropout(), layer.out_proj->weight, layer.out_proj->bias);
    it.training(layer.is_training()).key_padding_mask(padding).need_weights(needs_weights).attn_mask(mask).average_attn_weights(averages);
    it.use_separate_proj_weight(!layer._qkv_same_embed_dim);
    return attend(query, key, value, it.q_proj_weight(layer.q_proj_weight).k_proj_weight(layer.k_proj_weight).v_proj_weight(layer.v_proj_weight));
}

}  // namespace __layer
