//! libtorch's layers as parts of a model, and in a `Sequential`. `cpp/layers.h` has the same lists.

use std::fmt;

use super::parts::{Leaf, Leaves, Part};
use super::shared::{Blueprint, Replicate};
use crate::torch::nn::{self, SequentialImpl};
use crate::{__layer, Result, Tensor};

/// A layer that takes one tensor and gives one, or a reference to such a layer.
#[diagnostic::on_unimplemented(
    message = "a `Sequential` cannot hold a `{Self}`",
    note = "it takes the layers of one tensor; call any other from a struct with `#[derive(Module)]`"
)]
pub trait Layer: Part {
    #[doc(hidden)]
    fn __push(&self, sequence: &SequentialImpl) -> Result<()>;
}

impl<L: Layer + ?Sized> Layer for &L {
    #[track_caller]
    fn __push(&self, sequence: &SequentialImpl) -> Result<()> {
        L::__push(self, sequence)
    }
}

impl SequentialImpl {
    /// Appends a layer. `nn::Functional` makes one of a closure.
    #[track_caller]
    pub fn push(&self, layer: impl Layer) -> Result<()> {
        layer.__push(self)
    }

    /// Passes the input through each layer in turn.
    #[track_caller]
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        __layer::forward_layers(self, input)
    }
}

macro_rules! tied {
    ($($layer:ident)*) => {$(
        impl nn::$layer {
            /// Makes another layer's weight this one's too, as Python's `head.weight = embedding.weight` does.
            #[track_caller]
            pub fn tie_weight(&self, weight: &Tensor) -> Result<()> {
                __layer::tie_weight(self, weight).map(drop)
            }
        }
    )*};
}

tied!(LinearImpl EmbeddingImpl);

macro_rules! parts {
    ($($layer:ident)*) => {$(
        impl Part for nn::$layer {
            fn leaves<'a>(&'a self, name: &str, found: &mut Leaves<'a>) {
                found.push((name.to_owned(), Leaf::Layer(self)));
            }

            fn describe(&self) -> Option<String> {
                Some(self.to_string())
            }
        }

        impl Replicate for nn::$layer {
            fn blueprint(&self) -> Result<Blueprint<Self>> {
                // SAFETY: a replica has only new handles, and memory that is copied before it is written to.
                unsafe { Blueprint::of_layer(self, |layer| __layer::replica::$layer(layer), |layer| layer) }
            }
        }

        impl fmt::Display for nn::$layer {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&**self, f)
            }
        }
    )*};
}

macro_rules! of_one_tensor {
    ($($layer:ident)*) => {
        parts!($($layer)*);
        $(impl Layer for nn::$layer {
            #[track_caller]
            fn __push(&self, sequence: &SequentialImpl) -> Result<()> {
                __layer::refuse_cycle(sequence, self)?;
                __layer::push::$layer(sequence, self)
            }
        })*
    };
}

of_one_tensor! {
    Sequential Functional Identity Linear Flatten Unflatten Embedding EmbeddingBag Conv1d Conv2d Conv3d
    ConvTranspose1d ConvTranspose2d ConvTranspose3d PixelShuffle PixelUnshuffle Fold Unfold ELU SELU
    Hardshrink Hardtanh LeakyReLU LogSigmoid Softmax Softmin LogSoftmax Softmax2d PReLU ReLU ReLU6 RReLU
    CELU GLU GELU SiLU Mish Sigmoid Softplus Softshrink Softsign Tanh Tanhshrink Threshold BatchNorm1d
    BatchNorm2d BatchNorm3d InstanceNorm1d InstanceNorm2d InstanceNorm3d LayerNorm LocalResponseNorm
    CrossMapLRN2d GroupNorm AvgPool1d AvgPool2d AvgPool3d MaxPool1d MaxPool2d MaxPool3d AdaptiveMaxPool1d
    AdaptiveMaxPool2d AdaptiveMaxPool3d AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveAvgPool3d
    FractionalMaxPool2d FractionalMaxPool3d LPPool1d LPPool2d LPPool3d Dropout Dropout2d Dropout3d
    AlphaDropout FeatureAlphaDropout RNNCell GRUCell TransformerEncoderLayer TransformerEncoder Upsample
    ReflectionPad1d ReflectionPad2d ReflectionPad3d ReplicationPad1d ReplicationPad2d ReplicationPad3d
    ZeroPad1d ZeroPad2d ZeroPad3d ConstantPad1d ConstantPad2d ConstantPad3d
}

parts! {
    ModuleList ModuleDict ParameterList ParameterDict Bilinear MultiheadAttention MaxUnpool1d MaxUnpool2d
    MaxUnpool3d RNN LSTM GRU LSTMCell TransformerDecoderLayer TransformerDecoder Transformer
    CosineSimilarity PairwiseDistance L1Loss KLDivLoss MSELoss BCELoss HingeEmbeddingLoss MultiMarginLoss
    CosineEmbeddingLoss SmoothL1Loss HuberLoss MultiLabelMarginLoss SoftMarginLoss MultiLabelSoftMarginLoss
    TripletMarginLoss TripletMarginWithDistanceLoss CTCLoss PoissonNLLLoss MarginRankingLoss NLLLoss
    CrossEntropyLoss BCEWithLogitsLoss AdaptiveLogSoftmaxWithLoss
}
