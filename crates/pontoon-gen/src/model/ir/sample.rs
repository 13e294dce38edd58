//! Declarations made by hand, for tests that need neither libclang nor a compiler.

use super::*;
use crate::model::kin::Kin;

pub fn int() -> Type {
    TypeKind::Prim(Prim::Int).into()
}

pub fn void() -> Type {
    TypeKind::Void.into()
}

/// `const T &`
pub fn lent(ty: impl Into<Type>) -> Type {
    ty.into().with_const(true).reference()
}

/// A library of C++, which starts empty.
pub struct Sample {
    pub api: Api,
}

impl Sample {
    pub fn new() -> Self {
        Self { api: Api { is_cxx: true, ..Api::default() } }
    }

    pub fn head(&self, owner: Option<RecordId>, name: &str) -> Head {
        Head {
            name: name.into(),
            qualified: owner.map_or(name.into(), |id| format!("{}::{name}", self.api[id].head.qualified)),
            scope: Scope { namespaces: Vec::new(), record: owner },
            selection: Selection::Selected,
            ..Head::default()
        }
    }

    /// A class with private members and a destructor.
    pub fn class(&mut self, name: &str) -> RecordId {
        self.api.records.push(Record {
            head: self.head(None, name),
            key: name.into(),
            spelling: name.into(),
            is_unnamed: false,
            is_public: true,
            is_union: false,
            instance: None,
            kin: None,
            holds: None,
            makeup: None,
            definition: Some(Definition {
                size: 8,
                align: 8,
                has_hidden_state: true,
                ..Definition::default()
            }),
            traits: Traits::DESTRUCTIBLE,
            elements: [None, None],
        });
        RecordId(self.api.records.len() - 1)
    }

    /// A struct as C has it, of `int`s with these names.
    pub fn plain(&mut self, name: &str, fields: &[&str]) -> RecordId {
        let id = self.class(name);
        let field = |(name, at): (&&str, u64)| Field {
            head: self.head(Some(id), name),
            ty: int(),
            spelling: "int".into(),
            bit_offset: 32 * at,
            bit_width: None,
            size: 4,
            align: 4,
            in_union: false,
        };
        let fields = Vec::from_iter(fields.iter().zip(0..).map(field));
        let definition =
            Definition { size: 4 * fields.len() as u64, align: 4, fields, ..Definition::default() };
        (self.api[id].definition, self.api[id].traits) = (Some(definition), Traits::OF_C);
        id
    }

    pub fn string(&mut self) -> Type {
        let id = self.class("std::string");
        (self.api[id].kin, self.api[id].head.selection) = (Some(Kin::String), Selection::Needed);
        id.into()
    }

    pub fn function(&mut self, name: &str, params: &[(&str, Type)], result: Type) -> FunctionId {
        self.add(self.head(None, name), FunctionKind::Free, params, result)
    }

    pub fn method(
        &mut self,
        (owner, receiver): (RecordId, Receiver),
        name: &str,
        params: &[(&str, Type)],
        result: Type,
    ) -> FunctionId {
        self.add(self.head(Some(owner), name), FunctionKind::Method(receiver), params, result)
    }

    fn add(&mut self, head: Head, kind: FunctionKind, params: &[(&str, Type)], result: Type) -> FunctionId {
        let callee = Callee::Named(head.name.clone());
        let mut function = Function::new(head, kind, Origin::Declared, result, callee);
        for (name, ty) in params {
            function.params.push(Param {
                name: name.to_string(),
                ty: ty.clone(),
                spelling: ty.spell(&self.api),
                default: None,
            });
        }
        let types = Vec::from_iter(function.params.iter().map(|param| param.spelling.as_str()));
        let constness = if function.receiver() == Some(Receiver::Const) { " const" } else { "" };
        function.overload = format!("({}){constness}", types.join(", "));
        function.result_spelling = function.result.spell(&self.api);
        self.api.functions.push(function);
        FunctionId(self.api.functions.len() - 1)
    }

    /// Gives a function's last parameter the default `0`.
    pub fn default_last(&mut self, id: FunctionId) {
        let respelled =
            Some(Respelled { expression: "0".into(), private_members: Vec::new(), hidden: Vec::new() });
        let last = self.api[id].params.last_mut().expect("it has a parameter");
        last.default = Some(DefaultArg { written: "0".into(), source: None, respelled });
    }
}
