// What Rust's access to a matrix needs of C++: where its elements are, and who else can reach them.
#pragma once
#include "memory.h"

namespace __layer {

// Lets the layer fail as OpenCV does.
inline void fail(cv::Error::Code code, const std::string &message) { cv::error(code, message, "", "pontoon-opencv", 0); }

// Where a matrix has `step.p`, which is an array in some versions and a pointer to one in others.
constexpr size_t steps_offset = offsetof(cv::Mat, step) + offsetof(cv::MatStep, p);
constexpr bool are_steps_in_place = std::is_array_v<decltype(cv::MatStep::p)>;

inline std::vector<int> sizes_of(const cv::Mat &mat) {
    // OpenCV 5 has matrices of one element and no dimension.
    if (mat.dims == 0) return {mat.data ? 1 : 0};
    std::vector<int> sizes;
    for (int axis = 0; axis < mat.dims; ++axis) sizes.push_back(mat.data ? mat.size[axis] : 0);
    return sizes;
}

inline std::vector<size_t> steps_of(const cv::Mat &mat) {
    return mat.dims == 0 ? std::vector<size_t>{mat.elemSize()} : std::vector<size_t>(mat.step.p, mat.step.p + mat.dims);
}

// Whether nothing else can reach its elements. Without a count, they are someone else's.
inline bool is_alone(const cv::Mat &mat) noexcept {
    if (!mat.u) return !mat.data;
    // OpenCV's own threads may have let go of it just now.
    return __atomic_load_n(&mat.u->refcount, __ATOMIC_ACQUIRE) == 1 && mat.u->urefcount == 0 && !mat.u->originalUMatData &&
           !(mat.u->flags & cv::UMatData::USER_ALLOCATED);
}

// A matrix of the elements at `data`, one after the other. It calls `release(context)` in the end, also if it fails.
inline cv::Mat adopt(const std::vector<int> &sizes, int depth, int channels, void *data, void *context,
                     void (*release)(void *)) {
    std::shared_ptr<void> owner(context, release);
    CV_CheckGE(channels, 1, "");
    CV_CheckLE(channels, CV_CN_MAX, "");
    int type = CV_MAKETYPE(depth, channels);
    if (std::count(sizes.begin(), sizes.end(), 0)) return cv::Mat(sizes, type);
    cv::Mat mat(sizes, type, data);
    mat.u = detail::allocator->counted(data, mat.total() * mat.elemSize(), std::move(owner));
    mat.addref();
    return mat;
}

}  // namespace __layer
