//! `operator<<` as text and `Display`.

use super::Lowering;
use super::signature::Terms;
use super::tokens::show;
use super::traits::invoke;
use crate::ir::*;
use crate::name::Space;
use quote::quote;

impl Lowering<'_> {
    /// `operator<<` on a stream becomes a function that gives the text, and `Display`.
    pub(super) fn write_printer(&mut self, operator: &Function) {
        let [stream, value] = &operator.params[..] else { return };
        let is_stream =
            stream.ty.referent().record().is_some_and(|id| self.api[id].head.qualified == "std::ostream");
        let name = match value.ty.referent().kind {
            TypeKind::Record(id, _) if self.api[id].kin.is_none() => &self.names.records[id.0],
            TypeKind::Enum(id) => &self.names.enums[id.0],
            _ => return,
        };
        if operator.operator() != Some("<<") || !is_stream || operator.receiver().is_some() {
            return;
        }
        let name = self.names.claim(Space::of_values(&operator.head.scope), &format!("{name}_to_string"));
        let print = self.callees(operator)[0].replace("$args", "pn_stream, $0");
        let callee =
            Callee::Expression(format!("pontoon::printed([&](std::ostream &pn_stream) {{ {print}; }})"));
        let function = Function {
            origin: Origin::Printer,
            params: vec![value.clone()],
            callee,
            instance: None,
            ..operator.clone()
        };
        let terms =
            Terms { is_vouched: self.vouched(operator), never_fails: false, roles: Some(Default::default()) };
        let Ok(bound) = self.write_function(&function, &name, &terms) else { return };
        let Some(call) = bound.call.as_ref().filter(|call| call.is_safe) else { return };
        let Some(operand) = self.operands(&call.args[0]).into_iter().find(|it| {
            it.is_local && !it.is_mutable && (it.is_reference || self.is_plain(value.ty.referent()))
        }) else {
            return;
        };
        let (this, text) = (&operand.bare, invoke(&bound, call, &[operand.pass_borrowed(quote!(self))]));
        if self.traits.claim(format!("Display {}", show(this))) {
            let item = quote! {
                impl ::core::fmt::Display for #this {
                    fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { ::core::fmt::Display::fmt(&#text, __out) }
                }
            };
            self.add_item(&operator.head.scope, item);
        }
    }
}
