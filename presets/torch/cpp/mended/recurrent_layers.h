// libtorch's recurrent layers take only batches. These also take one sequence, as Python's do.
#pragma once
#include <torch/nn.h>

namespace __layer {

// A state has its batch second.
template <class Change> at::Tensor each_state(const at::Tensor &state, Change change) { return state.defined() ? change(state) : state; }

template <class Change> auto each_state(const std::tuple<at::Tensor, at::Tensor> &states, Change change) {
    return std::tuple(each_state(std::get<0>(states), change), each_state(std::get<1>(states), change));
}

template <class Change> auto each_state(const std::optional<std::tuple<at::Tensor, at::Tensor>> &states, Change change) {
    return states ? std::optional(each_state(*states, change)) : states;
}

template <class Layer, class State> auto recur(Layer &layer, const at::Tensor &input, const State &state) {
    if (input.dim() != 2) return layer.forward(input, state);
    int batch = layer.options_base.batch_first() ? 0 : 1;
    auto [output, last] = layer.forward(input.unsqueeze(batch), each_state(state, [](const at::Tensor &it) { return it.unsqueeze(1); }));
    return std::tuple(output.squeeze(batch), each_state(last, [](const at::Tensor &it) { return it.squeeze(1); }));
}

// A cell's state has its batch first. libtorch adds none to the state that it makes for one input.
template <class Cell, class State> auto step_cell(Cell &cell, const at::Tensor &input, const State &state) {
    if (input.dim() != 1) return cell.forward(input, state);
    auto next = cell.forward(input.unsqueeze(0), each_state(state, [](const at::Tensor &it) { return it.unsqueeze(0); }));
    return each_state(next, [](const at::Tensor &it) { return it.squeeze(0); });
}

}  // namespace __layer
