// The memory of every matrix. OpenCV's own allocator leaves it uninitialised, which Rust may not read, and lets a
// size wrap around.
#pragma once
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <opencv2/core.hpp>

namespace __layer::detail {

class Allocator final : public cv::MatAllocator {
    // The widest SIMD register, as OpenCV has it.
    static constexpr size_t ALIGNMENT = 64;

public:
    // A count of references to `bytes` at `data`. `owner` ends with the last one.
    cv::UMatData *counted(void *data, size_t bytes, std::shared_ptr<void> owner) const {
        auto *shared = new cv::UMatData(this);
        shared->data = shared->origdata = static_cast<uchar *>(data);
        shared->size = bytes;
        shared->allocatorContext = std::move(owner);
        return shared;
    }

    cv::UMatData *allocate(int dims, const int *sizes, int type, void *data, size_t *steps, cv::AccessFlag access,
                           cv::UMatUsageFlags usage) const override {
        if (data) return cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, steps, access, usage);
        ptrdiff_t bytes = CV_ELEM_SIZE(type);
        for (int axis = dims - 1; axis >= 0; --axis) {
            if (steps) steps[axis] = size_t(bytes);
            if (__builtin_mul_overflow(bytes, sizes[axis], &bytes) || bytes < 0)
                CV_Error(cv::Error::StsNoMem, "The size of the matrix overflows");
        }
        std::shared_ptr<void> block(std::calloc(size_t(bytes) + ALIGNMENT, 1), std::free);
        if (!block) CV_Error_(cv::Error::StsNoMem, ("Failed to allocate %td bytes", bytes));
        uchar *start = cv::alignPtr(static_cast<uchar *>(block.get()), ALIGNMENT);
        return counted(start, size_t(bytes), std::move(block));
    }

    bool allocate(cv::UMatData *shared, cv::AccessFlag, cv::UMatUsageFlags) const override { return shared; }
    void deallocate(cv::UMatData *shared) const override { delete shared; }
};

// It is never destroyed, because a matrix may outlive `main`.
inline Allocator *const allocator = [] {
    auto *made = new Allocator;
    cv::Mat::setDefaultAllocator(made);
    return made;
}();

}  // namespace __layer::detail
