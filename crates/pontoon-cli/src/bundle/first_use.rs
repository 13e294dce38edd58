//! The libraries that the loader does not know of, because they are opened while the program runs.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::{Path, PathBuf};

use object::LittleEndian as Le;
use object::elf::{self, Rela64};

use super::elf::{Elf, damaged};
use crate::paths::children;

/// What each `pontoon::Library` starts with. Five slices follow, each a pointer and a length: names,
/// variables, folders, needs and companions.
const MARK: &[u8; 16] = b"pontoon:library1";

/// How much of a library is searched at once, and by how much the pieces overlap.
const CHUNK: u64 = 1 << 24;
const LONGEST_NAME: u64 = 256;

/// A `pontoon::Library` in a program. The linker keeps only those that the program can reach.
pub struct Declared {
    pub names: Vec<String>,
    variables: Vec<String>,
    folders: Vec<String>,
    pub companions: Vec<String>,
    /// Where in the file the number of `folders` is.
    pub folder_count_offset: u64,
}

impl Declared {
    /// Whether the preset gave no place for it, as for a driver.
    pub fn is_the_machines(&self) -> bool {
        self.variables.is_empty() && self.folders.is_empty()
    }

    /// The file that the program would load, then its companions.
    pub fn files(&self, program: &Path) -> Option<Vec<PathBuf>> {
        let roots = self.variables.iter().filter_map(std::env::var_os).filter(|root| !root.is_empty());
        let named = roots.flat_map(|root| ["lib", "lib64"].map(|lib| Path::new(&root).join(lib)));
        let folders =
            named.chain(self.folders.iter().map(Into::into)).chain(program.parent().map(Into::into));
        let file = folders
            .flat_map(|it| self.names.iter().map(move |name| it.join(name)))
            .find(|it| it.is_file())?;
        let is_companion =
            |other: &PathBuf| self.companions.iter().any(|start| name(other).starts_with(start));
        Some(
            [file.clone()]
                .into_iter()
                .chain(children(file.parent()?).into_iter().filter(is_companion))
                .collect(),
        )
    }
}

pub fn name(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn declared(elf: &Elf) -> io::Result<Vec<Declared>> {
    let mut addresses = Vec::new();
    for segment in elf.segments_of(elf::PT_LOAD).filter(|it| it.p_flags.get(Le) & elf::PF_W != 0) {
        let data: Vec<u8> = elf.read(segment.p_offset.get(Le), segment.p_filesz.get(Le))?;
        let found = memchr::memmem::find_iter(&data, MARK);
        addresses.extend(found.map(|at| segment.p_vaddr.get(Le).wrapping_add((at + MARK.len()) as u64)));
    }
    if addresses.is_empty() {
        return Ok(Vec::new());
    }
    let relocations: Vec<Rela64<Le>> = elf.table(elf::DT_RELA, elf::DT_RELASZ)?;
    let pointers = relocations.iter().map(|it| (it.r_offset.get(Le), it.r_addend.get(Le) as u64)).collect();
    let memory = Memory { elf, pointers };
    let read = |start: u64| {
        let field = |index: u64| memory.texts(start.wrapping_add(16 * index));
        let folder_count_offset = elf.offset_of(start.wrapping_add(16 * 2 + 8))?;
        Ok(Declared {
            names: field(0)?,
            variables: field(1)?,
            folders: field(2)?,
            companions: field(4)?,
            folder_count_offset,
        })
    };
    addresses.into_iter().map(read).collect()
}

/// A program's static data, as it is once the loader has filled in the pointers.
struct Memory<'e> {
    elf: &'e Elf,
    pointers: HashMap<u64, u64>,
}

impl Memory<'_> {
    /// The address and the length of the slice or `&str` that is stored at `address`.
    fn slice(&self, address: u64) -> io::Result<(u64, u64)> {
        let words: Vec<u64> = self.elf.read_memory(address, 2)?;
        Ok((self.pointers.get(&address).copied().unwrap_or(words[0]), words[1]))
    }

    /// The `&[&str]` that is stored at `address`.
    fn texts(&self, address: u64) -> io::Result<Vec<String>> {
        let (start, count) = self.slice(address)?;
        let text = |index: u64| {
            let (text, len) = self.slice(start.wrapping_add(16 * index))?;
            String::from_utf8(self.elf.read_memory(text, len)?).map_err(|_| damaged())
        };
        (0..count).map(text).collect()
    }
}

/// The files in `folders` that a library names in its constant data, and so may open by itself.
/// The version is not compared, since libraries often add it when they open the file.
pub fn mentioned(elf: &Elf, folders: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let Some(names) = elf.sections.get(usize::from(elf.header.e_shstrndx.get(Le))) else {
        return Ok(Vec::new());
    };
    let names: Vec<u8> = elf.read(names.sh_offset.get(Le), names.sh_size.get(Le))?;
    let mut stems = BTreeSet::new();
    for section in &elf.sections {
        if names.get(section.sh_name.get(Le) as usize..).is_some_and(|name| name.starts_with(b".rodata\0")) {
            let (start, size) = (section.sh_offset.get(Le), section.sh_size.get(Le));
            for at in (0..size).step_by(CHUNK as usize) {
                let data = elf.read(start.saturating_add(at), (size - at).min(CHUNK + LONGEST_NAME))?;
                stems.extend(library_stems(&data));
            }
        }
    }
    let is_mentioned = |file: &PathBuf| {
        name(file).split_once(".so").is_some_and(|(stem, _)| stems.contains(stem)) && Elf::open(file).is_ok()
    };
    Ok(folders.iter().flat_map(|folder| children(folder)).filter(is_mentioned).collect())
}

/// Each word that stands before a `.so`.
fn library_stems(data: &[u8]) -> impl Iterator<Item = String> {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-+.".contains(byte);
    memchr::memmem::find_iter(data, ".so").map(move |end| {
        let len = data[..end].iter().rev().take(LONGEST_NAME as usize).take_while(is_in_name).count();
        String::from_utf8_lossy(&data[end - len..end]).into_owned()
    })
}
