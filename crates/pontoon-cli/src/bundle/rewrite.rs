//! Making a copy of a program or a library look for its libraries inside the bundle.
//!
//! The new search path may be longer than the old, so the dynamic section and its strings are written
//! again at the end of the file. Nothing that is there moves.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use object::elf::{self, Verneed};
use object::pod::{bytes_of, bytes_of_slice};
use object::{LittleEndian as Le, U32, U64};

use super::elf::{Elf, Segment, damaged};

/// Where a table is, in the file and in memory.
#[derive(Clone, Copy)]
struct Place {
    offset: u64,
    address: u64,
    size: u64,
}

/// Changes `copy`, which has the bytes of `elf`, to ask for each library by its file name alone and to
/// search `search_path` for it.
pub fn redirect(elf: &Elf, copy: &File, search_path: &str) -> io::Result<()> {
    let strings = [&elf.strings, search_path.as_bytes(), b"\0"].concat();
    // Unlike DT_RUNPATH, this comes before LD_LIBRARY_PATH and holds for the libraries' own needs too.
    let mut entries = vec![(elf::DT_RPATH, elf.strings.len() as u64)];
    entries.extend(elf.dynamic.iter().filter(|entry| ![elf::DT_RPATH, elf::DT_RUNPATH].contains(&entry.0)));
    entries.push((elf::DT_NULL, 0));

    let page = elf.platform().page_size;
    let ends = elf.segments_of(elf::PT_LOAD).map(|it| it.p_vaddr.get(Le).saturating_add(it.p_memsz.get(Le)));
    let address = ends.max().filter(|end| *end < 1 << 48).ok_or_else(damaged)?.next_multiple_of(page);
    let dynamic = Place { offset: elf.len.next_multiple_of(page), address, size: 16 * entries.len() as u64 };
    let string_table = Place {
        offset: dynamic.offset + dynamic.size,
        address: address + dynamic.size,
        size: strings.len() as u64,
    };

    let words = entries.into_iter().flat_map(|(tag, value)| match tag {
        elf::DT_NEEDED => [tag.into(), file_name(elf, value)],
        elf::DT_STRTAB => [tag.into(), string_table.address],
        elf::DT_STRSZ => [tag.into(), string_table.size],
        _ => [tag.into(), value],
    });
    copy.write_all_at(&words.flat_map(u64::to_le_bytes).chain(strings).collect::<Vec<u8>>(), dynamic.offset)?;
    write_segments(elf, copy, dynamic, dynamic.size + string_table.size)?;
    write_sections(elf, copy, dynamic, string_table)?;
    write_version_needs(elf, copy)
}

/// The offset of what follows the last slash of the string at `offset`.
fn file_name(elf: &Elf, offset: u64) -> u64 {
    offset + elf.string(offset).iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash as u64 + 1)
}

/// The table cannot grow where it is, so the new segment takes the row of a note, which the loader can do without.
fn write_segments(elf: &Elf, copy: &File, dynamic: Place, added: u64) -> io::Result<()> {
    let segment = |kind, size, align| Segment {
        p_type: U32::new(Le, kind),
        p_flags: U32::new(Le, elf::PF_R | elf::PF_W),
        p_offset: U64::new(Le, dynamic.offset),
        p_vaddr: U64::new(Le, dynamic.address),
        p_paddr: U64::new(Le, dynamic.address),
        p_filesz: U64::new(Le, size),
        p_memsz: U64::new(Le, size),
        p_align: U64::new(Le, align),
    };
    let last = |segments: &[Segment], kind| segments.iter().rposition(|it| it.p_type.get(Le) == kind);
    let mut segments = elf.segments.clone();
    let note = segments.iter().position(|it| it.p_type.get(Le) == elf::PT_NOTE);
    let no_room = || io::Error::other("its segment table has no room; link it with `-Wl,--build-id`");
    segments.remove(note.ok_or_else(no_room)?);
    // Loadable segments are listed in the order of their addresses.
    segments.insert(
        last(&segments, elf::PT_LOAD).ok_or_else(damaged)? + 1,
        segment(elf::PT_LOAD, added, elf.platform().page_size),
    );
    let old = last(&segments, elf::PT_DYNAMIC).ok_or_else(damaged)?;
    segments[old] = segment(elf::PT_DYNAMIC, dynamic.size, 8);
    copy.write_all_at(bytes_of_slice(&segments), elf.header.e_phoff.get(Le))
}

/// The loader ignores sections, but debuggers and `strip` go by them.
fn write_sections(elf: &Elf, copy: &File, dynamic: Place, strings: Place) -> io::Result<()> {
    let mut sections = elf.sections.clone();
    let Some(at) = sections.iter().position(|it| it.sh_type.get(Le) == elf::SHT_DYNAMIC) else {
        return Ok(());
    };
    for (at, place) in [(sections[at].sh_link.get(Le) as usize, strings), (at, dynamic)] {
        let section = sections.get_mut(at).ok_or_else(damaged)?;
        section.sh_offset.set(Le, place.offset);
        section.sh_addr.set(Le, place.address);
        section.sh_size.set(Le, place.size);
    }
    copy.write_all_at(bytes_of_slice(&sections), elf.header.e_shoff.get(Le))
}

/// The loader matches each list of symbol versions with its library by name.
fn write_version_needs(elf: &Elf, copy: &File) -> io::Result<()> {
    let Some(address) = elf.value(elf::DT_VERNEED) else { return Ok(()) };
    let mut offset = elf.offset_of(address)?;
    loop {
        let mut need: Verneed<Le> = elf.read(offset, 1)?[0];
        need.vn_file.set(Le, file_name(elf, need.vn_file.get(Le).into()) as u32);
        copy.write_all_at(bytes_of(&need), offset)?;
        match need.vn_next.get(Le) {
            0 => return Ok(()),
            next => offset += u64::from(next),
        }
    }
}
