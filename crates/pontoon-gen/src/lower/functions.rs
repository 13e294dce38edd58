//! Functions, methods and constructors: which way each is called, and what it is reported as.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::aliases::Item;
use super::calls::Route;
use super::shape::Wire;
use super::signature::{Call, Terms};
use super::tokens::show;
use super::{Lowering, Outcome, Pass, docs};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::skip::Skip;

/// A function that has been written.
pub struct Bound {
    pub path: TokenStream,
    /// Its Rust path and signature, for the report.
    pub shown: String,
    /// `None` for a variadic function, which nothing else can be built on.
    pub call: Option<Call>,
}

impl Lowering<'_> {
    pub(super) fn write_functions(&mut self, owner: Option<RecordId>) {
        let api = self.api;
        let for_subclass: HashMap<FunctionId, String> =
            owner.map(|id| self.write_subclass(id)).unwrap_or_default();
        let mut instances = Vec::new();
        for id in self.members_of(owner) {
            let (function, name) = (&api[id], self.names.functions[id.0].clone());
            let is_implicit = matches!(
                function.origin,
                Origin::Helper
                    | Origin::DefaultedConstructor { is_declared: false }
                    | Origin::CopyConstructor { is_declared: false }
            );
            let is_abstract =
                function.is_constructor() && owner.is_some_and(|it| api[it].traits.has(Traits::ABSTRACT));
            let mut note = None;
            let outcome = match for_subclass.get(&id) {
                _ if function.head.selection == Selection::Excluded => Ok(String::new()),
                _ if function.head.objection.is_some() => function.head.confirmed().map(|()| String::new()),
                Some(shown) if function.access != Access::Public || is_abstract => Ok(shown.clone()),
                _ if function.access != Access::Public => continue,
                _ if is_abstract => Err(Skip::Abstract),
                _ if function.origin == Origin::Destructor => self.dropped(owner),
                _ => self.write_declared(function, &name).map(|bound| {
                    self.note_bound(&function.head, Item::value(&function.head.scope, name));
                    note = self.write_traits(function, &bound);
                    let shown = bound.shown.clone();
                    instances.extend(function.instance.is_some().then_some((function, bound)));
                    shown
                }),
            };
            self.out.bound.extend(outcome.is_ok().then_some(Id::Function(id)));
            if !is_implicit
                && (function.access == Access::Public || outcome.is_ok() && function.head.is_selected())
            {
                self.report(&function.head, kind(function), signature(function), outcome);
                if let Some(entry) = self.out.declarations.last_mut().filter(|_| function.head.is_selected())
                {
                    entry.note = note;
                }
            }
        }
        self.write_generics(instances);
        owner.into_iter().for_each(|id| self.write_helpers(id));
    }

    fn dropped(&mut self, owner: Option<RecordId>) -> Outcome<String> {
        let id = owner.expect("a destructor belongs to a class");
        let path = show(&self.record_path(id)?);
        match self.holding(id) {
            Holding::Plain => Ok(format!("impl Copy for {path}")),
            Holding::Opaque => self.destructor(id).map(|_| format!("impl Drop for Owned<{path}>")),
            _ => self.destructor(id).map(|_| format!("impl Drop for {path}")),
        }
    }

    fn write_declared(&mut self, declared: &Function, name: &str) -> Outcome<Bound> {
        let mut terms = self.terms(declared);
        if declared.head.name.starts_with("operator new") || declared.head.name.starts_with("operator delete")
        {
            return Err(Skip::Allocation);
        }
        let Some(owner) = declared.head.scope.record.filter(|_| declared.is_constructor()) else {
            return self.write_function(declared, name, &terms);
        };
        let (mut function, class) = (declared.clone(), self.qualifier(owner));
        (function.result, function.callee) =
            (TypeKind::Record(owner, Vec::new()).into(), Callee::Expression(format!("{class}($args)")));
        let is_plain = self.holding(owner) == Holding::Plain;
        match function.origin {
            // Neither runs any code of the library's but member initializers.
            Origin::DefaultedConstructor { .. } | Origin::CopyConstructor { .. } if is_plain => {
                if matches!(function.origin, Origin::CopyConstructor { .. }) {
                    return Ok(Bound {
                        path: quote!(),
                        shown: format!("impl Copy for {}", show(&self.record_path(owner)?)),
                        call: None,
                    });
                }
                (terms.is_vouched, terms.never_fails) = (true, true);
            }
            Origin::CopyConstructor { .. } => {
                self.copy_check(owner)?;
                (function.kind, function.params) = (FunctionKind::Method(Receiver::Const), Vec::new());
                // `try_clone` always gives a `Result`, beside a `clone` that does not.
                terms.never_fails &= name != "try_clone";
                function.callee = Callee::Expression(format!("{class}($self)"));
            }
            _ => {}
        }
        self.write_function(&function, name, &terms)
    }

    pub(super) fn write_function(
        &mut self,
        function: &Function,
        name: &str,
        terms: &Terms,
    ) -> Outcome<Bound> {
        let scope = &function.head.scope;
        let builder = (function.required() < function.params.len()).then(|| self.builder_names(scope, name));
        if function.is_variadic {
            return self.write_variadic(function, name);
        }
        let call = self.call(function, terms, false)?;
        let route = self.route(function, name, &call)?;
        if self.pass == Pass::Shim {
            return Ok(Bound { path: quote!(), shown: String::new(), call: Some(call) });
        }
        let doc = self.function_doc(function, name, &call);
        let item = match (&route, self.c_signature(function)) {
            (Route::Linked { symbol, resumes_panic: false }, Ok(signature)) if is_verbatim(&call) => {
                let (name, safety) = (ident(name), if call.is_safe { quote!(safe) } else { quote!(unsafe) });
                let link_name = (name != symbol).then(|| quote!(#[link_name = #symbol]));
                quote!(unsafe extern "C" { #doc #link_name pub #safety fn #name #signature; })
            }
            _ => {
                let item = call.item(&ident(name), &route);
                quote!(#doc #item)
            }
        };
        self.add_member(scope, item);
        if let Some(names) = builder.filter(|_| call.required < call.args.len()) {
            let lasting = self.call(function, terms, true)?;
            self.write_builder(function, &names, &lasting, call.is_safe, &route);
        }
        Ok(self.bound(scope, name, call))
    }

    pub(super) fn bound(&self, scope: &Scope, name: &str, call: Call) -> Bound {
        let path = self.member_path(scope, name);
        let shown = format!(
            "{}fn {}{}",
            if call.is_safe { "" } else { "unsafe " },
            show(&path),
            show(&call.signature())
        );
        Bound { path, shown, call: Some(call) }
    }

    pub(super) fn function_doc(&self, function: &Function, name: &str, call: &Call) -> TokenStream {
        let head = &function.head;
        let is_declared = !matches!(
            function.origin,
            Origin::Getter | Origin::MutableGetter | Origin::Setter | Origin::Macro | Origin::Iterator
        );
        let signature = match function.origin {
            // Its parameter has become `self`.
            Origin::CopyConstructor { .. } => format!("{}(const {} &)", head.qualified, head.name),
            _ if is_declared => function.signature(),
            _ => head.qualified.clone(),
        };
        let doc = match function.origin {
            Origin::Macro => docs::attributes(None, head.doc.as_deref()),
            _ => docs::attributes(
                head.doc.as_deref(),
                (self.api.is_cxx || head.doc.is_none()).then_some(&signature),
            ),
        };
        let is_searchable = is_declared
            && head.name != name
            && head.name.chars().all(|it| it.is_ascii_graphic() && it != '"' && it != '\'' || it == ' ');
        let alias = is_searchable.then_some(&head.name).into_iter();
        let copies = call.args.iter().filter(|arg| self.is_lent_copy(&arg.ty));
        let copies: String = copies
            .map(|arg| format!(" C++ gets a copy of `{}`, and must keep no pointer into it.", arg.name))
            .collect();
        let safety =
            format!("\n # Safety\n The caller answers for what the C++ documentation requires.{copies}");
        let safety = (!call.is_safe && self.api.is_cxx).then(|| docs::sentence(&safety));
        quote!(#doc #safety #(#[doc(alias = #alias)])*)
    }

    fn route(&mut self, function: &Function, name: &str, call: &Call) -> Outcome<Route> {
        if let Callee::Symbol(symbol) = &function.callee {
            let is_direct = call
                .args
                .iter()
                .map(|arg| &arg.shape)
                .chain([&call.result])
                .all(|it| matches!(it.wire, Wire::Direct(_) | Wire::Void));
            match (self.library_of(&function.head), self.c_signature(function).is_ok() && is_direct) {
                (Some(library), true) => return self.loaded(function, symbol, library).map(Route::Loaded),
                (Some(_), false) => return Err(Skip::NeedsLinking),
                (None, true) => {
                    return Ok(Route::Linked {
                        symbol: self.linkage.link_name(symbol)?,
                        resumes_panic: self.has_c_callbacks(),
                    });
                }
                (None, false) => {}
            }
        }
        let piece = self.wrapper(name, call, &self.callees(function))?;
        Ok(Route::Shim(self.keep(piece)))
    }

    /// The parameters and result exactly as C has them.
    pub(super) fn c_signature(&mut self, function: &Function) -> Outcome<TokenStream> {
        if !matches!(function.callee, Callee::Symbol(_)) && !function.is_variadic {
            return Err(Skip::NeedsLinking);
        }
        let (mut names, mut types) = (Vec::new(), Vec::new());
        for (at, param) in function.params.iter().enumerate() {
            let wanted = function.param_name(at);
            names.push(self.local_name(&function.head.scope, &wanted, &names));
            types.push(self.c_value(&param.ty)?);
        }
        let (dots, result) = (function.is_variadic.then(|| quote!(...)), self.c_result(&function.result)?);
        Ok(quote!((#(#names: #types,)* #dots) #result))
    }
}

/// Whether the Rust signature is the C signature, so that a declaration is all it takes.
fn is_verbatim(call: &Call) -> bool {
    let is_raw = |ty: &Type, roles| !ty.is_reference() && roles == &Default::default();
    call.args.iter().all(|arg| is_raw(&arg.ty, &arg.roles) && arg.prepare.is_none() && arg.declared.is_some())
        && match &call.result.wire {
            Wire::Direct(direct) => direct.receive.is_none(),
            _ => true,
        }
}

fn kind(function: &Function) -> Kind {
    match (function.origin, function.head.scope.record) {
        (Origin::Macro, _) => Kind::Macro,
        _ if function.is_constructor() => Kind::Constructor,
        (_, Some(_)) => Kind::Method,
        (_, None) => Kind::Function,
    }
}

fn signature(function: &Function) -> String {
    function
        .head
        .doc
        .clone()
        .filter(|_| function.origin == Origin::Macro)
        .unwrap_or_else(|| function.signature())
}
