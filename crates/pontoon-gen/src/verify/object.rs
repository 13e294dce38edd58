//! Reading the shim's object file: which symbols each wrapper needs.

use std::collections::HashMap;

use object::{Object as _, ObjectSection, ObjectSymbol, RelocationTarget, SectionIndex};

pub struct Object<'o> {
    file: object::File<'o>,
    /// The section of each symbol that it defines.
    defined: HashMap<&'o str, SectionIndex>,
}

impl<'o> Object<'o> {
    pub fn parse(bytes: &'o [u8]) -> object::Result<Self> {
        let file = object::File::parse(bytes)?;
        let defined = file.symbols().filter_map(|it| Some((it.name().ok()?, it.section_index()?))).collect();
        Ok(Self { file, defined })
    }

    pub fn section_of(&self, symbol: &str) -> Option<SectionIndex> {
        self.defined.get(symbol).copied()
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
}
