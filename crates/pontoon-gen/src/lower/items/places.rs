//! The accessors of a variable or a field that only the shim can reach.

use super::functions;
use crate::config::preset::Roles;
use crate::contract::{Contract, Contracts};
use crate::lower::{Context, Outcome, Output};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::name::AccessorNames;
use crate::plan::Form;

/// Something that C or C++ can read and perhaps assign.
pub struct Place<'p> {
    pub head: &'p Head,
    pub ty: &'p Type,
    pub expression: String,
    /// Set if it is part of an object, which `$self` in the expression stands for.
    pub field: Option<&'p Field>,
    pub roles: Roles,
    pub is_thread_local: bool,
}

impl Place<'_> {
    fn accessor(&self, origin: Origin, result: Type, expression: String) -> Function {
        let receiver = if origin == Origin::Getter { Receiver::Const } else { Receiver::Mutable };
        let kind = if self.field.is_some() { FunctionKind::Method(receiver) } else { FunctionKind::Free };
        let head =
            Head { doc: self.head.doc.clone().filter(|_| origin == Origin::Getter), ..self.head.clone() };
        Function::new(head, kind, origin, result, Callee::Expression(expression))
    }

    fn plan(
        &self,
        cx: &Context,
        out: &mut Output,
        mut accessor: Function,
        roles: Roles,
        name: &str,
    ) -> Outcome<Form> {
        let class = self.head.scope.record.and_then(|id| cx.api[id].definition.as_ref());
        let placed =
            self.field.filter(|it| it.has_place() && class.is_some_and(|it| it.has_confirmed_offsets));
        accessor.shortcut = placed.map(|field| Shortcut::Field { offset: field.bit_offset / 8, body: None });
        let contract = Contract::generated(&accessor, Contracts::vouch_for_place(self.ty, self.field), roles);
        let reads_writable_field = accessor.origin == Origin::Getter
            && self.field.is_some()
            && !self.ty.referent().element().is_const;
        let contract = Contract { is_thread_local: self.is_thread_local, reads_writable_field, ..contract };
        functions::plan(cx, out, accessor, &contract, name, None)
    }
}

/// Returns the form of the `getter`. Without the names of the `others`, the place is only read.
pub fn plan(
    cx: &Context,
    out: &mut Output,
    place: &Place,
    getter: &str,
    others: Option<&AccessorNames>,
) -> Outcome<Form> {
    let Place { head, ty, expression, .. } = place;
    let value = ty.referent();
    if value.is_atomic() {
        return plan_atomic(cx, out, place, getter);
    }
    let is_array = matches!(value.kind, TypeKind::Array(..));
    let is_addressable = place.field.is_none_or(|field| field.bit_width.is_none());
    let is_copied = cx.contracts.is_plain(value) && !is_array || !is_addressable;
    let result = match (is_copied, cx.api.is_cxx) {
        (true, _) => value.with_const(false),
        (false, true) => value.with_const(true).reference(),
        (false, false) => return Err(cx.types.unsupported(value)),
    };
    let nullable = Roles { nullable: true, ..place.roles.clone() };
    let form =
        place.plan(cx, out, place.accessor(Origin::Getter, result, expression.clone()), nullable, getter)?;
    let Some(names) = others.filter(|_| !value.element().is_const && !ty.is_reference()) else {
        return Ok(form);
    };

    let is_object =
        value.record().is_some_and(|id| cx.api[id].kin.is_none()) && !cx.contracts.is_incomplete(value);
    let can_lend = cx.api.is_cxx && is_addressable && (!is_copied || is_object);
    if let Some(name) = names.lender.as_ref().filter(|_| can_lend) {
        let lender = place.accessor(Origin::MutableGetter, value.clone().reference(), expression.clone());
        let outcome = place.plan(cx, out, lender, Roles::default(), name);
        out.note_lack(head, name, outcome);
    }
    // Assigning a view would leave it pointing at the argument.
    if !is_array && !cx.shapes.owned(value).is_ok_and(|shape| shape.is_view) {
        let mut setter = place.accessor(Origin::Setter, TypeKind::Void.into(), format!("{expression} = $0"));
        setter.params.push(Param {
            name: "value".into(),
            ty: value.clone(),
            spelling: String::new(),
            default: None,
        });
        // What a pointer field points at has to outlive the object. Without a lifetime, only `'static` can promise that.
        let kept =
            Roles { is_static: place.roles != Roles::default() && !place.roles.kept, ..place.roles.clone() };
        let outcome = place.plan(cx, out, setter, kept, &names.setter);
        out.note_lack(head, &names.setter, outcome);
    }
    Ok(form)
}

/// One accessor serves to read and to write.
fn plan_atomic(cx: &Context, out: &mut Output, place: &Place, name: &str) -> Outcome<Form> {
    let (ty, owner) = (place.ty.referent(), place.field.and(place.head.scope.record));
    let align = owner.and_then(|id| cx.api[id].definition.as_ref()).map_or(u64::MAX, |it| it.align);
    let is_misaligned = place.field.is_some_and(|field| {
        let size = field.size / ty.element_count().unwrap_or(1).max(1);
        size == 0 || size > align || field.bit_offset / 8 % size != 0
    });
    if ty.is_const || is_misaligned {
        return Err(cx.types.unsupported(ty));
    }
    // Nothing may change under a `&` to a `Copy` struct.
    let is_in_plain = owner.is_some_and(|id| cx.contracts.holding(id) == Holding::Plain);
    let origin = if is_in_plain { Origin::MutableGetter } else { Origin::Getter };
    let result = ty.with_const(!is_in_plain).reference();
    let accessor = place.accessor(origin, result, place.expression.clone());
    place.plan(cx, out, accessor, Roles::default(), name)
}
