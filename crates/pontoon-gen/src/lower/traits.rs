//! Rust traits for what C++ has: constructors, conversions, operators, printing and iteration.
//!
//! A trait's methods are safe, so a trait appears only when the function behind it is. The function
//! itself is always there under its own name.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Lowering;
use super::classes::Holding;
use super::functions::Bound;
use super::shape::{Latitude, Wire};
use super::signature::{Arg, Call, Terms};
use super::tokens::{borrows, elided, show};
use crate::ir::*;
use crate::name::Space;
use crate::preset::Kin;

const BINARY: [(&str, &str, char); 10] = [
    ("+", "Add", '+'),
    ("-", "Sub", '-'),
    ("*", "Mul", '*'),
    ("/", "Div", '/'),
    ("%", "Rem", '%'),
    ("&", "BitAnd", '&'),
    ("|", "BitOr", '|'),
    ("^", "BitXor", '^'),
    ("<<", "Shl", '<'),
    (">>", "Shr", '>'),
];

/// Two C++ overloads can be one Rust impl, as those for `long` and `long long` are. The first wins.
#[derive(Default)]
pub struct Implemented {
    keys: HashSet<String>,
    /// Impls that are written only if the one with their key is: `PartialOrd` needs `PartialEq`.
    waiting: Vec<(String, Scope, TokenStream)>,
}

impl Implemented {
    pub fn claim(&mut self, key: String) -> bool {
        self.keys.insert(key.replace("c_char", "i8"))
    }
}

/// One side of an operator, or the source of a conversion.
#[derive(Clone)]
pub struct Operand {
    /// How the trait takes it: a plain value by value, an object by reference.
    pub ty: TokenStream,
    /// The same without a reference.
    bare: TokenStream,
    is_reference: bool,
    /// Whether the function wants a reference where the trait has a value.
    is_lent: bool,
    is_mutable: bool,
    /// Whether this crate declares it, as the orphan rule asks.
    is_local: bool,
    class: Option<RecordId>,
}

impl Operand {
    /// The argument for the function, given the trait's.
    pub fn pass(&self, value: TokenStream) -> TokenStream {
        if self.is_lent { quote!(&#value) } else { value }
    }

    /// The same, given a reference to `bare`.
    fn pass_borrowed(&self, reference: TokenStream) -> TokenStream {
        if self.is_reference || self.is_lent { reference } else { quote!(*#reference) }
    }
}

/// The call of a function, which panics if C++ throws.
pub fn invoke(bound: &Bound, call: &Call, args: &[TokenStream]) -> TokenStream {
    let path = &bound.path;
    if call.is_fallible {
        quote!(::pontoon::glue::no_fail(#path(#(#args),*)))
    } else {
        quote!(#path(#(#args),*))
    }
}

impl Lowering<'_> {
    pub(super) fn write_traits(&mut self, function: &Function, bound: &Bound) {
        self.write_printer(function);
        let Some(call) = bound.call.as_ref().filter(|call| call.is_safe && call.outs.is_empty()) else {
            return;
        };
        let owner = function.head.scope.record;
        let mut sides: Vec<Vec<Operand>> = Vec::new();
        if let (Some(object), Some(owner)) = (&call.object, owner) {
            let ty =
                Type::from(TypeKind::Record(owner, Vec::new())).with_const(!object.is_exclusive).reference();
            sides.push(self.operands_of(&ty, &Default::default(), true));
        }
        for arg in &call.args[..call.required] {
            sides.push(self.operands(arg));
        }
        let items = match (function.origin, owner, &sides[..]) {
            (Origin::CopyConstructor { .. }, Some(owner), _) => {
                self.clone_impl(owner, invoke(bound, call, &[quote!(self)]))
            }
            (Origin::Iterator, Some(owner), _) => self.iterator_impl(owner, bound, call),
            (Origin::Conversion, _, [object]) => {
                object.iter().filter_map(|it| self.conversion(it, function, bound, call)).collect()
            }
            (_, Some(owner), []) if function.is_constructor() => {
                self.default_impl(owner, invoke(bound, call, &[]))
            }
            (Origin::Declared, Some(owner), [sources]) if function.is_constructor() => sources
                .iter()
                .filter_map(|source| self.construction(owner, source, function, bound, call))
                .collect(),
            (_, _, [only]) => only.iter().filter_map(|it| self.unary(it, function, bound, call)).collect(),
            (_, _, [left, right]) => {
                let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
                pairs.filter_map(|(left, right)| self.binary(left, right, function, bound, call)).collect()
            }
            _ => TokenStream::new(),
        };
        if !items.is_empty() {
            self.add_item(&function.head.scope, items);
        }
    }

    pub(super) fn write_late_traits(&mut self) {
        for (equality, scope, item) in std::mem::take(&mut self.traits.waiting) {
            if !self.traits.claim(equality) {
                self.add_item(&scope, item);
            }
        }
    }

    pub(super) fn without_aliases<T>(&mut self, spell: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.spells_aliases, false);
        let spelled = spell(self);
        self.spells_aliases = before;
        spelled
    }

    /// The concrete types that can stand for an argument.
    pub(super) fn operands(&mut self, arg: &Arg) -> Vec<Operand> {
        match &arg.declared {
            Some(declared)
                if arg.roles.slice.is_none() && !arg.roles.is_static && arg.roles.context.is_none() =>
            {
                self.operands_of(&arg.ty, &arg.roles, declared.to_string().starts_with('&'))
            }
            _ => Vec::new(),
        }
    }

    fn operands_of(
        &mut self,
        ty: &Type,
        roles: &crate::preset::Roles,
        wants_reference: bool,
    ) -> Vec<Operand> {
        let value = ty.referent();
        let is_mutable = matches!(ty.kind, TypeKind::Reference(_)) && !value.is_const;
        let is_plain = self.is_plain(value) && value.pointee().is_none() && !is_mutable;
        let shape =
            self.without_aliases(|cx| cx.sent(if is_plain { value } else { ty }, roles, Latitude::default()));
        let kin = self.kin(value);
        let Some(shape) = shape.ok().filter(|it| it.accepts.is_none()) else {
            return Vec::new();
        };
        if matches!(shape.wire, Wire::InOut(_)) || kin == Some(Kin::Function) {
            return Vec::new();
        }
        let class = value.record().filter(|_| kin.is_none() && self.as_array_or_complex(value).is_none());
        let is_local = match value.kind {
            TypeKind::Enum(id) => {
                !self.setup.inherited.enums.contains_key(crate::exports::shared_key(&self.api[id].spelling))
            }
            _ => class.is_some_and(|id| {
                self.foreign_record(id).is_none()
                    && (ty.is_reference() || self.holding(id) != Holding::Opaque)
            }),
        };
        let is_text =
            show(&shape.rust).ends_with("BStr") && matches!(kin, Some(Kin::String | Kin::StringView));
        let types = if is_text { vec![quote!(&'a str), quote!(&'a [u8])] } else { vec![shape.rust] };
        let operand = |ty: TokenStream| {
            let is_reference = ty.to_string().starts_with('&');
            let skipped =
                if is_reference { 3 + usize::from(ty.to_string().starts_with("& 'a mut")) } else { 0 };
            let bare = ty.clone().into_iter().skip(skipped).collect();
            Operand {
                ty,
                bare,
                is_reference,
                is_lent: is_plain && wants_reference,
                is_mutable,
                is_local,
                class,
            }
        };
        types.into_iter().map(operand).collect()
    }

    fn clone_impl(&mut self, owner: RecordId, body: TokenStream) -> TokenStream {
        let (path, class) = (self.record_path(owner).unwrap_or_default(), self.class(owner));
        match class.holding {
            _ if class.is_borrowing || !self.traits.claim(format!("Clone {owner:?}")) => TokenStream::new(),
            Holding::Opaque => {
                quote!(impl ::pontoon::glue::Duplicate for #path { fn duplicate(&self) -> ::pontoon::Owned<Self> { #body } })
            }
            _ => quote!(impl ::core::clone::Clone for #path { #[inline] fn clone(&self) -> Self { #body } }),
        }
    }

    fn default_impl(&mut self, owner: RecordId, body: TokenStream) -> TokenStream {
        let (path, class) = (self.record_path(owner).unwrap_or_default(), self.class(owner));
        match class.holding {
            _ if class.is_borrowing || !self.traits.claim(format!("Default {owner:?}")) => TokenStream::new(),
            Holding::Opaque => {
                quote!(impl ::pontoon::glue::Create for #path { fn create() -> ::pontoon::Owned<Self> { #body } })
            }
            _ => quote!(impl ::core::default::Default for #path { #[inline] fn default() -> Self { #body } }),
        }
    }

    fn iterator_impl(&mut self, owner: RecordId, bound: &Bound, call: &Call) -> TokenStream {
        let (path, iterator, body) = (
            self.record_path(owner).unwrap_or_default(),
            &call.result.rust,
            invoke(bound, call, &[quote!(self)]),
        );
        let mutable = call.object.as_ref().filter(|it| it.is_exclusive).map(|_| quote!(mut));
        if !self.traits.claim(format!("IntoIterator {owner:?} {}", mutable.is_some())) {
            return TokenStream::new();
        }
        let item = quote!(<#iterator as ::core::iter::Iterator>::Item);
        let for_owned = (mutable.is_none() && self.holding(owner) == Holding::Opaque).then(|| {
            quote!(impl ::pontoon::glue::Iterate for #path { type Item<'a> = #item; fn iterate<'a>(&'a self) -> #iterator { #body } })
        });
        quote! {
            impl<'a> ::core::iter::IntoIterator for &'a #mutable #path {
                type Item = #item;
                type IntoIter = #iterator;
                fn into_iter(self) -> #iterator { #body }
            }
            #for_owned
        }
    }

    fn from_impl(
        &mut self,
        source: &TokenStream,
        target: &TokenStream,
        body: &TokenStream,
    ) -> Option<TokenStream> {
        let (from, to) = (show(source), show(target));
        (from != to && self.traits.claim(format!("From {from} {to}"))).then(|| {
            quote!(impl<'a> ::core::convert::From<#source> for #target { #[inline] fn from(__value: #source) -> Self { #body } })
        })
    }

    fn conversion(
        &mut self,
        object: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let is_opaque = self.is_opaque(&function.result) && self.kin(&function.result).is_none();
        // The standard library has its own `From` for these two.
        let is_wrapper =
            self.kin(&function.result).is_some_and(|kin| !matches!(kin, Kin::String | Kin::Vector));
        if object.is_mutable || borrows(&call.result.rust) || is_opaque || is_wrapper {
            return None;
        }
        let target = self.without_aliases(|cx| cx.received(&function.result, &Default::default(), true));
        self.from_impl(&object.ty, &target.ok()?.rust, &invoke(bound, call, &[object.pass(quote!(__value))]))
    }

    /// Any constructor of one argument is a `From`. A converting one also serves where the class is a parameter.
    fn construction(
        &mut self,
        owner: RecordId,
        source: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let (path, class) = (self.record_path(owner).ok()?, self.class(owner));
        let is_kin = source.class.is_some_and(|id| id == owner || self.api.ancestors(id).contains(&owner));
        if class.is_borrowing || is_kin || source.is_mutable {
            return None;
        }
        let (ty, body) = (&source.ty, invoke(bound, call, &[source.pass(quote!(__value))]));
        let has_blanket = source.is_reference
            || function.params[0].ty.referent().prim().is_some_and(|it| it != Prim::LongDouble);
        let mut items = match class.holding {
            Holding::Opaque if has_blanket => self.traits.claim(format!("From {} {owner:?}", show(ty))).then(|| {
                quote!(impl<'a> ::pontoon::glue::Convert<#ty> for #path { fn convert(__value: #ty) -> ::pontoon::Owned<Self> { #body } })
            })?,
            Holding::Opaque if source.is_local => self.from_impl(ty, &quote!(::pontoon::Owned<#path>), &body)?,
            Holding::Opaque => return None,
            _ => self.from_impl(ty, &path, &body)?,
        };
        let is_converting = function.kind == FunctionKind::Constructor { is_converting: true };
        if is_converting && class.converts && class.holding != Holding::Plain {
            items.extend(quote! {
                impl<'a, 'b> ::pontoon::IntoRef<'b, #path> for #ty {
                    #[inline]
                    fn into_ref(self) -> ::pontoon::Held<'b, #path> { let __value = self; ::pontoon::Held::Made(#body) }
                }
            });
        }
        Some(items)
    }

    fn is_boxed(&self, operand: &Operand) -> bool {
        operand.is_reference
            && operand.class.is_some_and(|id| {
                self.holding(id) == Holding::Opaque && self.classes.get(&id).is_some_and(|it| it.is_ownable)
            })
    }

    /// A plain enum already has the bit operators, and every enum its comparisons.
    fn is_built_in(&self, function: &Function, symbol: &str) -> bool {
        let is_bitwise = ["|", "&", "^", "~", "|=", "&=", "^="].contains(&symbol);
        function.params.iter().all(|param| match param.ty.referent().kind {
            TypeKind::Enum(id) => {
                ["==", "<"].contains(&symbol) || is_bitwise && self.has_free_bit_operators(id)
            }
            _ => false,
        }) && function.receiver().is_none()
    }

    fn unary(
        &mut self,
        operand: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let (name, tag) = match function.operator()? {
            "-" => ("Neg", 'n'),
            "!" | "~" if !self.is_built_in(function, "~") => ("Not", '!'),
            _ => return None,
        };
        let Operand { ty, bare, .. } = operand;
        if !operand.is_local
            || operand.is_mutable
            || borrows(&call.result.rust)
            || !self.traits.claim(format!("{name} {}", show(ty)))
        {
            return None;
        }
        let (r#trait, method, output) =
            (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()), call.output());
        let body = invoke(bound, call, &[operand.pass(quote!(self))]);
        let for_owned = self.is_boxed(operand).then(|| {
            quote!(impl ::pontoon::glue::Operator<#tag, ()> for #bare { type Output = #output; fn apply(&self, _: ()) -> #output { #body } })
        });
        Some(
            quote!(impl<'a> ::core::ops::#r#trait for #ty { type Output = #output; #[inline] fn #method(self) -> #output { #body } } #for_owned),
        )
    }

    fn binary(
        &mut self,
        left: &Operand,
        right: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let symbol = function.operator()?;
        if !left.is_local && !right.is_local || right.is_mutable || self.is_built_in(function, symbol) {
            return None;
        }
        if ["==", "<"].contains(&symbol) {
            return self.comparison(left, right, function, bound, call);
        }
        if symbol == "[]" {
            return self.index(left, right, function, bound, call);
        }
        let assigned = symbol.strip_suffix('=');
        let &(_, name, tag) = BINARY.iter().find(|it| it.0 == assigned.unwrap_or(symbol))?;
        let Operand { ty, bare, .. } = left;
        let right_bare = &right.bare;
        let as_owned =
            self.is_boxed(right).then(|| quote!(&'a ::pontoon::Owned<#right_bare>)).filter(|_| left.is_local);
        let mut items = TokenStream::new();
        for (other, value) in [(right.ty.clone(), right.pass(quote!(__right)))]
            .into_iter()
            .chain(as_owned.map(|ty| (ty, quote!(&**__right))))
        {
            let other = super::tokens::with_lifetime(&other, "b");
            if assigned.is_some() {
                let (r#trait, method) =
                    (format_ident!("{name}Assign"), format_ident!("{}_assign", name.to_lowercase()));
                let body = invoke(bound, call, &[quote!(self), value]);
                let is_new = left.is_reference
                    && self.traits.claim(format!("{trait} {} {}", show(bare), show(&other)));
                items.extend(is_new.then(|| quote!(impl<'b> ::core::ops::#r#trait<#other> for #bare { #[inline] fn #method(&mut self, __right: #other) { let _ = #body; } })));
            } else if !left.is_mutable
                && !borrows(&call.result.rust)
                && self.traits.claim(format!("{name} {} {}", show(ty), show(&other)))
            {
                let (r#trait, method, output) =
                    (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()), call.output());
                let body = invoke(bound, call, &[left.pass(quote!(self)), value]);
                items.extend(quote!(impl<'a, 'b> ::core::ops::#r#trait<#other> for #ty { type Output = #output; #[inline] fn #method(self, __right: #other) -> #output { #body } }));
                items.extend((left.is_local && self.is_boxed(left)).then(|| {
                    quote!(impl<'b> ::pontoon::glue::Operator<#tag, #other> for #bare { type Output = #output; fn apply(&self, __right: #other) -> #output { #body } })
                }));
            }
        }
        Some(items)
    }

    fn comparison(
        &mut self,
        left: &Operand,
        right: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let is_shared = |it: &Operand| {
            !it.is_mutable
                && (it.is_reference
                    || !borrows(&it.ty) && it.class.is_none_or(|id| self.holding(id) == Holding::Plain))
        };
        let is_copied = function.params.iter().all(|it| {
            it.ty.is_reference()
                || self.is_plain(&it.ty)
                || self.kin(&it.ty).is_some_and(|kin| kin == Kin::StringView)
        });
        let is_plain_or_lent = |it: &Operand| it.is_reference || !show(&it.ty).contains('<');
        if function.result.prim() != Some(Prim::Bool)
            || !is_copied
            || ![left, right].into_iter().all(|it| is_shared(it) && is_plain_or_lent(it))
        {
            return None;
        }
        let (this, other) = (elided(&left.bare), elided(&right.bare));
        let equality = format!("PartialEq {} {}", show(&this), show(&other));
        let compare = |a, b| invoke(bound, call, &[left.pass_borrowed(a), right.pass_borrowed(b)]);
        let forward = compare(quote!(self), quote!(__other));
        if function.operator() == Some("==") {
            return self.traits.claim(equality).then(|| quote!(impl ::core::cmp::PartialEq<#other> for #this { #[inline] fn eq(&self, __other: &#other) -> bool { #forward } }));
        }
        if show(&this) == show(&other) && self.traits.claim(format!("PartialOrd {}", show(&this))) {
            let backward = compare(quote!(__other), quote!(self));
            let item = quote! {
                impl ::core::cmp::PartialOrd for #this {
                    fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                        match () {
                            () if self < __other => ::core::option::Option::Some(::core::cmp::Ordering::Less),
                            () if #backward => ::core::option::Option::Some(::core::cmp::Ordering::Greater),
                            () => (self == __other).then_some(::core::cmp::Ordering::Equal),
                        }
                    }
                    #[inline]
                    fn lt(&self, __other: &Self) -> bool { #forward }
                }
            };
            self.traits.waiting.push((equality, function.head.scope.clone(), item));
        }
        None
    }

    /// `IndexMut` needs an `Index` with the same output, so like `PartialOrd` it waits.
    fn index(
        &mut self,
        object: &Operand,
        index: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let referent = function.result.referent();
        // The trait's result cannot borrow from its index.
        let lends_index = call.args[0].declared.as_ref().is_some_and(borrows);
        let is_lent = matches!(function.result.kind, TypeKind::Reference(_))
            && self.kin(referent).is_none()
            && borrows(&call.result.rust);
        if !is_lent || lends_index {
            return None;
        }
        let output = self.without_aliases(|cx| cx.pointee(referent));
        let (output, this, key) = (output.ok()?, &object.bare, super::tokens::with_lifetime(&index.ty, "b"));
        let body = invoke(bound, call, &[quote!(self), index.pass(quote!(__index))]);
        let (pair, with_output) = (
            format!("{} {}", show(this), show(&key)),
            format!("Index {} {} {}", show(this), show(&key), show(&output)),
        );
        if !object.is_mutable {
            let is_new = self.traits.claim(format!("Index {pair}")) && self.traits.claim(with_output);
            return is_new.then(|| quote!(impl<'b> ::core::ops::Index<#key> for #this { type Output = #output; #[inline] fn index(&self, __index: #key) -> &#output { #body } }));
        }
        if !referent.is_const && self.traits.claim(format!("IndexMut {pair}")) {
            let item = quote!(impl<'b> ::core::ops::IndexMut<#key> for #this { #[inline] fn index_mut(&mut self, __index: #key) -> &mut #output { #body } });
            self.traits.waiting.push((with_output, function.head.scope.clone(), item));
        }
        None
    }

    /// `operator<<` on a stream becomes a function that gives the text, and `Display`.
    fn write_printer(&mut self, operator: &Function) {
        let [stream, value] = &operator.params[..] else { return };
        let is_stream = stream
            .ty
            .referent()
            .record()
            .is_some_and(|id| self.api[id].head.qualified == "std::basic_ostream<char>");
        let name = match value.ty.referent().kind {
            TypeKind::Record(id, _) if self.api[id].kin.is_none() => &self.names.records[id.0],
            TypeKind::Enum(id) => &self.names.enums[id.0],
            _ => return,
        };
        if operator.operator() != Some("<<") || !is_stream || operator.receiver().is_some() {
            return;
        }
        let name = self.names.claim(Space::of_values(&operator.head.scope), &format!("{name}_to_string"));
        let print = self.callees(operator)[0].replace("$args", "pn_stream, $0");
        let callee =
            Callee::Expression(format!("pontoon::printed([&](std::ostream &pn_stream) {{ {print}; }})"));
        let function = Function {
            origin: Origin::Printer,
            params: vec![value.clone()],
            callee,
            instance: None,
            ..operator.clone()
        };
        let terms =
            Terms { is_vouched: self.vouched(operator), never_fails: false, roles: Some(Default::default()) };
        let Ok(bound) = self.write_function(&function, &name, &terms) else { return };
        let Some(call) = bound.call.as_ref().filter(|call| call.is_safe) else { return };
        let Some(operand) = self.operands(&call.args[0]).into_iter().find(|it| {
            it.is_local && !it.is_mutable && (it.is_reference || self.is_plain(value.ty.referent()))
        }) else {
            return;
        };
        let (this, text) = (&operand.bare, invoke(&bound, call, &[operand.pass_borrowed(quote!(self))]));
        if self.traits.claim(format!("Display {}", show(this))) {
            let item = quote! {
                impl ::core::fmt::Display for #this {
                    fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { ::core::fmt::Display::fmt(&#text, __out) }
                }
            };
            self.add_item(&operator.head.scope, item);
        }
    }
}
