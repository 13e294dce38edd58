#pragma once
#include <opencv2/objdetect.hpp>
#include <opencv2/opencv_modules.hpp>
// OpenCV 5 has cascades and HOG in a module of their own, which a build may lack.
#if CV_VERSION_MAJOR >= 5 && defined HAVE_OPENCV_XOBJDETECT
#include <opencv2/xobjdetect.hpp>
#endif

namespace __layer {

// The fields of a `HOGDescriptor` can be set to anything. OpenCV divides by them, and indexes by their quotients.
template <class Hog> bool has_a_layout(const Hog &hog) {
    auto fits = [](cv::Size part, cv::Size whole) { return !part.empty() && part.width <= whole.width && part.height <= whole.height; };
    return fits(hog.cellSize, hog.blockSize) && fits(hog.blockSize, hog.winSize) && fits(hog.winSize, {1 << 12, 1 << 12}) &&
           !hog.blockStride.empty() && 0 < hog.nbins && hog.nbins <= 256;
}

}  // namespace __layer
