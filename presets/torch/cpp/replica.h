// Copies that share their memory until one of them is written to. libtorch counts those shares atomically.
#pragma once
#include <torch/library.h>
#include <torch/nn.h>

#include <unordered_set>

namespace __layer {

// It is outside any graph. Memory that no allocator of libtorch's owns is copied at once.
inline at::Tensor lazy_copy(const at::Tensor &tensor) {
    if (!tensor.defined()) return tensor;
    at::Tensor plain = tensor.detach();
    try {
        return plain._lazy_clone();
    } catch (const c10::Error &) {
        return plain.clone();
    }
}

// Makes `weight` the weight of a linear layer or an embedding. False for any other layer.
inline bool tie_weight(torch::nn::Module &layer, const at::Tensor &weight) {
    struct Open : torch::nn::Module {
        using Module::parameters_;
    };
    auto *linear = layer.as<torch::nn::Linear>();
    auto *embedding = layer.as<torch::nn::Embedding>();
    if (!linear && !embedding) return false;
    at::Tensor &own = linear ? linear->weight : embedding->weight;
    TORCH_CHECK_VALUE(weight.defined() && own.sizes() == weight.sizes(), "the layer's weight has the sizes ", own.sizes(), ", not ", weight.sizes());
    own = (layer.*&Open::parameters_)["weight"] = weight;
    return true;
}

namespace detail {

// A module clones itself by making new weights, filling them, and then copying over them. Under this key, which libtorch
// keeps for such a use, the filling does nothing and the copying is lazy.
constexpr c10::DispatchKey lazily = c10::DispatchKey::DeferredInit;

inline void leave_unfilled(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
    torch::jit::drop(*stack, op.schema().arguments().size() - 1);
}

inline void copy_lazily(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
    c10::impl::ExcludeDispatchKeyGuard as_usual(lazily);
    leave_unfilled(op, stack);
    stack->back() = lazy_copy(stack->back().toTensor());
}

inline bool register_lazy_kernels() {
    using torch::CppFunction, torch::Library;
    (new Library(Library::IMPL, "_", lazily, __FILE__, __LINE__))->fallback(CppFunction::makeFallthrough());
    auto *aten = new Library(Library::IMPL, "aten", lazily, __FILE__, __LINE__);
    for (const char *filler : {"uniform_", "normal_"}) aten->impl(filler, CppFunction::makeFromBoxedFunction<leave_unfilled>());
    aten->impl("clone", CppFunction::makeFromBoxedFunction<copy_lazily>());
    return true;
}

template <class Holder> Holder cloned(const Holder &layer) {
    return Holder(std::dynamic_pointer_cast<typename Holder::ContainedType>(layer->clone()));
}

// A clone has its options' tensors and layers in common with its source.
inline void part_options(torch::nn::Module &layer) {
    if (auto *stack = layer.as<torch::nn::TransformerEncoder>()) stack->options.encoder_layer(cloned(stack->options.encoder_layer()));
    if (auto *stack = layer.as<torch::nn::TransformerDecoder>()) stack->options.decoder_layer(cloned(stack->options.decoder_layer()));
    if (auto *table = layer.as<torch::nn::Embedding>(); table && table->options._weight().defined()) {
        table->options._weight(at::Tensor());
        tie_weight(layer, table->weight.clone());
    }
}

inline std::shared_ptr<torch::nn::Module> replica(const torch::nn::Module &source) {
    [[maybe_unused]] static bool is_registered = register_lazy_kernels();
    c10::impl::IncludeDispatchKeyGuard guard(lazily);
    auto copy = source.clone();
    for (const auto &layer : copy->modules()) part_options(*layer);
    auto require_apart = [&](const auto &given, const auto &made) {
        for (const auto &own : made) {
            const at::Tensor &theirs = given[own.key()];
            TORCH_CHECK(!own->is_same(theirs), "threads cannot share a ", source.name(), " that got `", own.key(), "` from its options");
            own->set_requires_grad(theirs.requires_grad());
        }
    };
    require_apart(source.named_parameters(), copy->named_parameters());
    require_apart(source.named_buffers(), copy->named_buffers());
    if (!source.is_training()) copy->eval();
    return copy;
}

}  // namespace detail

}  // namespace __layer
