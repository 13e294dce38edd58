// What the CPU's kernels take on trust. Without its check, each crashes or never returns.
#pragma once
#include <strings.h>

#include <algorithm>
#include <climits>

#include "call.h"
#include "recurrent_operators.h"

namespace __layer::detail {

using Check = void (*)(Call &);

inline bool has_any(const at::Tensor &mask) { return mask.any().item<bool>(); }

inline bool are_within(const c10::IValue &numbers, int64_t limit) {
    return std::ranges::all_of(numbers.toIntVector(), [&](int64_t it) { return -limit <= it && it <= limit; });
}

// Where `self` has the one integer that the processor cannot divide by -1. Undefined for a dtype that has none.
inline at::Tensor find_least_integer(const Call &call, c10::ScalarType dtype) {
    if (dtype != c10::kInt && dtype != c10::kLong) return {};
    return call.tensor("self").to(dtype) == (dtype == c10::kInt ? int64_t(INT32_MIN) : INT64_MIN);
}

inline void check_division(Call &call) {
    if (call["rounding_mode"].isNone() || call["rounding_mode"].toStringView() != "trunc") return;
    c10::ScalarType dtype = at::result_type(call.tensor("self"), call.tensor("other"));
    at::Tensor is_least = find_least_integer(call, dtype);
    call.require(!is_least.defined() || !has_any(is_least & (call.tensor("other").to(dtype) == -1)), "the least integer divided by -1 overflows");
}

inline void check_common_multiple(Call &call) {
    at::Tensor is_least = find_least_integer(call, at::result_type(call.tensor("self"), call.tensor("other")));
    call.require(!is_least.defined() || !has_any(is_least), "a multiple of the least integer overflows");
}

inline void check_average(Call &call) {
    bool is_negation = call["divisor_override"].toOptional<int64_t>() == -1;
    call.require(!is_negation || call.tensor("self").is_floating_point(), "the divisor of integers cannot be -1");
}

// The backward pass takes every index to be in a bag, and the forward pass checks only those that are.
inline void check_bags(Call &call) {
    call.require(uint64_t(call["mode"].toInt()) <= 2, "the mode must be 0 (sum), 1 (mean) or 2 (max)");
    at::Tensor offsets = call.tensor("offsets").flatten();
    int64_t indices = call.tensor("indices").numel(), count = offsets.numel();
    bool has_last = call["include_last_offset"].toBool();
    call.require(count > has_last || indices == 0, "there are indices, and no bag");
    if (count == 0) return;
    call.require(!has_any(offsets.diff() < 0), "the offsets must not decrease");
    call.require(!has_last || offsets[-1].item<int64_t>() == indices, "with include_last_offset, the last offset must be the number of indices");
}

// With dilation, a window can hold only padding. Its index then lies past the input.
template <int axes> void check_maxima(Call &call) {
    if (are_within(call["dilation"], 1) || call.tensor("self").dim() < axes) return;
    c10::IntArrayRef sizes = call.tensor("self").sizes();
    int64_t plane = c10::multiply_integers(sizes.slice(sizes.size() - axes));
    call.require(!has_any(call.tensor("indices") >= plane), "a window holds only padding, so it has no gradient");
}

// A coordinate that is NaN once it is scaled to pixels, and clipped or reflected, becomes any address.
inline void check_grid(Call &call) {
    enum { Zeros, Border, Reflection };
    int64_t padding = call["padding_mode"].toInt();
    if (call["interpolation_mode"].toInt() != 0 || padding == Zeros) return;
    auto [shorter, longer] = std::minmax({call.tensor("input").size(-1), call.tensor("input").size(-2)});
    const at::Tensor &grid = call.tensor("grid");
    call.require(!has_any(padding == Border ? grid.mul(shorter - 1).isnan() : ~grid.mul(longer).isfinite()), "the grid has a coordinate that is not finite");
}

inline void check_exponent(Call &call) { call.require(call["n"].toInt() != INT64_MIN, "the exponent cannot be negated"); }

// oneDNN's kernel for a gradient, which is also the one for a transposed convolution, crashes from a stride of about 2^14.
template <bool is_backward> void check_stride(Call &call) {
    call.require(!(is_backward || call["transposed"].toBool()) || are_within(call["stride"], 4096), "the stride must be at most 4096");
}

inline void check_padding(Call &call) { call.require(are_within(call["padding"], INT_MAX), "the padding is too large"); }

// A position in the input is one in the output over the scale. It has to fit an integer, and for a quantized tensor the input.
inline void check_scales(Call &call) {
    const at::Tensor &input = call.tensor("self");
    std::vector<int64_t> sizes = call["output_size"].toIntVector();
    for (size_t position = 0, axis = 0; position < call.parameters().size() && axis < sizes.size(); ++position) {
        if (!call.parameters()[position].name().starts_with("scales")) continue;
        double scale = call.at(position).toOptional<double>().value_or(0);
        double reach = input.is_quantized() ? input.size(2 + axis) : INT_MAX;
        call.require(!(scale > 0) || sizes[axis] <= reach * scale + 0.5, "the output is larger than its scale makes it");
        ++axis;
    }
}

inline void check_eigenvalues(Call &call) { call.require(!has_any(~call.tensor("self").isfinite()), "the input must have no infinity and no NaN"); }

inline void check_least_squares(Call &call) {
    bool is_by_svd = call["driver"].isString() && strcasecmp(call["driver"].toStringRef().c_str(), "gelss") == 0;
    call.require(!is_by_svd || call.tensor("b").numel() > 0 || call.tensor("self").numel() == 0, "the driver gelss needs at least one right-hand side");
}

inline void check_pivots(Call &call) {
    std::vector<int64_t> sizes = call.tensor("LU_data").sizes().vec();
    if (!call["unpack_pivots"].toBool() || sizes.size() < 2) return;
    sizes.end()[-2] = std::min(sizes.end()[-2], sizes.back());
    sizes.pop_back();
    call.require(call.tensor("LU_pivots").sizes() == sizes, "each matrix needs one pivot for each element of its diagonal");
}

inline void check_repeats(Call &call) { call.require(call.tensor("repeats").sum(c10::kDouble).item<double>() < 0x1p62, "the sum of the repeats overflows"); }

inline void check_trials(Call &call) { call.require(!has_any(call.tensor("count").isnan()), "a count is NaN"); }

inline void check_random_range(Call &call) {
    call.require(call["from"].toInt() < INT64_MAX || !call.tensor("self").is_floating_point(), "`from` is too large for floats");
}

inline void check_view(Call &call) { call.require(!call.tensor("self").is_quantized(), "a quantized tensor has no view as another dtype"); }

inline void check_copy(Call &call) { call.require(is_plain(call.tensor("self")), "the tensor must be dense"); }

inline void answer_for_no_rows(Call &call) {
    if (call.tensor("self").numel() == 0) call.answer(at::zeros_like(call.tensor("self")));
}

// The kernel reduces what `out` held before, unless that has room for every loss.
inline void make_room_for_losses(Call &call) {
    if (call["reduction"].toInt() != at::Reduction::None) call.tensor("out").resize_as_(call.tensor("self"));
}

// By the names of ATen's schemas. An overload that is not here calls one that is.
inline Check check_for(std::string_view schema) {
    static constexpr std::pair<std::string_view, Check> CHECKS[] = {
        {"div.Tensor_mode", check_division}, {"div_.Tensor_mode", check_division}, {"div.out_mode", check_division},
        {"lcm", check_common_multiple}, {"lcm_", check_common_multiple}, {"lcm.out", check_common_multiple},
        {"avg_pool2d", check_average}, {"avg_pool2d.out", check_average},
        {"avg_pool3d", check_average}, {"avg_pool3d.out", check_average},
        {"_embedding_bag", check_bags}, {"_embedding_bag_forward_only", check_bags},
        {"max_pool2d_with_indices_backward", check_maxima<2>}, {"max_pool3d_with_indices_backward", check_maxima<3>},
        {"grid_sampler_2d_backward", check_grid},
        {"lstm.input", check_recurrence<4>}, {"lstm.data", check_recurrence<4>},
        {"gru.input", check_recurrence<3>}, {"gru.data", check_recurrence<3>},
        {"rnn_tanh.input", check_recurrence<1>}, {"rnn_tanh.data", check_recurrence<1>},
        {"rnn_relu.input", check_recurrence<1>}, {"rnn_relu.data", check_recurrence<1>},
        {"matrix_power", check_exponent}, {"matrix_power.out", check_exponent},
        {"linalg_matrix_power", check_exponent}, {"linalg_matrix_power.out", check_exponent},
        {"convolution", check_stride<false>}, {"convolution_backward", check_stride<true>},
        {"replication_pad2d", check_padding}, {"replication_pad2d.out", check_padding},
        {"replication_pad3d", check_padding}, {"replication_pad3d.out", check_padding},
        {"_linalg_eigvals", check_eigenvalues}, {"linalg_eigvals.out", check_eigenvalues},
        {"linalg_lstsq.out", check_least_squares},
        {"lu_unpack", check_pivots}, {"lu_unpack.out", check_pivots},
        {"repeat_interleave.Tensor", check_repeats},
        {"binomial", check_trials},
        {"random_.from", check_random_range},
        {"view.dtype", check_view},
        {"copy", check_copy},
        {"_pdist_backward", answer_for_no_rows},
        {"binary_cross_entropy.out", make_room_for_losses},
    };
    bool is_resampling = schema.starts_with("upsample_") || schema.starts_with("_upsample_");
    if (is_resampling && !schema.ends_with(".vec") && !schema.ends_with(".vec_out") && schema.find("_backward") == schema.npos) return check_scales;
    auto *found = std::ranges::find(CHECKS, schema, &std::pair<std::string_view, Check>::first);
    return found == std::end(CHECKS) ? nullptr : found->second;
}

}  // namespace __layer::detail
