//! Uses libtorch, and says which back end is loaded. With an argument, only that folder's libraries count.

use pontoon_torch::{at, torch};

fn main() -> pontoon_torch::Result<()> {
    let x = torch::ones(&[2, 3])?;
    let y = x.matmul(&x.t()?)?;
    assert!(x.matmul(&x).is_err());
    let (image, weight) = (torch::ones(&[1, 1, 3, 3])?, torch::ones(&[1, 1, 3, 3])?);
    assert_eq!(at::conv2d_with(&image, &weight).padding(&[1, 1]).call()?.sizes(), [1, 1, 3, 3]);

    let (maps, folder) = (std::fs::read_to_string("/proc/self/maps").unwrap(), std::env::args().nth(1));
    let is_cuda = |line: &str| line.ends_with("libtorch_cuda.so") && line.contains(folder.as_deref().unwrap_or(""));
    let back_end = if maps.lines().any(is_cuda) { "CUDA" } else { "CPU" };
    println!("{}, with the {back_end} back end", y.sum()?.item::<f32>()?);
    Ok(())
}
