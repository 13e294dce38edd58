//! Tensors in the files that Python writes and reads.

mod archive;
pub(crate) mod dtypes;
mod objects;
mod pickle;
mod replace;
#[cfg(feature = "safetensors")]
pub mod safetensors;
mod value;
mod writer;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;
use std::path::Path;

pub(crate) use replace::replace_file;
pub use value::Value;

use crate::c10::ScalarType;
use crate::tensor::failure;
use crate::tensor::failure::placed;
use crate::{Error, Result, Tensor, at};

/// What a model's folder has its weights in, best first.
const WEIGHTS: [&str; 4] = [
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
];

/// What is wrong with a file, before the file is named.
type Problem = Box<dyn std::error::Error>;

#[track_caller]
pub(crate) fn about(path: &Path, problem: impl Display) -> Error {
    failure(format!("{}: {problem}", path.display()))
}

/// Reads named tensors into the CPU's memory. It runs no code from the file.
///
/// `path` is what `torch.save` wrote, a safetensors file, the `*.index.json` of shards, or the folder of a published model.
/// The names of a nested dict's tensors are joined with dots, and its numbers and texts are left out; [`Value::read`] has those.
#[track_caller]
pub fn load(path: impl AsRef<Path>) -> Result<Vec<(String, Tensor)>> {
    let mut path = path.as_ref().to_owned();
    if path.is_dir() {
        let Some(found) = WEIGHTS.iter().map(|name| path.join(name)).find(|file| file.exists()) else {
            return Err(about(&path, format!("the folder has none of {}", WEIGHTS.join(", "))));
        };
        path = found;
    }
    placed(if path.extension().is_some_and(|it| it == "json") {
        load_shards(&path)
    } else {
        load_file(&path)
    })
}

/// Writes named tensors, from any device, for Python's `torch.load`. An existing file is replaced only once the new one is whole.
#[track_caller]
pub fn save(path: impl AsRef<Path>, tensors: &[(impl AsRef<str>, Tensor)]) -> Result<()> {
    let mut names = std::collections::HashSet::new();
    if let Some((twice, _)) = tensors.iter().find(|(name, _)| !names.insert(name.as_ref())) {
        return Err(about(path.as_ref(), format!("two tensors are named `{}`", twice.as_ref())));
    }
    Value::from_iter(tensors.iter().map(|(name, tensor)| (name.as_ref(), tensor))).write(path)
}

fn load_file(path: &Path) -> Result<Vec<(String, Tensor)>> {
    let mut start = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(9).read_to_end(&mut start))
        .map_err(|error| about(path, error))?;
    // The length of its header, which is below 4 GB, and then that.
    if matches!(start[..], [_, _, _, _, 0, 0, 0, 0, b'{']) {
        #[cfg(feature = "safetensors")]
        return safetensors::load(path);
        #[cfg(not(feature = "safetensors"))]
        return Err(about(path, "it is a safetensors file, which needs the feature `safetensors`"));
    }
    Value::read(path)?.named_tensors().map_err(|problem| about(path, problem))
}

fn load_shards(index: &Path) -> Result<Vec<(String, Tensor)>> {
    let places = || -> Result<BTreeMap<String, String>, Problem> {
        let text = std::fs::read_to_string(index)?;
        let whole: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        Ok(serde_json::from_value(whole.get("weight_map").ok_or("it has no `weight_map`")?.clone())?)
    };
    let mut shards: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, shard) in places().map_err(|problem| about(index, problem))? {
        shards.entry(shard).or_default().push(name);
    }
    let mut all = Vec::new();
    for (shard, names) in shards {
        if Path::new(&shard).file_name().is_none_or(|name| *name != *shard) {
            return Err(about(index, format!("the shard `{shard}` is not in its folder")));
        }
        let path = index.with_file_name(shard);
        let mut found = BTreeMap::from_iter(load_file(&path)?);
        for name in names {
            all.push(
                found
                    .remove_entry(&name)
                    .ok_or_else(|| about(&path, format!("it has no `{name}`, though the index says so")))?,
            );
        }
    }
    Ok(all)
}

/// A new CPU tensor with the next bytes of a file, and no second copy of them.
fn read_tensor(file: &mut impl Read, sizes: &[i64], dtype: ScalarType) -> Result<Tensor, Problem> {
    let tensor = at::zeros_with(sizes).dtype(dtype).call()?;
    if let length @ 1.. = tensor.nbytes()? {
        // SAFETY: the tensor is new, dense, on the CPU and zeroed, and has that many bytes.
        let bytes = unsafe { std::slice::from_raw_parts_mut(tensor.mutable_data_ptr()?.cast(), length) };
        file.read_exact(bytes).map_err(cut_short)?;
    }
    Ok(tensor)
}

fn cut_short(error: std::io::Error) -> Problem {
    if error.kind() == std::io::ErrorKind::UnexpectedEof {
        "the file is cut short".into()
    } else {
        error.into()
    }
}

/// Without the name of libtorch's exception, which the new error will have again.
pub(crate) fn plainly(problem: &(dyn std::error::Error + 'static)) -> String {
    let thrown = problem.downcast_ref::<Error>().and_then(Error::exception);
    thrown.map_or_else(|| problem.to_string(), |thrown| thrown.message().to_owned())
}
