//! The program whose build is timed, and whose size is reported. It calls ten of libtorch's functions.

use pontoon_torch::{Result, torch};

fn main() -> Result<()> {
    let matrix = torch::ones(&[2, 3])?;
    let square = matrix.matmul(&matrix.t()?)?.add(&torch::eye(2)?)?;
    println!("{}", square.relu()?.sqrt()?.view(&[4])?.sum()?.item::<f64>()?);
    Ok(())
}
