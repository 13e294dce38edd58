// The recurrent operators index their lists of states and weights unchecked, and oneDNN takes their sizes on trust.
#pragma once
#include <algorithm>
#include <climits>

#include "call.h"
#include "tensor.h"

namespace __layer::detail {

// Whether the weights are those of a recurrent layer that takes `width` numbers, and has these states.
inline bool are_weights(const Call &call, int64_t gates, int64_t width, int64_t directions, const std::vector<at::Tensor> &states) {
    std::vector<at::Tensor> weights = call["params"].toTensorVector();
    int64_t emitted = states.front().size(2), hidden = states.back().size(2);
    size_t next = 0;
    auto is_next = [&](c10::IntArrayRef sizes) { return next < weights.size() && weights[next++].sizes() == sizes; };
    for (int64_t cell = 0; cell < states.front().size(0); ++cell) {
        if (!is_next({gates * hidden, cell < directions ? width : emitted * directions}) || !is_next({gates * hidden, emitted})) return false;
        if (call["has_biases"].toBool() && !(is_next(gates * hidden) && is_next(gates * hidden))) return false;
        if (emitted != hidden && !is_next({emitted, hidden})) return false;
    }
    return next == weights.size();
}

template <int gates> void check_recurrence(Call &call) {
    const at::Tensor &input = call.at(0).toTensor();
    bool is_packed = call.parameters()[1].name() == "batch_sizes";
    call.require(input.dim() == (is_packed ? 2 : 3), "the input must have three dimensions, or two if it is packed");
    if (is_packed) call.require(are_batch_sizes(call.tensor("batch_sizes")), "there must be at least one batch size");
    int64_t batch = is_packed ? call.tensor("batch_sizes")[0].item<int64_t>() : input.size(call["batch_first"].toBool() ? 0 : 1);
    int64_t layers = call["num_layers"].toInt(), directions = call["bidirectional"].toBool() ? 2 : 1;
    std::vector<at::Tensor> states = call["hx"].isTensor() ? std::vector{call.tensor("hx")} : call["hx"].toTensorVector();
    auto fits = [&](const at::Tensor &state) { return state.dim() == 3 && state.size(0) == layers * directions && state.size(1) == batch; };
    call.require(0 < layers && layers < INT_MAX && !states.empty() && std::ranges::all_of(states, fits),
                 "a state must have the sizes [layers * directions, batch, features]");
    call.require(are_weights(call, gates, input.size(-1), directions, states), "the weights do not have the sizes that the input and the state need");
}

}  // namespace __layer::detail
