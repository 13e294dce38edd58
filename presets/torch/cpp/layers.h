// What takes a layer by its own type, once for each type. `src/model/layers.rs` has the same lists.
#pragma once
#include "replica.h"

#define PONTOON_LAYERS_OF_ONE_TENSOR(EACH) \
    EACH(Sequential) EACH(Functional) EACH(Identity) EACH(Linear) EACH(Flatten) EACH(Unflatten) EACH(Embedding) \
    EACH(EmbeddingBag) EACH(Conv1d) EACH(Conv2d) EACH(Conv3d) EACH(ConvTranspose1d) EACH(ConvTranspose2d) \
    EACH(ConvTranspose3d) EACH(PixelShuffle) EACH(PixelUnshuffle) EACH(Fold) EACH(Unfold) EACH(ELU) EACH(SELU) \
    EACH(Hardshrink) EACH(Hardtanh) EACH(LeakyReLU) EACH(LogSigmoid) EACH(Softmax) EACH(Softmin) EACH(LogSoftmax) \
    EACH(Softmax2d) EACH(PReLU) EACH(ReLU) EACH(ReLU6) EACH(RReLU) EACH(CELU) EACH(GLU) EACH(GELU) EACH(SiLU) EACH(Mish) \
    EACH(Sigmoid) EACH(Softplus) EACH(Softshrink) EACH(Softsign) EACH(Tanh) EACH(Tanhshrink) EACH(Threshold) \
    EACH(BatchNorm1d) EACH(BatchNorm2d) EACH(BatchNorm3d) EACH(InstanceNorm1d) EACH(InstanceNorm2d) EACH(InstanceNorm3d) \
    EACH(LayerNorm) EACH(LocalResponseNorm) EACH(CrossMapLRN2d) EACH(GroupNorm) EACH(AvgPool1d) EACH(AvgPool2d) \
    EACH(AvgPool3d) EACH(MaxPool1d) EACH(MaxPool2d) EACH(MaxPool3d) EACH(AdaptiveMaxPool1d) EACH(AdaptiveMaxPool2d) \
    EACH(AdaptiveMaxPool3d) EACH(AdaptiveAvgPool1d) EACH(AdaptiveAvgPool2d) EACH(AdaptiveAvgPool3d) \
    EACH(FractionalMaxPool2d) EACH(FractionalMaxPool3d) EACH(LPPool1d) EACH(LPPool2d) EACH(LPPool3d) EACH(Dropout) \
    EACH(Dropout2d) EACH(Dropout3d) EACH(AlphaDropout) EACH(FeatureAlphaDropout) EACH(RNNCell) EACH(GRUCell) \
    EACH(TransformerEncoderLayer) EACH(TransformerEncoder) EACH(Upsample) EACH(ReflectionPad1d) EACH(ReflectionPad2d) \
    EACH(ReflectionPad3d) EACH(ReplicationPad1d) EACH(ReplicationPad2d) EACH(ReplicationPad3d) EACH(ZeroPad1d) \
    EACH(ZeroPad2d) EACH(ZeroPad3d) EACH(ConstantPad1d) EACH(ConstantPad2d) EACH(ConstantPad3d)

#define PONTOON_OTHER_LAYERS(EACH) \
    EACH(ModuleList) EACH(ModuleDict) EACH(ParameterList) EACH(ParameterDict) EACH(Bilinear) EACH(MultiheadAttention) \
    EACH(MaxUnpool1d) EACH(MaxUnpool2d) EACH(MaxUnpool3d) EACH(RNN) EACH(LSTM) EACH(GRU) EACH(LSTMCell) \
    EACH(TransformerDecoderLayer) EACH(TransformerDecoder) EACH(Transformer) EACH(CosineSimilarity) EACH(PairwiseDistance) \
    EACH(L1Loss) EACH(KLDivLoss) EACH(MSELoss) EACH(BCELoss) EACH(HingeEmbeddingLoss) EACH(MultiMarginLoss) \
    EACH(CosineEmbeddingLoss) EACH(SmoothL1Loss) EACH(HuberLoss) EACH(MultiLabelMarginLoss) EACH(SoftMarginLoss) \
    EACH(MultiLabelSoftMarginLoss) EACH(TripletMarginLoss) EACH(TripletMarginWithDistanceLoss) EACH(CTCLoss) \
    EACH(PoissonNLLLoss) EACH(MarginRankingLoss) EACH(NLLLoss) EACH(CrossEntropyLoss) EACH(BCEWithLogitsLoss) \
    EACH(AdaptiveLogSoftmaxWithLoss)

// libtorch refuses to nest a `Sequential`, since it cannot deduce the arguments of that `forward`.
template <>
inline torch::nn::AnyModule::AnyModule(std::shared_ptr<torch::nn::SequentialImpl> module)
    : content_(std::make_unique<AnyModuleHolder<SequentialImpl, at::Tensor>>(std::move(module))) {}

namespace __layer::push {
#define PONTOON_PUSH(Layer) \
    inline void Layer(torch::nn::SequentialImpl &sequence, const torch::nn::Layer &layer) { sequence.push_back(torch::nn::AnyModule(layer.ptr())); }
PONTOON_LAYERS_OF_ONE_TENSOR(PONTOON_PUSH)
}  // namespace __layer::push

namespace __layer::replica {
#define PONTOON_REPLICA(Layer) \
    inline torch::nn::Layer Layer(const torch::nn::Layer &layer) { \
        return torch::nn::Layer(std::dynamic_pointer_cast<torch::nn::Layer##Impl>(detail::replica(*layer))); \
    }
PONTOON_LAYERS_OF_ONE_TENSOR(PONTOON_REPLICA)
PONTOON_OTHER_LAYERS(PONTOON_REPLICA)
}  // namespace __layer::replica
