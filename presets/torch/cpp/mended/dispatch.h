// Puts the checks of `kernels.h` and `outputs.h` into libtorch's dispatcher, just above the CPU's kernels. There they also
// see the calls that no shim does: those of layers, of TorchScript and of a backward pass.
#pragma once
#include <torch/library.h>

#include "kernels.h"
#include "outputs.h"

namespace __layer::detail {

class CheckedKernel final : public c10::OperatorKernel {
    Check check;
    Outputs outputs;

public:
    CheckedKernel(Check check, Outputs outputs) : check(check), outputs(outputs) {}

    void operator()(const c10::OperatorHandle &op, c10::DispatchKeySet keys, torch::jit::Stack *stack) {
        Call call(op, keys, *stack);
        if (!call.is_on_cpu()) return call.run();
        if (check) check(call);
        if (!call.has_run()) run_with_fit_outputs(call, outputs);
    }
};

// The library is never destroyed, because a tensor may be used after `main`.
inline torch::Library *const checks = [] {
    using Key = c10::DispatchKey;
    auto *library = new torch::Library(torch::Library::IMPL, "aten", std::nullopt, __FILE__, __LINE__);
    c10::Dispatcher &dispatcher = c10::Dispatcher::singleton();
    for (const c10::OperatorName &name : dispatcher.getAllOpNames()) {
        std::optional<c10::OperatorHandle> op = name.getNamespace() == "aten" ? dispatcher.findSchema(name) : std::nullopt;
        if (!op) continue;
        std::string schema = c10::toString(name).substr(std::strlen("aten::"));
        Check check = check_for(schema);
        auto add = [&](Key key, Outputs outputs) {
            if (op->hasKernelForDispatchKey(key) || (!check && outputs == Outputs::Trusted)) return;
            auto kernel = torch::CppFunction::makeFromBoxedFunctor(std::make_unique<CheckedKernel>(check, outputs));
            library->impl(schema.c_str(), torch::dispatch(key, std::move(kernel)));
        };
        // Every call passes this key, for which only the factories have a kernel.
        add(Key::BackendSelect, outputs_of(*op, schema));
        // But outside inference mode, an operator that is made of others is taken apart here.
        if (op->hasKernelForDispatchKey(Key::CompositeImplicitAutograd)) add(Key::AutogradCPU, Outputs::Trusted);
    }
    return library;
}();

}  // namespace __layer::detail
