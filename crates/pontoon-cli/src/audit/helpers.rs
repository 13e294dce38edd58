//! What a preset's `[audit]` adds to the calls of the bindings.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use pontoon_gen::calls::{Callable, Calls, Param, Product, Ty};
use pontoon_gen::limits;
use syn::{FnArg, GenericArgument, Item, PathArguments, ReturnType, Type, Visibility};

/// The name of the helpers' module.
pub const MODULE: &str = "helpers";

const NUMBERS: [&str; 13] =
    ["bool", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];

/// Finds the types of the bindings by the ends of their paths.
pub struct Types {
    classes: BTreeSet<String>,
    enums: BTreeSet<String>,
}

impl Types {
    pub fn of(calls: &Calls) -> Self {
        let products = calls.callables.iter().filter_map(|it| Some(&it.product.as_ref()?.ty));
        let lent = calls.callables.iter().flat_map(|it| &it.params).filter_map(|param| match &param.ty {
            Ty::Lent(name, _) | Ty::Moved(name) => Some(name),
            _ => None,
        });
        let is_class =
            |name: &&String| !name.starts_with('&') && !name.trim_end_matches("<'static>").contains('<');
        let classes = products.chain(lent).chain(calls.derefs.iter().map(|it| &it.1)).filter(is_class);
        Self { classes: classes.cloned().collect(), enums: calls.enums.keys().cloned().collect() }
    }

    fn named(&self, written: &str) -> Result<Ty> {
        let suffix = format!("::{written}");
        let fits = |name: &&String| format!("::{}", name.trim_end_matches("<'static>")).ends_with(&suffix);
        let classes = self.classes.iter().filter(fits).cloned().map(Ty::Moved);
        match &Vec::from_iter(classes.chain(self.enums.iter().filter(fits).cloned().map(Ty::Enum)))[..] {
            [only] => Ok(only.clone()),
            [] => bail!("`{written}` is no type that the safe functions take or give; is it an alias?"),
            _ => bail!("several types are called `{written}`; write more of its path"),
        }
    }

    fn read(&self, ty: &Type) -> Result<Ty> {
        Ok(match ty {
            Type::Reference(reference) => match self.read(&reference.elem)? {
                Ty::Moved(name) => Ty::Lent(name, reference.mutability.is_some()),
                Ty::Text => Ty::Text,
                inner => Ty::Ref(inner.into(), reference.mutability.is_some()),
            },
            Type::Slice(slice) => Ty::List(self.read(&slice.elem)?.into()),
            Type::Tuple(tuple) => {
                Ty::Tuple(tuple.elems.iter().map(|it| self.read(it)).collect::<Result<_>>()?)
            }
            _ => match split(ty).context("only references, slices, tuples and paths are known")? {
                (name, None) if NUMBERS.contains(&&*name) => Ty::Number(name),
                (name, None) if name == "str" => Ty::Text,
                (name, None) => self.named(&name)?,
                (name, Some(inner)) => match (name.rsplit("::").next(), self.read(inner)?) {
                    (Some("Option"), inner) => Ty::Option(inner.into()),
                    (Some(owner @ ("Owned" | "SharedPtr")), Ty::Moved(class)) => {
                        Ty::Moved(format!("{owner}<{class}>"))
                    }
                    _ => bail!("`{name}` is not known"),
                },
            },
        })
    }

    /// Has parameters that take a `&class` get the type that is `written`.
    pub fn substitute(&self, calls: &mut Calls, class: &str, written: &str) -> Result<()> {
        let (Ty::Moved(class), new) = (self.named(class)?, self.read(&syn::parse_str(written)?)?) else {
            bail!("`{class}` is no class");
        };
        for param in calls.callables.iter_mut().flat_map(|it| &mut it.params).filter(|it| it.name != "self") {
            let ty = if let Ty::Option(inner) = &mut param.ty { inner } else { &mut param.ty };
            if matches!(ty, Ty::Lent(name, false) if *name == class) {
                *ty = new.clone();
            }
        }
        Ok(())
    }

    /// The public functions of a Rust file.
    pub fn helpers(&self, file: &Path) -> Result<Vec<Callable>> {
        let text = String::from_utf8(limits::read(file, limits::REPORT_BYTES)?)?;
        let items = syn::parse_file(&text).map_err(|error| anyhow!("{}: {error}", file.display()))?.items;
        let functions = items.iter().filter_map(|item| match item {
            Item::Fn(function) if matches!(function.vis, Visibility::Public(_)) => Some(&function.sig),
            _ => None,
        });
        let placed = |it: &syn::Signature| {
            self.helper(it).map_err(|why| anyhow!("{}: `{}`: {why}", file.display(), it.ident))
        };
        functions.map(placed).collect()
    }

    fn helper(&self, signature: &syn::Signature) -> Result<Callable> {
        let param = |input: &FnArg| match input {
            FnArg::Typed(typed) => Ok(Param { name: String::new(), setter: None, ty: self.read(&typed.ty)? }),
            FnArg::Receiver(_) => bail!("it is a method"),
        };
        let returned = if let ReturnType::Type(_, ty) = &signature.output { Some(&**ty) } else { None };
        let held = returned
            .and_then(split)
            .filter(|(name, _)| name.ends_with("Result"))
            .and_then(|(_, inner)| inner);
        let product = match held.or(returned).map(|ty| self.read(ty)).transpose()? {
            Some(Ty::Moved(ty)) => {
                Some(Product { borrows: ty.contains("'static"), ty, access: String::new() })
            }
            _ => None,
        };
        Ok(Callable {
            path: format!("{MODULE}::{}", signature.ident),
            params: signature.inputs.iter().map(param).collect::<Result<_>>()?,
            is_fallible: held.is_some(),
            product,
            ..Callable::default()
        })
    }
}

/// A path, and its first argument that is a type.
fn split(ty: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(syn::TypePath { path, .. }) = ty else { return None };
    let names = Vec::from_iter(path.segments.iter().map(|segment| segment.ident.to_string()));
    let argument = match &path.segments.last()?.arguments {
        PathArguments::AngleBracketed(list) => {
            list.args.iter().find_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None })
        }
        _ => None,
    };
    Some((names.join("::"), argument))
}
