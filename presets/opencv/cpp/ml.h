#pragma once
#include <opencv2/ml.hpp>

namespace __layer {

// Writing one reads what training would have made.
inline bool is_no_untrained_model(const cv::Algorithm &algorithm) {
    auto *model = dynamic_cast<const cv::ml::StatModel *>(&algorithm);
    return !model || model->isTrained();
}

}  // namespace __layer
