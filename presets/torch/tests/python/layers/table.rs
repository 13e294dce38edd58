//! How each layer is made from Python's options, and called with its inputs.

use pontoon_torch::torch::{self, nn};
use pontoon_torch::{Result, Value};

use super::Sample;

pub fn ints(value: &Value) -> Vec<i64> {
    value.items().unwrap().iter().map(|it| it.int().unwrap()).collect()
}

/// An option as the Rust argument of its kind.
macro_rules! plain {
    (ints $value:expr) => {
        &ints($value)[..]
    };
    (optional $value:expr) => {
        $value.float().ok()
    };
    ($kind:ident $value:expr) => {
        $value.$kind()?
    };
}

/// Calls a setter with an option. Where Python has a word, C++ has a constant of a type of its own.
macro_rules! set {
    (reduction $($call:tt)*) => { set!(["none" kNone "mean" kMean "sum" kSum] $($call)*) };
    (divergence $($call:tt)*) => { set!(["none" kNone "mean" kMean "sum" kSum "batchmean" kBatchMean] $($call)*) };
    (padding $($call:tt)*) => { set!(["same" kSame "valid" kValid] $($call)*) };
    (nonlinearity $($call:tt)*) => { set!(["relu" kReLU "tanh" kTanh] $($call)*) };
    (activation $object:ident $setter:ident $value:ident) => {
        $object.$setter(if $value.text()? == "gelu" { pontoon::Variant3::V1(torch::kGELU) } else { pontoon::Variant3::V0(torch::kReLU) })
    };
    ([$($word:literal $constant:ident)*] $object:ident $setter:ident $value:ident) => {
        match $value.text()? {
            $($word => $object.$setter(torch::$constant),)*
            other => panic!("C++ has no `{other}`"),
        }
    };
    ($kind:ident $object:ident $setter:ident $value:ident) => { $object.$setter(plain!($kind $value)) };
}

macro_rules! make {
    ($sample:ident $layer:ident plain []) => { (nn::$layer::new()?, "") };
    ($sample:ident $layer:ident builder [$($name:ident: $kind:ident),*]) => {{
        let builder = nn::$layer::new_with();
        $(let builder = if let Some(value) = $sample.option(stringify!($name)) { set!($kind builder $name value) } else { builder };)*
        (builder.call()?, stringify!($($name)*))
    }};
    ($sample:ident $layer:ident $new:ident $options:ident($($needed:ident: $its:ident),*) [$($name:ident $setter:ident: $kind:ident),*]) => {{
        #[allow(unused_mut, reason = "some layers have nothing to set")]
        let mut options = nn::$options::new($(plain!($its $sample.option(stringify!($needed)).unwrap())),*);
        $(if let Some(value) = $sample.option(stringify!($name)) { set!($kind options $setter value); })*
        (make!(@$new $sample $layer options), stringify!($($needed)* $($name)*))
    }};
    (@stack $sample:ident $layer:ident $options:ident) => {
        nn::$layer::new(nn::TransformerEncoderLayer::new_options($options)?, $sample.option("num_layers").unwrap().int()?)?
    };
    (@$new:ident $sample:ident $layer:ident $options:ident) => { nn::$layer::$new($options)? };
}

macro_rules! call {
    (one $layer:ident $it:ident) => { vec![$layer.forward($it.at(0))?] };
    (two $layer:ident $it:ident) => { vec![$layer.forward($it.at(0), $it.at(1))?] };
    (three $layer:ident $it:ident) => { vec![$layer.forward($it.at(0), $it.at(1), $it.at(2))?] };
    (four $layer:ident $it:ident) => { vec![$layer.forward($it.at(0), $it.at(1), $it.at(2), $it.at(3))?] };
    (indices $layer:ident $it:ident) => {
        match $it.option("return_indices") {
            Some(Value::Bool(true)) => <[_; 2]>::from($layer.forward_with_indices($it.at(0))?).into(),
            _ => call!(one $layer $it),
        }
    };
    (cell $layer:ident $it:ident) => { vec![$layer.forward_with($it.at(0)).hx($it.named("hx")).call()?] };
    (recurrent $layer:ident $it:ident) => { <[_; 2]>::from($layer.forward_with($it.at(0)).hx($it.named("hx")).call()?).into() };
    (lstm_cell $layer:ident $it:ident) => { <[_; 2]>::from(call!(@states $layer $it)).into() };
    (lstm $layer:ident $it:ident) => {{
        let (output, (hidden, cell)) = call!(@states $layer $it);
        vec![output, hidden, cell]
    }};
    (@states $layer:ident $it:ident) => {{
        let states = $it.input("hx").map(|both| both.items().unwrap()).map(|both| (both[0].tensor().unwrap(), both[1].tensor().unwrap()));
        $layer.forward_with($it.at(0)).hx_opt(states).call()?
    }};
    (attention $layer:ident $it:ident) => {
        <[_; 2]>::from(call!(@masked $layer $it (0 1 2) key_padding_mask attn_mask)).into()
    };
    (encoder $layer:ident $it:ident) => {{
        let mask = if $it.input("mask").is_some() { "mask" } else { "src_mask" };
        vec![$layer.forward_with($it.at(0)).src_mask($it.named(mask)).src_key_padding_mask($it.named("src_key_padding_mask")).call()?]
    }};
    (decoder $layer:ident $it:ident) => {
        vec![call!(@masked $layer $it (0 1) tgt_mask memory_mask tgt_key_padding_mask memory_key_padding_mask)]
    };
    (transformer $layer:ident $it:ident) => {
        vec![call!(@masked $layer $it (0 1) src_mask tgt_mask src_key_padding_mask tgt_key_padding_mask)]
    };
    (@masked $layer:ident $it:ident ($($at:literal)*) $($mask:ident)*) => {
        $layer.forward_with($($it.at($at)),*)$(.$mask($it.named(stringify!($mask))))*.call()?
    };
}

macro_rules! table {
    ($($layer:ident = $how:ident $($options:ident $needed:tt)? [$($set:tt)*] => $call:ident;)*) => {
        pub fn compare(name: &str, sample: &Sample) -> Result<Option<String>> {
            // A function each, or a debug build's frame would hold every layer.
            let compare: fn(&Sample) -> Result<Option<String>> = match name {
                $(stringify!($layer) => |sample| {
                    let (layer, used) = make!(sample $layer $how $($options $needed)? [$($set)*]);
                    for (key, _) in sample.entries("options") {
                        let key = key.text()?;
                        assert!(used.split_whitespace().chain(["return_indices", "num_layers"]).any(|it| it == key), "`{key}` is not used");
                    }
                    sample.compare(&layer, || Ok(call!($call layer sample)))
                },)*
                _ => panic!("the table has no {name}"),
            };
            compare(sample)
        }
    };
}

table! {
    LogSigmoid = plain [] => one;
    Mish = plain [] => one;
    Sigmoid = plain [] => one;
    SiLU = plain [] => one;
    Softmax2d = plain [] => one;
    Softsign = plain [] => one;
    Tanh = plain [] => one;
    Tanhshrink = plain [] => one;
    ReLU = builder [] => one;
    ReLU6 = builder [] => one;
    SELU = builder [] => one;
    Hardtanh = builder [] => one;
    CELU = builder [alpha: float] => one;
    ELU = builder [alpha: float] => one;
    GELU = builder [approximate: text] => one;
    GLU = builder [dim: int] => one;
    Hardshrink = builder [lambda: float] => one;
    Softshrink = builder [lambda: float] => one;
    LeakyReLU = builder [negative_slope: float] => one;
    PReLU = builder [num_parameters: int] => one;
    Softplus = builder [beta: float, threshold: float] => one;
    L1Loss = builder [reduction: reduction] => two;
    MSELoss = builder [reduction: reduction] => two;
    SmoothL1Loss = builder [reduction: reduction] => two;
    HuberLoss = builder [reduction: reduction] => two;
    SoftMarginLoss = builder [reduction: reduction] => two;
    MultiLabelMarginLoss = builder [reduction: reduction] => two;
    KLDivLoss = builder [reduction: divergence, log_target: bool] => two;
    BCELoss = builder [reduction: reduction, weight: tensor] => two;
    BCEWithLogitsLoss = builder [reduction: reduction, weight: tensor] => two;
    MultiLabelSoftMarginLoss = builder [reduction: reduction, weight: tensor] => two;
    HingeEmbeddingLoss = builder [reduction: reduction, margin: float] => two;
    CosineEmbeddingLoss = builder [reduction: reduction, margin: float] => three;
    MarginRankingLoss = builder [reduction: reduction, margin: float] => three;
    MultiMarginLoss = builder [reduction: reduction, p: int, margin: float, weight: tensor] => two;
    NLLLoss = builder [reduction: reduction, ignore_index: int, weight: tensor] => two;
    CrossEntropyLoss = builder [reduction: reduction, ignore_index: int, weight: tensor, label_smoothing: float] => two;
    PoissonNLLLoss = builder [reduction: reduction, full: bool, log_input: bool] => two;
    CTCLoss = builder [reduction: reduction, blank: int] => four;
    Softmax = new_options SoftmaxOptions(dim: int) [] => one;
    Softmin = new_options SoftminOptions(dim: int) [] => one;
    LogSoftmax = new_options LogSoftmaxOptions(dim: int) [] => one;
    Threshold = new_options ThresholdOptions(threshold: float, value: float) [] => one;
    Linear = new_options LinearOptions(in_features: int, out_features: int) [bias set_bias: bool] => one;
    Bilinear = new_options BilinearOptions(in1_features: int, in2_features: int, out_features: int) [bias set_bias: bool] => two;
    Embedding = new_options EmbeddingOptions(num_embeddings: int, embedding_dim: int) [] => one;
    Conv1d = new_options Conv1dOptions(in_channels: int, out_channels: int, kernel_size: ints) [padding set_padding: padding] => one;
    Conv2d = new_options Conv2dOptions(in_channels: int, out_channels: int, kernel_size: ints) [padding set_padding: padding] => one;
    Conv3d = new_options Conv3dOptions(in_channels: int, out_channels: int, kernel_size: ints) [padding set_padding: padding] => one;
    ConvTranspose1d = new_options ConvTranspose1dOptions(in_channels: int, out_channels: int, kernel_size: ints) [] => one;
    ConvTranspose2d = new_options ConvTranspose2dOptions(in_channels: int, out_channels: int, kernel_size: ints) [] => one;
    ConvTranspose3d = new_options ConvTranspose3dOptions(in_channels: int, out_channels: int, kernel_size: ints) [] => one;
    BatchNorm1d = new BatchNormOptions(num_features: int) [eps set_eps: float, momentum set_momentum: optional, affine set_affine: bool, track_running_stats set_track_running_stats: bool] => one;
    BatchNorm2d = new BatchNormOptions(num_features: int) [eps set_eps: float, momentum set_momentum: optional, affine set_affine: bool, track_running_stats set_track_running_stats: bool] => one;
    BatchNorm3d = new BatchNormOptions(num_features: int) [eps set_eps: float, momentum set_momentum: optional, affine set_affine: bool, track_running_stats set_track_running_stats: bool] => one;
    InstanceNorm1d = new InstanceNormOptions(num_features: int) [eps set_eps: float, momentum set_momentum: float, affine set_affine: bool, track_running_stats set_track_running_stats: bool] => one;
    InstanceNorm2d = new InstanceNormOptions(num_features: int) [eps set_eps: float, momentum set_momentum: float, affine set_affine: bool, track_running_stats set_track_running_stats: bool] => one;
    InstanceNorm3d = new InstanceNormOptions(num_features: int) [eps set_eps: float, momentum set_momentum: float, affine set_affine: bool, track_running_stats set_track_running_stats: bool] => one;
    GroupNorm = new_options GroupNormOptions(num_groups: int, num_channels: int) [eps set_eps: float, affine set_affine: bool] => one;
    LayerNorm = new_options LayerNormOptions(normalized_shape: ints) [eps set_eps: float, elementwise_affine set_elementwise_affine: bool] => one;
    LocalResponseNorm = new_options LocalResponseNormOptions(size: int) [alpha set_alpha: float, beta set_beta: float, k set_k: float] => one;
    AvgPool1d = new_options AvgPool1dOptions(kernel_size: ints) [stride set_stride: ints, padding set_padding: ints, divisor_override set_divisor_override: int] => one;
    AvgPool2d = new_options AvgPool2dOptions(kernel_size: ints) [stride set_stride: ints, padding set_padding: ints, divisor_override set_divisor_override: int] => one;
    AvgPool3d = new_options AvgPool3dOptions(kernel_size: ints) [stride set_stride: ints, padding set_padding: ints, divisor_override set_divisor_override: int] => one;
    MaxPool1d = new_options MaxPool1dOptions(kernel_size: ints) [stride set_stride: ints, padding set_padding: ints] => indices;
    MaxPool2d = new_options MaxPool2dOptions(kernel_size: ints) [stride set_stride: ints, padding set_padding: ints] => indices;
    MaxPool3d = new_options MaxPool3dOptions(kernel_size: ints) [stride set_stride: ints, padding set_padding: ints] => indices;
    LPPool1d = new_options LPPool1dOptions(norm_type: float, kernel_size: ints) [stride set_stride: ints] => one;
    LPPool2d = new_options LPPool2dOptions(norm_type: float, kernel_size: ints) [stride set_stride: ints] => one;
    LPPool3d = new_options LPPool3dOptions(norm_type: float, kernel_size: ints) [stride set_stride: ints] => one;
    AdaptiveAvgPool1d = new_options AdaptiveAvgPool1dOptions(output_size: ints) [] => one;
    AdaptiveMaxPool1d = new_options AdaptiveMaxPool1dOptions(output_size: ints) [] => one;
    AdaptiveAvgPool2d = new_options AdaptiveAvgPool2dOptions(output_size: ints) [] => one;
    AdaptiveAvgPool3d = new_options AdaptiveAvgPool3dOptions(output_size: ints) [] => one;
    AdaptiveMaxPool2d = new_options AdaptiveMaxPool2dOptions(output_size: ints) [] => one;
    AdaptiveMaxPool3d = new_options AdaptiveMaxPool3dOptions(output_size: ints) [] => one;
    ReflectionPad1d = new_options ReflectionPad1dOptions(padding: ints) [] => one;
    ReflectionPad2d = new_options ReflectionPad2dOptions(padding: ints) [] => one;
    ReflectionPad3d = new_options ReflectionPad3dOptions(padding: ints) [] => one;
    ReplicationPad1d = new_options ReplicationPad1dOptions(padding: ints) [] => one;
    ReplicationPad2d = new_options ReplicationPad2dOptions(padding: ints) [] => one;
    ReplicationPad3d = new_options ReplicationPad3dOptions(padding: ints) [] => one;
    ZeroPad1d = new_options ZeroPad1dOptions(padding: ints) [] => one;
    ZeroPad2d = new_options ZeroPad2dOptions(padding: ints) [] => one;
    ZeroPad3d = new_options ZeroPad3dOptions(padding: ints) [] => one;
    ConstantPad1d = new_options ConstantPad1dOptions(padding: ints, value: float) [] => one;
    ConstantPad2d = new_options ConstantPad2dOptions(padding: ints, value: float) [] => one;
    ConstantPad3d = new_options ConstantPad3dOptions(padding: ints, value: float) [] => one;
    RNNCell = new_options RNNCellOptions(input_size: int, hidden_size: int) [bias set_bias: bool, nonlinearity set_nonlinearity: nonlinearity] => cell;
    GRUCell = new_options GRUCellOptions(input_size: int, hidden_size: int) [bias set_bias: bool] => cell;
    LSTMCell = new_options LSTMCellOptions(input_size: int, hidden_size: int) [bias set_bias: bool] => lstm_cell;
    RNN = new_options RNNOptions(input_size: int, hidden_size: int) [num_layers set_num_layers: int, bias set_bias: bool, batch_first set_batch_first: bool, bidirectional set_bidirectional: bool, nonlinearity set_nonlinearity: nonlinearity] => recurrent;
    GRU = new_options GRUOptions(input_size: int, hidden_size: int) [num_layers set_num_layers: int, bias set_bias: bool, batch_first set_batch_first: bool, bidirectional set_bidirectional: bool] => recurrent;
    LSTM = new_options LSTMOptions(input_size: int, hidden_size: int) [num_layers set_num_layers: int, bias set_bias: bool, batch_first set_batch_first: bool, bidirectional set_bidirectional: bool, proj_size set_proj_size: int] => lstm;
    MultiheadAttention = new_options MultiheadAttentionOptions(embed_dim: int, num_heads: int) [bias set_bias: bool, add_bias_kv set_add_bias_kv: bool, add_zero_attn set_add_zero_attn: bool] => attention;
    TransformerEncoderLayer = new_options TransformerEncoderLayerOptions(d_model: int, nhead: int) [dim_feedforward set_dim_feedforward: int, dropout set_dropout: float, activation set_activation: activation] => encoder;
    TransformerDecoderLayer = new_options TransformerDecoderLayerOptions(d_model: int, nhead: int) [dim_feedforward set_dim_feedforward: int, dropout set_dropout: float, activation set_activation: activation] => decoder;
    TransformerEncoder = stack TransformerEncoderLayerOptions(d_model: int, nhead: int) [dim_feedforward set_dim_feedforward: int, dropout set_dropout: float, activation set_activation: activation] => encoder;
    Transformer = new TransformerOptions() [d_model set_d_model: int, nhead set_nhead: int, num_encoder_layers set_num_encoder_layers: int, num_decoder_layers set_num_decoder_layers: int, dim_feedforward set_dim_feedforward: int, dropout set_dropout: float, activation set_activation: activation] => transformer;
}
