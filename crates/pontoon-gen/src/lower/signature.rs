//! A function's Rust signature: the shape of each parameter, and whether it is safe.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::shape::{Latitude, Shape, Wire};
use super::{Lowering, Outcome};
use crate::config::preset::{Pattern, Roles};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::keywords::is_usable;
use crate::model::keywords::spell;
use crate::model::kin::Kin;
use crate::model::rust_type::{Lifetime, RustType};
use crate::name::{Space, module};

/// The wrapper learns which defaults were given from integers with this many bits.
pub const GIVEN_BITS: usize = 64;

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
    pub declared: Option<RustType>,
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
    pub outs: Vec<(TokenStream, RustType)>,
    pub result: Shape,
    /// What `'a` in the result stands for.
    pub lifetime: Lifetime,
    pub generics: Option<TokenStream>,
    pub is_safe: bool,
    pub is_fallible: bool,
    /// Whether it returns `self`, as a setter does.
    pub chains: bool,
    /// The C++ statements that the wrapper runs if the call throws.
    pub repairs: String,
}

impl Call {
    /// The Rust type of a successful call.
    pub fn output(&self) -> RustType {
        let own = (!matches!(self.result.wire, Wire::Void)).then_some(&self.result.rust);
        let mut parts: Vec<_> = own.into_iter().chain(self.outs.iter().map(|out| &out.1)).cloned().collect();
        if parts.len() == 1 { parts.remove(0) } else { RustType::Tuple(parts) }.with_lifetime(self.lifetime)
    }

    /// `-> T`, `-> Result<T>` or nothing.
    pub fn returns(&self) -> TokenStream {
        let output = self.output();
        match (self.is_fallible, self.chains) {
            (_, true) => quote!(-> &mut Self),
            (true, _) => quote!(-> ::pontoon::Result<#output>),
            _ if output == RustType::UNIT => TokenStream::new(),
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
    let is_text = matches!(pointee.prim(), Some(Prim::Char | Prim::CharUnsigned | Prim::UChar))
        && (pointee.is_const || is_result || roles.out);
    let is_object = !pointee.is_void() && pointee.function().is_none();
    (!roles.c_string || is_text)
        && (!roles.is_reference() || is_object)
        && (roles.slice.is_none() || !is_result && pointee.function().is_none())
        && (roles.context.is_none() || pointee.function().is_some())
}

impl Lowering<'_> {
    pub(super) fn vouched(&self, function: &Function) -> bool {
        let subjects = function.subjects();
        Pattern::any_of(&self.preset.safe, &subjects) & !Pattern::any_of(&self.preset.r#unsafe, &subjects)
    }

    pub(super) fn terms(&self, function: &Function) -> Terms {
        let is_c = !self.api.is_cxx || matches!(function.callee, Callee::Symbol(_));
        let is_listed = Pattern::any_of(&self.preset.no_fail, &function.subjects());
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
        let result_roles = terms.roles.clone().unwrap_or_else(|| self.result_roles(function));
        let result_roles = Roles { nullable: true, ..result_roles };
        let object = self.object_of(function);
        let (result, may_dangle) = self
            .result_shape(function, &result_roles, object.as_ref())
            .map_err(|it| result_roles.placed(it))?;
        let latitude = Latitude {
            generic: true,
            generic_inside: !for_builder,
            may_be_kept: result.rust.borrows() || self.builds_view(function),
        };
        let mut call = Call {
            chains: function.origin == Origin::Setter && object.is_some(),
            object,
            args: self.args_of(function, terms, latitude, result_roles.from.as_deref())?,
            required: function.required(),
            before: TokenStream::new(),
            outs: Vec::new(),
            result,
            lifetime: Lifetime::A,
            generics: None,
            is_safe: false,
            is_fallible: !terms.never_fails,
            repairs: self.repairs(function),
        };
        self.adapt(function, &mut call)?;
        self.assign_lifetimes(function, &mut call, &result_roles, for_builder)
            .map_err(|it| result_roles.placed(it))?;
        call.is_safe = terms.is_vouched && !may_dangle && !self.stays_unsafe(function, &call);
        Ok(call)
    }

    fn object_of(&mut self, function: &Function) -> Option<Object> {
        let (owner, receiver) = function.head.scope.record.zip(function.receiver())?;
        let replaces_handle = function.origin == Origin::Setter || function.operator() == Some("=");
        let is_shared = self.class(owner).is_shared && !replaces_handle;
        let is_exclusive = !receiver.is_const() && !is_shared;
        Some(Object { spelling: self.api[owner].spelling.clone(), receiver, is_exclusive, lends: false })
    }

    /// `lenders` are the only parameters that the result may point at, if the preset names them.
    fn args_of(
        &mut self,
        function: &Function,
        terms: &Terms,
        latitude: Latitude,
        lenders: Option<&[String]>,
    ) -> Outcome<Vec<Arg>> {
        let (mut args, mut names) = (Vec::new(), Vec::new());
        for (at, Param { ty, default, .. }) in function.params.iter().enumerate() {
            let name = self.local_name(&function.head.scope, &function.param_name(at), &names);
            let roles = terms.roles.clone().unwrap_or_else(|| self.param_roles(function, at));
            let may_lend = lenders.is_none_or(|names| names.contains(&function.param_name(at)));
            let latitude = Latitude { may_be_kept: latitude.may_be_kept && may_lend, ..latitude };
            // A result parameter gets its shape when it is adapted.
            let shape = if roles.out {
                Shape::default()
            } else {
                self.sent(ty, &roles, latitude).map_err(|it| roles.placed(it))?
            };
            if shape.is_one_way {
                return Err(self.unsupported(ty));
            }
            names.push(name.clone());
            let (ty, default, declared) = (ty.clone(), default.clone(), Some(shape.param_type()));
            args.push(Arg { name, ty, roles, shape, declared, prepare: None, default });
        }
        Ok(args)
    }

    /// Whether safe Rust could misuse the call, whatever the preset says of the function.
    fn stays_unsafe(&mut self, function: &Function, call: &Call) -> bool {
        let Call { result, .. } = call;
        let target = function.result.pointee().unwrap_or(function.result.referent());
        // A second `&'static mut` would alias a plain value, or invalidate what an object has lent.
        let can_alias = self.is_opaque(target) && target.record().is_some_and(|id| !self.lends_views(id));
        let is_global = call.lifetime == Lifetime::Static && result.rust.borrows() && !can_alias;
        let lends_too_much = result.needs_mut && (is_global || self.lends_part(function));

        let only_reads_field = function.origin == Origin::Getter && !result.needs_mut;
        let can_use_raw = result.needs_mut || result.is_one_way || function.result.pointee().is_some();
        let gives_raw = result.is_raw && can_use_raw && !only_reads_field;

        let runs_library_code =
            matches!(function.origin, Origin::Declared | Origin::Conversion | Origin::Iterator);
        let owner = function.head.scope.record.filter(|_| call.object.is_some() && runs_library_code);
        let takes_raw = owner.is_some_and(|id| self.class(id).bytes.exposes_pointers)
            || call.args[..call.required].iter().any(|arg| arg.shape.is_raw);

        let out_may_dangle = call.outs.iter().any(|out| out.1.borrows())
            && call.args.iter().any(|arg| !arg.roles.out && self.is_lent_copy(&arg.ty));
        lends_too_much || gives_raw || takes_raw || out_may_dangle || function.is_variadic
    }
}
