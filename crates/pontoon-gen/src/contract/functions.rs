//! What is settled about a function before its Rust types are looked at.

use std::borrow::Cow;

use super::{Contracts, Fact, Half, Source, Status};
use crate::config::preset::{Pattern, Preset, Roles};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::skip::Skip;

#[derive(Clone, Debug)]
pub struct Contract {
    /// Whether any values of its Rust types are safe to call it with.
    pub is_vouched: Fact<bool>,
    pub never_fails: Fact<bool>,
    /// Roles know the place of their rule.
    pub params: Vec<Roles>,
    pub result: Roles,
    pub lenders: Fact<Lenders>,
    /// What has to hold for a call, in C++.
    pub conditions: Vec<String>,
    pub status: Option<Status>,
    /// The function that the preset has called in its place.
    pub instead: Option<String>,
    /// Set if it is one of two that stand for a const method.
    pub half: Option<Half>,
    /// It is a base's method that any copy of that handle could call, so `&mut self` would promise nothing.
    pub acts_as_handle: bool,
    /// Its result lies in a variable that ends with the calling thread, and so is not `'static`.
    pub is_thread_local: bool,
    /// It is the getter of a field that is not const.
    pub reads_writable_field: bool,
}

/// What a result may point into, if it points anywhere. Unless a rule says less, it is everything.
///
/// ```cpp
/// const Entry &Table::get(const Key &key, const Entry &otherwise) const;   // any of the three
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Lenders {
    pub object: bool,
    pub params: Vec<bool>,
}

impl Contract {
    /// For a function that the generator makes up, and that no rule can name. The `roles` are those of every
    /// parameter and of the result.
    pub fn generated(function: &Function, is_vouched: Fact<bool>, roles: Roles) -> Self {
        Self {
            is_vouched,
            never_fails: Source::Header.says(true),
            params: vec![roles.clone(); function.params.len()],
            lenders: lenders(function, &roles, &[]),
            result: roles,
            conditions: Vec::new(),
            status: None,
            instead: None,
            half: None,
            acts_as_handle: false,
            is_thread_local: false,
            reads_writable_field: false,
        }
    }

    /// The same for one that runs no code of the library's that could be misused.
    pub fn harmless(function: &Function) -> Self {
        Self::generated(function, Source::Header.says(true), Roles::default())
    }

    /// The function as the shim calls it.
    pub fn called<'f>(&self, function: &'f Function) -> Cow<'f, Function> {
        let Some(name) = &self.instead else { return Cow::Borrowed(function) };
        let operands = [function.receiver().map(|_| "$self"), function.params.first().map(|_| "$args")];
        let operands = Vec::from_iter(operands.into_iter().flatten()).join(", ");
        let callee = Callee::Expression(format!("({name})({operands})"));
        Cow::Owned(Function { callee, other_ways: Vec::new(), ..function.clone() })
    }

    /// Fails if the rule for the result names a lender that the function does not have.
    pub fn check_lenders(&self, function: &Function) -> Result<(), Skip> {
        let is_known = |name: &String| {
            name == "self" || (0..function.params.len()).any(|at| function.param_name(at) == *name)
        };
        match self.result.from.iter().flatten().find(|name| !is_known(name)) {
            Some(unknown) => Err(self.result.placed(Skip::Rule(format!("it has no parameter `{unknown}`")))),
            None => Ok(()),
        }
    }
}

fn lenders(function: &Function, result: &Roles, params: &[Roles]) -> Fact<Lenders> {
    let Some(names) = &result.from else {
        let annotations = function.annotations.get(1..).unwrap_or_default();
        let names_lenders = annotations.contains(&Annotation::Bound);
        let lends = |at: usize| match annotations.get(at) {
            _ if params.get(at).is_some_and(|roles| roles.not_kept || roles.kept) => params[at].kept,
            Some(Annotation::NoEscape) => false,
            Some(Annotation::None) => !names_lenders,
            Some(Annotation::Bound | Annotation::CapturedBy(_)) | None => true,
        };
        let source = if annotations.is_empty() { Source::Default } else { Source::Attribute };
        return source
            .says(Lenders { object: true, params: (0..function.params.len()).map(lends).collect() });
    };
    let params = (0..function.params.len()).map(|at| names.contains(&function.param_name(at))).collect();
    Source::Rule { key: "params", text: format!("from({})", names.join(", ")) }
        .says(Lenders { object: names.iter().any(|name| name == "self"), params })
}

impl Contracts<'_> {
    pub(super) fn resolve(&self, function: &Function, preset: &Preset) -> Contract {
        let subjects = function.subjects();
        let (safe, vetoed) = (
            Fact::listed("safe", &preset.safe, &subjects),
            Fact::listed("unsafe", &preset.r#unsafe, &subjects),
        );
        let is_vouched = if vetoed.value { vetoed.source.says(false) } else { safe };
        let mut never_fails = Fact::listed("no-fail", &preset.no_fail, &subjects);
        if !self.api.is_cxx || matches!(function.callee, Callee::Symbol(_)) || function.is_noexcept {
            never_fails = Source::Header.says(true);
        }

        let subject = subjects.last().expect("a function has its own name");
        let roles = |name: &str, spelling: &str, fit: &dyn Fn(&Roles) -> bool| {
            let mut all = [subject]
                .into_iter()
                .chain(&function.inherited_from)
                .map(|it| preset.roles(it, name, spelling, fit));
            all.find(|roles| *roles != Roles::default()).unwrap_or_default()
        };
        let roles_of = |(at, param): (usize, &Param)| {
            let kin = self.kin(param.ty.referent());
            let fit = |roles: &Roles| fits(roles, &param.ty, false, kin);
            roles(&function.param_name(at), &param.spelling, &fit).settled(&param.ty)
        };
        let fit = |roles: &Roles| fits(roles, &function.result, true, self.kin(&function.result));
        let result = roles("return", &function.result_spelling, &fit);
        let params = Vec::from_iter(function.params.iter().enumerate().map(roles_of));
        Contract {
            is_vouched,
            never_fails,
            lenders: lenders(function, &result, &params),
            params,
            result,
            conditions: self.conditions(function, preset, &subjects),
            status: self.status(function, preset),
            instead: subjects.iter().rev().find_map(|it| Pattern::lookup(&preset.instead, it)).cloned(),
            half: None,
            acts_as_handle: false,
            is_thread_local: false,
            reads_writable_field: false,
        }
    }

    /// The contract under which Rust makes an object of the constructor's own class. That of a holder or a
    /// subclass also allocates, and keeps the constructor's own.
    ///
    /// ```cpp
    /// struct Point { int x = 1; };             // runs no code of the library's but `= 1`
    /// ```
    pub fn construction(&self, id: FunctionId, owner: RecordId) -> Contract {
        let record = &self.api[owner];
        let is_only_pinned = record.traits.has(Traits::TRIVIALLY_COPYABLE)
            && record.definition.as_ref().is_some_and(|it| it.inner_pointers.exist);
        let is_harmless =
            matches!(self.api[id].origin, Origin::DefaultedConstructor { .. } | Origin::Aggregate)
                && (self.holding(owner) == Holding::Plain || is_only_pinned);
        if is_harmless { Contract::harmless(&self.api[id]) } else { self.function(id).clone() }
    }

    /// Whether a method of `owner` needs `&mut self`. That of a shared handle does only to replace the handle.
    ///
    /// ```cpp
    /// Tensor &Tensor::add_(double);            // changes what every copy sees, so `&mut` would promise nothing
    /// Tensor &Tensor::operator=(Tensor);       // changes this copy alone
    /// ```
    pub fn needs_object_alone(&self, function: &Function, contract: &Contract, owner: RecordId) -> bool {
        let replaces_handle = function.origin == Origin::Setter || function.operator() == Some("=");
        let class = self.class(owner);
        let makes_value = class.is_context.value && self.makes_view(function);
        let result = function.result.target();
        let is_address = function.result.is_reference() || function.result.pointee().is_some();
        let is_span = self.kin(result) == Some(Kin::Span) && result.arguments().iter().any(|it| !it.is_const);
        let lends_mutably = is_span || is_address && !result.element().is_const && !contract.result.owned;
        let locks_itself = (class.is_interior_mutable.value || contract.acts_as_handle) && !lends_mutably;
        function.receiver().is_some_and(|receiver| !receiver.is_const() || function.rewrites_result)
            && (replaces_handle || !(class.is_shared.value || locks_itself || makes_value))
    }

    /// Whether its result is a new object with a lifetime, for which a context need only be shared.
    pub fn makes_view(&self, function: &Function) -> bool {
        !function.result.is_reference() && self.lifetimes().has_views(&function.result)
    }

    /// Whether to vouch for the accessors of a variable, or of a field that only the shim can reach.
    ///
    /// ```cpp
    /// extern int verbosity;                    // any thread can change it under a reader
    /// union Cell { std::string *text; long n; };   // nothing says which member is alive
    /// ```
    pub fn vouch_for_place(ty: &Type, field: Option<&Field>) -> Fact<bool> {
        Source::Header.says(
            field.map_or(ty.element().is_const && !ty.is_volatile || ty.is_atomic(), |field| !field.in_union),
        )
    }
}

/// Whether a type can have these roles, so that a rule for many functions applies only where it can.
fn fits(roles: &Roles, ty: &Type, is_result: bool, kin: Option<Kin>) -> bool {
    if roles.enumeration.is_some() {
        return !is_result && ty.prim().is_some_and(Prim::is_integer);
    }
    if roles.not_null {
        return is_result && kin == Some(Kin::SharedPtr);
    }
    let Some(mut pointee) = ty.pointee().or(ty.is_reference().then(|| ty.referent()).filter(|_| roles.out))
    else {
        return !roles.needs_pointer()
            && (kin.is_some()
                || is_result
                || ty.is_reference() && roles.is_static
                || roles.kept
                || roles.not_kept);
    };
    if let (Some(text), true) = (pointee.pointee(), roles.c_string && roles.slice.is_some()) {
        return text.is_plain_char() && text.is_const && !is_result;
    }
    if roles.out {
        let describes_inner = roles.c_string || roles.owned || roles.is_reference();
        match pointee.pointee() {
            _ if is_result || pointee.is_const || pointee.is_void() => return false,
            Some(inner) if describes_inner => pointee = inner,
            _ => {
                return !describes_inner
                    || roles.owned && pointee.arguments().first().and_then(Type::pointee).is_some();
            }
        }
    }
    let is_text =
        matches!(pointee.prim(), Some(Prim::Char | Prim::CharSigned | Prim::CharUnsigned | Prim::UChar))
            && (pointee.is_const || is_result || roles.out);
    let is_object = !pointee.is_void() && pointee.function().is_none();
    (!roles.c_string || is_text)
        && (!roles.is_reference() || is_object)
        && (roles.slice.is_none() || !is_result && pointee.function().is_none())
        && (roles.context.is_none() || pointee.function().is_some())
}
