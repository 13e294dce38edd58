//! One generic Rust function for each template that a crate calls.
//!
//! It exists before any instantiation does, so that rustc can tell which types the crate calls it with.

use std::collections::HashMap;
use std::rc::Rc;

use crate::config::preset::Roles;
use crate::lower::shape::Allowed;
use crate::lower::{Context, Outcome, Output};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Library, Lifetime, RustType, TraitBound};
use crate::model::skip::Skip;
use crate::plan::{
    Arg, Callable, Deduced, Doc, Forward, Invocation, Item, UsedCase, UsedGeneric, UsedOutput, UsedParam,
};

/// `bound` has the instantiations that have a Rust form.
pub fn plan_all(
    cx: &Context,
    out: &mut Output,
    owner: Option<RecordId>,
    bound: &HashMap<FunctionId, Rc<Callable>>,
) {
    let named = cx.api.templates.iter().zip(&cx.names.template_traits);
    for (template, r#trait) in named.filter(|(it, _)| it.head.scope.record == owner) {
        let Some(mut generic) = r#trait.as_ref().and_then(|name| signature(cx, template, name).ok()) else {
            continue;
        };
        for instance in &template.instances {
            let Some(callee) = bound.get(&instance.function) else { continue };
            let case = case(cx, template, instance, callee);
            generic.cases.extend(out.note_lack(&cx.api[instance.function].head, &template.rust_name, case));
        }
        let generic = Rc::new(UsedGeneric { output: output(&generic), ..generic });
        out.add_item(&template.head.scope, Item::UsedTrait(generic.clone()));
        out.add_member(&template.head.scope, Item::UsedFunction(generic));
        out.declare(&template.head, &template.rust_name);
    }
}

fn signature(cx: &Context, template: &UsedTemplate, r#trait: &str) -> Outcome<UsedGeneric> {
    let (head, owner) = (&template.head, template.head.scope.record);
    let object = |(id, receiver): (RecordId, Receiver)| {
        let is_exclusive = !receiver.is_const() && !cx.contracts.class(id).is_shared.value;
        Ok((Borrow::exclusive_if(is_exclusive), cx.types.record_path(id)?.with_views(Lifetime::S)))
    };
    let mut names: Vec<String> = Vec::new();
    let mut param = |(at, (name, param)): (usize, &(String, TemplateParam))| {
        let wanted = if name.is_empty() { format!("arg{at}") } else { name.clone() };
        names.push(cx.names.parameter(&head.scope, &wanted, &names));
        let ty = match param {
            TemplateParam::Fixed(ty) => UsedParam::Fixed(fixed(cx, ty)?),
            TemplateParam::Like(earlier) => UsedParam::Deduced(*earlier),
            TemplateParam::Deduced | TemplateParam::Pack => UsedParam::Deduced(at),
        };
        Ok((ident(&names[at]), ty))
    };
    Ok(UsedGeneric {
        path: cx.types.member_path(&head.scope, &template.rust_name),
        r#trait: r#trait.to_owned(),
        key: template.key(),
        doc: Doc::of(head).about(head.qualified.clone()),
        object: owner.zip(template.receiver).map(object).transpose()?,
        is_in_view: owner.is_some_and(|id| cx.contracts.class(id).has_lifetime.value),
        types: template.types,
        params: template.params.iter().enumerate().map(&mut param).collect::<Outcome<_>>()?,
        output: UsedOutput::OfInstantiation,
        cases: Vec::new(),
    })
}

fn output(generic: &UsedGeneric) -> UsedOutput {
    let outputs =
        Vec::from_iter(generic.cases.iter().map(|case| case.invocation.callee.call.output().unaliased()));
    let deduced = generic
        .params
        .iter()
        .filter_map(|(_, it)| if let UsedParam::Deduced(at) = it { Some(*at) } else { None });
    let mut deduced = deduced.enumerate().peekable();
    let Some(first) = outputs.first().filter(|_| deduced.peek().is_some()) else {
        return UsedOutput::OfInstantiation;
    };
    if outputs.iter().all(|output| output == first) {
        return UsedOutput::Fixed(first.clone());
    }
    let always = |nth: usize, made: &dyn Fn(RustType) -> RustType| {
        let is_made = |(case, output): (&UsedCase, &RustType)| matches!((&case.arguments[nth], output), (Deduced::One(ty), RustType::Primitive(_)) if ty.is_same(&made(output.clone())));
        generic.cases.iter().zip(&outputs).all(is_made)
    };
    let follows = |(nth, at)| {
        let like = always(nth, &|it| it).then_some(UsedOutput::Like(at));
        like.or(always(nth, &|it| it.slice().shared()).then_some(UsedOutput::Element(at)))
    };
    deduced.find_map(follows).unwrap_or(UsedOutput::OfInstantiation)
}

/// A type that the parameter of every instantiation takes, whatever that borrows.
fn fixed(cx: &Context, ty: &Type) -> Outcome<RustType> {
    let (value, is_changed) = (ty.referent(), ty.is_reference() && !ty.referent().is_const);
    match cx.contracts.kin(value) {
        Some(Kin::String | Kin::StringView) if !is_changed => {
            let bytes = TraitBound::Trait(Library::AsRef, None, vec![RustType::BYTE.slice()]);
            Ok(RustType::Impl(vec![bytes, TraitBound::MaybeUnsized]).shared())
        }
        Some(Kin::Function) => Err(cx.types.unsupported(ty)),
        None if cx.api.stream(ty).is_some() => {
            let shape =
                cx.shapes.sent(ty, &Roles::default(), Allowed { generic: true, ..Allowed::default() })?;
            shape.accepts.map(|it| it.declared).ok_or_else(|| cx.types.unsupported(ty))
        }
        _ => Ok(cx
            .shapes
            .sent(ty, &Roles::default(), Allowed::default())?
            .param_type()
            .with_views(Lifetime::S)),
    }
}

fn case(
    cx: &Context,
    template: &UsedTemplate,
    instance: &UsedInstance,
    callee: &Rc<Callable>,
) -> Outcome<UsedCase> {
    let call = &callee.call;
    let widths = template.widths(instance.arguments.len()).unwrap_or_default();
    let (mut args, mut given) = (call.args.iter(), instance.arguments.iter());
    let (mut arguments, mut forwards) = (Vec::new(), Vec::new());
    for ((_, param), width) in template.params.iter().zip(widths) {
        let mut parts = Vec::new();
        if let TemplateParam::Fixed(ty) = param {
            let key = fixed(cx, ty)?;
            // Its borrow is the call's, which is too short to be kept.
            let arg = args.next().filter(|arg| {
                arg.borrow != Lifetime::S && (cx.api.stream(ty).is_none() || arg.prepare.is_some())
            });
            forwards.push(forward(cx, arg.ok_or_else(|| Skip::Dangling(ty.spell(cx.api)))?, &key)?);
            continue;
        }
        for (ty, arg) in given.by_ref().take(width).zip(args.by_ref()) {
            let key = deduced(cx, ty)?;
            forwards.push(forward(cx, arg, &key)?);
            let key = if arg.borrow == Lifetime::S { key.with_lifetime(Lifetime::S) } else { key };
            parts.push(key.with_views(Lifetime::S));
        }
        arguments.push(if let TemplateParam::Pack = param {
            Deduced::Pack(parts)
        } else {
            Deduced::One(parts.remove(0))
        });
    }
    let is_inexpressible = call.has_outs()
        || call.object.as_ref().is_some_and(|it| it.lifetime == Lifetime::S)
        || call.args.iter().any(|arg| arg.borrow == Lifetime::Static || arg.source == Lifetime::Static);
    if is_inexpressible {
        return Err(Skip::Type(callee.function.signature()));
    }
    let explicit = |ty| Ok(cx.shapes.owned(ty)?.rust.unaliased().living_for(Lifetime::S));
    let types = instance.types.iter().map(explicit).collect::<Outcome<_>>()?;
    Ok(UsedCase { types, arguments, invocation: Invocation { callee: callee.clone(), args: forwards } })
}

/// What `Deduce` gives for an argument of this type.
fn deduced(cx: &Context, ty: &Type) -> Outcome<RustType> {
    let (value, borrow) = (ty.referent(), Borrow::exclusive_if(!ty.referent().is_const));
    let rust = match (cx.contracts.kin(value), value.arguments().first()) {
        _ if !ty.is_reference() => cx.shapes.owned(value)?.rust,
        (Some(Kin::String), _) if value.is_const => Library::BStr.bare().shared(),
        (Some(Kin::Vector), Some(element)) if value.is_const => cx.types.plain(element)?.slice().shared(),
        (Some(_), _) => cx.shapes.owned(value)?.rust.borrowed(borrow),
        (None, _) => cx.types.pointee(value)?.borrowed(borrow),
    };
    Ok(rust.unaliased())
}

/// A value that the generic function owns can be lent only for the call.
fn forward(cx: &Context, arg: &Arg, given: &RustType) -> Outcome<Forward> {
    let wants_reference = arg.declared.as_ref().is_some_and(|it| it.referent().is_some());
    let is_object = arg.ty.is_reference() && cx.contracts.is_opaque(arg.ty.referent());
    match given.referent() {
        None if (wants_reference || is_object) && arg.borrow != Lifetime::Elided => {
            Err(Skip::Dangling(arg.ty.spell(cx.api)))
        }
        None if wants_reference || is_object => Ok(Forward::Referenced),
        _ => Ok(Forward::Same),
    }
}
