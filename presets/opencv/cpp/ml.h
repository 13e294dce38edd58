#pragma once
#include <fstream>
#include <iterator>
#include <opencv2/ml.hpp>
#include <sstream>

namespace __layer {

// Writing one reads what training would have made.
inline bool is_no_untrained_model(const cv::Algorithm &algorithm) {
    auto *model = dynamic_cast<const cv::ml::StatModel *>(&algorithm);
    return !model || model->isTrained();
}

// A list of one index is taken for integers, whatever it holds.
inline bool is_a_set(const cv::_InputArray &samples, const cv::_InputArray &variables, const cv::_InputArray &rows) {
    auto is_a_choice = [](const cv::_InputArray &it) { return it.empty() || it.type() == CV_32S || it.type() == CV_8U || it.type() == CV_8S; };
    return !samples.empty() && is_a_choice(variables) && is_a_choice(rows);
}

inline bool can_learn(const cv::ml::StatModel &model, const cv::_InputArray &responses) {
    auto *machine = dynamic_cast<const cv::ml::SVM *>(&model);
    return !responses.empty() || dynamic_cast<const cv::ml::EM *>(&model) || (machine && machine->getType() == cv::ml::SVM::ONE_CLASS);
}

// Of a file's first row of data. One with no such row is left to OpenCV.
inline long long columns_of(const std::string &path, int headers, char delimiter) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (headers > 0 && headers--) continue;
        std::replace(line.begin(), line.end(), delimiter, ' ');
        std::istringstream cells(line);
        long long count = std::distance(std::istream_iterator<std::string>(cells), {});
        if (count > 0 && line[0] != '#') return count;
    }
    return LLONG_MAX;
}

// Each fold needs a sample to test, and another to learn from.
template <class... Grids> bool train_in_folds(cv::ml::SVM &machine, const cv::Ptr<cv::ml::TrainData> &data, int folds, const Grids &...grids) {
    CV_Assert(data && can_learn(machine, data->getResponses()) && folds <= data->getNTrainSamples());
    return machine.trainAuto(data, folds, grids...);
}

template <class... Grids>
bool train_in_folds(cv::ml::SVM &machine, const cv::_InputArray &samples, int layout, const cv::_InputArray &responses, int folds, const Grids &...grids) {
    CV_Assert(can_learn(machine, responses) && folds <= (layout == cv::ml::ROW_SAMPLE ? samples.rows() : samples.cols()));
    return machine.trainAuto(samples, layout, responses, folds, grids...);
}

}  // namespace __layer
