#pragma once
#include <opencv2/imgproc.hpp>
// OpenCV 5 has contours' measures and the like in a module of their own.
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif

namespace __layer {

// Whether the contours' links agree with each other, and lead to each contour once. OpenCV follows them to their end.
inline bool is_a_forest(const cv::_InputArray &hierarchy) {
    if (hierarchy.empty() || hierarchy.type() != CV_32SC4) return true;
    enum { NEXT, PREVIOUS, CHILD, PARENT };
    cv::Mat dense = hierarchy.getMat().clone();
    const cv::Vec4i *links = dense.ptr<cv::Vec4i>();
    size_t count = dense.total(), reached = 0;
    std::vector<int> waiting;
    for (size_t at = 0; at < count; ++at)
        if (links[at][PREVIOUS] < 0 && links[at][PARENT] < 0) waiting.push_back(int(at));
    auto follow = [&](int to, int previous, int parent) {
        if (to < 0) return true;
        waiting.push_back(to);
        return size_t(to) < count && std::max(links[to][PREVIOUS], -1) == previous && std::max(links[to][PARENT], -1) == parent;
    };
    for (; !waiting.empty(); ++reached) {
        int at = waiting.back();
        waiting.pop_back();
        if (!follow(links[at][NEXT], at, std::max(links[at][PARENT], -1)) || !follow(links[at][CHILD], -1, at)) return false;
    }
    return reached == count;
}

}  // namespace __layer
