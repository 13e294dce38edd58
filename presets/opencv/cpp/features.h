// The preconditions of detectors, descriptors and matches.
#pragma once
#include <opencv2/features2d.hpp>

#include "checks.h"

namespace __layer {

inline bool are_matches(const cv::DMatch &match, size_t queries, size_t trains) {
    return size_t(match.queryIdx) < queries && size_t(match.trainIdx) < trains;
}

template <class Match> bool are_matches(const std::vector<Match> &matches, size_t queries, size_t trains) {
    return std::all_of(matches.begin(), matches.end(), [&](auto &match) { return are_matches(match, queries, trains); });
}

// Whether the image, or one of them, is a single row or column.
inline bool is_a_line(const cv::_InputArray &images) {
    std::vector<cv::Mat> all = each_of(images);
    return std::any_of(all.begin(), all.end(), [](const cv::Mat &image) { return image.rows == 1 || image.cols == 1; });
}

// KAZE and AKAZE check neither for the border that they read, nor the pixels. OpenCV 5 has neither.
inline bool has_room([[maybe_unused]] const cv::Feature2D &detector, [[maybe_unused]] const cv::_InputArray &image) {
#if CV_VERSION_MAJOR < 5
    if (dynamic_cast<const cv::KAZE *>(&detector) || dynamic_cast<const cv::AKAZE *>(&detector))
        return image.empty() || (std::min(image.rows(), image.cols()) >= 32 && can_be_squared(image));
#endif
    return true;
}

// AKAZE's upright descriptor of full size writes three channels, however many it has made room for.
inline bool has_all_its_channels([[maybe_unused]] const cv::Feature2D &describer) {
#if CV_VERSION_MAJOR < 5
    if (auto *akaze = dynamic_cast<const cv::AKAZE *>(&describer))
        return akaze->getDescriptorType() != cv::AKAZE::DESCRIPTOR_MLDB_UPRIGHT || akaze->getDescriptorSize() > 0 || akaze->getDescriptorChannels() == 3;
#endif
    return true;
}

// SIFT builds a descriptor in the buffer of its patch, which is too short if the patch has a radius below 6 in the key point's octave.
inline bool has_a_sift_patch(const cv::KeyPoint &point, const cv::Mat &image) {
    int halvings = int8_t(point.octave);
    return image.empty() || (std::ldexp(point.size, -halvings) >= 1.1 && std::ldexp(std::max(image.rows, image.cols), -halvings) >= 6);
}

// A descriptor samples a patch of the key point's size.
inline bool can_be_described(const cv::Feature2D &describer, const cv::_InputArray &images, const std::vector<cv::KeyPoint> &points) {
    bool is_sift = dynamic_cast<const cv::SIFT *>(&describer);
    std::vector<cv::Mat> all = each_of(images);
    auto has_a_patch = [&](const cv::KeyPoint &point) {
        auto fits = [&](const cv::Mat &image) { return !is_sift || has_a_sift_patch(point, image); };
        return 1 <= point.size && point.size < 1e6 && std::abs(point.angle) <= 360 && std::all_of(all.begin(), all.end(), fits);
    };
    return !is_a_line(images) && std::all_of(points.begin(), points.end(), has_a_patch);
}

inline bool can_be_described(const cv::Feature2D &describer, const cv::_InputArray &images, const std::vector<std::vector<cv::KeyPoint>> &points) {
    std::vector<cv::Mat> all = each_of(images);
    for (size_t at = 0; at < std::min(all.size(), points.size()); ++at)
        if (!can_be_described(describer, all[at], points[at])) return false;
    return true;
}

}  // namespace __layer
