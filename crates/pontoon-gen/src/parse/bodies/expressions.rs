//! What an expression leads to: by where it lies, and by the pointers that its value has.

use clang_sys::*;

use super::{Body, DEEPEST_EXPRESSION};
use crate::clang::{Cursor, Ty};
use crate::model::ir::Origins;

pub(super) const THIS: Origins = Origins { address: 1, ..Origins::NONE };
const ANYWHERE: Origins = Origins { maybe: u64::MAX, ..Origins::NONE };

pub(super) fn operands(expression: Cursor) -> Vec<Cursor> {
    let mut children = expression.children();
    children.retain(|child| child.is_expression());
    children
}

pub(super) fn is_pointer(expression: Cursor) -> bool {
    expression.ty().canonical().kind() == CXType_Pointer
}

/// Whether it names one of `auto [a, b]`, whose value libclang does not show.
fn is_binding(name: Cursor) -> bool {
    name.referenced().is_some_and(|it| it.kind() == CXCursor_UnexposedDecl)
}

/// A pointer as it was before it became a `void *`.
pub(super) fn before_conversion(pointer: Cursor) -> Cursor {
    match operands(pointer)[..] {
        [inner] if pointer.kind() == CXCursor_UnexposedExpr && is_pointer(inner) => before_conversion(inner),
        _ => pointer,
    }
}

impl<'u> Body<'_, 'u> {
    /// What the address of an lvalue leads to.
    pub(super) fn place(&mut self, expression: Cursor<'u>) -> Origins {
        self.nested(|body| match (expression.kind(), &operands(expression)[..]) {
            (CXCursor_DeclRefExpr, _) if is_binding(expression) => ANYWHERE,
            (CXCursor_DeclRefExpr, _) => match expression.referenced().filter(|it| it.ty().is_reference()) {
                Some(variable) => body.variable(variable, |bit| Origins { address: bit, ..Origins::NONE }),
                None => Origins::NONE,
            },
            (CXCursor_MemberRefExpr, object) => match expression.referenced() {
                Some(member) if member.kind() == CXCursor_VarDecl => Origins::NONE,
                Some(member) if member.ty().is_reference() => body.read_from(expression),
                _ => body.object(object.first().copied()),
            },
            (CXCursor_UnaryOperator, &[pointer]) if expression.unary_operator() == CXUnaryOperator_Deref => {
                body.value(pointer)
            }
            (CXCursor_ArraySubscriptExpr, &[array, _]) if is_pointer(array) => body.value(array),
            (CXCursor_ArraySubscriptExpr, &[array, _]) => body.place(array) | body.value(array).vague(),
            (CXCursor_CallExpr, _) => body.call_place(expression),
            (CXCursor_ConditionalOperator, [_, branches @ ..]) => {
                branches.iter().map(|&it| body.place(it)).collect()
            }
            (CXCursor_LambdaExpr | CXCursor_InitListExpr | CXCursor_CXXNewExpr, _) => Origins::NONE,
            (_, parts) => parts.iter().map(|&part| body.place(part)).collect(),
        })
    }

    /// What the pointers in a value lead to.
    pub(super) fn value(&mut self, expression: Cursor<'u>) -> Origins {
        let ty = expression.ty().canonical();
        if ty != ty.innermost() && expression.kind() != CXCursor_InitListExpr {
            // An array stands for its address, or is copied into an `initializer_list`.
            return self.place(expression) | self.contents(expression).vague();
        }
        self.contents(expression)
    }

    fn contents(&mut self, expression: Cursor<'u>) -> Origins {
        let ty = expression.ty().canonical();
        // In a template, a list of initialisers has no type.
        let is_untyped = [CXType_Void, CXType_Invalid].contains(&ty.kind());
        if !is_untyped && !self.carries_pointers(ty) {
            return Origins::NONE;
        }
        self.nested(|body| match (expression.kind(), &operands(expression)[..]) {
            (CXCursor_CXXThisExpr, _) => THIS,
            (CXCursor_DeclRefExpr, _) if is_binding(expression) => ANYWHERE,
            (CXCursor_DeclRefExpr, _) => match expression.referenced() {
                Some(variable) if variable.kind() == CXCursor_VarDecl && variable.ty().is_reference() => {
                    body.variable(variable, |_| Origins::NONE).vague()
                }
                Some(variable) => body.variable(variable, |bit| Origins { contents: bit, ..Origins::NONE }),
                None => Origins::NONE,
            },
            (CXCursor_MemberRefExpr, _) => body.read_from(expression),
            (CXCursor_UnaryOperator, &[operand]) => match expression.unary_operator() {
                CXUnaryOperator_AddrOf => body.place(operand) | body.value(operand).vague(),
                CXUnaryOperator_Deref => body.value(operand).vague(),
                _ => body.value(operand),
            },
            (CXCursor_ArraySubscriptExpr, &[array, _]) => (body.place(array) | body.value(array)).vague(),
            (CXCursor_CallExpr, _) => body.call_value(expression),
            (CXCursor_LambdaExpr, _) => body.captures(expression),
            (CXCursor_ConditionalOperator, [_, branches @ ..]) => {
                branches.iter().map(|&it| body.value(it)).collect()
            }
            (CXCursor_InitListExpr, parts) if !is_untyped => {
                let fields = if ty.kind() == CXType_Record { ty.fields() } else { Vec::new() };
                let given =
                    |(at, &part)| body.element(fields.get::<usize>(at).map_or(ty, |it| it.ty()), part);
                parts.iter().enumerate().map(given).collect()
            }
            (CXCursor_UnaryExpr, _) => Origins::NONE,
            // Nothing tells which constructor gets these.
            (_, parts) if is_untyped => {
                parts.iter().map(|&part| body.value(part) | body.place(part).vague()).collect()
            }
            (_, parts) => parts.iter().map(|&part| body.value(part)).collect(),
        })
    }

    /// libclang shows braces as they are written, without the conversion in `Token{text}`.
    fn element(&mut self, ty: Ty, part: Cursor<'u>) -> Origins {
        let bare = |ty: Ty| ty.innermost().unqualified().spelling();
        let is_converted = bare(ty) != bare(part.ty()) && !is_pointer(part);
        self.given(ty, part) | if is_converted { self.place(part).vague() } else { Origins::NONE }
    }

    /// Where the object lies whose member is named. Without an `expression` it is `this`.
    pub(super) fn object(&mut self, expression: Option<Cursor<'u>>) -> Origins {
        match expression {
            None => THIS,
            Some(pointer) if is_pointer(pointer) => self.value(pointer),
            Some(object) => self.place(object),
        }
    }

    /// A pointer that is read from a member leads wherever the object's pointers do.
    fn read_from(&mut self, member: Cursor<'u>) -> Origins {
        let object = operands(member).first().copied();
        (self.object(object) | object.map(|it| self.value(it)).unwrap_or_default()).vague()
    }

    /// What a variable has been given. A parameter also has its `own` bit.
    fn variable(&self, variable: Cursor<'u>, own: fn(u64) -> Origins) -> Origins {
        let given = self.locals.iter().find(|(it, _)| *it == variable).map(|(_, origins)| *origins);
        let param = self.params.iter().position(|param| *param == variable);
        given.unwrap_or_default() | param.map(|at| own(2 << at)).unwrap_or_default()
    }

    fn captures(&mut self, lambda: Cursor<'u>) -> Origins {
        // In a template, what it holds is not known yet.
        let closure = lambda.ty().canonical();
        if closure.size().is_some()
            && closure.fields().into_iter().all(|it| !self.carries_pointers(it.ty()))
            && !closure.fields().is_empty()
        {
            return Origins::NONE;
        }
        let tokens = Vec::from_iter(lambda.tokens().into_iter().map(|it| it.text).take_while(|it| it != "]"));
        let follows =
            |first: &str, second: &str| tokens.windows(2).any(|it| it[0] == first && it[1] == second);
        let is_default_reference =
            tokens.get(1).is_some_and(|it| it == "&") && tokens.get(2).is_none_or(|it| it == ",");
        let mut found = Origins::NONE;
        for part in lambda.descendants() {
            let is_member =
                || part.referenced().is_some_and(|it| it.kind() != CXCursor_VarDecl && !it.is_static());
            let is_this = part.kind() == CXCursor_CXXThisExpr
                || part.kind() == CXCursor_MemberRefExpr && operands(part).is_empty() && is_member();
            if is_this {
                found |= if follows("*", "this") { THIS.vague() } else { THIS };
            } else if part.kind() == CXCursor_DeclRefExpr {
                let is_reference = is_default_reference || follows("&", &part.name());
                found |= self.value(part) | if is_reference { self.place(part) } else { Origins::NONE };
            } else if part.kind() == CXCursor_VariableRef {
                // `[at = &value]`
                let initializer = part.referenced().and_then(Cursor::initializer);
                found |= initializer.map(|it| self.value(it)).unwrap_or_default();
            }
        }
        found
    }

    /// What is too deep to read can lead anywhere.
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Origins) -> Origins {
        if self.nesting == DEEPEST_EXPRESSION {
            return ANYWHERE;
        }
        self.nesting += 1;
        let found = read(self);
        self.nesting -= 1;
        found
    }
}
