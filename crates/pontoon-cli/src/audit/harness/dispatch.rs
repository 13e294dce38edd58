//! The harness's `main.rs`, in which each function reads the arguments of one call and makes it.

use std::fmt::Write;
use std::ops::Range;

use pontoon_gen::calls::{Callable, Form, Ty};

use crate::audit::library::{DEEPEST, Library};
use crate::audit::source::{borrow, plain_call, tuple};

const START: &str = "\
#![allow(warnings)]
mod arguments;
mod fence;
mod server;
use pontoon::{BString, Borrowing, Owned, SharedPtr, UniquePtr};
fn main() { server::serve(__FUNCTIONS, __VIEWS) }
";

pub struct Dispatch {
    pub text: String,
    /// Each callable has one of these, and then each view.
    lines: Range<usize>,
}

impl Dispatch {
    pub fn new(library: &Library, preamble: &str) -> Self {
        let mut text = format!("{START}{preamble}");
        let first_line = text.lines().count() + 1;
        // As closures in the tables they would be one body, which takes rustc far longer.
        for (at, (callable, obstacle)) in library.callables.iter().zip(&library.obstacles).enumerate() {
            let body = if obstacle.is_none() { body(callable, library) } else { "unreachable!()".into() };
            _ = writeln!(
                text,
                "fn __call_{at}(__a: &mut arguments::Arguments) -> arguments::Outcome {{ {body} }}"
            );
        }
        for ((from, ty), at) in &library.views {
            let Ty::Lent(to, is_exclusive) = ty else { continue };
            let borrow = borrow(*is_exclusive);
            let view = format!("let view: {borrow}{to} = unsafe {{ {borrow}*object.cast::<{from}>() }};");
            let signature = "(object: *mut ()) -> arguments::Erased";
            _ = writeln!(text, "fn __view_{at}{signature} {{ {view} arguments::Erased::of(view) }}");
        }
        let table = |name: &str, count| String::from_iter((0..count).map(|at| format!("__{name}_{at}, ")));
        _ = writeln!(
            text,
            "static __FUNCTIONS: &[server::Function] = &[{}];",
            table("call", library.callables.len())
        );
        _ = writeln!(text, "static __VIEWS: &[arguments::View] = &[{}];", table("view", library.views.len()));
        for (number, (name, values)) in library.enums.iter().enumerate() {
            _ = writeln!(text, "static __ENUM_{number}: &[{name}] = &[{}];", values.join(", "));
        }
        Self { text, lines: first_line..first_line + library.callables.len() + library.views.len() }
    }

    pub fn number_at(&self, line: usize) -> Option<usize> {
        self.lines.contains(&line).then(|| line - self.lines.start)
    }
}

fn body(callable: &Callable, library: &Library) -> String {
    let required = callable.params.iter().filter(|param| param.setter.is_none());
    let args = Vec::from_iter(required.map(|param| expression(&param.ty, library)));
    let setters = callable.params.iter().filter_map(|param| match (&param.ty, &param.setter) {
        (Ty::Option(ty), Some(setter)) if library.can_make(ty, DEEPEST) => {
            Some(format!("if __a.case() == 1 {{ __b = __b.{setter}({}); }} ", expression(ty, library)))
        }
        (_, setter) => setter.as_ref().map(|_| "__a.case(); ".to_owned()),
    });
    let call = match &callable.form {
        Form::Builder(start) => {
            format!(
                "{{ let mut __b = {start}({}); {} __b.call() }}",
                args.join(", "),
                String::from_iter(setters)
            )
        }
        _ => plain_call(callable, &args),
    };
    let ending = match &callable.product {
        Some(product) => format!("arguments::made::<{}>(__r{})", product.ty, product.access),
        None if callable.lends_data => "arguments::read(&__r)".to_owned(),
        None => "::core::option::Option::Some(::core::option::Option::None)".to_owned(),
    };
    let leak = if callable.holds_arguments() { "__a.leak_temporaries();" } else { "" };
    let unwrap = if callable.is_fallible { "let __r = __r.ok()?;" } else { "" };
    format!("let __r = {call}; {leak} {unwrap} {ending}")
}

/// What reads a value in the order in which `Program::encode` writes it.
fn expression(ty: &Ty, library: &Library) -> String {
    let of = |ty: &Ty| expression(ty, library);
    let can_make = |ty: &Ty| library.can_make(ty, DEEPEST);
    match ty {
        Ty::Number(name) => format!("__a.number::<{name}>()"),
        Ty::Text => "__a.text()".into(),
        Ty::CText => "__a.c_text()".into(),
        Ty::Enum(name) => format!("__ENUM_{}[__a.case()]", library.enums.range(..name.clone()).count()),
        Ty::Moved(name) => format!("__a.moved::<{name}>()"),
        Ty::Lent(name, false) => format!("__a.lent::<{name}>()"),
        Ty::Lent(name, true) => format!("__a.lent_mut::<{name}>()"),
        Ty::Ref(inner, is_exclusive) => {
            let whole = if matches!(**inner, Ty::List(_)) { "[..]" } else { "" };
            format!("{}(*{{ let __v = {}; __a.hold(__v) }}){whole}", borrow(*is_exclusive), of(inner))
        }
        Ty::List(element) => format!("__a.list(|__a| {})", of(element)),
        Ty::Array(parts) => format!("[{}]", Vec::from_iter(parts.iter().map(of)).join(", ")),
        Ty::Tuple(parts) => tuple(&Vec::from_iter(parts.iter().map(of))),
        Ty::Option(inner) if can_make(inner) => format!("(__a.case() == 1).then(|| {})", of(inner)),
        Ty::Option(_) => "{ __a.case(); ::core::option::Option::None }".into(),
        Ty::Variant(cases) => {
            let arm = |(at, case)| format!("{at} => pontoon::Variant{}::V{at}({}), ", cases.len(), of(case));
            let arms = cases.iter().enumerate().filter(|(_, case)| can_make(case)).map(arm);
            format!("match __a.case() {{ {}_ => unreachable!() }}", String::from_iter(arms))
        }
        Ty::Wrapped(template, inner) => template.replace("{}", &of(inner)),
        Ty::Other(name) => unreachable!("a `{name}` is an obstacle to what takes it"),
    }
}
