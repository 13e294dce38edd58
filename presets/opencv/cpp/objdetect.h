#pragma once
#include <opencv2/objdetect.hpp>
#include <opencv2/opencv_modules.hpp>
// OpenCV 5 has cascades and HOG in a module of their own, which a build may lack.
#if CV_VERSION_MAJOR >= 5 && defined HAVE_OPENCV_XOBJDETECT
#include <opencv2/xobjdetect.hpp>
#endif
