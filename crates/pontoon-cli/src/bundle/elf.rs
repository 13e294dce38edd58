//! Reading what the loader reads of a program or a shared library.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use object::LittleEndian as Le;
use object::elf::{self, Dyn64, FileHeader64, ProgramHeader64, SectionHeader64};
use object::pod::{self, Pod};
use pontoon_gen::Error;
use pontoon_shim::target::{self, ObjectFormat, Target};

pub type Segment = ProgramHeader64<Le>;

/// An open file with its tables. Libraries can be a gigabyte, so the rest is read when it is needed.
pub struct Elf {
    pub path: PathBuf,
    pub file: File,
    pub len: u64,
    pub target: Target,
    pub header: FileHeader64<Le>,
    pub segments: Vec<Segment>,
    pub sections: Vec<SectionHeader64<Le>>,
    /// The dynamic section's tags and values, without the null at its end.
    pub dynamic: Vec<(u32, u64)>,
    /// The strings that those name.
    pub strings: Vec<u8>,
}

fn platform(target: Target) -> target::Elf {
    match target.objects {
        ObjectFormat::Elf(platform) => platform,
    }
}

impl Elf {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::file(path))?;
        let len = file.metadata().map_err(Error::file(path))?.len();
        let with_target = |header: FileHeader64<Le>| {
            let is_loadable = (header.e_ident.magic, header.e_ident.class) == (elf::ELFMAG, elf::ELFCLASS64)
                && [elf::ET_EXEC, elf::ET_DYN].contains(&header.e_type.get(Le));
            let target =
                Target::ALL.into_iter().find(|it| platform(*it).machine == header.e_machine.get(Le))?;
            is_loadable.then_some((header, target))
        };
        let Some((header, target)) = read_at(&file, len, 0, 1).ok().and_then(|mut it| with_target(it.pop()?))
        else {
            bail!(
                "{}: it is not a program or a shared library for Linux on x86-64 or aarch64",
                path.display()
            );
        };
        let (segments, sections, dynamic, strings) = Default::default();
        let mut elf =
            Self { path: path.to_owned(), file, len, target, header, segments, sections, dynamic, strings };
        elf.read_tables().map_err(Error::file(path))?;
        Ok(elf)
    }

    pub fn platform(&self) -> target::Elf {
        platform(self.target)
    }

    fn read_tables(&mut self) -> io::Result<()> {
        let header = self.header;
        self.segments = self.read(header.e_phoff.get(Le), header.e_phnum.get(Le).into())?;
        self.sections = self.read(header.e_shoff.get(Le), header.e_shnum.get(Le).into())?;
        let Some(segment) = self.segments_of(elf::PT_DYNAMIC).next() else { return Ok(()) };
        let entries: Vec<Dyn64<Le>> = self.read(segment.p_offset.get(Le), segment.p_filesz.get(Le) / 16)?;
        let entries = entries.iter().map(|entry| (entry.d_tag.get(Le) as u32, entry.d_val.get(Le)));
        self.dynamic = entries.take_while(|entry| entry.0 != elf::DT_NULL).collect();
        self.strings = self.table(elf::DT_STRTAB, elf::DT_STRSZ)?;
        Ok(())
    }

    pub fn read<T: Pod>(&self, offset: u64, count: u64) -> io::Result<Vec<T>> {
        read_at(&self.file, self.len, offset, count)
    }

    /// Reads what will be at `address` in memory.
    pub fn read_memory<T: Pod>(&self, address: u64, count: u64) -> io::Result<Vec<T>> {
        if count == 0 { Ok(Vec::new()) } else { self.read(self.offset_of(address)?, count) }
    }

    pub fn offset_of(&self, address: u64) -> io::Result<u64> {
        let inside = |segment: &Segment| {
            let offset =
                address.checked_sub(segment.p_vaddr.get(Le)).filter(|at| *at < segment.p_filesz.get(Le));
            offset?.checked_add(segment.p_offset.get(Le))
        };
        self.segments_of(elf::PT_LOAD).find_map(inside).ok_or_else(damaged)
    }

    /// The table whose address and size in bytes two tags give. It is empty if there is none.
    pub fn table<T: Pod>(&self, address: u32, size: u32) -> io::Result<Vec<T>> {
        let count = self.value(size).unwrap_or(0) / size_of::<T>() as u64;
        self.read_memory(self.value(address).unwrap_or(0), count)
    }

    pub fn segments_of(&self, kind: u32) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(move |segment| segment.p_type.get(Le) == kind)
    }

    pub fn value(&self, tag: u32) -> Option<u64> {
        self.dynamic.iter().find(|entry| entry.0 == tag).map(|entry| entry.1)
    }

    pub fn string(&self, offset: u64) -> &[u8] {
        let rest = self.strings.get(offset as usize..).unwrap_or_default();
        rest.split(|byte| *byte == 0).next().unwrap_or_default()
    }

    /// The text of each entry with this tag.
    pub fn texts(&self, tag: u32) -> Vec<String> {
        let entries = self.dynamic.iter().filter(|entry| entry.0 == tag);
        entries.map(|entry| String::from_utf8_lossy(self.string(entry.1)).into_owned()).collect()
    }

    /// The folders, as they are written, in which it has the loader search.
    pub fn search_path(&self) -> Vec<String> {
        let tag = if self.value(elf::DT_RUNPATH).is_some() { elf::DT_RUNPATH } else { elf::DT_RPATH };
        let lists = self.texts(tag);
        lists.iter().flat_map(|list| list.split(':')).map(|it| it.replace("${ORIGIN}", "$ORIGIN")).collect()
    }
}

pub fn damaged() -> io::Error {
    io::Error::other("it is cut short or damaged")
}

fn read_at<T: Pod>(file: &File, len: u64, offset: u64, count: u64) -> io::Result<Vec<T>> {
    let size = count.checked_mul(size_of::<T>() as u64).filter(|size| *size <= len.saturating_sub(offset));
    let size = size.ok_or_else(damaged)? as usize;
    // Whole words, so that the buffer is aligned for every table.
    let mut words = vec![0u64; size.div_ceil(8)];
    let bytes = &mut pod::bytes_of_slice_mut(&mut words)[..size];
    file.read_exact_at(bytes, offset)?;
    Ok(pod::slice_from_all_bytes(bytes).map_err(|()| damaged())?.to_vec())
}
