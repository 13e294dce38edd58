// Hooks and custom functions, which libtorch takes only as templates.
#pragma once
#include <torch/autograd.h>

namespace __layer {

using Pass = std::function<std::vector<at::Tensor>(const torch::autograd::AutogradContext &, at::TensorList)>;

namespace detail {

struct Backward : torch::CustomClassHolder {
    explicit Backward(Pass pass) : pass(std::move(pass)) {}
    Pass pass;
};

struct RustFunction : torch::autograd::Function<RustFunction> {
    struct Passes {
        const Pass &forward, &backward;
    };

    static std::vector<at::Tensor> forward(torch::autograd::AutogradContext *context, at::TensorList inputs, Passes passes) {
        context->saved_data["backward"] = c10::IValue::make_capsule(c10::make_intrusive<Backward>(passes.backward));
        return passes.forward(*context, inputs);
    }

    static std::vector<at::Tensor> backward(torch::autograd::AutogradContext *context, std::vector<at::Tensor> outputs) {
        auto kept = context->saved_data.at("backward").toCapsule();
        std::vector<at::Tensor> gradients = static_cast<Backward &>(*kept).pass(*context, outputs);
        // `passes` counts as an input.
        gradients.emplace_back();
        return gradients;
    }
};

}  // namespace detail

inline std::vector<at::Tensor> apply_function(at::TensorList inputs, const Pass &forward, const Pass &backward) {
    return detail::RustFunction::apply(inputs, detail::RustFunction::Passes{forward, backward});
}

inline unsigned register_hook(const at::Tensor &tensor, std::function<at::Tensor(const at::Tensor &)> hook) {
    // A hook may remove itself, and has to last until it returns.
    auto shared = std::make_shared<decltype(hook)>(std::move(hook));
    return tensor.register_hook([shared](at::Tensor gradient) { return (*std::shared_ptr(shared))(gradient); });
}

}  // namespace __layer
