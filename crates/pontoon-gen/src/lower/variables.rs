//! Variables, and the fields that only the shim can reach.

use quote::quote;

use super::aliases::Item;
use super::signature::Terms;
use super::tokens::show;
use super::{Lowering, Outcome, docs};
use crate::config::preset::Roles;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::skip::Skip;
use crate::name::Space;

/// Something that C or C++ can read and perhaps assign.
pub struct Place<'p> {
    pub head: &'p Head,
    pub ty: &'p Type,
    pub expression: String,
    /// Whether it is part of an object, which `$self` in the expression stands for.
    pub is_member: bool,
    pub is_addressable: bool,
    pub is_safe: bool,
    pub roles: Roles,
}

impl Lowering<'_> {
    pub(super) fn write_variable(&mut self, id: VariableId) {
        let variable = &self.api[id];
        let (head, name) = (&variable.head, self.names.variables[id.0].clone());
        let outcome = if head.is_selected() { self.variable_item(id, &name) } else { Ok(String::new()) };
        if outcome.is_ok() && head.is_selected() {
            self.out.bound.insert(Id::Variable(id));
            self.note_bound(head, Item::value(&head.scope, name));
        }
        let (kind, signature) = match &variable.value {
            _ if variable.is_macro => (Kind::Macro, head.doc.clone().unwrap_or_default()),
            Value::Symbol(_) | Value::Place => {
                (Kind::Variable, declarator(&variable.ty.spell(self.api), &head.qualified))
            }
            _ => (Kind::Constant, declarator(&variable.ty.spell(self.api), &head.qualified)),
        };
        self.report(head, kind, signature, outcome);
    }

    fn variable_item(&mut self, id: VariableId, name: &str) -> Outcome<String> {
        let variable = &self.api[id];
        let Variable { head, ty, value, is_macro, .. } = variable;
        head.confirmed()?;
        if let Some(owner) = head.scope.record {
            self.record_path(owner)?;
        }
        let is_incomplete = ty.record().is_some_and(|id| self.holding(id) == Holding::Incomplete);
        match value {
            Value::Symbol(symbol) if self.is_plain(ty) || is_incomplete => {
                return self.linked_variable(variable, name, symbol);
            }
            Value::Symbol(_) | Value::Place => {}
            _ => match self.write_constant(id, name) {
                Err(skip) if *is_macro || !self.api.is_cxx => return Err(skip),
                // A constant that is built at run time, or is an object, is read through the shim.
                Err(_) => {}
                written => return written,
            },
        }
        let expression = variable.spelling(self.api);
        let is_safe = ty.element().is_const && !ty.is_volatile;
        self.write_place(
            &Place {
                head,
                ty,
                expression,
                is_member: false,
                is_addressable: true,
                is_safe,
                roles: Roles::default(),
            },
            name,
        )
    }

    fn linked_variable(&mut self, variable: &Variable, name: &str, symbol: &str) -> Outcome<String> {
        let Variable { head, ty, .. } = variable;
        if self.library_of(head).is_some() {
            return Err(Skip::NeedsLinking);
        }
        let symbol = self.linkage.link_name(symbol)?;
        let (ident, rust, doc) = (
            ident(name),
            self.plain(ty).or_else(|_| self.pointee(ty))?,
            docs::attributes(head.doc.as_deref(), None),
        );
        let kind =
            if ty.element().is_const && !ty.is_volatile { quote!(safe static) } else { quote!(static mut) };
        self.add_item(
            &head.scope,
            quote!(unsafe extern "C" { #doc #[link_name = #symbol] pub #kind #ident: #rust; }),
        );
        Ok(format!("{kind} {}: {}", show(&self.member_path(&head.scope, name)), show(&rust)))
    }

    /// Writes the accessors of a place, and returns the getter's signature.
    pub(super) fn write_place(&mut self, place: &Place, name: &str) -> Outcome<String> {
        let Place { head, ty, expression, .. } = place;
        let space = Space::of_values(&head.scope);
        let (setter, mutable) = (
            self.names.claim(space.clone(), &format!("set_{name}")),
            self.names.claim(space, &format!("{name}_mut")),
        );
        let accessor = |origin, receiver, result: Type, expression: String| {
            let kind = if place.is_member { FunctionKind::Method(receiver) } else { FunctionKind::Free };
            let head = Head { doc: head.doc.clone().filter(|_| origin == Origin::Getter), ..(*head).clone() };
            Function::new(head, kind, origin, result, Callee::Expression(expression))
        };
        let terms = |roles: &Roles| Terms {
            is_vouched: place.is_safe,
            never_fails: true,
            roles: Some(roles.clone()),
        };

        let value = ty.referent();
        let is_array = matches!(value.kind, TypeKind::Array(..));
        let is_copied = self.is_plain(value) && !is_array || !place.is_addressable;
        let getter = match (is_copied, self.api.is_cxx) {
            (true, _) => {
                accessor(Origin::Getter, Receiver::Const, value.with_const(false), expression.clone())
            }
            (false, true) => accessor(
                Origin::Getter,
                Receiver::Const,
                value.with_const(true).reference(),
                expression.clone(),
            ),
            (false, false) => return Err(self.unsupported(value)),
        };
        let nullable = Roles { nullable: true, ..place.roles.clone() };
        let shown = self.write_function(&getter, name, &terms(&nullable))?.shown;
        if value.element().is_const || ty.is_reference() {
            return Ok(shown);
        }

        let is_object = value
            .record()
            .is_some_and(|id| self.api[id].kin.is_none() && self.holding(id) != Holding::Incomplete);
        if self.api.is_cxx && place.is_addressable && (!is_copied || is_object) {
            let lender = accessor(
                Origin::MutableGetter,
                Receiver::Mutable,
                value.clone().reference(),
                expression.clone(),
            );
            let outcome = self.write_function(&lender, &mutable, &terms(&Roles::default()));
            self.note_lack(head, &mutable, outcome);
        }
        // Assigning a view would leave it pointing at the argument.
        if !is_array && !self.owned(value).is_ok_and(|shape| shape.is_view) {
            let mut assign = accessor(
                Origin::Setter,
                Receiver::Mutable,
                TypeKind::Void.into(),
                format!("{expression} = $0"),
            );
            assign.params.push(Param {
                name: "value".into(),
                ty: value.clone(),
                spelling: String::new(),
                default: None,
            });
            // What a pointer field points at has to outlive the object, which only `'static` can promise.
            let kept = Roles { is_static: place.roles != Roles::default(), ..place.roles.clone() };
            let outcome = self.write_function(&assign, &setter, &terms(&kept));
            self.note_lack(head, &setter, outcome);
        }
        Ok(shown)
    }
}
