//! Trait implementations. The result of each method is that of the function which it calls.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::model::ir::{Api, Prim};
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Lifetime, RustType};
use crate::model::tokens::number;
use crate::plan::{Comparison, Comparisons, Forward, Invocation, OwnedOperator, Trait, TraitImpl};

/// The arguments that a method's `values` become.
pub fn forwarded(invocation: &Invocation, values: &[TokenStream]) -> Vec<TokenStream> {
    let forward = |(forward, value): (&Forward, &TokenStream)| match forward {
        Forward::Same => value.clone(),
        Forward::Referenced => quote!(&#value),
        Forward::Copied => quote!(*#value),
        Forward::Reborrowed => quote!(&*#value),
        Forward::ThroughOwned(borrow) => quote!(&#borrow **#value),
    };
    invocation.args.iter().zip(values).map(forward).collect()
}

/// The `count` values that one stands for: itself, or the parts of a tuple.
pub fn spread(value: TokenStream, count: usize) -> Vec<TokenStream> {
    if count == 1 {
        vec![value]
    } else {
        (0..count as u64).map(number).map(|at| quote!(#value.#at)).collect()
    }
}

/// The call, which panics if C++ throws.
pub fn invoke(invocation: &Invocation, values: &[TokenStream]) -> TokenStream {
    let (path, args) = (&invocation.callee.path, forwarded(invocation, values));
    let call = quote!(#path(#(#args),*));
    if invocation.callee.call.is_fallible { quote!(::pontoon::glue::no_fail(#call)) } else { call }
}

pub fn implementation(api: &Api, TraitImpl { r#trait, this, invocation }: &TraitImpl) -> TokenStream {
    let call = &invocation.callee.call;
    let mut types = call.args.iter().map(|arg| &arg.shape.rust).chain([this]);
    let has_views =
        call.views.is_in_view || types.any(|ty| ty.mentions(Lifetime::Open) || ty.mentions(Lifetime::S));
    // `'s`, to go before other lifetimes, and alone.
    let (s, generics) = (has_views.then(|| quote!('s,)), has_views.then(|| quote!(<'s>)));
    // A view is made from what lasts as long as it does.
    let makes_view =
        call.views.is_in_view && invocation.callee.function.is_constructor() && call.object.is_none();
    let settled =
        |ty: &RustType| if makes_view { ty.living_for(Lifetime::S) } else { ty.with_views(Lifetime::S) };
    let (open_this, this) = (this, &settled(this));
    let values = match r#trait {
        Trait::From(_) | Trait::Convert(_) | Trait::IntoRef(_) => vec![quote!(__value)],
        Trait::Index { .. } => {
            [vec![quote!(self)], spread(quote!(__index), invocation.args.len() - 1)].concat()
        }
        _ => vec![quote!(self), quote!(__right)],
    };
    let (body, output) = (invoke(invocation, &values), invocation.callee.call.output());
    let source =
        if let Trait::From(source) | Trait::Convert(source) = r#trait { Some(settled(source)) } else { None };
    match r#trait {
        Trait::Default => quote! {
            impl #generics ::core::default::Default for #this { #[inline] fn default() -> Self { #body } }
        },
        Trait::Create => quote! {
            impl #generics ::pontoon::glue::Create for #this { fn create() -> ::pontoon::Owned<Self> { #body } }
        },
        Trait::Clone => quote! {
            impl #generics ::core::clone::Clone for #this { #[inline] fn clone(&self) -> Self { #body } }
        },
        Trait::Duplicate => quote! {
            impl #generics ::pontoon::glue::Duplicate for #this { fn duplicate(&self) -> ::pontoon::Owned<Self> { #body } }
        },
        Trait::From(_) => quote! {
            impl<#s 'a> ::core::convert::From<#source> for #this {
                #[inline] #[track_caller]
                fn from(__value: #source) -> Self { #body }
            }
        },
        Trait::Convert(_) => quote! {
            impl<#s 'a> ::pontoon::glue::Convert<#source> for #this {
                fn convert(__value: #source) -> ::pontoon::Owned<Self> { #body }
            }
        },
        Trait::IntoRef(class) => quote! {
            impl<#s 'a, 'b> ::pontoon::IntoRef<'b, #class> for #this {
                #[inline] #[track_caller]
                fn into_ref(self) -> ::pontoon::Held<'b, #class> {
                    let __value = self;
                    ::pontoon::Held::Made(#body)
                }
            }
        },
        Trait::Proxy(proxy) => super::proxies::conversion(api, proxy, open_this, invocation),
        Trait::Braces(braces) => super::braces::conversion(braces, this, invocation),
        Trait::Display => quote! {
            impl #generics ::core::fmt::Display for #this {
                fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Display::fmt(&#body, __out)
                }
            }
        },
        Trait::Deref(target) => quote! {
            impl #generics ::core::ops::Deref for #this {
                type Target = #target;
                #[inline] fn deref(&self) -> &#target { #body }
            }
        },
        Trait::IntoIterator(class) => iterator(s.as_ref(), this, class.as_ref().map(settled), &output, &body),
        Trait::Operator { name, right, for_owned } => {
            // A result that borrows does so from both sides alike.
            let borrow = if output.borrows() { Lifetime::A } else { Lifetime::B };
            let right = right.as_ref().map(|right| settled(right).with_lifetime(borrow));
            operator(s.as_ref(), name, this, right, for_owned.as_ref(), &output, &body)
        }
        Trait::Assignment { name, right } => {
            let (r#trait, method) =
                (format_ident!("{name}Assign"), format_ident!("{}_assign", name.to_lowercase()));
            let right = settled(right).with_lifetime(Lifetime::B);
            quote! {
                impl<#s 'b> ::core::ops::#r#trait<#right> for #this {
                    #[inline] #[track_caller]
                    fn #method(&mut self, __right: #right) { let _ = #body; }
                }
            }
        }
        Trait::Index { borrow, key, element } => {
            index(s.as_ref(), this, *borrow, &settled(key).with_lifetime(Lifetime::B), element, &body)
        }
    }
}

fn iterator(
    s: Option<&TokenStream>,
    this: &RustType,
    owned_class: Option<RustType>,
    iterator: &RustType,
    body: &TokenStream,
) -> TokenStream {
    let element = quote!(<#iterator as ::core::iter::Iterator>::Item);
    let for_owned = owned_class.map(|class| {
        let (generics, bound) = (s.map(|_| quote!(<'s>)), s.map(|_| quote!(where Self: 'a)));
        quote! {
            impl #generics ::pontoon::glue::Iterate for #class {
                type Item<'a> = #element #bound;
                fn iterate<'a>(&'a self) -> #iterator { #body }
            }
        }
    });
    quote! {
        impl<#s 'a> ::core::iter::IntoIterator for #this {
            type Item = #element;
            type IntoIter = #iterator;
            fn into_iter(self) -> #iterator { #body }
        }
        #for_owned
    }
}

fn operator(
    s: Option<&TokenStream>,
    name: &str,
    this: &RustType,
    right: Option<RustType>,
    for_owned: Option<&OwnedOperator>,
    output: &RustType,
    body: &TokenStream,
) -> TokenStream {
    let (r#trait, method) = (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()));
    let (header, param) = match &right {
        Some(right) => (quote!(impl<#s 'a, 'b> ::core::ops::#r#trait<#right>), quote!(, __right: #right)),
        None => (quote!(impl<#s 'a> ::core::ops::#r#trait), quote!()),
    };
    let right = right.unwrap_or(RustType::UNIT);
    let for_owned = for_owned.map(|OwnedOperator { tag, class }| {
        let class = class.with_views(Lifetime::S);
        quote! {
            impl<#s 'a, 'b> ::pontoon::glue::Operator<'a, #tag, #right> for #class {
                type Output = #output;
                #[track_caller]
                fn apply(&'a self, __right: #right) -> #output { #body }
            }
        }
    });
    quote! {
        #header for #this {
            type Output = #output;
            #[inline] #[track_caller]
            fn #method(self #param) -> #output { #body }
        }
        #for_owned
    }
}

fn index(
    s: Option<&TokenStream>,
    this: &RustType,
    borrow: Borrow,
    key: &RustType,
    element: &RustType,
    body: &TokenStream,
) -> TokenStream {
    match borrow {
        Borrow::Shared => quote! {
            impl<#s 'b> ::core::ops::Index<#key> for #this {
                type Output = #element;
                #[inline] #[track_caller]
                fn index(&self, __index: #key) -> &#element { #body }
            }
        },
        Borrow::Exclusive => quote! {
            impl<#s 'b> ::core::ops::IndexMut<#key> for #this {
                #[inline] #[track_caller]
                fn index_mut(&mut self, __index: #key) -> &mut #element { #body }
            }
        },
    }
}

/// The method for a comparison: a call of the operator if it is among the `declared`, or else `derived`.
pub fn comparison(
    wanted: Comparison,
    other: &RustType,
    declared: &[(Comparison, Invocation)],
    derived: Option<TokenStream>,
) -> Option<TokenStream> {
    let called = declared.iter().find(|(comparison, _)| *comparison == wanted).map(|(_, invocation)| {
        let result = invoke(invocation, &[quote!(self), quote!(__other)]);
        if invocation.callee.function.result.prim() == Some(Prim::Bool) {
            result
        } else {
            quote!(#result != 0)
        }
    });
    let (method, body) = (format_ident!("{}", format!("{wanted:?}").to_lowercase()), called.or(derived)?);
    Some(quote!(#[inline] fn #method(&self, __other: &#other) -> bool { #body }))
}

pub fn comparisons(api: &Api, Comparisons { this, other, declared }: &Comparisons) -> TokenStream {
    use Comparison::*;
    let method = |wanted| comparison(wanted, other, declared, (wanted == Gt).then(|| quote!(__other < self)));
    if declared[0].0 == Eq {
        let methods = [Eq, Ne].map(method);
        return quote!(impl ::core::cmp::PartialEq<#other> for #this { #(#methods)* });
    }
    if let (Cmp, invocation) = &declared[0] {
        let methods = [Lt, Le, Gt, Ge].map(|wanted| comparison(wanted, other, declared, None));
        return three_way(api, this, invocation, quote!(#(#methods)*));
    }
    let methods = [Lt, Le, Gt, Ge].map(method);
    quote! {
        impl ::core::cmp::PartialOrd for #this {
            fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                use ::core::{cmp::Ordering, option::Option::Some};
                match () {
                    () if self < __other => Some(Ordering::Less),
                    () if self > __other => Some(Ordering::Greater),
                    () => (self == __other).then_some(Ordering::Equal),
                }
            }
            #(#methods)*
        }
    }
}

/// `PartialOrd` from `<=>`, with the `methods` that the class declares besides. A strong ordering gives `Ord` too.
fn three_way(api: &Api, this: &RustType, invocation: &Invocation, methods: TokenStream) -> TokenStream {
    let order = invoke(invocation, &[quote!(self), quote!(__other)]);
    let result = invocation.callee.function.result.record().map(|id| &api[id]);
    let partial = match result.and_then(|it| it.kin) {
        Some(Kin::PartialOrdering) => order.clone(),
        _ => quote!(::core::option::Option::Some(#order)),
    };
    let total = result.filter(|it| it.head.name == "strong_ordering").map(|_| {
        quote! {
            impl ::core::cmp::Eq for #this {}
            impl ::core::cmp::Ord for #this { fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering { #order } }
        }
    });
    quote! {
        impl ::core::cmp::PartialOrd for #this {
            fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> { #partial }
            #methods
        }
        #total
    }
}
