#include "boxes.h"

namespace boxes {

at::Tensor areas(const at::Tensor &corners, const at::Scalar &scale) {
    TORCH_CHECK(corners.dim() == 2 && corners.size(1) == 4, "each box needs four numbers");
    return corners.narrow(1, 2, 2).sub(corners.narrow(1, 0, 2)).prod(1).mul(scale);
}

std::vector<at::Tensor> group(const at::Tensor &corners, at::IntArrayRef lengths) {
    return corners.split_with_sizes(lengths);
}

}  // namespace boxes
