// An operator's `out` may be one of its inputs, or have any strides. Many kernels allow for neither, so they get copies.
#pragma once
#include <algorithm>

#include "call.h"

namespace __layer::detail {

enum class Outputs {
    // It has none, or its kernel checks them.
    Trusted,
    // The kernel follows their strides, unless one is 0.
    Strided,
    Contiguous,
};

inline Outputs outputs_of(const c10::OperatorHandle &op, std::string_view name) {
    const std::vector<c10::Argument> &parameters = op.schema().arguments();
    bool has_outputs = std::any_of(parameters.begin(), parameters.end(), [](auto &it) { return it.is_out(); });
    // `as_strided` reads the memory around its input, which a copy does not have.
    if (!has_outputs || name.starts_with("as_strided")) return Outputs::Trusted;
    for (std::string_view family : {"_pool", "_unpool", "_pad", "narrow_copy", "gelu", "tril", "triu"})
        if (name.find(family) != name.npos) return Outputs::Contiguous;
    return op.hasTag(at::Tag::pointwise) ? Outputs::Trusted : Outputs::Strided;
}

inline bool is_fit(const at::Tensor &output, Outputs needed) {
    if (!is_plain(output) || output.numel() == 0) return true;
    return std::ranges::count(output.strides(), 0) == 0 && (needed == Outputs::Strided || output.is_contiguous());
}

// Replaces each input that shares memory with `output`, since the kernel may resize or overwrite that first.
inline void copy_inputs_in(const at::Tensor &output, Call &call) {
    auto is_inside = [&](const c10::IValue &it) { return it.isTensor() && is_plain(it.toTensor()) && it.toTensor().is_alias_of(output); };
    for (size_t position = 0; position < call.parameters().size(); ++position) {
        c10::IValue &input = call.at(position);
        if (call.parameters()[position].alias_info()) continue;
        if (is_inside(input)) input = input.toTensor().clone();
        if (!input.isList() || std::ranges::none_of(input.toListRef(), is_inside)) continue;
        c10::impl::GenericList parts = input.toList().copy();
        for (size_t at = 0; at < parts.size(); ++at)
            if (is_inside(parts.get(at))) parts.set(at, parts.get(at).toTensor().clone());
        input = std::move(parts);
    }
}

inline void run_with_fit_outputs(Call &call, Outputs needed) {
    if (needed == Outputs::Trusted) return call.run();
    // The stand-in needs this handle: libtorch drops the arguments before it reads a tuple of references to them.
    struct Replacement {
        size_t result;
        at::Tensor output, stand_in;
    };
    std::vector<Replacement> replaced;
    for (size_t position = 0, result = 0; position < call.parameters().size(); ++position) {
        if (!call.parameters()[position].is_out() || !call.at(position).isTensor()) continue;
        at::Tensor output = call.at(position).toTensor();
        if (is_plain(output)) copy_inputs_in(output, call);
        if (!is_fit(output, needed)) {
            replaced.push_back({result, output, output.clone(c10::MemoryFormat::Contiguous)});
            call.at(position) = replaced.back().stand_in;
        }
        ++result;
    }
    call.run();
    for (auto &[result, output, stand_in] : replaced) {
        if (output.sizes() != stand_in.sizes()) output.resize_(stand_in.sizes());
        call.at(result) = output.copy_(stand_in);
    }
}

}  // namespace __layer::detail
