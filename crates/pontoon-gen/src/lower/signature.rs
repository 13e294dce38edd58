//! A function's Rust signature: the shape of each parameter, what the result borrows, and whether it is safe.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::shape::{Latitude, Shape, Wire};
use super::tokens::{borrows, elided, is_generic, with_lifetime};
use super::{Lowering, Outcome};
use crate::ir::*;
use crate::name::words::{ident, is_usable, spell};
use crate::name::{Space, module};
use crate::preset::{Kin, Pattern, Roles};
use crate::skip::Skip;

/// What is settled about a function before its types are looked at.
#[derive(Clone, Default)]
pub struct Terms {
    pub is_vouched: bool,
    pub never_fails: bool,
    /// The roles of every parameter and the result, for a function that the preset cannot name.
    pub roles: Option<Roles>,
}

#[derive(Clone)]
pub struct Arg {
    pub name: Ident,
    pub ty: Type,
    pub roles: Roles,
    pub shape: Shape,
    /// Its type in the Rust signature. `None` if `Call::before` makes it.
    pub declared: Option<TokenStream>,
    /// Turns what the caller gave, as `__given`, into the shape's type.
    pub prepare: Option<TokenStream>,
    pub default: Option<DefaultArg>,
}

/// The object of a method.
#[derive(Clone)]
pub struct Object {
    pub spelling: String,
    pub receiver: Receiver,
    /// Whether Rust takes `&mut self`. A shared handle's non-const methods do not.
    pub is_exclusive: bool,
    pub lends: bool,
}

#[derive(Clone)]
pub struct Call {
    pub object: Option<Object>,
    pub args: Vec<Arg>,
    /// How many arguments have no default.
    pub required: usize,
    /// Statements that make some arguments from others.
    pub before: TokenStream,
    /// The value and type of each result parameter.
    pub outs: Vec<(TokenStream, TokenStream)>,
    pub result: Shape,
    /// What `'a` in the result stands for.
    pub lifetime: &'static str,
    pub generics: Option<TokenStream>,
    pub is_safe: bool,
    pub is_fallible: bool,
    /// Whether it returns `self`, as a setter does.
    pub chains: bool,
}

impl Call {
    /// The Rust type of a successful call.
    pub fn output(&self) -> TokenStream {
        let own = (!matches!(self.result.wire, Wire::Void)).then_some(&self.result.rust);
        let parts: Vec<_> = own.into_iter().chain(self.outs.iter().map(|out| &out.1)).collect();
        with_lifetime(
            &if parts.len() == 1 { quote!(#(#parts)*) } else { quote!((#(#parts),*)) },
            self.lifetime,
        )
    }

    /// `-> T`, `-> Result<T>` or nothing.
    pub fn returns(&self) -> TokenStream {
        let output = self.output();
        match (self.is_fallible, self.chains) {
            (_, true) => quote!(-> &mut Self),
            (true, _) => quote!(-> ::pontoon::Result<#output>),
            _ if output.to_string() == "()" => TokenStream::new(),
            _ => quote!(-> #output),
        }
    }
}

/// Whether a type can have these roles, so that a rule for many functions applies only where it can.
fn fits(roles: &Roles, ty: &Type, is_result: bool, kin: Option<Kin>) -> bool {
    let Some(mut pointee) = ty.pointee().or(ty.is_reference().then(|| ty.referent()).filter(|_| roles.out))
    else {
        return !roles.needs_pointer()
            && (kin.is_some() || is_result || ty.is_reference() && roles.is_static);
    };
    if roles.out {
        let describes_inner = roles.c_string || roles.owned || roles.is_reference();
        match pointee.pointee() {
            _ if is_result || pointee.is_const || pointee.is_void() => return false,
            Some(inner) if describes_inner => pointee = inner,
            _ => return !describes_inner,
        }
    }
    let is_text = matches!(pointee.prim(), Some(Prim::Char | Prim::UChar))
        && (pointee.is_const || is_result || roles.out);
    let is_object = !pointee.is_void() && pointee.function().is_none();
    (!roles.c_string || is_text)
        && (!roles.is_reference() || is_object)
        && (roles.slice.is_none() || !is_result && pointee.function().is_none())
        && (roles.context.is_none() || pointee.function().is_some())
}

impl Lowering<'_> {
    pub(super) fn vouched(&self, function: &Function) -> bool {
        let template = function
            .instance
            .as_ref()
            .map(|it| crate::preset::Subject::new(&it.template, &function.overload));
        let subjects = || template.iter().cloned().chain([function.subject()]);
        let any = |patterns| subjects().filter(|subject| Pattern::any(patterns, subject)).count() > 0;
        any(&self.preset.safe) & !any(&self.preset.r#unsafe)
    }

    pub(super) fn terms(&self, function: &Function) -> Terms {
        let is_c = !self.api.is_cxx || matches!(function.callee, Callee::Symbol(_));
        let is_listed = Pattern::any(&self.preset.no_fail, &function.subject());
        Terms {
            is_vouched: self.vouched(function),
            never_fails: is_c || function.is_noexcept || is_listed,
            roles: None,
        }
    }

    pub(super) fn param_roles(&self, function: &Function, at: usize) -> Roles {
        let param = &function.params[at];
        let kin = self.kin(param.ty.referent());
        self.preset.roles(&function.subject(), &function.param_name(at), &param.spelling, |roles| {
            fits(roles, &param.ty, false, kin)
        })
    }

    pub(super) fn result_roles(&self, function: &Function) -> Roles {
        self.preset.roles(&function.subject(), "return", &function.result_spelling, |roles| {
            fits(roles, &function.result, true, None)
        })
    }

    /// A name for a parameter. One that a constant of the module has would be a pattern, not a binding.
    pub(super) fn local_name(&self, scope: &Scope, wanted: &str, taken: &[Ident]) -> Ident {
        let mut name = spell(if wanted.starts_with("__") { wanted.trim_start_matches('_') } else { wanted });
        let is_pattern = |name: &str| {
            ["Some", "None", "Ok", "Err"].contains(&name)
                || self.names.is_pattern(&Space::Values(module(scope)), name)
        };
        while !is_usable(&name) || is_pattern(&name) || taken.contains(&ident(&name)) {
            name.push('_');
        }
        ident(&name)
    }

    /// `for_builder` makes every argument one that a struct can hold for `'a`.
    pub(super) fn call(&mut self, function: &Function, terms: &Terms, for_builder: bool) -> Outcome<Call> {
        let roles = |cx: &Self, at| terms.roles.clone().unwrap_or_else(|| cx.param_roles(function, at));
        let mut result_roles = terms.roles.clone().unwrap_or_else(|| self.result_roles(function));
        result_roles.nullable = true;
        let owner = function.head.scope.record.filter(|_| function.receiver().is_some());
        let class = owner.map(|id| self.class(id));
        let mut object = owner.zip(function.receiver()).map(|(id, receiver)| {
            let is_shared = class.is_some_and(|it| it.is_shared)
                && function.origin != Origin::Setter
                && function.operator() != Some("=");
            Object {
                spelling: self.api[id].spelling.clone(),
                receiver,
                is_exclusive: !receiver.is_const() && !is_shared,
                lends: false,
            }
        });

        let (result, may_dangle) = self.result_shape(function, &result_roles, object.as_ref())?;
        let latitude = Latitude {
            generic: true,
            generic_inside: !for_builder,
            may_be_kept: borrows(&result.rust) || self.builds_view(function),
        };
        let mut args: Vec<Arg> = Vec::new();
        for (at, param) in function.params.iter().enumerate() {
            let wanted = function.param_name(at);
            let name = self.local_name(
                &function.head.scope,
                &wanted,
                &args.iter().map(|arg| arg.name.clone()).collect::<Vec<_>>(),
            );
            let roles = roles(self, at);
            let shape = if roles.out { Shape::default() } else { self.sent(&param.ty, &roles, latitude)? };
            if shape.is_one_way {
                return Err(self.unsupported(&param.ty));
            }
            args.push(Arg {
                name,
                ty: param.ty.clone(),
                roles,
                declared: Some(shape.param_type()),
                shape,
                prepare: None,
                default: param.default.clone(),
            });
        }
        let mut call = Call {
            object: None,
            args,
            required: function.required().max(function.params.len().saturating_sub(64)),
            before: TokenStream::new(),
            outs: Vec::new(),
            result,
            lifetime: "a",
            generics: None,
            is_safe: false,
            is_fallible: !terms.never_fails,
            chains: function.origin == Origin::Setter && object.is_some(),
        };
        self.adapt(function, &mut call)?;

        let result_borrows = borrows(&call.output());
        let may_lend = |name: &str| {
            result_borrows
                && !result_roles.is_static
                && result_roles.from.as_ref().is_none_or(|it| it.iter().any(|from| from == name))
        };
        if let Some(unknown) = result_roles
            .from
            .iter()
            .flatten()
            .find(|from| *from != "self" && function.params.iter().all(|it| it.name != **from))
        {
            return Err(Skip::Rule(format!("it has no parameter `{unknown}`")));
        }
        object.iter_mut().for_each(|object| object.lends = may_lend("self"));
        let mut has_lender = object.as_ref().is_some_and(|object| object.lends);
        for (arg, param) in call.args.iter_mut().zip(&function.params) {
            // C++ sees a copy of a shared pointer, but the object is the one that Rust's keeps alive.
            let is_shared = self.kin(param.ty.referent()) == Some(Kin::SharedPtr);
            let lends = may_lend(&param.name)
                && (!arg.shape.is_temporary || is_shared)
                && arg.declared.as_ref().is_some_and(borrows);
            has_lender |= lends && (for_builder || arg.default.is_none());
            declare(arg, lends || for_builder);
        }
        call.lifetime = if has_lender { "a" } else { "static" };

        // Two `&'static mut` to one plain value would alias.
        let is_global_mut = !has_lender
            && result_borrows
            && call.result.needs_mut
            && !self.is_opaque(function.result.pointee().unwrap_or(function.result.referent()));
        let gives_raw = call.result.is_raw
            && (call.result.needs_mut || call.result.is_one_way || function.result.pointee().is_some());
        let is_harmless = function.origin == Origin::Getter && !call.result.needs_mut;
        let takes_raw = class.is_some_and(|it| it.bytes.exposes_pointers)
            && function.origin == Origin::Declared
            || class.is_some_and(|it| it.bytes.exposes_pointers)
                && matches!(function.origin, Origin::Conversion | Origin::Iterator);
        let out_may_dangle = call.outs.iter().any(|out| borrows(&out.1))
            && call.args.iter().any(|arg| !arg.roles.out && self.is_lent_copy(&arg.ty));
        let may_dangle = may_dangle || out_may_dangle || call.result.needs_mut && self.lends_part(function);
        let given = if for_builder { &call.args[..] } else { &call.args[..call.required] };
        let is_raw = takes_raw || gives_raw && !is_harmless || given.iter().any(|arg| arg.shape.is_raw);
        call.is_safe = terms.is_vouched && !is_raw && !may_dangle && !is_global_mut && !function.is_variadic;
        call.object = object;
        Ok(call)
    }
}

/// Settles an argument's type in the signature. One that `lasts` keeps the lifetime `'a`.
fn declare(arg: &mut Arg, lasts: bool) {
    let Some(mut declared) = arg.declared.take() else { return };
    if let Some(accepts) = &arg.shape.accepts {
        let lasting = accepts.lasting.clone().filter(|_| lasts || arg.roles.is_static);
        let (wider, prepare) = lasting.unwrap_or((accepts.declared.clone(), accepts.prepare.clone()));
        (declared, arg.prepare) = (wider, Some(prepare));
    }
    arg.declared = Some(match () {
        () if arg.roles.is_static => with_lifetime(&declared, "static"),
        () if lasts => declared,
        // Inside `impl Trait` a lifetime must have a name.
        () if is_generic(&declared) && has_inner_lifetime(&declared) => with_lifetime(&declared, "b"),
        () => elided(&declared),
    });
}

fn has_inner_lifetime(ty: &TokenStream) -> bool {
    ty.to_string().split_once("impl ").is_some_and(|(_, inside)| inside.contains("'a"))
}
