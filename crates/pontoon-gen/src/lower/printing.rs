//! `operator<<` as text and `Display`.

use super::Lowering;
use super::operands::Operand;
use super::operators::require_local;
use super::signature::Terms;
use super::traits::{Header, Offered, Omission, Target, offer_each};
use crate::model::ir::*;
use crate::name::Space;
use quote::quote;

impl Lowering<'_> {
    /// `operator<<` on a stream becomes a function that gives the text, and `Display`.
    /// `None` for any other function.
    pub(super) fn write_printer(&mut self, operator: &Function) -> Option<Offered> {
        let [stream, value] = &operator.params[..] else { return None };
        let is_stream =
            stream.ty.referent().record().is_some_and(|id| self.api[id].head.qualified == "std::ostream");
        let name = match value.ty.referent().kind {
            TypeKind::Record(id, _) if self.api[id].kin.is_none() => &self.names.records[id.0],
            TypeKind::Enum(id) => &self.names.enums[id.0],
            _ => return None,
        };
        if operator.operator() != Some("<<") || !is_stream || operator.receiver().is_some() {
            return None;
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
        let Ok(bound) = self.write_function(&function, &name, &terms) else {
            return Some(Err(Omission { name: "Display", because: "it cannot print into a string" }));
        };
        let Some(call) = bound.call.as_ref().filter(|call| call.is_safe) else { return Some(Ok(())) };
        let target = Target { function: operator, bound: &bound, call };
        let operands = self.operands(&call.args[0]);
        Some(offer_each("Display", &operands, |operand| self.offer_display(operand, &target)))
    }

    fn offer_display(&mut self, operand: &Operand, target: &Target) -> Offered {
        let name = "Display";
        let value = operand.pass_shared(quote!(self));
        let value = value.ok_or(Omission { name, because: "it moves or may change what it prints" })?;
        require_local(name, &[operand])?;
        let (this, text) = (&operand.bare, target.invoke(&[value]));
        let item = quote! {
            impl ::core::fmt::Display for #this {
                fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Display::fmt(&#text, __out)
                }
            }
        };
        self.traits.offer(Header::new(name, this), target.candidate(operand.rank, item));
        Ok(())
    }
}
