//! The two layouts of `torch.save`: a zip archive, and before torch 1.6 a run of pickles.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::objects::{Storage, Storages, value_of};
use super::pickle::{Node, Pickle};
use super::{Problem, Value, cut_short, read_tensor};
use crate::c10::ScalarType;

/// How the older layout starts, after the protocol: a pickle of this number.
const MAGIC: &[u8] = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

pub fn read(path: &Path) -> Result<Value, Problem> {
    let file = File::open(path)?;
    let (length, mut file) = (file.metadata()?.len(), BufReader::new(file));
    let (pickle, storages) = match file.fill_buf()? {
        [] => return Err("the file is empty".into()),
        [b'P', b'K', ..] => read_zip(file, length)?,
        [0x80, rest @ ..] if rest.windows(MAGIC.len()).take(12).any(|it| it == MAGIC) => {
            read_run(file, length)?
        }
        start if start.starts_with(b"version https://git-lfs") => {
            return Err("it is a pointer of Git LFS; run `git lfs pull`".into());
        }
        _ => return Err("it is no file of `torch.save`".into()),
    };
    value_of(&pickle, &storages)
}

/// Each storage once, by its key. Together they cannot be larger than the file.
fn storages_of(pickle: &Pickle, mut length: u64) -> Result<HashMap<&str, Storage<'_>>, Problem> {
    let mut all = HashMap::new();
    for node in &pickle.nodes {
        let Node::Persistent(id) = node else { continue };
        let storage = Storage::of(pickle, *id)?;
        if !all.contains_key(storage.key) {
            length = length.checked_sub(storage.bytes as u64).ok_or("the file is cut short")?;
            all.insert(storage.key, storage);
        }
    }
    Ok(all)
}

fn read_zip(file: BufReader<File>, length: u64) -> Result<(Pickle, Storages), Problem> {
    let mut archive =
        ZipArchive::new(file).map_err(|error| format!("it is cut short or damaged: {error}"))?;
    let root = archive
        .file_names()
        .find_map(|name| name.strip_suffix("data.pkl").filter(|root| root.matches('/').count() == 1));
    let root = root.ok_or("it is a zip archive with no `data.pkl`")?.to_owned();
    if archive.index_for_name(&format!("{root}constants.pkl")).is_some() {
        return Err("it is an archive of TorchScript, for `jit::load` or `load_from`".into());
    }
    let pickle =
        entry(&mut archive, &format!("{root}data.pkl"), |entry| Pickle::read(&mut BufReader::new(entry)))?;
    if archive.by_name(&format!("{root}byteorder")).is_ok_and(|order| order.size() != "little".len() as u64) {
        return Err("it is from a big-endian machine".into());
    }
    let mut storages = Storages::new();
    for (key, Storage { bytes, .. }) in storages_of(&pickle, length)? {
        let read = entry(&mut archive, &format!("{root}data/{key}"), |mut entry| {
            read_tensor(&mut entry, &[bytes], ScalarType::Byte)
        });
        storages.insert(key.to_owned(), read?);
    }
    Ok((pickle, storages))
}

/// Reads on to the entry's end, where its checksum is compared. `torch.save` can be told to write none.
fn entry<T>(
    archive: &mut ZipArchive<BufReader<File>>,
    name: &str,
    read: impl FnOnce(&mut dyn Read) -> Result<T, Problem>,
) -> Result<T, Problem> {
    let whole = || -> Result<T, Problem> {
        let mut entry = archive.by_name(name)?;
        let value = read(&mut entry)?;
        if entry.crc32() != 0 {
            std::io::copy(&mut entry, &mut std::io::sink())?;
        }
        Ok(value)
    };
    whole().map_err(|problem| format!("`{name}`: {problem}").into())
}

fn read_run(mut file: BufReader<File>, length: u64) -> Result<(Pickle, Storages), Problem> {
    // The magic number, a version, and the sizes of C's integers.
    for _ in 0..3 {
        Pickle::read(&mut file)?;
    }
    let (pickle, keys) = (Pickle::read(&mut file)?, Pickle::read(&mut file)?);
    let (mut described, mut storages) = (storages_of(&pickle, length)?, Storages::new());
    for &key in keys.items(keys.root) {
        let storage =
            if let Node::Text(key) = &keys.nodes[key] { described.remove(key.as_str()) } else { None };
        let (storage, mut count) = (storage.ok_or("its list of storages is damaged")?, [0; 8]);
        file.read_exact(&mut count).map_err(cut_short)?;
        if i64::from_le_bytes(count) != storage.count {
            return Err(
                format!("the storage `{}` has another length than its tensors say", storage.key).into()
            );
        }
        storages.insert(storage.key.to_owned(), read_tensor(&mut file, &[storage.bytes], ScalarType::Byte)?);
    }
    drop(described);
    Ok((pickle, storages))
}
