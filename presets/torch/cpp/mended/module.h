// What the preset calls in place of `Module`'s methods, where Python's do otherwise.
#pragma once
#include <ATen/MemoryOverlap.h>
#include <c10/util/ScopeExit.h>
#include <torch/nn.h>

#include <unordered_set>

namespace __layer {

// Whether `child` can become a part of `parent`. A module that contained itself would recurse without end.
inline bool is_no_cycle(const torch::nn::Module &parent, const torch::nn::Module &child) {
    std::unordered_set<const torch::nn::Module *> seen{&child};
    for (std::vector<const torch::nn::Module *> open{&child}; !open.empty();) {
        auto parts = open.back()->children();
        open.pop_back();
        for (const auto &part : parts)
            if (seen.insert(part.get()).second) open.push_back(part.get());
    }
    return !seen.count(&parent);
}

template <class Named> bool are_no_cycle(const torch::nn::Module &parent, const Named &children) {
    return std::all_of(children.begin(), children.end(), [&](auto &named) { return is_no_cycle(parent, *named.second); });
}

// Only a libtorch with named tensors has the second kind.
template <class Options> bool has_sizes(const Options &unflatten) {
    if constexpr (requires { unflatten.namedshape(); }) return !unflatten.sizes().empty() || !unflatten.namedshape().empty();
    else return !unflatten.sizes().empty();
}

// A tied tensor stands once, under its first name.
inline torch::OrderedDict<std::string, at::Tensor> once_each(const torch::OrderedDict<std::string, at::Tensor> &all) {
    std::unordered_set<const void *> seen;
    torch::OrderedDict<std::string, at::Tensor> distinct;
    for (const auto &named : all)
        if (seen.insert(named->unsafeGetTensorImpl()).second) distinct.insert(named.key(), named.value());
    return distinct;
}

inline auto named_parameters(const torch::nn::Module &module, bool recurse) { return once_each(module.named_parameters(recurse)); }
inline auto named_buffers(const torch::nn::Module &module, bool recurse) { return once_each(module.named_buffers(recurse)); }
inline auto parameters(const torch::nn::Module &module, bool recurse) { return named_parameters(module, recurse).values(); }
inline auto buffers(const torch::nn::Module &module, bool recurse) { return named_buffers(module, recurse).values(); }

// Runs libtorch's `to`, which casts integers too and leaves the gradients as they were.
template <class Move> void convert(torch::nn::Module &module, const Move &move) {
    std::vector<std::pair<at::Tensor, at::Tensor>> integers;
    for (const auto &tensors : {module.parameters(), module.buffers()})
        for (const at::Tensor &tensor : tensors)
            if (!tensor.is_floating_point() && !tensor.is_complex()) integers.emplace_back(tensor, tensor.tensor_data());
    auto restore = c10::make_scope_exit([&] {
        for (auto &[tensor, before] : integers) tensor.set_data(before);
    });
    move();
    for (auto &[tensor, before] : integers) before = before.to(tensor.device());
    for (const at::Tensor &parameter : module.parameters())
        if (const at::Tensor &gradient = parameter.unsafeGetTensorImpl()->grad(); gradient.defined())
            gradient.set_data(gradient.to(parameter.device(), parameter.scalar_type()));
}

inline c10::ScalarType fractional(c10::ScalarType dtype) {
    bool is_fractional = c10::isFloatingType(dtype) || c10::isComplexType(dtype);
    TORCH_CHECK_TYPE(is_fractional, "a module can be cast only to a floating-point or complex dtype, not to ", dtype);
    return dtype;
}

inline void move_module(torch::nn::Module &module, c10::Device device, bool non_blocking) {
    convert(module, [&] { module.to(device, non_blocking); });
}
inline void move_module(torch::nn::Module &module, c10::ScalarType dtype, bool non_blocking) {
    convert(module, [&] { module.to(fractional(dtype), non_blocking); });
}
inline void move_module(torch::nn::Module &module, c10::Device device, c10::ScalarType dtype, bool non_blocking) {
    convert(module, [&] { module.to(device, fractional(dtype), non_blocking); });
}

using Copies = std::vector<std::pair<at::Tensor, at::Tensor>>;

inline void plan_copies(const torch::nn::Module &module, torch::serialize::InputArchive &archive,
                        const std::string &prefix, Copies &copies) {
    for (bool is_buffer : {false, true}) {
        for (const auto &own : is_buffer ? module.named_buffers(false) : module.named_parameters(false)) {
            at::Tensor saved;
            TORCH_CHECK(archive.try_read(own.key(), saved, is_buffer), "the file has no `", prefix, own.key(), "`");
            TORCH_CHECK(saved.sizes() == own->sizes() && saved.layout() == own->layout(), "`", prefix, own.key(),
                        "` has the sizes ", saved.sizes(), ", but the module needs ", own->sizes());
            if (own->layout() == c10::kStrided) at::assert_no_internal_overlap(*own);
            copies.emplace_back(*own, saved);
        }
    }
    for (const auto &child : module.named_children()) {
        if (!child.value()->is_serializable()) continue;
        torch::serialize::InputArchive inner;
        TORCH_CHECK(archive.try_read(child.key(), inner), "the file has no `", prefix, child.key(), "`");
        plan_copies(*child.value(), inner, prefix + child.key() + ".", copies);
    }
}

// libtorch's gives each tensor the file's sizes, and stops halfway at an error.
inline void load_module(torch::nn::Module &module, torch::serialize::InputArchive &archive) {
    Copies copies;
    plan_copies(module, archive, "", copies);
    c10::NoGradGuard no_grad;
    for (auto &[own, saved] : copies) own.copy_(saved);
}

}  // namespace __layer
