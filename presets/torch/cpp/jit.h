// TorchScript's containers, which are templates, and the check behind a model that threads share.
#pragma once
#include <torch/csrc/jit/serialization/import.h>

namespace __layer {

inline c10::IValue value_of_tensor(const at::Tensor &tensor) { return tensor; }
inline c10::IValue value_of_tensors(at::TensorList tensors) { return tensors.vec(); }
inline c10::IValue value_of_integers(at::IntArrayRef integers) { return integers.vec(); }
inline c10::IValue tuple_of(std::vector<c10::IValue> elements) { return c10::ivalue::Tuple::create(std::move(elements)); }

inline std::vector<c10::IValue> elements_of(const c10::IValue &value) {
    if (value.isTuple()) return value.toTupleRef().elements().vec();
    TORCH_CHECK_TYPE(value.isList(), "expected a tuple or a list, but got ", value.tagKind());
    return value.toListRef().vec();
}

inline std::vector<std::pair<c10::IValue, c10::IValue>> entries_of(const c10::IValue &value) {
    TORCH_CHECK_TYPE(value.isGenericDict(), "expected a dict, but got ", value.tagKind());
    std::vector<std::pair<c10::IValue, c10::IValue>> entries;
    for (const auto &entry : value.toGenericDict()) entries.emplace_back(entry.key(), entry.value());
    return entries;
}

inline c10::IValue run_method(const torch::jit::Module &module, const std::string &name, std::vector<c10::IValue> inputs) {
    return module.get_method(name)(std::move(inputs));
}

inline std::vector<std::pair<std::string, at::Tensor>> script_parameters(const torch::jit::Module &module) {
    std::vector<std::pair<std::string, at::Tensor>> parameters;
    for (const auto &parameter : module.named_parameters()) parameters.emplace_back(parameter.name, parameter.value);
    return parameters;
}

// Freezing turns every attribute that `forward` only reads into a constant, so any that is left is state.
inline torch::jit::Module load_frozen(const std::string &path, std::optional<c10::Device> device) {
    torch::jit::Module module = torch::jit::load(path, device);
    if (module.hasattr("training")) {
        module.eval();
        module = torch::jit::freeze(module, std::nullopt, false);
    }
    TORCH_CHECK(!module.get_method("forward").graph()->inputs().at(0)->hasUses(),
                "the model changes its own attributes as it runs, so threads cannot share it");
    return module;
}

}  // namespace __layer
