//! Writes a value as `torch.save` does, with only what `torch.load` accepts by default.

use std::collections::HashMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{Problem, Value, dtypes};
use crate::{__layer, Tensor};

pub fn write(path: &Path, value: &Value) -> Result<(), Problem> {
    let mut pickler = Pickler { bytes: b"\x80\x02".to_vec(), ..Pickler::default() };
    pickler.value(value)?;
    pickler.bytes.push(b'.');

    let mut archive = ZipWriter::new(BufWriter::new(std::fs::File::create(path)?));
    let mut add = |name: &str, bytes: &[u8]| -> Result<(), Problem> {
        // Python can then map the tensors into memory.
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).with_alignment(64);
        archive
            .start_file(format!("archive/{name}"), options.large_file(bytes.len() >= u32::MAX as usize))?;
        Ok(archive.write_all(bytes)?)
    };
    add("data.pkl", &pickler.bytes)?;
    add("byteorder", b"little")?;
    for (key, tensor) in pickler.tensors.iter().enumerate() {
        add(&format!("data/{key}"), &tensor.to_bytes()?)?;
    }
    add("version", b"3\n")?;
    Ok(archive.finish()?.into_inner()?.sync_all()?)
}

#[derive(Default)]
struct Pickler<'v> {
    bytes: Vec<u8>,
    /// A storage's key is its position.
    tensors: Vec<&'v Tensor>,
    keys: HashMap<usize, usize>,
}

impl<'v> Pickler<'v> {
    fn value(&mut self, value: &'v Value) -> Result<(), Problem> {
        match value {
            Value::None => self.put(b"N"),
            Value::Bool(flag) => self.put(if *flag { b"\x88" } else { b"\x89" }),
            Value::Int(number) => self.int(*number),
            Value::Float(number) => self.put(&[&b"G"[..], &number.to_be_bytes()].concat()),
            Value::Text(text) => self.text(text)?,
            Value::Tensor(tensor) => self.tensor(tensor)?,
            Value::List(items) => self.between(b"](", items, b"e")?,
            Value::Tuple(items) => self.between(b"(", items, b"t")?,
            Value::Dict(entries) => {
                self.between(b"}(", entries.iter().flat_map(|(key, value)| [key, value]), b"u")?
            }
            Value::Object(class) => return Err(format!("a `{class}` cannot be written").into()),
        }
        Ok(())
    }

    fn put(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
    }

    fn between(
        &mut self,
        start: &[u8],
        items: impl IntoIterator<Item = &'v Value>,
        end: &[u8],
    ) -> Result<(), Problem> {
        self.put(start);
        items.into_iter().try_for_each(|item| self.value(item))?;
        self.put(end);
        Ok(())
    }

    fn int(&mut self, number: i64) {
        self.put(b"\x8a\x08");
        self.put(&number.to_le_bytes());
    }

    fn ints(&mut self, numbers: &[i64]) {
        self.put(b"(");
        numbers.iter().for_each(|&number| self.int(number));
        self.put(b"t");
    }

    fn text(&mut self, text: &str) -> Result<(), Problem> {
        self.put(&[b"X", &u32::try_from(text.len())?.to_le_bytes()[..], text.as_bytes()].concat());
        Ok(())
    }

    /// Its elements are written in row-major order. A tensor that stands twice has one storage.
    fn tensor(&mut self, tensor: &'v Tensor) -> Result<(), Problem> {
        if !tensor.defined() || tensor.is_nested()? {
            return Err("an undefined or nested tensor cannot be written".into());
        }
        let key = *self.keys.entry(__layer::identity_of(tensor)).or_insert(self.tensors.len());
        self.tensors.extend((key == self.tensors.len()).then_some(tensor));
        let (dtype, sizes) = (tensor.scalar_type(), tensor.sizes());
        let (version, class, count, named) = match dtypes::WITH_STORAGE.contains(&dtype) {
            true => (2, format!("torch\n{dtype}Storage"), tensor.numel(), String::new()),
            false => (
                3,
                "torch.storage\nUntypedStorage".into(),
                tensor.nbytes()? as i64,
                format!("ctorch\n{}\n", __layer::name_of(dtype)?),
            ),
        };
        self.put(format!("ctorch._utils\n_rebuild_tensor_v{version}\n((").as_bytes());
        self.text("storage")?;
        self.put(format!("c{class}\n").as_bytes());
        self.text(&key.to_string())?;
        self.text("cpu")?;
        self.int(count);
        self.put(b"tQ");
        self.int(0);
        self.ints(&sizes);
        self.ints(&Vec::from_iter(
            (1..=sizes.len())
                .map(|axis| sizes[axis..].iter().fold(1i64, |all, size| all.saturating_mul(*size.max(&1)))),
        ));
        self.put(&[b"\x89ccollections\nOrderedDict\n)R", named.as_bytes(), b"tR"].concat());
        Ok(())
    }
}
