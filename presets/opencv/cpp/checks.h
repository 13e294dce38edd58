// The preconditions that OpenCV leaves to its callers, and the repair after a call that fails.
#pragma once
#include <algorithm>
#include <climits>
#include <cmath>
#include <opencv2/core.hpp>

namespace __layer {

// OpenCV checks a region by its end, which may overflow.
inline bool has_end(const cv::Rect &region) {
    return int64_t(region.x) + region.width <= INT_MAX && int64_t(region.y) + region.height <= INT_MAX;
}

// OpenCV subtracts one end of a line from the other, unchecked.
inline bool is_near(const cv::Point2d &point) { return std::abs(point.x) < 1 << 30 && std::abs(point.y) < 1 << 30; }

// OpenCV rounds degrees to an `int`, and brings them into a circle one turn at a time.
template <class... Degrees> bool are_angles(Degrees... angles) { return ((std::abs(double(angles)) < 1e7) && ...); }

// OpenCV multiplies the sizes unchecked, and gets no memory for a product that wraps around to 0.
inline bool has_a_total(const std::vector<int> &sizes) {
    int64_t total = 1;
    for (int size : sizes)
        if (__builtin_mul_overflow(total, size, &total)) return false;
    return true;
}

inline bool are_bins(const std::vector<int> &counts) {
    return has_a_total(counts) && std::all_of(counts.begin(), counts.end(), [](int count) { return count > 0; });
}

// `Mat::zeros` and its kin keep any number as the type.
inline bool is_a_type(int type) { return type == CV_MAT_TYPE(type); }

// Where a distance or a gradient is not finite, OpenCV takes any number for an index.
inline bool can_be_squared(const cv::_InputArray &array) {
    return array.empty() || array.depth() != CV_32F || cv::checkRange(array, true, nullptr, -1e15, 1e15);
}

// OpenCV takes a single map for one of pairs, and the size of the second on trust.
inline bool are_maps(const cv::_InputArray &first, const cv::_InputArray &second) {
    return !first.empty() && (second.empty() ? first.channels() == 2 : first.sameSize(second));
}

// Whether each array is made of `Mat`s. A function that keeps any other points at what ends with the call.
template <class... Arrays> bool is_counted(const Arrays &...arrays) {
    return ((arrays.isMat() || arrays.isMatVector() || arrays.empty()) && ...);
}

inline bool are_indices(const std::vector<int> &indices, size_t count) {
    return std::all_of(indices.begin(), indices.end(), [&](int index) { return size_t(index) < count; });
}

inline std::vector<cv::Mat> each_of(const cv::_InputArray &images) {
    std::vector<cv::Mat> all;
    if (images.isMatVector() || images.kind() == cv::_InputArray::STD_VECTOR_VECTOR) images.getMatVector(all);
    else all.push_back(images.getMat());
    return all;
}

inline bool are_filled(const cv::_InputArray &images) {
    std::vector<cv::Mat> all = each_of(images);
    return std::none_of(all.begin(), all.end(), [](const cv::Mat &image) { return image.empty(); });
}

inline bool have_the_same_channels(const cv::_InputArray &images) {
    std::vector<cv::Mat> all = each_of(images);
    return std::all_of(all.begin(), all.end(), [&](const cv::Mat &image) { return image.channels() == all[0].channels(); });
}

// OpenCV counts a lens's coefficients without their channels, and copies them all.
template <class... Arrays> bool have_one_channel(const Arrays &...arrays) { return ((arrays.empty() || arrays.channels() == 1) && ...); }

// A rotation is a vector or a matrix.
inline bool is_a_pose(const cv::_InputArray &rotation, const cv::_InputArray &translation) {
    auto count = [](const cv::_InputArray &array) { return array.total() * array.channels(); };
    return (count(rotation) == 3 || count(rotation) == 9) && count(translation) == 3;
}

// A stereo matcher sizes its buffers by the columns for which it can try every disparity.
template <class Matcher> bool is_wider_than_the_search(const cv::_InputArray &image, const Matcher &matcher) {
    int64_t least = matcher.getMinDisparity(), most = least + matcher.getNumDisparities();
    return least <= most && image.cols() + std::min<int64_t>(least, 0) - std::max<int64_t>(most, 0) > std::max(matcher.getBlockSize(), 5) / 2;
}

template <class Captures> bool are_open(const Captures &captures) {
    return std::all_of(captures.begin(), captures.end(), [](auto &capture) { return capture.isOpened(); });
}

// `create` sets the sizes before it gets the memory for them.
inline void mend(cv::Mat &mat) noexcept {
    if (!mat.data) mat = cv::Mat();
}

inline void mend(const cv::_OutputArray &array) noexcept {
    if (array.isMat()) mend(array.getMatRef());
}

}  // namespace __layer
