//! What a call inside a body gives, and what it keeps.

use std::rc::Rc;

use clang_sys::*;

use super::Body;
use super::expressions::{THIS, before_conversion, is_pointer, operands};
use crate::clang::Cursor;
use crate::model::ir::*;

/// The standard functions that give their argument as it is.
const PASSES_ON: [&str; 5] = ["as_const", "forward", "launder", "move", "static_pointer_cast"];
/// Those that give its address.
const POINTS_AT: [&str; 8] = ["addressof", "begin", "cref", "data", "end", "forward_as_tuple", "ref", "tie"];
/// Those that give a value which holds a copy of it.
const WRAPS: [&str; 6] = ["bind", "make_optional", "make_pair", "make_shared", "make_tuple", "make_unique"];
/// How the methods start by which a standard container keeps it.
const KEEPS: [&str; 10] = [
    "assign",
    "emplace",
    "insert",
    "operator=",
    "operator[]",
    "push",
    "reset",
    "store",
    "try_emplace",
    "resize",
];

/// The object or an argument.
#[derive(Clone, Copy, Default)]
struct Passed<'u> {
    expression: Option<Cursor<'u>>,
    /// Nothing, unless the callee gets its address.
    place: Origins,
    value: Origins,
    /// Whether the callee can change it.
    is_mutable: bool,
}

/// What the headers show of a callee.
enum Known {
    /// A copy, a move or an assignment of a whole object.
    Copy,
    Standard(String),
    Body(Rc<Flow>),
    Nothing,
}

pub(super) struct Call<'u> {
    callee: Option<Cursor<'u>>,
    known: Known,
    /// The object, then the arguments.
    passed: Vec<Passed<'u>>,
}

impl Call<'_> {
    fn returns_reference(&self) -> bool {
        self.callee.is_some_and(|callee| callee.ty().result().is_reference())
    }

    fn values(&self) -> Origins {
        self.passed[1..].iter().map(|it| it.value).collect()
    }

    fn places(&self) -> Origins {
        self.passed[1..].iter().map(|it| it.place).collect()
    }

    fn everything(&self) -> Origins {
        self.passed.iter().map(|it| it.place | it.value).collect::<Origins>().vague()
    }

    /// The callee's `origins`, in the caller's terms.
    fn translated(&self, origins: Origins) -> Origins {
        let translate = |(at, passed): (usize, &Passed)| {
            let (found, only) = (origins.of(at), |bit, it| if bit == 1 { it } else { Origins::NONE });
            only(found.address, passed.place | passed.value.vague())
                | only(found.contents, passed.value)
                | only(found.maybe, (passed.place | passed.value).vague())
        };
        self.passed.iter().take(MOST_OPERANDS).enumerate().map(translate).collect()
    }
}

impl<'u> Body<'_, 'u> {
    pub(super) fn call_place(&mut self, expression: Cursor<'u>) -> Origins {
        let callee = expression.referenced();
        if callee.is_some_and(|it| is_function(it) && !it.ty().result().is_reference()) {
            return Origins::NONE;
        }
        let call = self.call(expression);
        match &call.known {
            Known::Standard(name) if PASSES_ON.contains(&name.as_str()) => call.places(),
            Known::Copy => call.passed[0].place,
            _ => self.result(expression, &call),
        }
    }

    pub(super) fn call_value(&mut self, expression: Cursor<'u>) -> Origins {
        let call = self.call(expression);
        match &call.known {
            Known::Standard(name) if PASSES_ON.contains(&name.as_str()) => call.values(),
            _ if call.returns_reference() => self.result(expression, &call).vague(),
            _ => self.result(expression, &call),
        }
    }

    fn result(&mut self, expression: Cursor<'u>, call: &Call<'u>) -> Origins {
        let name = match &call.known {
            Known::Copy => return call.values(),
            Known::Body(flow) => return call.translated(flow.result),
            Known::Nothing => return call.everything(),
            Known::Standard(name) => name.as_str(),
        };
        let object = call.passed[0];
        match call.callee.map(Cursor::kind) {
            Some(CXCursor_Constructor) if is_standard_view(expression) => {
                let source = |it: &Passed| match it.expression {
                    Some(view) if is_pointer(view) || is_standard_view(view) => it.value,
                    Some(owner) if owner.ty().innermost() != owner.ty().canonical() => it.value,
                    Some(owner)
                        if owner.ty().canonical().kind() == CXType_Record || name == "reference_wrapper" =>
                    {
                        it.place
                    }
                    _ => Origins::NONE,
                };
                call.passed[1..].iter().map(source).collect()
            }
            // `vector<T *>(first, last)` keeps neither.
            Some(CXCursor_Constructor) if call.passed.len() > 2 && !["pair", "tuple"].contains(&name) => {
                call.everything()
            }
            Some(CXCursor_Constructor) => call.values(),
            _ if object.expression.is_some_and(is_standard_view) => object.value,
            // `weak.lock()` is an object of its own.
            _ if object.expression.is_some() && is_own_object(expression, call) => call.everything(),
            _ if object.expression.is_some() => object.place | object.value.vague(),
            _ if POINTS_AT.contains(&name) => call.places() | call.values().vague(),
            _ if name == "make_unique" || name == "make_shared" => self.made(expression, call),
            _ if WRAPS.contains(&name) => call.values(),
            _ => call.everything(),
        }
    }

    /// `make_unique<T>(x)` surely keeps the address of `x` if `T` has a member that points at its class.
    fn made(&mut self, expression: Cursor<'u>, call: &Call<'u>) -> Origins {
        let (dissector, model) = (&mut *self.bodies.dissector, self.bodies.model);
        let Some(Some(made)) = expression.ty().canonical().template_args().and_then(|it| it.first().copied())
        else {
            return call.everything();
        };
        let made = dissector.read(made, model);
        let kept = |passed: &Passed| {
            let (argument, ty) = passed.expression.map(|it| (it, it.ty().canonical()))?;
            let (target, origins) =
                if is_pointer(argument) { (ty.pointee(), passed.value) } else { (ty, passed.place) };
            let target = dissector.read(target, model);
            let is_class = dissector.anatomy[target].substance == Substance::Class;
            (is_class && dissector.anatomy[made].pointers.iter().any(|it| it.target == target))
                .then_some(origins)
        };
        call.passed[1..].iter().filter_map(kept).collect::<Origins>() | call.everything()
    }

    /// Stores what the callee keeps.
    pub(super) fn make_call(&mut self, expression: Cursor<'u>) {
        let call = self.call(expression);
        for (at, keeper) in call.passed.iter().enumerate() {
            let others = || {
                let others = call.passed.iter().enumerate().filter(|(other, _)| *other != at);
                others.map(|(_, it)| it.place | it.value).collect::<Origins>().vague()
            };
            let kept = match &call.known {
                Known::Body(flow) => flow.kept_by.get(at).map(|it| call.translated(*it)).unwrap_or_default(),
                _ if !keeper.is_mutable => continue,
                Known::Copy if at == 0 => call.values(),
                Known::Copy => continue,
                _ if keeper.expression.is_some_and(|it| !self.can_keep(it)) => continue,
                Known::Standard(name) if at == 0 && KEEPS.iter().any(|start| name.starts_with(start)) => {
                    let is_range = call.passed[1..]
                        .iter()
                        .filter_map(|it| it.expression)
                        .filter(|it| is_standard_view(*it))
                        .count()
                        > 1;
                    let built = if name.contains("emplace") { call.places().vague() } else { Origins::NONE };
                    if is_range { call.values().vague() } else { call.values() | built }
                }
                Known::Standard(_) => call.passed.iter().map(|it| it.value).collect::<Origins>().vague(),
                Known::Nothing => others(),
            };
            match keeper.expression {
                _ if kept == Origins::NONE => {}
                Some(pointer) if is_pointer(pointer) && at > 0 => self.store_at(pointer, keeper.value, kept),
                Some(target) => self.store_at(target, keeper.place, kept),
                None if keeper.place == THIS => self.flow.kept_by[0] |= kept,
                None => {}
            }
        }
        match &call.known {
            Known::Body(flow) => self.flow.escaped |= call.translated(flow.escaped).certain(),
            // One stream now leads to another, and no member shows that.
            Known::Standard(name)
                if name == "rdbuf" || name == "tie" && call.passed[0].expression.is_some() =>
            {
                self.flow.escaped |= call.values().certain()
            }
            _ => {}
        }
    }

    fn can_keep(&mut self, keeper: Cursor) -> bool {
        let ty = before_conversion(keeper).ty().canonical();
        self.carries_pointers(if is_pointer(keeper) { ty.pointee() } else { ty })
    }

    fn call(&mut self, expression: Cursor<'u>) -> Rc<Call<'u>> {
        if let Some(known) = self.calls.get(&expression) {
            return known.clone();
        }
        let callee = expression.referenced().filter(|it| is_function(*it));
        let mut arguments = expression.params();
        let is_method = |it: &Cursor| {
            ![CXCursor_FunctionDecl, CXCursor_Constructor].contains(&it.kind()) && !it.is_static()
        };
        let first = operands(expression).first().copied();
        let member =
            first.filter(|it| it.kind() == CXCursor_MemberRefExpr && it.referenced().is_none_or(is_function));
        let object = match (member, callee.filter(is_method)) {
            (Some(member), _) => Some(operands(member).first().copied()),
            // An operator's object is its first argument.
            (None, Some(_)) if !arguments.is_empty() => Some(Some(arguments.remove(0))),
            // libclang lists no arguments for `T(this)` in a template, and a function pointer is none.
            _ if callee.is_none() => {
                arguments = operands(expression);
                None
            }
            _ => None,
        };
        let object = object.map(|expression| Passed {
            expression,
            place: self.object(expression),
            value: expression.filter(|it| !is_pointer(*it)).map(|it| self.value(it)).unwrap_or_default(),
            is_mutable: callee.is_none_or(|it| !it.is_const()),
        });
        let mut passed = vec![object.unwrap_or_default()];
        let params = callee.map(|it| it.ty().canonical().params()).unwrap_or_default();
        for (at, argument) in arguments.into_iter().enumerate() {
            let param = params.get(at).map(|it| it.canonical());
            passed.push(Passed {
                expression: Some(argument),
                place: if param.is_none_or(|it| it.is_reference()) {
                    self.place(argument)
                } else {
                    Origins::NONE
                },
                value: self.value(argument),
                is_mutable: param.is_none_or(|it| it.is_address() && !it.pointee().is_const()),
            });
        }
        // With nothing of the caller's in the call, the callee's body cannot matter.
        let matters = passed.iter().any(|it| it.place | it.value != Origins::NONE);
        let known = callee.filter(|_| matters).map_or(Known::Nothing, |callee| self.known(callee));
        let call = Rc::new(Call { callee, known, passed });
        self.calls.insert(expression, call.clone());
        call
    }

    fn known(&mut self, callee: Cursor<'u>) -> Known {
        let name = callee.name();
        if callee.is_copy_constructor()
            || callee.is_move_constructor()
            || name == "operator=" && callee.is_defaulted()
        {
            Known::Copy
        } else if callee.is_standard()
            || callee
                .parent()
                .is_some_and(|class| ["__normal_iterator", "__wrap_iter"].contains(&class.name().as_str()))
        {
            Known::Standard(name)
        } else {
            // A lambda's body does not tell its captures from globals.
            let is_lambda =
                callee.parent().is_some_and(|class| class.ty().spelling().contains("(lambda at "));
            let flow = if callee.is_virtual() || is_lambda { None } else { self.bodies.flow(callee) };
            flow.map_or(Known::Nothing, Known::Body)
        }
    }
}

fn is_own_object(result: Cursor, call: &Call) -> bool {
    let ty = result.ty().canonical();
    let is_pair = ty.declaration().is_some_and(|class| class.name() == "pair");
    ty.kind() == CXType_Record && !call.returns_reference() && !is_standard_view(result) && !is_pair
}

fn is_function(cursor: Cursor) -> bool {
    [CXCursor_FunctionDecl, CXCursor_CXXMethod, CXCursor_Constructor, CXCursor_ConversionFunction]
        .contains(&cursor.kind())
}

/// Whether its type is one of the standard's that only points at something.
fn is_standard_view(expression: Cursor) -> bool {
    expression.ty().canonical().declaration().is_some_and(|class| {
        let name = class.name();
        let is_view = ["basic_string_view", "span", "reference_wrapper"].contains(&name.as_str())
            || name.contains("iterator")
            || name == "__wrap_iter";
        is_view && (class.is_standard() || name.starts_with("__"))
    })
}
