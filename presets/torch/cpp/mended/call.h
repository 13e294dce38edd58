// One call of an operator, on its way through the dispatcher.
#pragma once
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/types.h>

namespace __layer::detail {

class Call {
    const c10::OperatorHandle &op;
    c10::DispatchKeySet keys;
    torch::jit::Stack &stack;
    size_t first;
    bool is_over = false;

public:
    Call(const c10::OperatorHandle &op, c10::DispatchKeySet keys, torch::jit::Stack &stack)
        : op(op), keys(keys), stack(stack), first(stack.size() - parameters().size()) {}

    const std::vector<c10::Argument> &parameters() const { return op.schema().arguments(); }
    // A subclass of Python's may have no elements, and symbols for sizes.
    bool is_on_cpu() const { return keys.highestBackendKey() == c10::BackendComponent::CPUBit && !keys.has(c10::DispatchKey::Python); }
    bool has_run() const { return is_over; }

    // An argument, or after the call a result.
    c10::IValue &at(size_t position) const { return stack.at(first + position); }
    c10::IValue &operator[](std::string_view name) const { return at(op.schema().argumentIndexWithName(name).value()); }
    const at::Tensor &tensor(std::string_view name) const { return (*this)[name].toTensor(); }

    void require(bool holds, const char *what) const { TORCH_CHECK_VALUE(holds, op.operator_name().name, ": ", what); }

    void run() {
        is_over = true;
        if (keys.highestPriorityTypeId() == c10::DispatchKey::AutogradCPU)
            return op.callBoxedForDispatchKey(c10::DispatchKey::CompositeImplicitAutograd, stack);
        op.redispatchBoxed(keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, c10::DispatchKey::BackendSelect), &stack);
    }

    // Ends the call without its kernel.
    void answer(at::Tensor result) {
        is_over = true;
        stack.resize(first);
        stack.emplace_back(std::move(result));
    }
};

// Whether it is an array in memory, with sizes and strides.
inline bool is_plain(const at::Tensor &tensor) {
    return tensor.defined() && tensor.layout() == c10::kStrided && !tensor.is_nested() && tensor.has_storage();
}

}  // namespace __layer::detail
