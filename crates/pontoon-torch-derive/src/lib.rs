//! `#[derive(Module)]`, which `pontoon-torch` exports and documents.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, LitStr, Member, Result, Type, parse_macro_input, parse_quote};

/// Makes a struct of layers, tensors and other modules a model.
#[proc_macro_derive(Module, attributes(module))]
pub fn derive_module(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(&parse_macro_input!(input)).unwrap_or_else(Error::into_compile_error).into()
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Part,
    Buffer,
    Skipped,
}

struct Field<'f> {
    member: Member,
    ty: &'f Type,
    /// Its name in a `state_dict`.
    name: String,
    role: Role,
}

impl<'f> Field<'f> {
    fn parse(field: &'f syn::Field, member: Member) -> Result<Self> {
        let name = match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        let mut parsed = Self { member, ty: &field.ty, name, role: Role::Part };
        for attribute in field.attrs.iter().filter(|it| it.path().is_ident("module")) {
            attribute.parse_nested_meta(|word| {
                match word.path.get_ident().map(ToString::to_string).as_deref() {
                    Some("buffer" | "skip") if parsed.role != Role::Part => {
                        return Err(
                            word.error("a field is either a `buffer` or has `skip`, and says so once")
                        );
                    }
                    Some("buffer") => parsed.role = Role::Buffer,
                    Some("skip") => parsed.role = Role::Skipped,
                    Some("name") => parsed.name = word.value()?.parse::<LitStr>()?.value(),
                    _ => return Err(word.error("expected `buffer`, `skip` or `name = \"…\"`")),
                }
                Ok(())
            })?;
        }
        Ok(parsed)
    }
}

fn expand(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "only a struct can derive `Module`"));
    };
    if let Some(misplaced) = input.attrs.iter().find(|it| it.path().is_ident("module")) {
        return Err(Error::new_spanned(misplaced, "`#[module]` goes on a field"));
    }
    let fields =
        data.fields.iter().zip(data.fields.members()).map(|(field, member)| Field::parse(field, member));
    let fields = fields.collect::<Result<Vec<_>>>()?;
    let parts = Vec::from_iter(fields.iter().filter(|field| field.role != Role::Skipped));
    for (at, field) in parts.iter().enumerate() {
        if parts[..at].iter().any(|earlier| earlier.name == field.name) {
            return Err(Error::new_spanned(
                &field.member,
                format!("two fields have the name `{}`", field.name),
            ));
        }
    }
    let (module, replicate) = (module(input, &parts), replicate(input, &fields));
    Ok(quote!(#module #replicate))
}

fn module(input: &DeriveInput, parts: &[&Field]) -> TokenStream {
    let (name, title, mut generics) = (&input.ident, input.ident.to_string(), input.generics.clone());
    for parameter in input.generics.type_params().map(|it| &it.ident) {
        let is_part = parts.iter().any(|Field { ty, .. }| mentions(quote!(#ty), parameter));
        generics.make_where_clause().predicates.extend(
            is_part
                .then(|| -> syn::WherePredicate { parse_quote!(#parameter: ::pontoon_torch::model::Part) }),
        );
    }
    let (declared, arguments, bounds) = generics.split_for_impl();
    // With the span of its type, a field that is no part gets the error.
    let leaves = parts.iter().map(|Field { member, ty, name, role }| {
        let (path, field) = (quote!(&::pontoon_torch::model::joined(name, #name)), quote!(&self.#member, ));
        let found = quote!(found);
        match role {
            Role::Buffer => quote_spanned!(ty.span()=> <#ty as ::pontoon_torch::model::Buffers>::buffers(#field #path, #found);),
            _ => quote_spanned!(ty.span()=> <#ty as ::pontoon_torch::model::Part>::leaves(#field #path, #found);),
        }
    });
    let lines = parts.iter().filter(|field| field.role == Role::Part).map(|Field { member, ty, name, .. }| {
        let field = quote!(&self.#member);
        quote_spanned!(ty.span()=> (#name.to_owned(), <#ty as ::pontoon_torch::model::Part>::describe(#field)))
    });
    quote! {
        impl #declared ::pontoon_torch::model::Part for #name #arguments #bounds {
            fn leaves<'__a>(&'__a self, name: &str, found: &mut ::pontoon_torch::model::Leaves<'__a>) { #(#leaves)* }

            fn describe(&self) -> ::core::option::Option<::std::string::String> {
                ::core::option::Option::Some(::pontoon_torch::model::outline(#title, [#(#lines),*]))
            }
        }

        impl #declared ::pontoon_torch::Module for #name #arguments #bounds {}

        impl #declared ::core::fmt::Display for #name #arguments #bounds {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.write_str(&::pontoon_torch::model::Part::describe(self).unwrap_or_default())
            }
        }
    }
}

fn mentions(tokens: TokenStream, name: &syn::Ident) -> bool {
    tokens.into_iter().any(|tree| match tree {
        proc_macro2::TokenTree::Group(group) => mentions(group.stream(), name),
        proc_macro2::TokenTree::Ident(word) => word == *name,
        _ => false,
    })
}

fn replicate(input: &DeriveInput, fields: &[Field]) -> TokenStream {
    let (name, mut generics, model) = (&input.ident, input.generics.clone(), quote!(::pontoon_torch::model));
    // rustc checks a bound with `for` only where the impl is used, so a model that threads cannot share still compiles.
    let bounds = fields.iter().map(|Field { ty, role, .. }| -> syn::WherePredicate {
        match role {
            Role::Skipped => parse_quote!(for<'__any> #ty: ::core::clone::Clone + ::core::marker::Send + ::core::marker::Sync + 'static),
            _ => parse_quote!(for<'__any> #ty: #model::Replicate),
        }
    });
    generics.make_where_clause().predicates.extend(bounds.chain([parse_quote!(Self: 'static)]));
    let (declared, arguments, bounds) = generics.split_for_impl();
    let members = fields.iter().map(|field| &field.member);
    let locals = Vec::from_iter((0..fields.len()).map(|at| format_ident!("field_{at}")));
    let blueprints = fields.iter().map(|Field { member, role, .. }| match role {
        Role::Skipped => quote!(#model::Blueprint::cloning(&self.#member)),
        _ => quote!(#model::Replicate::blueprint(&self.#member)?),
    });
    quote! {
        impl #declared #model::Replicate for #name #arguments #bounds {
            fn blueprint(&self) -> ::pontoon_torch::Result<#model::Blueprint<Self>> {
                #(let #locals = #blueprints;)*
                ::core::result::Result::Ok(#model::Blueprint::new(move |ties| {
                    ::core::result::Result::Ok(Self { #(#members: #locals.build(ties)?),* })
                }))
            }
        }
    }
}
