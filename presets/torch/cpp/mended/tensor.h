// What the preset calls in place of libtorch's operators, and what it checks before them.
#pragma once
#include <torch/types.h>

namespace __layer {

// libtorch's own give the tensor's dtype, so that `0.5 - arange(3)` has integers. These are Python's.
inline at::Tensor number_minus(const c10::Scalar &number, const at::Tensor &tensor) { return at::rsub(tensor, number); }
inline at::Tensor number_over(const c10::Scalar &number, const at::Tensor &tensor) { return tensor.reciprocal().mul(number); }
inline at::Tensor number_modulo(const c10::Scalar &number, const at::Tensor &tensor) { return at::remainder(number, tensor); }

// Autograd sees a write through this, and so does not follow indices that were changed after it saved them.
inline at::Tensor watched_data(const at::TensorBase &tensor) { return at::Tensor(tensor.tensor_data()); }

// libtorch's own is `noexcept`, and throws for a negative index.
inline c10::TensorOptions on_cuda_device(const c10::TensorOptions &options, c10::DeviceIndex index) {
    return options.device(c10::Device(c10::kCUDA, index));
}
inline c10::TensorOptions on_cuda_device(c10::DeviceIndex index) { return on_cuda_device({}, index); }

// For this dtype `arange` divides by the step's whole part.
inline bool is_a_step(const c10::Scalar &step, std::optional<c10::ScalarType> dtype) {
    return dtype != c10::kLong || step.equal(0) || std::abs(step.toDouble()) >= 1;
}

// `range` does so for every dtype of integers.
inline bool is_a_range_step(const c10::Scalar &step, std::optional<c10::ScalarType> dtype) {
    return !dtype || !c10::isIntegralType(*dtype, false) || is_a_step(step, c10::kLong);
}

// With a memory format and the sizes that it has, a tensor gets dense strides and no more memory. A compressed
// sparse one keeps its indices for any batch.
inline bool can_be_resized(const at::Tensor &tensor, size_t dimensions, std::optional<c10::MemoryFormat> format) {
    if (tensor.layout() != c10::kStrided) return tensor.is_sparse() || (tensor.dim() == 2 && dimensions == 2);
    return !format || !tensor.has_storage() || (tensor.storage_offset() + tensor.numel()) * tensor.itemsize() <= tensor.storage().nbytes();
}

// Those of a packed sequence. libtorch reads the first, and then on through memory.
inline bool are_batch_sizes(const at::Tensor &sizes) { return sizes.dim() == 1 && sizes.numel() > 0 && sizes.is_contiguous(); }

inline bool have_one_length(const at::Tensor &key, const at::Tensor &value) {
    bool is_left_to_libtorch = key.is_nested() || value.is_nested() || key.dim() < 2 || value.dim() < 2;
    return is_left_to_libtorch || key.size(-2) == value.size(-2);
}

// Attention divides by the number of heads. With three dimensions, only grouped attention has any.
inline bool has_heads(const at::Tensor &tensor, bool is_grouped) {
    return tensor.is_nested() || tensor.dim() < (is_grouped ? 3 : 4) || tensor.size(-3) > 0;
}

// Whether each target that CTC reads is one of the classes. What pads them may be anything.
inline bool are_classes(const at::Tensor &targets, const at::Tensor &lengths, const at::Tensor &log_probs) {
    at::Tensor counts = lengths.to(targets.device()).reshape({-1, 1});
    if (targets.dim() == 1) counts = counts.sum();
    else if (targets.dim() != 2 || targets.size(0) != counts.size(0)) return true;
    at::Tensor is_read = at::arange(targets.size(-1), targets.options().dtype(at::kLong)) < counts;
    return !(is_read & ((targets < 0) | (targets >= log_probs.size(-1)))).any().item<bool>();
}

inline bool are_classes(const at::Tensor &targets, at::IntArrayRef lengths, const at::Tensor &log_probs) {
    return are_classes(targets, at::tensor(lengths, at::kLong), log_probs);
}

// libtorch asserts that the tensor is defined, where it cannot throw.
template <class Tensor> bool is_only_owner(const Tensor &tensor) noexcept { return tensor.defined() && tensor.is_uniquely_owned(); }

}  // namespace __layer
