//! What is left out of bindings that are trimmed to the names in one program.
//!
//! A type that the program does not name is still planned once a planned item names it.

use std::collections::HashSet;

use crate::config::preset::Preset;
use crate::model::ir::*;
use crate::model::rust_type::TypeDeclaration;
use crate::name::{Names, family_name};

pub struct Trimming<'a> {
    api: &'a Api,
    preset: &'a Preset,
    names: &'a Names,
    /// What the program names by another name.
    reexported: HashSet<&'a str>,
}

impl<'a> Trimming<'a> {
    pub fn new(api: &'a Api, preset: &'a Preset, names: &'a Names) -> Self {
        let is_named = |alias: &str| preset.trimmed_to.iter().any(|uses| uses.names.contains(alias));
        let reexports = names.reexports.iter().flatten().filter(|it| is_named(&it.alias));
        Self { api, preset, names, reexported: reexports.map(|it| it.name.as_str()).collect() }
    }

    /// Whether the program has this name, or one that is made from it.
    fn keeps(&self, name: &str) -> bool {
        self.preset
            .trimmed_to
            .as_ref()
            .is_none_or(|uses| uses.mentions(name) || self.reexported.contains(name))
    }

    /// False if the bindings are for one crate, by trimming or by use, and that has no such name.
    pub fn may_be_called(&self, name: &str) -> bool {
        self.keeps(name) && self.preset.uses.iter().all(|uses| uses.mentions(name))
    }

    /// Rust's traits call constructors, operators and the like without naming them.
    pub fn keeps_function(&self, id: FunctionId) -> bool {
        let function = &self.api[id];
        self.keeps(&self.names.functions[id.0])
            || function.origin != Origin::Declared
            || function.is_constructor()
            || function.operator().is_some()
            || ["begin", "end"].contains(&function.head.name.as_str())
            || self.keeps(&family_name(function, self.preset))
    }

    pub fn keeps_variable(&self, id: VariableId) -> bool {
        self.keeps(&self.names.variables[id.0])
    }

    pub fn keeps_type(&self, declaration: TypeDeclaration) -> bool {
        let names = self.names;
        match declaration {
            TypeDeclaration::Record(id) => {
                let implemented = names.classes[id.0].subclass.iter().any(|it| self.keeps(&it.r#trait));
                self.keeps(names.class(id)) || self.keeps(&names.records[id.0]) || implemented
            }
            TypeDeclaration::Enum(id) => {
                let mut constants = names.enumerators[id.0].iter().filter_map(|(_, beside)| beside.as_ref());
                self.keeps(&names.enums[id.0]) || constants.any(|name| self.keeps(name))
            }
            TypeDeclaration::Alias(id) => {
                self.keeps(names.aliases[id.0].as_ref().unwrap_or(&self.api[id].head.name))
            }
            TypeDeclaration::Subclass(_) | TypeDeclaration::Container(..) | TypeDeclaration::Stored(..) => {
                true
            }
        }
    }
}
