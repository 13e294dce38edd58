//! How a value crosses between Rust and C++: its type and its codec on each side.
//!
//! The Rust half of a codec is a pair of expressions with fixed names: `put` appends the value behind the
//! reference `__value` to `__tape`, and `get` reads one from `__reader`. They nest as the types do, and name no
//! class that the shape's types do not. Every lifetime is `'a` until a signature decides.

use std::rc::Rc;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Container;
use crate::contract::Crossing;
use crate::model::codec::{Codec, Family};
use crate::model::rust_type::{Borrow, Library, RustType};
use crate::shim::Piece;

#[derive(Clone, Default)]
pub struct Shape {
    pub rust: RustType,
    pub codec: Codec,
    pub put: TokenStream,
    pub get: TokenStream,
    pub wire: Wire,
    /// A wider type that a parameter takes, and turns into `rust`.
    pub accepts: Option<Accepts>,
    /// C++ moves from it or writes to it, so `__value` is `&mut`.
    pub needs_mut: bool,
    /// It holds a pointer that the preset has not explained.
    pub is_raw: bool,
    /// The C++ value points at something that it does not own.
    pub is_view: bool,
    /// It has no `put`.
    pub is_one_way: bool,
    /// Rust orders and hashes it as C++ does.
    pub is_key: bool,
    /// C++ sees a copy that ends with the call.
    pub is_temporary: bool,
    /// The wrapper through which Rust frees it.
    pub freed_by: Option<Box<Piece>>,
    /// The C++ object that it is, or that can stand for it.
    pub container: Option<Rc<Container>>,
}

/// How a whole parameter or result travels. Inside a container everything is on the tape.
#[derive(Clone, Default)]
pub enum Wire {
    #[default]
    Tape,
    Void,
    /// A tape of two words, which this expression gives.
    Span(TokenStream),
    /// These contents go over, and come back, unless the shape's `container` is given.
    InOut(Box<Shape>),
    Direct(Box<Direct>),
}

#[derive(Clone)]
pub struct Direct {
    /// The wrapper's parameter in Rust and in C++.
    pub abi: RustType,
    pub cpp: String,
    /// Makes that parameter from `__value`.
    pub send: TokenStream,
    /// Makes the C++ argument from the parameter `$`.
    pub argument: String,
    /// Writes the C++ result `$` to `pn_out`, where Rust finds an `out`.
    pub store: String,
    pub out: RustType,
    /// Makes the Rust value from that `__abi`, unless it is that value.
    pub receive: Option<TokenStream>,
}

impl Direct {
    /// The Rust value, from `__abi`.
    pub fn received(&self) -> TokenStream {
        self.receive.clone().unwrap_or_else(|| quote!(__abi))
    }
}

#[derive(Clone)]
pub struct Accepts {
    pub declared: RustType,
    /// Makes the value from `__given`.
    pub prepare: TokenStream,
    /// The same two for a value that has to last for `'a`, if they differ.
    pub lasting: Option<(RustType, TokenStream)>,
}

impl Shape {
    /// A shape with the properties that it gets from its parts.
    pub fn of(parts: &[&Shape]) -> Self {
        let any = |flag: fn(&Shape) -> bool| parts.iter().any(|part| flag(part));
        Self {
            needs_mut: any(|it| it.needs_mut),
            is_raw: any(|it| it.is_raw),
            is_view: any(|it| it.is_view),
            is_one_way: any(|it| it.is_one_way),
            is_temporary: true,
            ..Self::default()
        }
    }

    pub fn void() -> Self {
        Self { get: quote!(()), wire: Wire::Void, ..Self::default() }
    }

    /// Its type as a parameter, of a function or of a callback.
    pub fn param_type(&self) -> RustType {
        let Wire::InOut(contents) = &self.wire else { return self.rust.clone() };
        match self.container {
            Some(_) => Library::Changed.borrowing(contents.rust.clone()),
            None => contents.rust.clone().borrowed(Borrow::Exclusive),
        }
    }

    /// The types that a `&mut` for a converted parameter can be to.
    pub fn changed_types(&self) -> Vec<RustType> {
        let Wire::InOut(contents) = &self.wire else { return Vec::new() };
        let in_place = self.container.iter().flat_map(|it| [it.ty.clone(), Library::Owned.of(it.ty.clone())]);
        [contents.rust.clone()].into_iter().chain(in_place).collect()
    }

    /// What the rules about safety need to know of it.
    pub fn crossing(&self) -> Crossing {
        let Self { needs_mut: is_mutable, is_raw, is_view, is_one_way, .. } = *self;
        let (borrows, borrows_exclusively) = (self.rust.borrows(), self.rust.borrows_exclusively());
        Crossing { borrows, borrows_exclusively, is_mutable, is_raw, is_view, is_one_way }
    }

    /// A closure for `Reader::each` and its kin.
    pub fn getter(&self) -> TokenStream {
        let get = &self.get;
        quote!(|__reader| #get)
    }

    /// A closure for `Tape::each`.
    pub fn putter(&self) -> TokenStream {
        let put = &self.put;
        quote!(|__tape, __value| { #put })
    }

    /// `&` or `&mut`, as `put` needs it.
    pub fn borrow(&self) -> TokenStream {
        if self.needs_mut { quote!(&mut) } else { quote!(&) }
    }
}

/// The body of Rust code that C++ calls: it reads `args` from `__reader`, and sends to `__reply`
/// what `call` makes of them.
pub fn answer(
    args: &[Shape],
    result: &Shape,
    call: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let names: Vec<_> = (0..args.len()).map(|at| format_ident!("__argument_{at}")).collect();
    let passed = args.iter().zip(&names).map(|(arg, name)| {
        if matches!(arg.wire, Wire::InOut(_)) { quote!(&mut *#name) } else { quote!(#name) }
    });
    let (call, gets, put) = (call(passed.collect()), args.iter().map(|arg| &arg.get), &result.put);
    // The cases are those of `pontoon::Reply`.
    let reply = match result.wire {
        Wire::Void => quote!(),
        _ if result.codec.family == Family::Value => {
            quote!(let (__tape, __value) = (__reply, &mut __result); #put)
        }
        _ => quote! {
            let (__tape, __value) = (&mut ::pontoon::glue::Tape::new(), &mut __result);
            #put
            __reply.send(__tape);
        },
    };
    quote!(#(let mut #names = #gets;)* let mut __result = #call; #reply)
}
