#pragma once
#include <ATen/core/Tensor.h>

namespace boxes {

/// The area of each row `left, top, right, bottom`, times `scale`.
at::Tensor areas(const at::Tensor &corners, const at::Scalar &scale = 1);

/// The rows, cut into groups of these lengths.
std::vector<at::Tensor> group(const at::Tensor &corners, at::IntArrayRef lengths);

}  // namespace boxes
