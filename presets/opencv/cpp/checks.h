// The preconditions that OpenCV leaves to its callers, and the repair after a call that fails.
#pragma once
#include <climits>
#include <opencv2/core.hpp>

namespace __layer {

// OpenCV checks a region by its end, which may overflow.
inline bool has_end(const cv::Rect &region) {
    return int64_t(region.x) + region.width <= INT_MAX && int64_t(region.y) + region.height <= INT_MAX;
}

// OpenCV multiplies the sizes unchecked, and gets no memory for a product that wraps around to 0.
inline bool has_a_total(const std::vector<int> &sizes) {
    int64_t total = 1;
    for (int size : sizes)
        if (__builtin_mul_overflow(total, size, &total)) return false;
    return true;
}

// Whether each array is made of `Mat`s. A function that keeps any other points at what ends with the call.
template <class... Arrays> bool is_counted(const Arrays &...arrays) {
    return ((arrays.isMat() || arrays.isMatVector() || arrays.empty()) && ...);
}

// `create` sets the sizes before it gets the memory for them.
inline void mend(cv::Mat &mat) noexcept {
    if (!mat.data) mat = cv::Mat();
}

inline void mend(const cv::_OutputArray &array) noexcept {
    if (array.isMat()) mend(array.getMatRef());
}

}  // namespace __layer
