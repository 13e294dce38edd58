//! The safe calls of the plan, as `calls.json` has them.

use super::show::show;
use crate::calls::{Callable, Calls, Declaration, Form, Param, Product, Ty};
use crate::model::ir::{Origin, Prim};
use crate::model::keywords::ident;
use crate::model::rust_type::{Borrow, Declared, Library, Lifetime, RustType, TraitBound, TypeDeclaration};
use crate::model::tokens::local_path;
use crate::plan::{
    self, Arg, Body, Builder, Call, Item, Newtype, Path, PlainStruct, Plan, Reach, Starter, Trait,
};

pub fn calls(plan: &Plan) -> Calls {
    let mut calls = Calls::default();
    let is_hidden = |module: &[String]| module.iter().any(|name| name.starts_with("__"));
    for (module, items) in plan.modules.iter().filter(|(module, _)| !is_hidden(module)) {
        items.iter().for_each(|item| add(&mut calls, module, item, false));
    }
    calls
}

/// `is_view` tells whether the item is a member of a class with a lifetime.
fn add(calls: &mut Calls, module: &[String], item: &Item, is_view: bool) {
    match item {
        Item::Members(class, items) => items.iter().for_each(|it| add(calls, module, it, class.has_lifetime)),
        Item::Function(plain) if plain.call.is_safe() => {
            let callable = function(calls, plain, &plain.call, is_view);
            calls.callables.push(callable);
        }
        Item::BuilderStart(builder) => add_builder(calls, builder, is_view),
        Item::Overloaded(overloaded) => match &overloaded.members[0].0 {
            first if first.name() != overloaded.name => {}
            Starter::Function(plain) => add(calls, module, &Item::Function(plain.clone()), is_view),
            Starter::Builder(builder) => add_builder(calls, builder, is_view),
        },
        Item::Struct(planned) => {
            if let (Body::Plain(plain), false) = (&planned.body, planned.name.has_lifetime) {
                calls.callables.extend(literal(show(&local_path(module, &planned.name.name)), plain));
            }
        }
        Item::Enum(newtype) => _ = calls.enums.insert(spelled(&newtype.ty.rust), values(newtype)),
        Item::Base(base) if base.derefs => {
            calls.derefs.insert((spelled(&base.derived), spelled(&base.base), base.is_whole));
        }
        Item::Impl(planned) => {
            if let Trait::Deref(target) = &planned.r#trait {
                calls.derefs.insert((spelled(&planned.this), spelled(target), false));
            }
        }
        _ => {}
    }
}

/// A builder follows its plain function, and takes its place.
fn add_builder(calls: &mut Calls, Builder { names, plain, call }: &Builder, is_view: bool) {
    if calls.callables.pop_if(|last| last.path == show(&plain.path)).is_none() {
        return;
    }
    let mut callable = function(calls, plain, call, is_view);
    callable.form = Form::Builder(show(&Path { name: names.function.clone(), ..plain.path.clone() }));
    for (at, arg) in call.args.iter().enumerate().skip(call.required).filter(|(_, arg)| !arg.shape.is_raw) {
        let setter = arg.setter.as_deref().map(|name| ident(name).to_string());
        let ty = Ty::Option(argument(arg).into());
        callable.params.push(Param { name: plain.function.param_name(at), setter, ty });
    }
    calls.callables.push(callable);
}

fn function(calls: &mut Calls, plain: &plan::Callable, call: &Call, is_view: bool) -> Callable {
    let (function, path) = (&plain.function, &plain.path);
    let object = call.object.as_ref().zip(path.owner.as_ref()).map(|(object, owner)| {
        let class = show(&local_path(&path.module, owner)) + if is_view { "<'static>" } else { "" };
        Param { name: "self".into(), setter: None, ty: Ty::Lent(class, object.is_exclusive) }
    });
    let given = call.required_args().iter().enumerate().filter(|(_, arg)| arg.declared.is_some());
    let given = given.map(|(at, arg)| {
        let name = if at < function.params.len() { function.param_name(at) } else { arg.name.to_string() };
        Param { name, setter: None, ty: argument(arg) }
    });
    let is_tied = call.args.iter().flat_map(|arg| &arg.declared).any(|ty| ty.mentions(Lifetime::S));
    let output = if call.chains { RustType::UNIT } else { call.output().unaliased() };
    let data = output
        .option_of()
        .unwrap_or(&output)
        .referent()
        .map(|(_, target)| describe(&target.clone().shared()));
    Callable {
        path: show(path),
        form: Form::Function,
        declaration: Some(Declaration {
            name: function.head.qualified.clone(),
            overload: function.overload.clone(),
            is_setter: function.origin == Origin::Setter,
        }),
        keeps: call.views.keeps && !function.is_constructor() || object.is_some() && is_view && is_tied,
        needs_static: call.args.iter().flat_map(|arg| &arg.declared).any(|ty| ty.mentions(Lifetime::Static)),
        params: object.into_iter().chain(given).collect(),
        is_fallible: call.is_fallible && !call.chains,
        product: product(calls, &output),
        lends_data: data.is_some_and(|it| is_data(&it)),
    }
}

fn is_data(ty: &Ty) -> bool {
    match ty {
        Ty::Number(_) | Ty::Text | Ty::CText => true,
        Ty::Ref(inner, _) | Ty::List(inner) | Ty::Wrapped(_, inner) => is_data(inner),
        _ => false,
    }
}

fn literal(path: String, plain: &PlainStruct) -> Option<Callable> {
    let fields = plain.members.iter().filter(|member| matches!(member.reach, Reach::Field));
    let param = |member: &plan::Member| Param {
        name: ident(&member.name).to_string(),
        setter: None,
        ty: describe(&member.ty.unaliased()),
    };
    let mut params = Vec::from_iter(fields.map(param));
    let (is_open, has_default) = (params.len() == plain.slots.len(), plain.default.is_some());
    params.retain(|param| is_open && !(has_default && matches!(param.ty, Ty::Other(_))));
    let product = Some(Product { ty: path.clone(), access: String::new(), borrows: false });
    match (is_open, has_default) {
        (true, _) => Some(Callable {
            path,
            form: Form::Literal { has_default },
            params,
            product,
            ..Callable::default()
        }),
        (false, true) => Some(Callable { path: format!("{path}::default"), product, ..Callable::default() }),
        (false, false) => None,
    }
}

fn values(newtype: &Newtype) -> Vec<String> {
    let path = spelled(&newtype.ty.rust);
    let named = newtype.enumerators.iter().map(|(name, ..)| format!("{path}::{}", ident(name)));
    let is_open = !newtype.ty.is_closed && newtype.underlying != Prim::Bool;
    named.chain(["99", "!0"].iter().filter(|_| is_open).map(|raw| format!("{path}({raw})"))).collect()
}

fn spelled(ty: &RustType) -> String {
    show(&ty.unaliased().lasting())
}

/// The first object in a result.
fn product(calls: &mut Calls, output: &RustType) -> Option<Product> {
    let after =
        |access: &str, inner: Product| Product { access: format!("{access}{}", inner.access), ..inner };
    let (target, is_mutable) = match output {
        RustType::Tuple(parts) => {
            return parts
                .iter()
                .enumerate()
                .find_map(|(at, it)| Some(after(&format!(".{at}"), product(calls, it)?)));
        }
        RustType::Library(Library::Option, _, inner) => {
            return Some(after(".unwrap()", product(calls, &inner[0])?));
        }
        RustType::Library(Library::Snapshot, _, inner) => {
            return Some(after(".into_inner()", product(calls, &inner[0])?));
        }
        RustType::Library(Library::SharedPtr, _, inner) => (&inner[0], false),
        RustType::Library(Library::Owned | Library::Borrowing | Library::UniquePtr, _, inner) => {
            (&inner[0], true)
        }
        RustType::Reference(_, borrow, target) => (&**target, *borrow == Borrow::Exclusive),
        _ => (output, true),
    };
    target.class()?;
    if target != output {
        calls.derefs.insert((spelled(output), spelled(target), is_mutable));
    }
    Some(Product { ty: spelled(output), access: String::new(), borrows: output.has_short_lifetime() })
}

fn argument(arg: &Arg) -> Ty {
    let declared = arg.declared.as_ref().map_or(RustType::UNIT, RustType::unaliased);
    let whole = arg.shape.container.as_ref().map(|container| container.value.rust.unaliased());
    match (declared.referent(), whole) {
        (Some((borrow, RustType::Impl(_))), Some(whole)) => {
            Ty::Ref(describe(&whole).into(), borrow == Borrow::Exclusive)
        }
        _ => describe(&declared),
    }
}

fn describe(ty: &RustType) -> Ty {
    let wrapped = |text: &str, inner| Ty::Wrapped(text.to_owned(), Box::new(inner));
    match ty {
        // No other call is known to give an object that lives so long.
        _ if ty.mentions(Lifetime::Static) && ty.has_class() => Ty::Other(show(ty)),
        RustType::Primitive(name) => Ty::Number((*name).to_owned()),
        RustType::Declared(Declared { declaration: TypeDeclaration::Enum(_), .. }) => Ty::Enum(spelled(ty)),
        RustType::Declared(_) => Ty::Moved(spelled(ty)),
        RustType::Reference(_, borrow, target) => reference(target, *borrow == Borrow::Exclusive),
        RustType::Slice(element) => Ty::List(describe(element).into()),
        RustType::Array(element, length @ ..=32) => Ty::Array(vec![describe(element); *length as usize]),
        RustType::Tuple(parts) => Ty::Tuple(parts.iter().map(describe).collect()),
        RustType::Library(library, _, inner) => match library {
            Library::CChar => Ty::Number("i8".into()),
            Library::Option => Ty::Option(describe(&inner[0]).into()),
            Library::Variant(_) => Ty::Variant(inner.iter().map(describe).collect()),
            Library::Owned | Library::SharedPtr | Library::UniquePtr => Ty::Moved(spelled(ty)),
            Library::Vec => wrapped(
                &format!("Vec::<{}>::from({{}})", spelled(&inner[0])),
                Ty::List(describe(&inner[0]).into()),
            ),
            Library::BString => wrapped("pontoon::BString::from({})", Ty::Text),
            Library::Duration => wrapped("std::time::Duration::from_millis({})", Ty::Number("u64".into())),
            _ => Ty::Other(show(ty)),
        },
        RustType::Impl(bounds) => match bounds.first() {
            Some(TraitBound::Trait(Library::AsRef, ..)) => Ty::Text,
            Some(TraitBound::Trait(Library::Into, _, target)) => describe(&target[0]),
            Some(TraitBound::Trait(Library::IntoRef, _, target)) => reference(&target[0], false),
            Some(TraitBound::Trait(Library::Output, ..)) => wrapped("std::io::sink()", Ty::Tuple(Vec::new())),
            Some(TraitBound::Trait(Library::Input, ..)) => wrapped("{}.as_bytes()", Ty::Text),
            _ => Ty::Other(show(ty)),
        },
        _ => Ty::Other(show(ty)),
    }
}

fn reference(target: &RustType, is_exclusive: bool) -> Ty {
    match (target, describe(target)) {
        (RustType::Primitive("str"), _) => Ty::Text,
        (RustType::Library(Library::CStr, ..), _) => Ty::CText,
        (RustType::Library(Library::BStr, ..), _) => {
            Ty::Wrapped("pontoon::BStr::new({})".into(), Ty::Text.into())
        }
        (_, Ty::Moved(name)) => Ty::Lent(name, is_exclusive),
        (_, other) => Ty::Ref(other.into(), is_exclusive),
    }
}
