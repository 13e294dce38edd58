//! The methods that a Rust subclass overrides, and the C++ class that forwards them.

use super::signature::{Arg, Call, Object};
use super::{Lowering, Outcome};
use crate::config::preset::Roles;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::Lifetime;
use crate::model::skip::Skip;
use proc_macro2::{Ident, TokenStream};
use std::collections::HashSet;

/// A virtual or protected method, with the shapes in which C++ calls it.
pub struct Method<'a> {
    pub id: FunctionId,
    pub function: &'a Function,
    pub name: Ident,
    /// Its arguments come from C++, and can go back to the base's version unchanged.
    pub call: Call,
    pub overrides: bool,
    pub has_base: bool,
}

impl<'a> Lowering<'a> {
    /// Fails if a pure method cannot be overridden, or none can.
    pub(super) fn methods(&mut self, id: RecordId) -> Outcome<Vec<Method<'a>>> {
        let api = self.api;
        let (mut methods, mut seen, mut names) = (Vec::new(), HashSet::new(), HashSet::new());
        let all: Vec<FunctionId> = [id]
            .into_iter()
            .chain(api.ancestors(id))
            .flat_map(|class| self.members_of(Some(class)))
            .collect();
        for (id, function) in all.into_iter().map(|id| (id, &api[id])) {
            let is_method = function.receiver().is_some()
                && function.origin != Origin::Destructor
                && function.instance.is_none();
            if !is_method || !seen.insert((&function.head.name, &function.overload)) {
                continue;
            }
            let is_pure = function.virtuality == Virtuality::Pure;
            let has_base = !is_pure && function.access != Access::Private;
            let overrides = is_pure || function.virtuality == Virtuality::Virtual && has_base;
            if !overrides && function.access != Access::Protected {
                continue;
            }
            let call = match self.callback(function, overrides) {
                Ok(call) if is_pure || call.args.iter().all(|arg| !arg.shape.is_one_way) => call,
                Err(skip) if is_pure => return Err(skip),
                _ => continue,
            };
            let mut name = self.names.functions[id.0].clone();
            while !names.insert(name.clone()) {
                name.push('_');
            }
            methods.push(Method { id, function, name: ident(&name), call, overrides, has_base });
        }
        if methods.iter().any(|method| method.overrides) { Ok(methods) } else { Err(Skip::NothingToOverride) }
    }

    fn callback(&mut self, function: &Function, overrides: bool) -> Outcome<Call> {
        if !function.head.is_selected() || function.is_variadic {
            return Err(Skip::Excluded(function.head.qualified.clone()));
        }
        let terms = self.terms(function);
        if !overrides {
            let mut function = function.clone();
            function.params.iter_mut().for_each(|param| param.default = None);
            return self.call(&function, &terms, false);
        }
        let result_roles = self.result_roles(function);
        let result = self.returned(&function.result, &result_roles)?;
        let mut args: Vec<Arg> = Vec::new();
        for (at, param) in function.params.iter().enumerate() {
            let taken: Vec<Ident> = args.iter().map(|arg| arg.name.clone()).chain([ident("base")]).collect();
            let wanted = function.param_name(at);
            let given = self.param_roles(function, at);
            // A result parameter is a place to write to; slices and callbacks stay as C has them.
            let borrowed = given.is_reference()
                || given.out && param.ty.pointee().is_some_and(|it| it.pointee().is_none());
            let roles = Roles {
                borrowed,
                c_string: given.c_string && !given.out,
                nullable: given.nullable,
                ..Roles::default()
            };
            let shape = self.received(&param.ty, &roles, false)?;
            let declared = Some(shape.param_type().elided());
            args.push(Arg {
                name: self.local_name(&function.head.scope, &wanted, &taken),
                ty: param.ty.clone(),
                roles,
                shape,
                declared,
                prepare: None,
                default: None,
            });
        }
        let is_raw = result.is_raw || args.iter().any(|arg| arg.shape.is_raw);
        let receiver = function.receiver().unwrap_or(Receiver::Const);
        Ok(Call {
            object: Some(Object {
                spelling: String::new(),
                receiver,
                is_exclusive: !receiver.is_const(),
                lends: result.rust.borrows(),
            }),
            required: args.len(),
            args,
            before: TokenStream::new(),
            outs: Vec::new(),
            result,
            lifetime: if result_roles.is_static { Lifetime::Static } else { Lifetime::A },
            generics: None,
            is_safe: terms.is_vouched && !is_raw,
            is_fallible: !terms.never_fails,
            chains: false,
            repairs: String::new(),
        })
    }

    pub(super) fn subclass_text(&self, id: RecordId, methods: &[Method]) -> String {
        let (api, base) = (self.api, self.qualifier(id));
        let mut text = format!(
            "struct $name final : {base} {{\n    pontoon::Closure pn_rust;\n    template <class... A> explicit $name(const void *pn_closure, A &&...pn_args)\n        \
             : {base}(std::forward<A>(pn_args)...), pn_rust(pn_closure) {{}}\n"
        );
        for (at, Method { function, call, overrides, has_base, .. }) in methods.iter().enumerate() {
            let types: Vec<String> = function.params.iter().map(|param| param.ty.spell(api)).collect();
            let params: Vec<String> =
                types.iter().enumerate().map(|(at, ty)| format!("{ty} pn_{at}")).collect();
            let args: Vec<String> =
                types.iter().enumerate().map(|(at, ty)| format!("std::forward<{ty}>(pn_{at})")).collect();
            let (result, params) = (function.result.spell(api), params.join(", "));
            let qualifiers = function.overload.rsplit(')').next().unwrap_or_default();
            let name = &function.head.name;
            if *overrides {
                let codecs: String = call.args.iter().map(|arg| format!(", {}", arg.shape.codec)).collect();
                let callback = format!(
                    "pontoon::Callback<{}, {result}, {}, pontoon::Value<std::size_t>, pontoon::Value<const void *>{codecs}>",
                    !function.is_noexcept, call.result.codec
                );
                let (noexcept, args) = (
                    if function.is_noexcept { " noexcept" } else { "" },
                    args.iter().map(|arg| format!(", {arg}")).collect::<String>(),
                );
                text += &format!(
                    "    {result} {name}({params}){qualifiers}{noexcept} override {{\n        return {callback}::call(pn_rust, {at}u, this{args});\n    }}\n"
                );
            }
            if *has_base {
                let owner = function.head.scope.record.map(|owner| self.qualifier(owner)).unwrap_or_default();
                text += &format!(
                    "    {result} pn_base_{at}({params}){qualifiers} {{ return {owner}::{name}({}); }}\n",
                    args.join(", ")
                );
            }
        }
        text + "};"
    }
}
