// What stands for the bindings on docs.rs: the names that `src` has outside the bodies of its functions.

pontoon::placeholders!(DLManagedTensor);
pub mod __layer {
    pontoon::placeholders!(Reducer);
}
pub mod at {
    pontoon::placeholders! {
        Generator Tensor Tensor_to_options_Builder<'s> linalg_cholesky linalg_cholesky_ex
        linalg_cholesky_ex_with linalg_cholesky_with linalg_cond linalg_cond_with linalg_cross
        linalg_cross_with linalg_det linalg_diagonal linalg_diagonal_with linalg_eig linalg_eigh
        linalg_eigh_with linalg_eigvals linalg_eigvalsh linalg_eigvalsh_with linalg_householder_product
        linalg_inv linalg_inv_ex linalg_inv_ex_with linalg_ldl_factor linalg_ldl_factor_with linalg_lstsq
        linalg_lstsq_with linalg_lu linalg_lu_factor linalg_lu_factor_with linalg_lu_solve
        linalg_lu_solve_with linalg_lu_with linalg_matmul linalg_matrix_exp linalg_matrix_norm
        linalg_matrix_norm_with linalg_matrix_power linalg_matrix_rank linalg_matrix_rank_with
        linalg_multi_dot linalg_norm linalg_norm_with linalg_pinv linalg_pinv_with linalg_qr linalg_qr_with
        linalg_slogdet linalg_solve linalg_solve_ex linalg_solve_ex_with linalg_solve_triangular
        linalg_solve_triangular_with linalg_solve_with linalg_svd linalg_svd_with linalg_svdvals
        linalg_svdvals_with linalg_tensorinv linalg_tensorinv_with linalg_tensorsolve
        linalg_tensorsolve_with linalg_vander linalg_vander_with linalg_vecdot linalg_vecdot_with
        linalg_vector_norm linalg_vector_norm_with scaled_dot_product_attention
        scaled_dot_product_attention_with sigmoid tanh
    }
    pub mod cuda {
        pontoon::placeholders!(CUDAGraph);
    }
    pub mod indexing {
        pontoon::placeholders!(EllipsisIndexType Slice TensorIndex);
    }
}
pub mod c10 {
    pontoon::placeholders! {
        BFloat16 Device DeviceIndex DeviceType Float8_e4m3fn Float8_e4m3fnuz
        Float8_e5m2 Float8_e5m2fnuz Float8_e8m0fnu Half IValue NoGradGuard Scalar ScalarType SymInt
        TensorOptions
    }
    impl From<f32> for Scalar { fn from(_: f32) -> Self { Self() } }
    impl From<f64> for Scalar { fn from(_: f64) -> Self { Self() } }
    pub mod CachingDeviceAllocator {
        pontoon::placeholders!(DeviceStats);
    }
    pub mod cuda {
        pontoon::placeholders!(CUDACachingAllocator CUDAGuard CUDAStream CUDAStreamGuard);
    }
}
pub mod c10d {
    pontoon::placeholders!(Backend ReduceOp ReduceOp_RedOpType Store Work);
}
pub mod pontoon_cuda {
    pub mod sys {
        pontoon::placeholders!(cudaStream_t);
    }
}
pub mod torch {
    pontoon::placeholders!(OrderedDict_string_Tensor);
    pub mod autograd {
        pontoon::placeholders!(AutogradContext);
    }
    pub mod inductor {
        pontoon::placeholders!(AOTIModelPackageLoader);
    }
    pub mod jit {
        pontoon::placeholders!(Module);
    }
    pub mod nn {
        pontoon::placeholders! {
            AdaptiveAvgPool1d AdaptiveAvgPool2d AdaptiveAvgPool3d AdaptiveLogSoftmaxWithLoss
            AdaptiveMaxPool1d AdaptiveMaxPool2d AdaptiveMaxPool3d AlphaDropout AvgPool1d AvgPool2d AvgPool3d
            BCELoss BCEWithLogitsLoss BatchNorm1d BatchNorm2d BatchNorm3d Bilinear CELU CTCLoss
            ConstantPad1d ConstantPad2d ConstantPad3d Conv1d Conv2d Conv3d ConvTranspose1d ConvTranspose2d
            ConvTranspose3d CosineEmbeddingLoss CosineSimilarity CrossEntropyLoss CrossMapLRN2d Dropout
            Dropout2d Dropout3d ELU Embedding EmbeddingBag EmbeddingImpl FeatureAlphaDropout Flatten Fold
            FractionalMaxPool2d FractionalMaxPool3d Functional GELU GLU GRU GRUCell GroupNorm Hardshrink
            Hardtanh HingeEmbeddingLoss HuberLoss Identity InstanceNorm1d InstanceNorm2d InstanceNorm3d
            KLDivLoss L1Loss LPPool1d LPPool2d LPPool3d LSTM LSTMCell LayerNorm LeakyReLU Linear LinearImpl
            LocalResponseNorm LogSigmoid LogSoftmax MSELoss MarginRankingLoss MaxPool1d MaxPool2d MaxPool3d
            MaxUnpool1d MaxUnpool2d MaxUnpool3d Mish Module ModuleDict ModuleList MultiLabelMarginLoss
            MultiLabelSoftMarginLoss MultiMarginLoss MultiheadAttention NLLLoss PReLU PairwiseDistance
            ParameterDict ParameterList PixelShuffle PixelUnshuffle PoissonNLLLoss RNN RNNCell RReLU ReLU
            ReLU6 ReflectionPad1d ReflectionPad2d ReflectionPad3d ReplicationPad1d ReplicationPad2d
            ReplicationPad3d SELU Sequential SequentialImpl SiLU Sigmoid SmoothL1Loss SoftMarginLoss Softmax
            Softmax2d Softmin Softplus Softshrink Softsign Tanh Tanhshrink Threshold Transformer
            TransformerDecoder TransformerDecoderLayer TransformerEncoder TransformerEncoderLayer
            TripletMarginLoss TripletMarginWithDistanceLoss Unflatten Unfold Upsample ZeroPad1d ZeroPad2d
            ZeroPad3d
        }
        pub mod functional {}
    }
    pub mod optim {
        pontoon::placeholders! {
            Adagrad AdagradOptions Adam AdamOptions AdamW AdamWOptions Optimizer OptimizerParamGroup RMSprop
            RMSpropOptions SGD SGDOptions
        }
    }
    pub mod serialize {
        pontoon::placeholders!(InputArchive OutputArchive);
    }
}
