//! Follows the addresses of a function's operands through its inline body.
//!
//! The order of statements is ignored: a variable holds whatever is ever given to it. What cannot be followed
//! goes on as a `maybe`, which the contract then judges by the types.

mod calls;
mod expressions;

use std::collections::HashMap;
use std::rc::Rc;

use clang_sys::*;
use pontoon_shim::target::DataModel;

use super::anatomy::{Dissector, with_body};
use crate::clang::{Cursor, Ty};
use crate::model::ir::*;

/// How many calls deep bodies are read, and how deep an expression.
const DEEPEST_CALL: usize = 8;
const DEEPEST_EXPRESSION: usize = 48;

/// The flows that are known, by the USR of each function.
#[derive(Default)]
pub struct Flows(HashMap<String, Option<Rc<Flow>>>);

pub struct Bodies<'b> {
    pub flows: &'b mut Flows,
    pub dissector: &'b mut Dissector,
    pub model: DataModel,
    pub depth: usize,
}

impl Bodies<'_> {
    /// `None` if the headers do not show what a call runs.
    pub fn flow(&mut self, function: Cursor) -> Option<Rc<Flow>> {
        let usr = function.usr();
        if let Some(known) = self.flows.0.get(&usr) {
            return known.clone();
        }
        let (definition, _) = with_body(function).filter(|_| self.depth < DEEPEST_CALL)?;
        // A function that calls itself sees no body there.
        self.flows.0.insert(usr.clone(), None);
        let params = definition.params();
        let flow = (params.len() == function.params().len() && params.len() < MOST_OPERANDS).then(|| {
            let (flows, dissector) = (&mut *self.flows, &mut *self.dissector);
            let bodies = Bodies { flows, dissector, model: self.model, depth: self.depth + 1 };
            let flow = Body::new(bodies, definition, params).read(definition);
            Rc::new(if function.definition() == Some(definition) { flow } else { of_template(flow) })
        });
        self.flows.0.insert(usr, flow.clone());
        flow
    }
}

/// Where types are a template's parameters, a copy of a view looks like a copy of what it shows.
fn of_template(flow: Flow) -> Flow {
    let doubted = |it: Origins| Origins { contents: 0, maybe: it.maybe | it.contents, ..it };
    Flow {
        result: doubted(flow.result),
        kept_by: flow.kept_by.into_iter().map(doubted).collect(),
        escaped: doubted(flow.escaped),
    }
}

/// One body, while it is read.
struct Body<'b, 'u> {
    bodies: Bodies<'b>,
    params: Vec<Cursor<'u>>,
    /// What each local variable leads to.
    locals: Vec<(Cursor<'u>, Origins)>,
    /// The calls that this pass has read.
    calls: HashMap<Cursor<'u>, Rc<calls::Call<'u>>>,
    returns_reference: bool,
    nesting: usize,
    flow: Flow,
}

impl<'b, 'u> Body<'b, 'u> {
    fn new(bodies: Bodies<'b>, definition: Cursor<'u>, params: Vec<Cursor<'u>>) -> Self {
        let flow = Flow { kept_by: vec![Origins::NONE; params.len() + 1], ..Flow::default() };
        let returns_reference = definition.ty().result().is_reference();
        Self {
            bodies,
            params,
            locals: Vec::new(),
            calls: HashMap::new(),
            returns_reference,
            nesting: 0,
            flow,
        }
    }

    fn read(mut self, definition: Cursor<'u>) -> Flow {
        let children = definition.children();
        // A loop can use a variable before the line that fills it.
        for _ in 0..3 {
            let before = self.locals.clone();
            self.calls.clear();
            for (at, &child) in children.iter().enumerate().filter(|(_, it)| it.kind() != CXCursor_ParmDecl) {
                if child.is_expression() {
                    let member = children[..at].last().filter(|it| it.kind() == CXCursor_MemberRef);
                    let given = self.given(member.map_or(child.ty(), |it| it.ty()), child);
                    self.flow.kept_by[0] |= given;
                }
                self.visit(child);
            }
            if self.locals == before {
                break;
            }
        }
        if definition.kind() == CXCursor_Constructor {
            self.flow.result = std::mem::take(&mut self.flow.kept_by[0]);
        }
        self.flow
    }

    fn visit(&mut self, root: Cursor<'u>) {
        let mut unvisited = vec![(root, false)];
        while let Some((node, is_in_lambda)) = unvisited.pop() {
            let children = node.children();
            match (node.kind(), &children[..]) {
                (CXCursor_ReturnStmt, &[value]) if !is_in_lambda => {
                    let returned = if self.returns_reference { self.place(value) } else { self.value(value) };
                    self.flow.result |= returned;
                }
                (CXCursor_VarDecl, _) => self.declare(node),
                (CXCursor_CXXForRangeStmt, &[variable, range, ..]) => {
                    let elements = (self.place(range) | self.value(range)).vague();
                    *self.local(variable) |= elements;
                }
                (CXCursor_BinaryOperator, &[left, right])
                    if node.binary_operator() == CXBinaryOperator_Assign =>
                {
                    let value = self.value(right);
                    self.store(left, value);
                }
                (CXCursor_CallExpr, _) => self.make_call(node),
                (CXCursor_CXXNewExpr, _) => self.construct_in_place(node),
                _ => {}
            }
            let is_in_lambda = is_in_lambda || node.kind() == CXCursor_LambdaExpr;
            unvisited.extend(children.into_iter().rev().map(|child| (child, is_in_lambda)));
        }
    }

    /// `new (buffer) T(..)` fills the buffer.
    fn construct_in_place(&mut self, expression: Cursor<'u>) {
        let (buffers, rest): (Vec<_>, Vec<_>) =
            expressions::operands(expression).into_iter().partition(|it| expressions::is_pointer(*it));
        let made = rest.into_iter().map(|it| self.value(it)).collect::<Origins>().vague();
        for buffer in buffers.into_iter().filter(|_| made != Origins::NONE) {
            let place = self.value(buffer);
            self.store_at(buffer, place, made);
        }
    }

    fn declare(&mut self, variable: Cursor<'u>) {
        let Some(value) = variable.initializer() else { return };
        let given = self.given(variable.ty(), value);
        if variable.is_global() {
            self.flow.escaped |= given.certain();
        } else if given != Origins::NONE {
            *self.local(variable) |= given;
        }
    }

    /// What a variable or a member of the type leads to, once it is initialised with `value`.
    fn given(&mut self, ty: Ty, value: Cursor<'u>) -> Origins {
        if ty.is_reference() { self.place(value) } else { self.value(value) }
    }

    fn local(&mut self, variable: Cursor<'u>) -> &mut Origins {
        let known = self.locals.iter().position(|(it, _)| *it == variable);
        let at = known.unwrap_or_else(|| {
            self.locals.push((variable, Origins::NONE));
            self.locals.len() - 1
        });
        &mut self.locals[at].1
    }

    /// Puts a value into what the expression `target` names, or into what it points at.
    fn store(&mut self, target: Cursor<'u>, value: Origins) {
        if value != Origins::NONE {
            let place = self.place(target);
            self.store_at(target, place, value);
        }
    }

    fn store_at(&mut self, target: Cursor<'u>, place: Origins, value: Origins) {
        match root_variable(target) {
            Some(variable) if variable.kind() == CXCursor_VarDecl && variable.is_global() => {
                self.flow.escaped |= value.certain()
            }
            Some(variable) if !variable.ty().is_reference() => *self.local(variable) |= value,
            None if place == Origins::NONE && starts_with_accessor(target) => {
                self.flow.escaped |= value.certain()
            }
            _ => {}
        }
        for keeper in (0..self.flow.kept_by.len()).filter(|keeper| place.any() >> keeper & 1 == 1) {
            let is_pointer = || keeper > 0 && self.params[keeper - 1].ty().is_address();
            let found = place.of(keeper);
            if found.address == 1 || found.contents == 1 && is_pointer() {
                self.flow.kept_by[keeper] |= value;
            } else {
                self.flow.kept_by[keeper] |= value.vague();
                // A list that links its own nodes keeps nothing of the caller's.
                let others = !(1 << keeper);
                self.flow.escaped |=
                    Origins { address: value.address & others, contents: value.contents & others, maybe: 0 };
            }
        }
    }

    fn carries_pointers(&mut self, ty: Ty) -> bool {
        self.bodies.dissector.carries_pointers(ty, self.bodies.model)
    }
}

/// The variable that an expression starts with, as `a` in `a.b()[0]->c`.
fn root_variable(expression: Cursor) -> Option<Cursor> {
    let is_variable = |it: &Cursor| [CXCursor_VarDecl, CXCursor_ParmDecl].contains(&it.kind());
    let names = |it: &Cursor| [CXCursor_DeclRefExpr, CXCursor_MemberRefExpr].contains(&it.kind());
    leftmost(expression).find_map(|it| names(&it).then(|| it.referenced().filter(is_variable)).flatten())
}

/// Whether it starts with a function that gives an address, as `Registry::instance().first` does.
fn starts_with_accessor(expression: Cursor) -> bool {
    let first = leftmost(expression).filter(|it| it.kind() == CXCursor_CallExpr).last();
    first.and_then(Cursor::referenced).is_some_and(|callee| callee.ty().result().is_address())
}

pub fn leftmost(expression: Cursor) -> impl Iterator<Item = Cursor> {
    std::iter::successors(Some(expression), |it| it.children().into_iter().find(|it| it.is_expression()))
}
