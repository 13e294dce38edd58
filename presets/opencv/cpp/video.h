#pragma once
#include <algorithm>
#include <cmath>
#include <opencv2/video.hpp>

namespace __layer {

// DIS needs patches that cover the image, and that fit its border of 16 pixels and each level of its pyramid.
inline bool has_patches_that_fit(const cv::DenseOpticalFlow &flow, const cv::_InputArray &image) {
    auto *dis = dynamic_cast<const cv::DISOpticalFlow *>(&flow);
    if (!dis || image.empty()) return true;
    int side = dis->getPatchSize(), stride = dis->getPatchStride();
    auto [shorter, longer] = std::minmax({image.rows(), image.cols()});
    if (stride < 1 || side < stride || side > 16 || shorter < side) return false;
    int coarsest = std::min(int(std::log2(longer / (4.0 * side)) + 0.5), int(std::log2(shorter / side)));
    if (coarsest >= dis->getFinestScale()) return true;
    // For a smaller image, it picks patches of 8 or 12 pixels, and the levels by the width alone.
    int picked = std::max(0, int(std::log2(image.cols() / 20.0)));
    return shorter >> picked >= 12;
}

// A flow that is passed in is where the search starts.
inline bool is_a_finite_start(const cv::_InputArray &flow) {
    return flow.empty() || flow.type() != CV_32FC2 || cv::checkRange(flow);
}

}  // namespace __layer
