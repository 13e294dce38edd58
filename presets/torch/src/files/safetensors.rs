//! Named tensors in the safetensors format, which Python's `safetensors.torch` reads and writes.

use std::io::Read;
use std::path::Path;

use ::safetensors::Dtype;
use ::safetensors::tensor::{Metadata, TensorView};

use super::{Problem, about, cut_short, plainly, read_tensor, replace_file};
use crate::c10::ScalarType;
use crate::tensor::failure::placed;
use crate::{Result, Tensor};

const DTYPES: [(ScalarType, Dtype); 17] = [
    (ScalarType::Bool, Dtype::BOOL),
    (ScalarType::Byte, Dtype::U8),
    (ScalarType::UInt16, Dtype::U16),
    (ScalarType::UInt32, Dtype::U32),
    (ScalarType::UInt64, Dtype::U64),
    (ScalarType::Char, Dtype::I8),
    (ScalarType::Short, Dtype::I16),
    (ScalarType::Int, Dtype::I32),
    (ScalarType::Long, Dtype::I64),
    (ScalarType::Float8_e4m3fn, Dtype::F8_E4M3),
    (ScalarType::Float8_e5m2, Dtype::F8_E5M2),
    (ScalarType::Float8_e8m0fnu, Dtype::F8_E8M0),
    (ScalarType::Half, Dtype::F16),
    (ScalarType::BFloat16, Dtype::BF16),
    (ScalarType::Float, Dtype::F32),
    (ScalarType::Double, Dtype::F64),
    (ScalarType::ComplexFloat, Dtype::C64),
];

/// Writes the tensors, from any device. An existing file is replaced only once the new one is whole.
#[track_caller]
pub fn save(path: impl AsRef<Path>, tensors: &[(impl AsRef<str>, Tensor)]) -> Result<()> {
    let path = path.as_ref();
    let contents = tensors.iter().map(|(_, tensor)| tensor.to_bytes()).collect::<Result<Vec<_>>>()?;
    let mut views = std::collections::BTreeMap::new();
    for ((name, tensor), bytes) in tensors.iter().zip(&contents) {
        let (name, own) = (name.as_ref(), tensor.scalar_type());
        let known = DTYPES.iter().find(|(dtype, _)| *dtype == own);
        let (_, dtype) =
            known.ok_or_else(|| about(path, format!("`{name}` is {own}, which the format lacks")))?;
        let shape = tensor.sizes().iter().map(|&size| size as usize).collect();
        if views
            .insert(name, TensorView::new(*dtype, shape, bytes).map_err(|error| about(path, error))?)
            .is_some()
        {
            return Err(about(path, format!("two tensors are named `{name}`")));
        }
    }
    replace_file(path, |draft| {
        ::safetensors::serialize_to_file(views, None, draft).map_err(|error| about(path, error))
    })
}

/// Reads every tensor into the CPU's memory, in the order of their names.
#[track_caller]
pub fn load(path: impl AsRef<Path>) -> Result<Vec<(String, Tensor)>> {
    placed(read(path.as_ref()).map_err(|problem| about(path.as_ref(), plainly(&*problem))))
}

fn read(path: &Path) -> Result<Vec<(String, Tensor)>, Problem> {
    /// The format's own limit.
    const LONGEST_HEADER: u64 = 100_000_000;
    let (mut file, mut start) = (std::fs::File::open(path)?, [0; 8]);
    file.read_exact(&mut start).map_err(cut_short)?;
    let length = Some(u64::from_le_bytes(start))
        .filter(|&it| it <= LONGEST_HEADER)
        .ok_or("it is no safetensors file")?;
    // The crate checks that the tensors lie end to end, each as long as its shape needs.
    let header: Metadata = serde_json::from_reader(std::io::BufReader::new((&mut file).take(length)))?;
    if file.metadata()?.len() != 8 + length + header.data_len() as u64 {
        return Err("the file is cut short, or longer than its header says".into());
    }
    let (mut described, mut tensors) = (Vec::from_iter(header.tensors()), Vec::new());
    described.sort_by_key(|(_, it)| it.data_offsets);
    for (name, it) in described {
        let known = DTYPES.iter().find(|(_, dtype)| *dtype == it.dtype);
        let (dtype, _) = known.ok_or_else(|| format!("`{name}` is {}, which is not supported", it.dtype))?;
        tensors.push((
            name,
            read_tensor(&mut file, &Vec::from_iter(it.shape.iter().map(|&size| size as i64)), *dtype)?,
        ));
    }
    tensors.sort_by(|(first, _), (second, _)| first.cmp(second));
    Ok(tensors)
}
