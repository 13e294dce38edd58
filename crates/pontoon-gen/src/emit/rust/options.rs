//! A builder's methods that set a field of its options.

use proc_macro2::TokenStream;
use quote::quote;

use super::{docs, functions, signatures};
use crate::model::class::Holding;
use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::model::rust_type::Lifetime;
use crate::plan::{Builder, Callable, Options};

pub fn setters(api: &Api, builder: &Builder, options: &Options) -> TokenStream {
    let Options { at, default, borrowed, setters } = options;
    let (field, class) = (&builder.call.args[*at].name, default.call.output());
    let (helper, default) = (functions::function(api, default), ident(&default.path.name));
    let owned = borrowed.map_or(quote!(__given), |holding| match holding {
        Holding::Opaque => quote!(::pontoon::glue::to_owned(__given, ::pontoon::glue::Duplicate::duplicate)),
        _ => quote!(::pontoon::glue::to_owned(__given, ::core::clone::Clone::clone)),
    });
    let stored =
        if borrowed.is_some() { quote!(::pontoon::Held::Made(__options)) } else { quote!(__options) };
    let setter = |(name, callable): &(String, std::rc::Rc<Callable>)| {
        let Callable { path, call, function, .. } = &**callable;
        let (name, value) = (ident(name), &call.args[0].name);
        let doc =
            docs::attributes(Some(&format!("// Sets a part of `{field}`.")), Some(&function.head.qualified));
        let params = signatures::params(call, Lifetime::F, None);
        let (markers, param, failure) =
            (&params.generics, params.list.last(), call.is_fallible.then(|| quote!(?)));
        let lifetimes = signatures::own_lifetimes(call, None).into_iter().filter(|it| *it != Lifetime::A);
        let change = match call.changes_object() {
            true => quote!(let _ = #path(&mut __options, #value) #failure;),
            false => quote!(__options = #path(&__options, #value) #failure;),
        };
        let (returns, result) = match call.is_fallible {
            true => (quote!(::pontoon::Result<Self>), quote!(::core::result::Result::Ok(self))),
            false => (quote!(Self), quote!(self)),
        };
        quote! {
            #doc #[inline] #[track_caller]
            pub fn #name<#(#lifetimes,)* #(#markers),*>(mut self, #param) -> #returns {
                let mut __options = self.__options();
                #change
                self.#field = ::core::option::Option::Some(#stored);
                #result
            }
        }
    };
    let setters = setters.iter().map(setter);
    quote! {
        #[inline]
        fn __options(&mut self) -> #class {
            #helper
            match self.#field.take() { ::core::option::Option::Some(__given) => #owned, _ => #default() }
        }
        #(#setters)*
    }
}
