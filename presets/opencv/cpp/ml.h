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

// Boosting tells two classes apart, and Bayes any number. Responses that are floats have none.
inline bool has_the_classes_for(const cv::ml::StatModel &model, const cv::ml::TrainData &data) {
    size_t classes = data.getClassLabels().total();
    if (dynamic_cast<const cv::ml::Boost *>(&model)) return classes == 2;
    return classes > 0 || !dynamic_cast<const cv::ml::NormalBayesClassifier *>(&model);
}

inline bool has_the_classes_for(const cv::ml::StatModel &model, const cv::_InputArray &samples, int layout, const cv::_InputArray &responses) {
    bool is_choosy = dynamic_cast<const cv::ml::Boost *>(&model) || dynamic_cast<const cv::ml::NormalBayesClassifier *>(&model);
    return !is_choosy || has_the_classes_for(model, *cv::ml::TrainData::create(samples, layout, responses));
}

// OpenCV cannot prune a tree by cross-validation, yet a new `DTrees` asks for ten folds.
inline bool has_CVFolds_below_2(const cv::ml::StatModel &model) {
    auto *trees = dynamic_cast<const cv::ml::DTrees *>(&model);
    return !trees || trees->getCVFolds() < 2;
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
