//! Reading the shim's object file: what each wrapper needs, and what each constant holds.

use std::collections::{BTreeMap, HashMap};

use object::{Object as _, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex, SectionKind};

/// The bytes of a constant.
pub struct Data {
    pub bytes: Vec<u8>,
    /// Where it holds an address, and the constant bytes that this leads to, if any.
    pub addresses: BTreeMap<usize, Option<Data>>,
}

impl Data {
    pub fn target(&self, offset: usize) -> Option<&Self> {
        self.addresses.get(&offset)?.as_ref()
    }

    /// The bytes up to and with the first NUL.
    pub fn terminated(&self) -> Option<&[u8]> {
        self.bytes.get(..=self.bytes.iter().position(|&byte| byte == 0)?)
    }
}

/// Enough for a pointer to a table of strings.
const POINTER_DEPTH: usize = 2;

/// How much of what a pointer leads to is read. Its true length is not in the file.
const LONGEST_TARGET: u64 = 1 << 16;

pub struct Object<'o> {
    file: object::File<'o>,
    /// The section, offset and size of each symbol that it defines.
    defined: HashMap<&'o str, (SectionIndex, u64, u64)>,
}

pub fn demangle(symbol: &str) -> String {
    let readable = cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"));
    readable.and_then(|it| it.demangle(&Default::default()).ok()).unwrap_or_else(|| symbol.to_owned())
}

impl<'o> Object<'o> {
    pub fn parse(bytes: &'o [u8]) -> object::Result<Self> {
        let file = object::File::parse(bytes)?;
        let defined = file
            .symbols()
            .filter_map(|it| Some((it.name().ok()?, (it.section_index()?, it.address(), it.size()))))
            .collect();
        Ok(Self { file, defined })
    }

    pub fn section_of(&self, symbol: &str) -> Option<SectionIndex> {
        self.defined.get(symbol).map(|found| found.0)
    }

    pub fn undefined(&self) -> impl Iterator<Item = &'o str> {
        self.file.symbols().filter(|it| it.is_undefined()).filter_map(|it| it.name().ok())
    }

    /// For each section that needs a symbol which `is_exported` denies, itself or through others, that symbol.
    pub fn missing(&self, is_exported: impl Fn(&str) -> bool) -> HashMap<SectionIndex, &'o str> {
        let mut users: HashMap<SectionIndex, Vec<SectionIndex>> = HashMap::new();
        let mut unvisited = Vec::new();
        for section in self
            .file
            .sections()
            .filter(|it| it.name() != Ok(".eh_frame") && it.name() != Ok(".gcc_except_table"))
        {
            for (_, relocation) in section.relocations() {
                let RelocationTarget::Symbol(index) = relocation.target() else { continue };
                let Ok(symbol) = self.file.symbol_by_index(index) else { continue };
                match (symbol.section_index(), symbol.name()) {
                    (Some(used), _) => users.entry(used).or_default().push(section.index()),
                    (None, Ok(name)) if symbol.is_undefined() && !symbol.is_weak() && !is_exported(name) => {
                        unvisited.push((section.index(), name))
                    }
                    _ => {}
                }
            }
        }
        let mut missing = HashMap::new();
        while let Some((section, name)) = unvisited.pop() {
            missing.entry(section).or_insert(name);
            unvisited.extend(users.remove(&section).into_iter().flatten().map(|user| (user, name)));
        }
        missing
    }

    /// `None` if the symbol gets its value only when the program starts.
    pub fn data(&self, symbol: &str) -> Option<Data> {
        let &(section, offset, size) = self.defined.get(symbol)?;
        self.read(section, offset, size, POINTER_DEPTH)
    }

    fn read(&self, section: SectionIndex, start: u64, size: u64, depth: usize) -> Option<Data> {
        let section = self.file.section_by_index(section).ok()?;
        let is_constant = matches!(section.kind(), SectionKind::ReadOnlyData | SectionKind::ReadOnlyString)
            || section.name().ok()?.starts_with(".data.rel.ro");
        let end = section.size().min(start + size);
        let bytes = section.data().ok().filter(|_| is_constant)?.get(start as usize..end as usize)?.to_vec();
        let inside = section.relocations().filter(|(at, _)| (start..end).contains(at));
        let addresses = inside.map(|(at, relocation)| {
            let target = || {
                let RelocationTarget::Symbol(index) = relocation.target() else { return None };
                let symbol = self.file.symbol_by_index(index).ok()?;
                self.read(
                    symbol.section_index()?,
                    symbol.address().checked_add_signed(relocation.addend())?,
                    LONGEST_TARGET,
                    depth.checked_sub(1)?,
                )
            };
            ((at - start) as usize, target())
        });
        Some(Data { bytes, addresses: addresses.collect() })
    }
}
