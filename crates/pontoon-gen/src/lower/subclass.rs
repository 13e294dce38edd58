//! Implementing a C++ class in Rust: a trait of its virtual methods, and a C++ subclass that calls it.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::calls::Route;
use super::inheritance::Derived;
use super::overrides::Method;
use super::records::opaque_struct;
use super::shape::{Direct, Shape, Wire, answer};
use super::signature::Arg;
use super::tokens::{local_path, number, show};
use super::{Lowering, Outcome, docs};
use crate::config::preset::Roles;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::{Library, RustType, TypeDeclaration};
use crate::model::skip::Skip;
use crate::name::{Space, module};
use crate::shim::Piece;

/// The names of what is generated for one class.
struct Implementable {
    class: RecordId,
    r#trait: TokenStream,
    subclass: RustType,
    /// The subclass in C++.
    spelling: String,
}

impl<'a> Lowering<'a> {
    /// Returns the Rust form of each function that a subclass makes usable.
    pub(super) fn write_subclass(&mut self, id: RecordId) -> HashMap<FunctionId, String> {
        let record = &self.api[id];
        let is_open = record.traits.has(Traits::POLYMORPHIC)
            && !record.traits.has(Traits::FINAL)
            && record.head.is_selected();
        if !is_open || self.class_rule(&self.preset.sealed, id) || self.class(id).is_borrowing {
            return HashMap::new();
        }
        let outcome = self.try_subclass(id);
        self.note_lack(&record.head, "implement", outcome).unwrap_or_default()
    }

    fn try_subclass(&mut self, id: RecordId) -> Outcome<HashMap<FunctionId, String>> {
        let (record, scope) = (&self.api[id], &self.api[id].head.scope);
        let class_name = self.names.records[id.0].clone();
        let [trait_name, subclass_name] = ["Impl", "Subclass"]
            .map(|it| self.names.claim(Space::Types(module(scope)), &format!("{class_name}{it}")));
        let methods = self.methods(id)?;
        let definition = self.draft(&subclass_name, &self.subclass_text(id, &methods))?;
        let r#trait = local_path(&module(scope), &trait_name);
        let subclass = RustType::Declared(super::plain::local(
            TypeDeclaration::Subclass(id),
            &record.head,
            &subclass_name,
        ));
        let family = Implementable { class: id, r#trait, subclass, spelling: definition.symbol.clone() };
        let destructor = self.destructor_of(&subclass_name, &family.spelling, Holding::Opaque)?;
        self.keep(Piece { is_shared: true, ..definition });

        // Every base call is settled first: a method whose default cannot be written has none.
        let mut base_calls = Vec::new();
        let mut trait_methods = Vec::new();
        let mut shown = HashMap::new();
        for (at, method) in methods.iter().enumerate() {
            let base = method.has_base.then(|| self.base_call(&family, at, method)).and_then(Result::ok);
            if method.overrides {
                trait_methods.push(self.trait_method(&family, method, base.is_some()));
                shown.insert(method.id, format!("fn {}::{}", show(&family.r#trait), method.name));
            } else if base.is_some() {
                shown.insert(method.id, format!("fn {}::{}", show(&family.subclass), method.name));
            }
            base_calls.extend(base);
        }
        let gives_raw = |it: &Method| {
            it.call.result.is_raw || it.call.args.iter().any(|arg| arg.shape.is_raw && arg.shape.needs_mut)
        };
        let is_sound = !methods.iter().any(|method| method.overrides && gives_raw(method));
        let constructors = self.write_constructors(&family, is_sound);
        if constructors.is_empty() {
            return Err(Skip::NoConstructor);
        }
        shown.extend(constructors);

        let (trait_ident, subclass_ident) = (ident(&trait_name), ident(&subclass_name));
        let threads = (!self.class_rule(&self.preset.same_thread, id))
            .then(|| quote!(+ ::core::marker::Send + ::core::marker::Sync));
        let qualified = &record.head.qualified;
        let trait_doc = docs::sentence(&format!(
            "The virtual methods of `{qualified}`, for `{class_name}::implement`.\n\n They take `&self` because C++ may call one while \
             another runs. Through `base` they reach the C++ object and the versions that they override."
        ));
        let subclass_doc = docs::sentence(&format!(
            "A `{qualified}` implemented in Rust. Its own methods are the base's versions and the protected ones."
        ));
        let structure = opaque_struct(
            &subclass_ident,
            Some(self.keep(destructor)),
            record.traits.has(Traits::VIRTUAL_DESTRUCTOR),
        );
        let dispatch = dispatch(&family, &methods);
        let items = quote! {
            #trait_doc
            pub trait #trait_ident: 'static #threads { #(#trait_methods)* }
            #subclass_doc
            #structure
            impl #subclass_ident { #(#base_calls)* #dispatch }
        };
        self.add_item(scope, items);
        let derived =
            Derived { record: None, path: family.subclass.clone(), spelling: &family.spelling, scope };
        for base in
            [id].into_iter().chain(self.api.ancestors(id)).filter(|&base| self.api[base].kin.is_none())
        {
            _ = self.write_base(&derived, base, base == id);
        }
        Ok(shown)
    }

    fn base_call(&mut self, family: &Implementable, at: usize, method: &Method) -> Outcome<TokenStream> {
        let mut call = method.call.clone();
        call.object.iter_mut().for_each(|object| object.spelling = family.spelling.clone());
        let piece =
            self.wrapper(&method.function.head.name, &call, &[format!("$self.pn_base_{at}($args)")])?;
        let doc = self.function_doc(method.function, method.name.to_string().trim_start_matches("r#"), &call);
        let item = call.item(&method.name, &Route::Shim(self.keep(piece)));
        Ok(quote!(#doc #item))
    }

    fn trait_method(
        &self,
        family: &Implementable,
        Method { function, name, call, .. }: &Method,
        has_default: bool,
    ) -> TokenStream {
        let (subclass, doc) =
            (&family.subclass, docs::attributes(function.head.doc.as_deref(), Some(&function.signature())));
        let (names, types): (Vec<_>, Vec<_>) = call.args.iter().map(|arg| (&arg.name, &arg.declared)).unzip();
        let output = call.result.rust.with_lifetime(call.lifetime);
        let lifetime = output.borrows().then(|| quote!('a));
        let generics = lifetime.as_ref().map(|lifetime| quote!(<#lifetime>));
        let mutable = call.object.as_ref().filter(|object| object.is_exclusive).map(|_| quote!(mut));
        let output = (!function.result.is_void()).then(|| quote!(-> #output));
        // Passing on what C++ gave is what C++ would have done without the override.
        let forward = quote!(unsafe { #subclass::#name(base, #(#names),*) });
        let body = match (has_default, call.is_fallible) {
            (false, _) => quote!(;),
            (true, true) => quote!({ ::pontoon::glue::or_throw(#forward) }),
            (true, false) => quote!({ #forward }),
        };
        quote! {
            #doc fn #name #generics(&#lifetime self, base: &#lifetime #mutable #subclass, #(#names: #types),*) #output #body
        }
    }

    /// An `implement` for each constructor that a subclass may call.
    fn write_constructors(&mut self, family: &Implementable, is_sound: bool) -> HashMap<FunctionId, String> {
        let mut shown = HashMap::new();
        for id in self.members_of(Some(family.class)) {
            let declared = &self.api[id];
            let is_usual = matches!(declared.origin, Origin::Declared | Origin::DefaultedConstructor { .. });
            if !declared.is_constructor() || !is_usual || !declared.head.is_selected() || declared.is_variadic
            {
                continue;
            }
            let own = &self.names.functions[id.0];
            let name =
                own.strip_prefix("new").map_or(format!("implement_{own}"), |rest| format!("implement{rest}"));
            let with_defaults = (declared.required() < declared.params.len())
                .then(|| (format!("{name}_full"), declared.params.len()));
            for (name, count) in [(name, declared.required())].into_iter().chain(with_defaults) {
                let name = self.names.claim(Space::Members(family.class), &name);
                let mut function = declared.clone();
                function.params.truncate(count);
                function.params.iter_mut().for_each(|param| param.default = None);
                if let Ok(bound) = self.write_implement(family, &function, &name, is_sound) {
                    shown.entry(id).or_insert(bound);
                }
            }
        }
        shown
    }

    fn write_implement(
        &mut self,
        family: &Implementable,
        constructor: &Function,
        name: &str,
        is_sound: bool,
    ) -> Outcome<String> {
        let Implementable { r#trait, subclass, spelling, .. } = family;
        let scope = &constructor.head.scope;
        let mut call = self.call(constructor, &self.terms(constructor), false)?;
        let taken: Vec<Ident> = call.args.iter().map(|arg| arg.name.clone()).collect();
        let value = self.local_name(scope, "implementation", &taken);
        let ty = Type::from(TypeKind::Pointer(Box::new(TypeKind::Void.into())));
        let shape = self.sent(&ty, &Roles::default(), Default::default())?;
        let Wire::Direct(direct) = shape.wire.clone() else { return Err(Skip::Abstract) };
        call.args.insert(
            0,
            Arg {
                name: value.clone(),
                ty,
                roles: Roles::default(),
                shape,
                declared: Some(RustType::Parameter("Implementation")),
                prepare: None,
                default: None,
            },
        );
        call.required += 1;
        call.before.extend(quote! {
            let __shared = ::std::sync::Arc::new(#value);
            let __closure = #subclass::__dispatch(::std::sync::Arc::clone(&__shared));
            let #value = __closure.address();
        });
        let made = Direct {
            store: "*(void **)pn_out = $;".into(),
            out: Library::Owned.of(subclass.clone()),
            receive: Some(quote!(::pontoon::Subclass::__join(__abi, __shared))),
            ..*direct
        };
        call.result = Shape {
            rust: Library::Subclass.of_all(vec![subclass.clone(), RustType::Parameter("Implementation")]),
            wire: Wire::Direct(made.into()),
            ..Shape::default()
        };
        (call.generics, call.is_fallible) = (Some(quote!(Implementation: #r#trait)), true);
        call.is_safe &= is_sound;

        let piece = self.wrapper(name, &call, &[format!("new {spelling}($args)")])?;
        let doc = docs::attributes(
            Some("// Makes an object whose virtual methods are written in Rust."),
            Some(&constructor.signature()),
        );
        let item = call.item(&ident(name), &Route::Shim(self.keep(piece)));
        self.add_member(scope, quote!(#doc #item));
        Ok(self.bound(scope, name, call).shown)
    }
}

/// The closure that the C++ subclass calls, with the number of the method and `this` before its arguments.
fn dispatch(family: &Implementable, methods: &[Method]) -> TokenStream {
    let r#trait = &family.r#trait;
    let arms = methods.iter().zip(0u64..).filter(|(method, _)| method.overrides).map(
        |(Method { name, call, .. }, at)| {
            let shapes: Vec<Shape> = call.args.iter().map(|arg| arg.shape.clone()).collect();
            let mutable = call.object.as_ref().filter(|object| object.is_exclusive).map(|_| quote!(mut));
            let body = answer(
                &shapes,
                &call.result,
                |args| quote!(#r#trait::#name(&*__shared, &#mutable *__object, #(#args),*)),
            );
            let at = number(at);
            quote!(#at => { #body })
        },
    );
    quote! {
        #[doc(hidden)]
        pub unsafe fn __dispatch(__shared: ::std::sync::Arc<impl #r#trait>) -> ::pontoon::glue::Closure {
            unsafe {
                ::pontoon::glue::Closure::new(move |__reader, __reply| {
                    let __method = __reader.value::<usize>();
                    let __object = <Self as ::pontoon::Native>::from_address(__reader.value());
                    match __method { #(#arms)* _ => ::core::unreachable!() }
                })
            }
        }
    }
}
