// Operators of the dispatcher that are written in Rust.
#pragma once
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

namespace __layer {

using Operand = std::variant<std::monostate, bool, int64_t, double, std::string, at::Tensor, std::vector<int64_t>,
                             std::vector<double>, std::vector<at::Tensor>>;
using Kernel = std::function<std::vector<at::Tensor>(std::vector<Operand>)>;

namespace detail {

inline Operand operand_of(const c10::IValue &value) {
    if (value.isNone()) return {};
    if (value.isBool()) return value.toBool();
    if (value.isInt()) return value.toInt();
    if (value.isDouble()) return value.toDouble();
    if (value.isString()) return value.toStringRef();
    if (value.isTensor()) return value.toTensor();
    if (value.isIntList()) return value.toIntVector();
    if (value.isDoubleList()) return value.toDoubleVector();
    TORCH_CHECK_TYPE(value.isTensorList(), "an operator in Rust cannot take a ", value.tagKind());
    return value.toTensorVector();
}

struct RustKernel : c10::OperatorKernel {
    explicit RustKernel(Kernel kernel) : kernel(std::move(kernel)) {}
    Kernel kernel;

    void operator()(const c10::OperatorHandle &op, c10::DispatchKeySet, torch::jit::Stack *stack) {
        size_t count = op.schema().arguments().size(), promised = op.schema().returns().size();
        std::vector<Operand> operands;
        for (const c10::IValue &value : torch::jit::last(*stack, count)) operands.push_back(operand_of(value));
        torch::jit::drop(*stack, count);
        std::vector<at::Tensor> results = kernel(std::move(operands));
        TORCH_CHECK(results.size() == promised, "`", op.schema().name(), "` gave ", results.size(), " tensors, and its schema has ", promised);
        stack->insert(stack->end(), results.begin(), results.end());
    }
};

}  // namespace detail

// Gives the operator's name and that of its overload. It stays registered, since any thread may be calling it.
inline std::pair<std::string, std::string> define_operator(const std::string &schema, Kernel kernel) {
    c10::FunctionSchema parsed = torch::schema(schema.c_str());
    auto space = parsed.getNamespace();
    TORCH_CHECK_VALUE(space && *space != "aten" && *space != "prim", "an operator needs a namespace of its own, as in `mine::", parsed.name(), "`");
    TORCH_CHECK_VALUE(!parsed.is_vararg() && !parsed.is_varret(), "an operator in Rust has a fixed number of arguments and results");
    for (const auto &result : parsed.returns())
        TORCH_CHECK_TYPE(result.type()->kind() == c10::TypeKind::TensorType, "an operator in Rust gives only tensors, not ", result.type()->str());
    auto library = std::make_unique<torch::Library>(torch::Library::FRAGMENT, std::string(*space), std::nullopt, "Rust", 0);
    auto function = torch::CppFunction::makeFromBoxedFunctor(std::make_unique<detail::RustKernel>(std::move(kernel)));
    library->def(schema.c_str(), torch::dispatch(c10::DispatchKey::CompositeImplicitAutograd, std::move(function)));
    library.release();
    return {parsed.name(), parsed.overload_name()};
}

inline std::vector<at::Tensor> call_operator(const std::string &name, const std::string &overload, std::vector<Operand> operands) {
    auto op = c10::Dispatcher::singleton().findSchemaOrThrow(name.c_str(), overload.c_str());
    torch::jit::Stack stack;
    for (const Operand &operand : operands)
        std::visit([&](const auto &value) {
            if constexpr (std::is_same_v<decltype(value), const std::monostate &>) stack.emplace_back();
            else stack.emplace_back(value);
        }, operand);
    op.schema().checkAndNormalizeInputs(stack);
    op.callBoxed(stack);
    std::vector<at::Tensor> results;
    for (const c10::IValue &result : stack) results.push_back(result.toTensor());
    return results;
}

}  // namespace __layer
