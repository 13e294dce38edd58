//! What the examples share.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use pontoon_torch::{Tensor, safetensors};

/// Any error, printed as its message.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs an example on the folder that the command line names.
pub fn run(example: impl FnOnce(&Path) -> Result) -> std::process::ExitCode {
    let folder =
        std::env::args_os().nth(1).map(PathBuf::from).ok_or("name a folder for the example's files".into());
    match folder.and_then(|folder| example(&folder)) {
        Ok(()) => std::process::ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            std::process::ExitCode::FAILURE
        }
    }
}

/// The tensors of a safetensors file that have these names.
pub fn read<const N: usize>(file: &Path, names: [&str; N]) -> Result<[Tensor; N]> {
    let mut tensors: HashMap<_, _> = safetensors::load(file)?.into_iter().collect();
    if let Some(missing) = names.iter().find(|name| !tensors.contains_key(**name)) {
        return Err(format!("{} has no `{missing}`", file.display()).into());
    }
    Ok(names.map(|name| tensors.remove(name).expect("each name is there")))
}

/// The largest difference between the elements of two tensors.
pub fn distance(first: &Tensor, second: &Tensor) -> Result<f64> {
    Ok(first.sub(second)?.abs()?.max()?.item()?)
}
