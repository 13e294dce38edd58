//! Functions: their arguments, how each is reached, and what is built on one.

use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};

use super::{Container, Doc, Invocation, Literal, Parameter, Path, Shape, Wire};
use crate::config::preset::Roles;
use crate::contract::{Hazard, Status};
use crate::model::codec::Family;
use crate::model::ir::{DefaultArg, Function, Receiver, Type};
use crate::model::rust_type::{FnSignature, Library, Lifetime, RustType, TraitBound};
use crate::name::BuilderNames;
use crate::shim::Piece;

/// The wrapper learns which defaults were given from integers with this many bits.
pub const GIVEN_BITS: usize = 64;

/// A Rust function that calls a C or C++ one.
pub struct Callable {
    pub function: Function,
    pub path: Path,
    pub call: Call,
    pub route: Route,
    /// The function that the preset has called in its place.
    pub instead: Option<String>,
    /// What Rust does in place of calling the wrapper, for as long as the headers stay as they are.
    pub bypass: Option<Bypass>,
}

pub enum Bypass {
    /// It copies the field at this offset.
    Read(u64),
    /// It gives that field's address.
    Lend(u64),
    Write(u64),
    /// It calls this symbol as it would a C function, if the program [holds](Arg::held_text) each of the strings.
    Call(String),
}

impl Callable {
    /// One that the generator has made up, behind the wrapper `symbol`.
    pub fn wrapped(function: Function, path: Path, call: Call, symbol: String) -> Self {
        Self { function, path, call, route: Route::Shim(symbol), instead: None, bypass: None }
    }
}

/// How a function is reached.
pub enum Route {
    /// Through the wrapper with this symbol.
    Shim(String),
    /// The Rust signature is the C signature, so a declaration of the symbol is all it takes.
    Declared {
        symbol: String,
        signature: CSignature,
    },
    /// By its own C symbol, after which a callback's panic may be waiting.
    Linked {
        symbol: String,
        resumes_panic: bool,
    },
    Loaded(Box<Loaded>),
}

/// Parameters and a result exactly as C has them.
#[derive(Clone)]
pub struct CSignature {
    pub params: Vec<(String, RustType)>,
    pub is_variadic: bool,
    pub result: Option<RustType>,
}

/// A function of a library that is loaded at first use.
#[derive(Clone)]
pub struct Loaded {
    pub library: Path,
    pub symbol: String,
    /// What it gives without the library, and without the symbol. One serves for both, and with neither it panics.
    pub statuses: [Option<Literal>; 2],
    pub resumes_panic: bool,
}

#[derive(Clone)]
pub struct Call {
    pub object: Option<Object>,
    pub args: Vec<Arg>,
    /// How many arguments have no default.
    pub required: usize,
    pub adapters: Vec<Adapter>,
    pub result: Shape,
    /// What `'a` in the result stands for.
    pub lifetime: Lifetime,
    pub views: Views,
    /// Why it is `unsafe`, if it is.
    pub hazards: Vec<Hazard>,
    pub is_fallible: bool,
    /// Whether it returns `self`, as a setter does.
    pub chains: bool,
    /// The C++ statements that the wrapper runs if the call throws.
    pub repairs: String,
    pub checks: Option<Box<Checks>>,
}

/// What the wrapper checks before and after the call. It tells Rust of a failure through a `glue::Verdict`.
#[derive(Clone)]
pub struct Checks {
    pub function: String,
    /// What the expressions call each parameter.
    pub names: Vec<String>,
    pub conditions: Vec<String>,
    /// The position of each slice whose length is an expression, with that.
    pub lengths: Vec<(usize, String)>,
    pub status: Option<Status>,
}

/// The lifetimes of the classes in a signature.
#[derive(Clone)]
pub struct Views {
    /// That of the classes in the result.
    pub result: Lifetime,
    /// Whether the function stands in an `impl<'s>`.
    pub is_in_view: bool,
    /// The lifetimes that the signature has to say `'s` outlives.
    pub outlived: Vec<Lifetime>,
    /// Whether it keeps an argument, which then has to live longer than a trait's method could ask.
    pub keeps: bool,
    /// Where each came from.
    pub reasons: Vec<String>,
}

impl Default for Views {
    fn default() -> Self {
        Self {
            result: Lifetime::Static,
            is_in_view: false,
            outlived: Vec::new(),
            keeps: false,
            reasons: Vec::new(),
        }
    }
}

/// The object of a method.
#[derive(Clone)]
pub struct Object {
    pub spelling: String,
    pub receiver: Receiver,
    /// Whether Rust takes `&mut self`. A shared handle's non-const methods do not.
    pub is_exclusive: bool,
    /// That of its borrow.
    pub lifetime: Lifetime,
}

#[derive(Clone)]
pub struct Arg {
    pub name: Ident,
    pub ty: Type,
    pub roles: Roles,
    pub shape: Shape,
    /// Its type in the Rust signature. `None` if an adapter makes it.
    pub declared: Option<RustType>,
    /// The lifetimes that its references and its classes have there.
    pub borrow: Lifetime,
    pub source: Lifetime,
    /// From the shape's `accepts`: turns what the caller gave, as `__given`, into the shape's type.
    pub prepare: Option<TokenStream>,
    /// What the function's signature takes in place of `declared`, which it takes too.
    pub fit: Option<Parameter>,
    pub default: Option<DefaultArg>,
    /// The builder's method for it, if its function has defaults.
    pub setter: Option<String>,
    /// C++ gets the address of a copy that ends with the call.
    pub is_lent_copy: bool,
}

impl Arg {
    /// The type of `std::string` in the bindings, if C++ gets one of those itself, and a copy of any other text.
    pub fn held_text(&self) -> Option<&RustType> {
        self.shape
            .container
            .as_ref()
            .filter(|_| self.shape.codec.family == Family::Borrowed)
            .map(|it| &it.stored)
    }
}

/// Makes some of C's arguments from one Rust value, or from none.
#[derive(Clone)]
pub enum Adapter {
    /// A pointer and its `count`, from a slice. Of the slices that share a count, the first sets it.
    Slice {
        pointer: Ident,
        is_mutable: bool,
        count: Ident,
        count_type: RustType,
        is_first: bool,
    },
    /// A pointer from a slice, and the slice's `length` for the wrapper to check.
    Measured {
        pointer: Ident,
        is_mutable: bool,
        length: Ident,
    },
    /// A slice of pointers from one of `&CStr`, for one of the two above. A null follows it, as in `argv`.
    Texts(Ident),
    Out(Box<OutParam>),
    Callback(Box<Callback>),
    /// The `int` of a postfix operator, which only tells it from the prefix one.
    PostfixMark(Ident),
    /// The closure of a C++ `subclass`, from a value that implements its trait.
    Implementation {
        name: Ident,
        subclass: RustType,
        r#trait: Path,
    },
}

/// A place for the function to write a result to.
#[derive(Clone)]
pub struct OutParam {
    pub at: usize,
    pub name: Ident,
    /// The type of the argument that points at the place.
    pub lent: RustType,
    pub value: Shape,
    /// Whether the place holds zeroed C bytes, as against the `Default` of a Rust value.
    pub is_zeroed: bool,
    /// Whether it is filled with pointers to objects that Rust then owns.
    pub is_adopted: bool,
    /// The position of the result parameter whose object this one's must not outlive.
    pub owner: Option<usize>,
}

/// A function pointer, its `void *`, and the function that frees that, from a closure.
#[derive(Clone)]
pub struct Callback {
    pub at: usize,
    pub name: Ident,
    pub context: Ident,
    pub destroy: Option<Ident>,
    /// That of the function pointer, whose parameter at `own_context` gets the `void *` back.
    pub signature: FnSignature,
    pub own_context: usize,
    pub bounds: Vec<TraitBound>,
    pub is_scoped: bool,
}

impl Call {
    pub fn is_safe(&self) -> bool {
        self.hazards.is_empty()
    }

    pub fn explain_lifetimes(&self) -> Option<String> {
        Some(self.views.reasons.join("; ")).filter(|text| !text.is_empty())
    }

    pub fn required_args(&self) -> &[Arg] {
        &self.args[..self.required]
    }

    pub fn optional_args(&self) -> &[Arg] {
        &self.args[self.required..]
    }

    pub fn outs(&self) -> impl Iterator<Item = &OutParam> {
        self.adapters.iter().filter_map(|it| if let Adapter::Out(out) = it { Some(&**out) } else { None })
    }

    /// The result parameters that stand alone, each with the one that it owns.
    pub fn whole_outs(&self) -> impl Iterator<Item = (&OutParam, Option<&OutParam>)> {
        let whole = self.outs().filter(|out| out.owner.is_none());
        whole.map(|out| (out, self.outs().find(|part| part.owner == Some(out.at))))
    }

    pub fn has_outs(&self) -> bool {
        self.outs().next().is_some()
    }

    /// The Rust type of a successful call.
    pub fn output(&self) -> RustType {
        self.open_output().with_lifetime(self.lifetime).with_views(self.views.result)
    }

    /// The same before its lifetimes are settled.
    pub fn open_output(&self) -> RustType {
        let own = (!matches!(self.result.wire, Wire::Void)).then(|| self.result.rust.clone());
        let out = |(out, part): (&OutParam, Option<&OutParam>)| match part.zip(out.value.rust.option_of()) {
            Some((part, owner)) => {
                Library::WithParts.of_all(vec![owner.clone(), part.value.rust.clone()]).optional()
            }
            None => out.value.rust.clone(),
        };
        let mut parts = Vec::from_iter(own.into_iter().chain(self.whole_outs().map(out)));
        if parts.len() == 1 { parts.remove(0) } else { RustType::Tuple(parts) }
    }

    /// Whether the signature names a lifetime. The arguments that have defaults count if a builder `holds` them.
    pub fn mentions(&self, lifetime: Lifetime, holds: bool) -> bool {
        let args = if holds { &self.args } else { self.required_args() };
        self.object.as_ref().is_some_and(|object| object.lifetime == lifetime)
            || args.iter().flat_map(|arg| &arg.declared).any(|ty| ty.mentions(lifetime))
            || self.output().mentions(lifetime)
    }

    /// Whether Rust takes `&mut self`.
    pub fn changes_object(&self) -> bool {
        self.object.as_ref().is_some_and(|object| object.is_exclusive)
    }

    /// Whether the result is a span that Rust can read after the call: no argument's copy can lie behind it.
    pub fn places_span(&self) -> bool {
        let Shape { codec, rust, is_view, .. } = &self.result;
        let is_span = matches!(codec.family, Family::Span | Family::Buffer);
        is_span
            && self.args.is_empty()
            && self.checks.is_none()
            && (rust.borrows() || *is_view && codec.family == Family::Span)
    }

    pub fn containers(&self) -> impl Iterator<Item = &Rc<Container>> {
        self.args.iter().map(|arg| &arg.shape).chain([&self.result]).flat_map(|shape| &shape.container)
    }

    /// The wrappers that free its results.
    pub fn freeing_pieces(&self) -> impl Iterator<Item = &Piece> {
        let results = [&self.result].into_iter().chain(self.outs().map(|out| &out.value));
        results.filter_map(|shape| shape.freed_by.as_deref())
    }
}

/// `f_with(...)`: sets any of a function's default arguments by name.
pub struct Builder {
    pub names: BuilderNames,
    pub plain: Rc<Callable>,
    /// The same call, with arguments that a struct can hold for `'a`.
    pub call: Call,
}

/// One generic function for the instantiations of a template, and the trait of their types.
pub struct Generic {
    pub path: Path,
    pub r#trait: String,
    /// Its declaration is the template's name.
    pub doc: Doc,
    /// `None` stands for the type that picks the instantiation.
    pub params: Vec<Option<RustType>>,
    pub output: GenericOutput,
    /// Each with the type that picks it. There is at least one.
    pub cases: Vec<(RustType, Invocation)>,
}

pub enum GenericOutput {
    /// The type that picks the instantiation.
    Key,
    /// Each instantiation has its own.
    Associated,
    Fixed(RustType),
}

/// Rust cannot define a variadic function, so it gets the C function itself, or a pointer to it.
pub struct Variadic {
    pub path: Path,
    pub doc: Doc,
    pub signature: CSignature,
    pub address: Address,
}

pub enum Address {
    /// The function has this symbol.
    Linked(String),
    /// The shim's constant with this symbol points at it.
    InShim(String),
    Loaded(Box<Loaded>),
}

/// Lets the headers' inline functions call a function that is not linked, by way of Rust.
pub struct Forwarder {
    pub symbol: String,
    pub signature: CSignature,
    pub to: Loaded,
}
