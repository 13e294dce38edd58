//! Roles that join several C parameters into one Rust value: slices, result parameters and callbacks.

use quote::format_ident;

use super::Calls;
use crate::config::preset::Roles;
use crate::lower::Outcome;
use crate::lower::shape::Allowed;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, FnSignature, Library, Lifetime, RustType, TraitBound};
use crate::model::skip::Skip;
use crate::plan::{Adapter, Arg, Call, Callback, OutParam, Wire};

impl Calls<'_> {
    pub(super) fn adapt(&self, function: &Function, call: &mut Call) -> Outcome<()> {
        for at in 0..call.args.len() {
            let roles = call.args[at].roles.clone();
            let taken = self.adapt_argument(function, call, at, &roles).map_err(|skip| roles.placed(skip))?;
            call.required = call.required.max(taken);
        }
        call.args[..call.required].iter_mut().for_each(|arg| arg.default = None);

        // A closure's panic cannot unwind through this function, so it has to wait until it returns.
        for arg in
            call.args.iter_mut().filter(|arg| function.is_noexcept && matches!(arg.shape.wire, Wire::Tape))
        {
            if arg.shape.codec.contains(Family::Function) {
                arg.shape.codec = Codec::from(Family::WithoutUnwinding).holding([&arg.shape.codec]);
            }
        }

        if let (Some("++" | "--"), 2, Some(mark)) =
            (function.operator(), function.arity(), call.args.last_mut())
        {
            call.adapters.push(Adapter::PostfixMark(mark.name.clone()));
            mark.declared = None;
        }
        Ok(())
    }

    /// Returns how many arguments can then have no default.
    fn adapt_argument(
        &self,
        function: &Function,
        call: &mut Call,
        at: usize,
        roles: &Roles,
    ) -> Outcome<usize> {
        let find = |name: &String| {
            let found = (0..function.params.len()).find(|&at| function.param_name(at) == *name);
            found.ok_or_else(|| Skip::Rule(format!("it has no parameter `{name}`")))
        };
        if roles.out {
            let owner = roles.from.iter().flatten().next().map(find).transpose()?;
            self.out_param(call, at, roles, owner.filter(|&it| call.args[it].roles.out))?;
            Ok(at + 1)
        } else if let Some(length) = &roles.slice {
            let count = super::checks::is_name(length).then(|| find(length)).transpose()?;
            self.slice(call, at, count)?;
            Ok(at.max(count.unwrap_or(0)) + 1)
        } else if let Some(context) = &roles.context {
            self.c_callback(call, at, find(context)?, roles.destroy.as_ref().map(find).transpose()?)?;
            // A builder could not hold the closure.
            Ok(call.args.len())
        } else {
            Ok(0)
        }
    }

    /// `count` is the position of the parameter that the slice's length is for, if there is one.
    fn slice(&self, call: &mut Call, at: usize, count: Option<usize>) -> Outcome<()> {
        let name = call.args[at].name.clone();
        let pointee =
            call.args[at].ty.pointee().cloned().ok_or(Skip::Rule("`slice` needs a pointer".into()))?;
        let is_counted = count.is_none_or(|at| call.args[at].ty.prim().is_some_and(Prim::is_integer));
        if !is_counted || self.contracts.is_opaque(&pointee) {
            let count = count.map_or("its length".to_owned(), |at| format!("`{}`", call.args[at].name));
            return Err(Skip::Rule(format!(
                "`{name}` must point at plain values, and {count} be an integer"
            )));
        }
        let is_bytes = pointee.is_void() || pointee.is_plain_char();
        let is_texts = call.args[at].roles.c_string && pointee.pointee().is_some();
        let element = match () {
            () if is_texts => Library::CStr.bare().shared(),
            () if is_bytes => RustType::BYTE,
            () => self.types.plain(&pointee)?,
        };
        let (pointer, is_mutable) = (name, !pointee.is_const && !is_texts);
        let declared = element.slice().borrowed(Borrow::exclusive_if(is_mutable));
        call.adapters.extend(is_texts.then(|| Adapter::Texts(pointer.clone())));
        let is_mutable = is_mutable || is_texts;
        let adapter = match count.map(|at| &mut call.args[at]) {
            Some(count) => Adapter::Slice {
                pointer,
                is_mutable,
                count: count.name.clone(),
                count_type: count.shape.rust.clone(),
                is_first: count.declared.take().is_some(),
            },
            None => Adapter::Measured { length: format_ident!("__length_{at}"), pointer, is_mutable },
        };
        call.adapters.push(adapter);
        let is_raw = !is_bytes && !is_texts && self.types.bytes(&pointee).exposes_pointers;
        let arg = &mut call.args[at];
        (arg.declared, arg.shape.is_raw, arg.shape.is_temporary) = (Some(declared), is_raw, is_texts);
        Ok(())
    }

    fn out_param(&self, call: &mut Call, at: usize, roles: &Roles, owner: Option<usize>) -> Outcome<()> {
        let is_object = |arg: &Arg| {
            arg.roles.owned && arg.roles.free_with.is_none() && arg.ty.target().pointee().is_some()
        };
        if owner.is_some_and(|owner| {
            !is_object(&call.args[owner]) || call.outs().any(|it| it.owner == Some(owner))
        }) {
            return Err(Skip::Rule(
                "`from` needs an `out owned` pointer, which no other parameter names".into(),
            ));
        }
        let arg = &mut call.args[at];
        let (name, target) = (arg.name.clone(), arg.ty.target());
        let received =
            |ty| self.shapes.received(ty, &Roles { out: false, nullable: true, ..roles.clone() }, false);
        let mut value = received(target)?;
        let is_adopted = roles.owned && target.pointee().is_none();
        if is_adopted {
            let element = received(&target.arguments()[0])?.rust;
            let owned = element.option_of().filter(|it| matches!(it, RustType::Library(Library::Owned, ..)));
            let owned = owned.filter(|_| matches!(value.rust, RustType::Library(Library::Vec, ..)));
            let problem = || {
                Skip::Rule(format!(
                    "`{name}` must be a vector of pointers to a class that Rust holds in `Owned`"
                ))
            };
            value.rust = Library::Vec.of(owned.ok_or_else(problem)?.clone());
        }
        let is_only_numbers = |id: RecordId| {
            self.api[id].traits.has(Traits::DEFAULT_CONSTRUCTIBLE)
                && self.contracts.is_plain(target)
                && self.types.bytes(target).any_bits
        };
        let class = target.element().record();
        let is_zeroed = matches!(value.wire, Wire::Direct(_))
            && class.is_none_or(|id| self.contracts.is_zero_initialized(id) || is_only_numbers(id));
        if !is_zeroed && self.contracts.kin(target).is_none_or(|kin| kin == Kin::Variant) {
            let problem = format!("Rust cannot make an empty `{name}`; mark it `borrowed` instead of `out`");
            return Err(Skip::Rule(problem));
        }
        let is_raw = value.is_raw && target.pointee().is_some();
        arg.shape =
            self.shapes.sent(&arg.ty, &Roles { borrowed: true, ..Roles::default() }, Allowed::default())?;
        (arg.shape.is_raw, arg.declared) = (is_raw, None);
        let lent = arg.shape.param_type().elided();
        call.adapters.push(Adapter::Out(Box::new(OutParam {
            at,
            name,
            lent,
            value,
            is_zeroed,
            is_adopted,
            owner,
        })));
        Ok(())
    }

    /// A closure in place of a function pointer, its `void*`, and the function that frees that.
    fn c_callback(&self, call: &mut Call, at: usize, context: usize, destroy: Option<usize>) -> Outcome<()> {
        let is_context = |ty: &Type| ty.pointee().is_some_and(Type::is_void);
        let (name, context_name, is_scoped) =
            (call.args[at].name.clone(), call.args[context].name.clone(), call.args[at].roles.scoped);
        let signature =
            call.args[at].ty.pointee().and_then(Type::function).cloned().filter(|it| !it.is_variadic);
        let own_context = signature
            .as_ref()
            .and_then(|it| it.params.iter().position(is_context))
            .filter(|_| is_context(&call.args[context].ty));
        let (Some(signature), Some(own_context)) = (signature, own_context) else {
            return Err(Skip::Rule(format!(
                "`{context_name}` must be a `void *`, and `{name}` must take one"
            )));
        };
        let params =
            signature.params.iter().map(|param| self.types.c_value(param)).collect::<Outcome<_>>()?;
        let pointer = FnSignature { params, result: self.types.c_output(&signature.result)?.map(Into::into) };
        let mut closure = pointer.clone();
        closure.params.remove(own_context);
        let bounds = match is_scoped {
            true => vec![TraitBound::Call(Library::FnMut, closure)],
            false => {
                [TraitBound::thread_safe(closure), vec![TraitBound::Outlives(Lifetime::Static)]].concat()
            }
        };
        let free = destroy.map(|at| &call.args[at]);
        if let Some(free) = free.filter(|free| is_scoped || !frees_context(&free.ty)) {
            let problem = "must be a `void (*)(void *)`, of a callback that is not `scoped`";
            return Err(Skip::Rule(format!("`{}` {problem}", free.name)));
        }
        call.adapters.push(Adapter::Callback(Box::new(Callback {
            at,
            name,
            context: context_name,
            destroy: free.map(|free| free.name.clone()),
            signature: pointer,
            own_context,
            bounds: bounds.clone(),
            is_scoped,
        })));
        for hidden in [context].into_iter().chain(destroy) {
            (call.args[hidden].declared, call.args[hidden].shape.is_raw) = (None, false);
        }
        call.args[at].shape.is_raw = self.contracts.is_plain(&signature.result)
            && self.types.bytes(&signature.result).exposes_pointers;
        call.args[at].declared = Some(RustType::Impl(bounds));
        Ok(())
    }
}

/// Whether it is a `void (*)(void *)`.
fn frees_context(ty: &Type) -> bool {
    let is_context =
        |ty: &Type| ty.pointee().is_some_and(|it| it.is_void() && !it.is_const && !it.is_volatile);
    ty.pointee().and_then(Type::function).is_some_and(|signature| {
        signature.result.is_void()
            && !signature.is_variadic
            && matches!(&signature.params[..], [only] if is_context(only))
    })
}
