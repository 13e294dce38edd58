//! What a caller relies on, as the report's `item`.

use std::collections::BTreeMap;

use pontoon_shim::digest;
use quote::{ToTokens, quote};

use super::rust::signatures;
use super::show::show;
use crate::model::keywords::ident;
use crate::model::tokens::local_path;
use crate::plan::{Arg, Call, Form};
use crate::report::{Item, ItemKind};

fn hash(types: impl ToTokens) -> String {
    digest(types.to_token_stream().to_string())
}

pub fn item(form: &Form, is_union: bool) -> Item {
    use ItemKind::*;
    let new = |kind, path: String| Item {
        kind,
        path,
        is_unsafe: false,
        types: String::new(),
        optional: BTreeMap::new(),
        of: None,
    };
    match form {
        Form::Function(callable) => Item {
            is_unsafe: !callable.call.is_safe(),
            types: types_of(&callable.call),
            optional: callable.call.optional_args().iter().map(optional).collect(),
            ..new(Function, show(&callable.path))
        },
        Form::Variadic(path, signature) => {
            let (params, result) = (signature.params.iter().map(|(_, ty)| ty), &signature.result);
            Item {
                is_unsafe: true,
                types: hash(quote!((#(#params,)* ...) #result)),
                ..new(Function, show(path))
            }
        }
        Form::Method(path) => new(Function, show(path)),
        Form::Impl(name, ty) => new(Impl, format!("impl {name} for {}", show(ty))),
        Form::Struct(ty, holding) => Item {
            types: digest(format!("{holding:?}")),
            ..new(if is_union { Union } else { Struct }, show(ty))
        },
        Form::Newtype(ty, prim) => Item { types: digest(prim.rust()), ..new(Struct, show(ty)) },
        Form::Type(ty) => new(Alias, show(ty)),
        Form::Alias(path, ty) => Item { types: hash(ty), ..new(Alias, show(path)) },
        Form::Field(path, ty) => Item { types: hash(ty), ..new(Field, show(path)) },
        Form::Constant(path, ty) => Item { types: hash(ty), ..new(Constant, show(path)) },
        Form::Enumerator(ty, name) => {
            Item { types: hash(ty), ..new(Constant, format!("{}::{}", show(ty), ident(name))) }
        }
        Form::ShimConstant(path, ty) => {
            Item { types: hash(ty), ..new(if path.owner.is_some() { Function } else { Static }, show(path)) }
        }
        Form::Static { path, ty, is_mutable } => {
            Item { types: hash(ty), ..new(if *is_mutable { MutableStatic } else { Static }, show(path)) }
        }
        Form::Reexport(it) => Item {
            of: Some(show(&local_path(&it.module, &it.name))),
            ..new(Reexport, ident(&it.alias).to_string())
        },
    }
}

/// Its signature without the names of its parameters, which no caller can tell.
fn types_of(call: &Call) -> String {
    let params = call.required_args().iter().filter_map(|arg| arg.declared.as_ref());
    let (object, returns) = (signatures::object_borrow(call), signatures::returns(call));
    hash(quote!(#object (#(#params),*) #returns))
}

fn optional(arg: &Arg) -> (String, String) {
    (arg.setter.clone().unwrap_or_default(), hash(&arg.declared))
}
