// What the tensor layer needs of C++ that no signature gives: templates, and a tensor's reference counts.
#pragma once
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/DLConvertor.h>
#include <ATen/EmptyTensor.h>
#include <c10/util/safe_numerics.h>
#include <torch/types.h>

namespace __layer {

// Lets the layer fail as libtorch does.
inline void fail(const std::string &message) { TORCH_CHECK(false, message); }

// Only a template constructs it from `bool`.
inline c10::Scalar scalar_of(bool value) { return value; }
inline at::indexing::TensorIndex index_of(bool value) { return value; }

// The same for all handles of one tensor.
inline uintptr_t identity_of(const at::Tensor &tensor) noexcept { return uintptr_t(tensor.unsafeGetTensorImpl()); }

// Another handle of the tensor that has this identity, and that something else keeps alive.
inline at::Tensor with_identity(uintptr_t identity) {
    return at::Tensor(c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>::reclaim_copy((c10::TensorImpl *)identity));
}

inline std::string name_of(c10::ScalarType dtype) { return std::string(c10::getDtypeNames(dtype).first); }

inline at::Generator make_generator(c10::Device device, uint64_t seed) {
    at::Generator made = device.is_cpu()
        ? at::detail::createCPUGenerator()
        : at::globalContext().getAcceleratorHooksInterface(device.type()).getNewGenerator(device.index());
    made.set_current_seed(seed);
    return made;
}

// libtorch sets a tensor's new sizes before it gets the memory for them, so a resize that fails leaves a
// tensor that reaches past its storage. This cuts it back to the elements that are there, in one dimension.
inline void mend(const at::Tensor &tensor) noexcept {
    if (!tensor.has_storage() || tensor.layout() != c10::kStrided || tensor.is_nested() || tensor._is_zerotensor()) return;
    c10::TensorImpl &self = *tensor.unsafeGetTensorImpl();
    try {
        size_t bytes = self.storage().nbytes(), width = self.itemsize();
        uint64_t count = 0;
        try {
            bool is_counted = !c10::safe_multiplies_u64(self.sizes(), &count) && count == uint64_t(self.numel());
            if (is_counted && at::detail::computeStorageNbytes(self.sizes(), self.strides(), width, self.storage_offset()) <= bytes) return;
        } catch (const c10::Error &) {
            // Its size overflows.
        }
        self.set_storage_offset(0);
        self.set_sizes_contiguous({int64_t(bytes / width)});
    } catch (const c10::Error &) {
        // A tensor whose sizes cannot be read or set was not resized either.
    }
}

namespace detail {

struct Owner {
    void *context;
    void (*release)(void *);
};

inline void release_owner(void *owner) {
    std::unique_ptr<Owner> owned(static_cast<Owner *>(owner));
    owned->release(owned->context);
}

}  // namespace detail

// The tensor takes over `context` only if this returns.
inline at::Tensor adopt_memory(void *data, at::IntArrayRef sizes, c10::ScalarType dtype, void *context,
                               void (*release)(void *)) {
    at::Tensor tensor = at::from_blob(data, sizes, dtype);
    tensor.storage().set_data_ptr_noswap({data, new detail::Owner{context, release}, detail::release_owner, c10::kCPU});
    return tensor;
}

// The source is deleted once, also if this fails. libtorch's own deletes it on some failures, and not on others.
inline at::Tensor adopt_dlpack(DLManagedTensor *source) {
    std::shared_ptr<DLManagedTensor> owner(source, [](DLManagedTensor *ended) {
        if (ended->deleter) ended->deleter(ended);
    });
    const DLTensor &described = source->dl_tensor;
    for (int axis = 0; described.strides && axis < described.ndim; ++axis)
        TORCH_CHECK_VALUE(described.strides[axis] >= 0, "a tensor cannot have a negative stride");
    return at::fromDLPack(source, [owner](void *) {});
}

// Why something else can reach the tensor or its memory. Empty if nothing can.
inline std::string other_user(const at::Tensor &tensor) {
    if (!tensor.defined()) return "it is undefined";
    if (tensor.use_count() != 1 || tensor.weak_use_count() != 1) return "it has other handles";
    if (tensor.layout() != c10::kStrided || tensor.is_nested() || tensor.is_quantized() || !tensor.has_storage())
        return "it is made of several tensors";
    if (tensor.requires_grad() || tensor.unsafeGetTensorImpl()->grad().defined()) return "it is part of an autograd graph";
    if (tensor.is_view() || tensor.storage().use_count() != 1) return "it shares its memory with another tensor";
    // An allocator's memory is its own context. Any other, such as DLPack's, may have a second user.
    const c10::DataPtr &memory = tensor.storage().data_ptr();
    if (memory.get_context() != memory.get() && memory.get_deleter() != detail::release_owner) return "its memory is borrowed";
    return "";
}

}  // namespace __layer
