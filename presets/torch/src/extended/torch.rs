//! The namespace `torch`, with the names that Python has in it and C++ has elsewhere.

pub use crate::__bindings::torch::*;
pub use crate::tensor::nested::tensor;

/// `torch.linalg`. Further overloads are in [`at`](crate::at), as `linalg_*`.
pub mod linalg {
    pub use crate::at::{
        linalg_cholesky as cholesky, linalg_cholesky_ex as cholesky_ex,
        linalg_cholesky_ex_with as cholesky_ex_with, linalg_cholesky_with as cholesky_with,
        linalg_cond as cond, linalg_cond_with as cond_with, linalg_cross as cross,
        linalg_cross_with as cross_with, linalg_det as det, linalg_diagonal as diagonal,
        linalg_diagonal_with as diagonal_with, linalg_eig as eig, linalg_eigh as eigh,
        linalg_eigh_with as eigh_with, linalg_eigvals as eigvals, linalg_eigvalsh as eigvalsh,
        linalg_eigvalsh_with as eigvalsh_with, linalg_householder_product as householder_product,
        linalg_inv as inv, linalg_inv_ex as inv_ex, linalg_inv_ex_with as inv_ex_with,
        linalg_ldl_factor as ldl_factor, linalg_ldl_factor_with as ldl_factor_with, linalg_lstsq as lstsq,
        linalg_lstsq_with as lstsq_with, linalg_lu as lu, linalg_lu_factor as lu_factor,
        linalg_lu_factor_with as lu_factor_with, linalg_lu_solve as lu_solve,
        linalg_lu_solve_with as lu_solve_with, linalg_lu_with as lu_with, linalg_matmul as matmul,
        linalg_matrix_exp as matrix_exp, linalg_matrix_norm as matrix_norm,
        linalg_matrix_norm_with as matrix_norm_with, linalg_matrix_power as matrix_power,
        linalg_matrix_rank as matrix_rank, linalg_matrix_rank_with as matrix_rank_with,
        linalg_multi_dot as multi_dot, linalg_norm as norm, linalg_norm_with as norm_with,
        linalg_pinv as pinv, linalg_pinv_with as pinv_with, linalg_qr as qr, linalg_qr_with as qr_with,
        linalg_slogdet as slogdet, linalg_solve as solve, linalg_solve_ex as solve_ex,
        linalg_solve_ex_with as solve_ex_with, linalg_solve_triangular as solve_triangular,
        linalg_solve_triangular_with as solve_triangular_with, linalg_solve_with as solve_with,
        linalg_svd as svd, linalg_svd_with as svd_with, linalg_svdvals as svdvals,
        linalg_svdvals_with as svdvals_with, linalg_tensorinv as tensorinv,
        linalg_tensorinv_with as tensorinv_with, linalg_tensorsolve as tensorsolve,
        linalg_tensorsolve_with as tensorsolve_with, linalg_vander as vander,
        linalg_vander_with as vander_with, linalg_vecdot as vecdot, linalg_vecdot_with as vecdot_with,
        linalg_vector_norm as vector_norm, linalg_vector_norm_with as vector_norm_with,
    };
}

/// The namespace `torch::nn`.
#[cfg(feature = "nn")]
pub mod nn {
    pub use crate::__bindings::torch::nn::*;

    /// `torch.nn.functional`.
    pub mod functional {
        pub use crate::__bindings::torch::nn::functional::*;
        pub use crate::at::{scaled_dot_product_attention, scaled_dot_product_attention_with, sigmoid, tanh};
    }
}
