//! Renaming the symbols of an object file. New tables are appended to it, and no symbol changes its index.

use std::collections::HashMap;

use object::elf::{self, FileHeader64, SectionHeader64, Sym64};
use object::pod::{bytes_of, bytes_of_slice};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as Le, Result, SectionIndex, SymbolIndex};

use super::{Change, Definition};

type Header = FileHeader64<Le>;

fn tables(bytes: &[u8]) -> Result<(&Header, SectionTable<'_, Header>, SymbolTable<'_, Header>)> {
    let header = Header::parse(bytes)?;
    let sections = header.sections(Le, bytes)?;
    Ok((header, sections, sections.symbols(Le, bytes, elf::SHT_SYMTAB)?))
}

fn name<'b>(symbols: &SymbolTable<'b, Header>, symbol: &Sym64<Le>) -> Result<&'b str> {
    Ok(str::from_utf8(symbols.symbol_name(Le, symbol)?).unwrap_or_default())
}

/// Calls `note` for each global symbol that the file defines, and for the signature of each group.
pub fn definitions(bytes: &[u8], mut note: impl FnMut(&str, Definition)) -> Result<()> {
    let (_, sections, symbols) = tables(bytes)?;
    let grouped = |signature: &Sym64<Le>| -> Result<Definition> {
        let is_data = [elf::STT_OBJECT, elf::STT_TLS].contains(&signature.st_type());
        Ok(Definition::Grouped { signature: name(&symbols, signature)?, is_data })
    };
    let mut signatures: HashMap<SectionIndex, &Sym64<Le>> = HashMap::new();
    for section in sections.iter() {
        if let Some((_, members)) = section.group(Le, bytes)? {
            let signature = symbols.symbol(SymbolIndex(section.sh_info(Le) as usize))?;
            note(name(&symbols, signature)?, grouped(signature)?);
            signatures.extend(members.iter().map(|it| (SectionIndex(it.get(Le) as usize), signature)));
        }
    }
    for (index, symbol) in symbols.enumerate().filter(|(_, symbol)| !symbol.is_local()) {
        let Some(section) = symbols.symbol_section(Le, symbol, index)? else { continue };
        match signatures.get(&section) {
            Some(signature) => note(name(&symbols, symbol)?, grouped(signature)?),
            None if symbol.st_bind() == elf::STB_GLOBAL => note(name(&symbols, symbol)?, Definition::Strong),
            // A plain weak symbol is meant to be replaced.
            None => {}
        }
    }
    Ok(())
}

/// The file with the `changes` made.
pub fn renamed(mut bytes: Vec<u8>, changes: &HashMap<String, Change>) -> Result<Vec<u8>> {
    let (header, sections, symbols) = tables(&bytes)?;
    if symbols.is_empty() {
        return Ok(bytes);
    }
    let contents = |index| sections.section(index)?.data(Le, &bytes[..]).map(<[u8]>::to_vec);
    let mut strings = contents(symbols.string_section())?;
    let mut add_string = |text: &str| {
        strings.extend(text.bytes().chain([0]));
        (strings.len() - text.len() - 1) as u32
    };
    // A file with over 65,279 sections has a second table, with the section of each symbol.
    let has_many_sections = symbols.shndx_section().0 != 0;
    let mut section_numbers = if has_many_sections { contents(symbols.shndx_section())? } else { Vec::new() };
    let mut table = symbols.symbols().to_vec();
    for (SymbolIndex(at), old) in symbols.enumerate() {
        let is_defined = !old.is_local() && !old.is_undefined(Le);
        let mut weak = *old;
        weak.set_st_info(elf::STB_WEAK, old.st_type());
        match changes.get(name(&symbols, old)?) {
            Some(Change::Weaken) if is_defined => table[at] = weak,
            Some(Change::Rename(name, aliases)) => {
                table[at].st_name.set(Le, add_string(name));
                for alias in aliases.iter().filter(|_| is_defined) {
                    weak.st_name.set(Le, add_string(alias));
                    table.push(weak);
                    if has_many_sections {
                        section_numbers.extend_from_within(4 * at..4 * at + 4);
                    }
                }
            }
            _ => {}
        }
    }

    let mut new =
        vec![(symbols.string_section(), strings), (symbols.section(), bytes_of_slice(&table).into())];
    new.extend(has_many_sections.then_some((symbols.shndx_section(), section_numbers)));
    let headers = new.iter().map(|(index, _)| sections.section(*index).copied());
    let (headers, start) = (headers.collect::<Result<Vec<_>>>()?, header.e_shoff(Le) as usize);
    for ((SectionIndex(index), contents), mut header) in new.into_iter().zip(headers) {
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        header.sh_offset.set(Le, bytes.len() as u64);
        header.sh_size.set(Le, contents.len() as u64);
        bytes.extend(contents);
        let size = size_of::<SectionHeader64<Le>>();
        bytes[start + index * size..][..size].copy_from_slice(bytes_of(&header));
    }
    Ok(bytes)
}
