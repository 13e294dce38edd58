//! What a field of a model can be.

use pontoon::SharedPtr;

use crate::Tensor;
use crate::torch::nn;

/// What a model is made of in the end.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Leaf<'a> {
    Parameter(&'a Tensor),
    Buffer(&'a Tensor),
    Layer(&'a nn::Module),
}

/// Each with its name.
pub type Leaves<'a> = Vec<(String, Leaf<'a>)>;

/// A field of a [`Module`](super::Module).
#[diagnostic::on_unimplemented(
    message = "a `{Self}` cannot be a part of a module",
    label = "this is no layer, tensor or module",
    note = "mark the field `#[module(skip)]`, or derive `Module` for its type"
)]
pub trait Part {
    /// Appends its leaves, whose names start with `name`.
    fn leaves<'a>(&'a self, name: &str, found: &mut Leaves<'a>);

    /// What a module prints for it.
    fn describe(&self) -> Option<String>;
}

/// A field that can be marked `#[module(buffer)]`.
#[diagnostic::on_unimplemented(message = "a `{Self}` cannot be a buffer", label = "only tensors can")]
pub trait Buffers: Part {
    /// Appends its tensors as buffers.
    fn buffers<'a>(&'a self, name: &str, found: &mut Leaves<'a>) {
        let start = found.len();
        self.leaves(name, found);
        for (_, leaf) in &mut found[start..] {
            if let Leaf::Parameter(tensor) = *leaf {
                *leaf = Leaf::Buffer(tensor);
            }
        }
    }
}

impl Buffers for Tensor {}
impl<B: Buffers> Buffers for Option<B> {}
impl<B: Buffers> Buffers for Vec<B> {}
impl<B: Buffers, const N: usize> Buffers for [B; N] {}

/// The name of a part inside another.
pub fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() { [outer, inner].concat() } else { format!("{outer}.{inner}") }
}

/// How Python prints a module with these parts.
pub fn outline(title: &str, parts: impl IntoIterator<Item = (String, Option<String>)>) -> String {
    let lines = parts
        .into_iter()
        .filter_map(|(name, text)| Some(format!("\n  ({name}): {}", text?.replace('\n', "\n  "))));
    match String::from_iter(lines) {
        lines if lines.is_empty() => format!("{title}()"),
        lines => format!("{title}({lines}\n)"),
    }
}

pub(crate) fn leaves(part: &(impl Part + ?Sized)) -> Leaves<'_> {
    let mut found = Vec::new();
    part.leaves("", &mut found);
    found
}

pub(super) fn layers(part: &(impl Part + ?Sized)) -> impl Iterator<Item = &nn::Module> {
    leaves(part)
        .into_iter()
        .filter_map(|(_, leaf)| if let Leaf::Layer(layer) = leaf { Some(layer) } else { None })
}

impl Part for Tensor {
    fn leaves<'a>(&'a self, name: &str, found: &mut Leaves<'a>) {
        found.extend(self.defined().then(|| (name.to_owned(), Leaf::Parameter(self))));
    }

    fn describe(&self) -> Option<String> {
        None
    }
}

impl Part for nn::Module {
    fn leaves<'a>(&'a self, name: &str, found: &mut Leaves<'a>) {
        found.push((name.to_owned(), Leaf::Layer(self)));
    }

    fn describe(&self) -> Option<String> {
        Some(self.to_string())
    }
}

impl<P: Part> Part for Option<P> {
    fn leaves<'a>(&'a self, name: &str, found: &mut Leaves<'a>) {
        self.iter().for_each(|part| part.leaves(name, found));
    }

    fn describe(&self) -> Option<String> {
        self.as_ref()?.describe()
    }
}

impl<P: Part> Part for [P] {
    fn leaves<'a>(&'a self, name: &str, found: &mut Leaves<'a>) {
        self.iter().enumerate().for_each(|(at, part)| part.leaves(&joined(name, &at.to_string()), found));
    }

    fn describe(&self) -> Option<String> {
        let lines =
            Vec::from_iter(self.iter().enumerate().map(|(at, part)| (at.to_string(), part.describe())));
        lines.iter().any(|(_, text)| text.is_some()).then(|| outline("ModuleList", lines))
    }
}

macro_rules! passed_on {
    ($([$($generics:tt)*] $own:ty => $target:ty,)*) => {$(
        impl<$($generics)*> Part for $own {
            fn leaves<'a>(&'a self, name: &str, found: &mut Leaves<'a>) {
                <$target as Part>::leaves(self, name, found);
            }

            fn describe(&self) -> Option<String> {
                <$target as Part>::describe(self)
            }
        }
    )*};
}

passed_on! {
    [P: Part + ?Sized] &P => P,
    [P: Part + ?Sized] Box<P> => P,
    [P: Part] Vec<P> => [P],
    [P: Part, const N: usize] [P; N] => [P],
    [] SharedPtr<nn::Module> => nn::Module,
}
