//! The function templates that a crate calls, each in the form of one of its calls.

use super::{FunctionId, Head, Receiver, Type};

/// One generic Rust function. It stands for every overload of a template that the call could mean.
#[derive(Clone, Debug)]
pub struct UsedTemplate {
    pub head: Head,
    pub rust_name: String,
    pub receiver: Option<Receiver>,
    /// How many template arguments a call spells out.
    pub types: usize,
    /// Each with its name.
    pub params: Vec<(String, TemplateParam)>,
    /// Whether the template has a pack besides, which the call leaves empty.
    pub omits_pack: bool,
    pub instances: Vec<UsedInstance>,
}

#[derive(Clone, Debug)]
pub enum TemplateParam {
    Fixed(Type),
    Deduced,
    /// It is deduced, and has the type of the earlier parameter at this position, as in `max(T a, T b)`.
    Like(usize),
    /// Rust passes a tuple.
    Pack,
}

/// The template for one call's types. Its function has the call's arguments as its parameters.
#[derive(Clone, Debug)]
pub struct UsedInstance {
    pub function: FunctionId,
    pub types: Vec<Type>,
    /// The deduced ones as Rust has them: a class by value is one that the call takes over.
    pub arguments: Vec<Type>,
}

impl UsedTemplate {
    /// How rustc's message and `uses.lock` name it.
    pub fn key(&self) -> String {
        let scope = self.head.qualified.strip_suffix(&self.head.name).unwrap_or_default();
        format!("{scope}{}", self.rust_name)
    }

    /// How many of a call's `deduced` arguments each parameter stands for.
    pub fn widths(&self, deduced: usize) -> Option<Vec<usize>> {
        let single = self
            .params
            .iter()
            .filter(|(_, it)| matches!(it, TemplateParam::Deduced | TemplateParam::Like(_)))
            .count();
        let width = |(_, param): &(String, TemplateParam)| match param {
            TemplateParam::Fixed(_) => Some(0),
            TemplateParam::Deduced | TemplateParam::Like(_) => Some(1),
            TemplateParam::Pack => deduced.checked_sub(single),
        };
        let widths: Vec<usize> = self.params.iter().map(width).collect::<Option<_>>()?;
        (widths.iter().sum::<usize>() == deduced).then_some(widths)
    }
}
