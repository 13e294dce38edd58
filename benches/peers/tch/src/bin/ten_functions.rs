//! The twin of `benches/tensors/src/bin/ten_functions.rs`.

use tch::Tensor;
use tch::kind::FLOAT_CPU;

fn main() {
    let matrix = Tensor::ones([2, 3], FLOAT_CPU);
    let square = matrix.matmul(&matrix.tr()).g_add(&Tensor::eye(2, FLOAT_CPU));
    println!("{}", square.relu().sqrt().view([4]).sum(None).double_value(&[]));
}
