//! Holders: classes that only wrap a `std::shared_ptr`, and construct and stand for what it points at.

use quote::quote;

use super::Lowering;
use super::functions::Bound;
use super::signature::Terms;
use super::traits::invoke;
use crate::model::ir::*;
use crate::name::Space;

impl Lowering<'_> {
    /// The held class's constructors, a copy, and `Deref`.
    pub(super) fn write_holder(&mut self, id: RecordId, held: RecordId) {
        let api = self.api;
        let scope = Scope { record: Some(id), ..api[id].head.scope.clone() };
        let make = format!("{}(std::make_shared<{}>($args))", self.qualifier(id), api[held].spelling);
        for member in self.members_of(Some(held)) {
            let declared = &api[member];
            let is_usual = matches!(declared.origin, Origin::Declared | Origin::DefaultedConstructor { .. });
            let is_offered = declared.access == Access::Public && declared.head.is_selected();
            if !declared.is_constructor() || !is_usual || !is_offered {
                continue;
            }
            let terms = self.terms(declared);
            let name = self.names.claim(Space::Members(id), &self.names.functions[member.0].clone());
            let function = Function {
                head: Head { scope: scope.clone(), ..declared.head.clone() },
                result: TypeKind::Record(id, Vec::new()).into(),
                callee: Callee::Expression(make.clone()),
                ..declared.clone()
            };
            let outcome = self.write_function(&function, &name, &terms);
            self.note_lack(&api[id].head, &name, outcome);
        }
        let (own, held_type) =
            (TypeKind::Record(id, Vec::new()), Type::from(TypeKind::Record(held, Vec::new())));
        let copy = format!("{}($self)", self.qualifier(id));
        self.write_own_method(&scope, "share", "// Another holder of the same object.", own.into(), copy);
        let result = held_type.with_const(true).reference();
        if let Some(getter) =
            self.write_own_method(&scope, "held", "// The object that it holds.", result, "*$self".into())
        {
            self.write_holder_deref(id, held, &getter);
        }
    }

    fn write_own_method(
        &mut self,
        scope: &Scope,
        name: &str,
        doc: &str,
        result: Type,
        expression: String,
    ) -> Option<Bound> {
        let qualified = self.api[scope.record?].head.qualified.clone();
        let head = Head { qualified, doc: Some(doc.into()), scope: scope.clone(), ..Head::default() };
        let (kind, callee) = (FunctionKind::Method(Receiver::Const), Callee::Expression(expression));
        let name = self.names.claim(Space::of_values(scope), name);
        let terms = Terms { is_vouched: true, never_fails: true, roles: Some(Default::default()) };
        self.write_function(&Function::new(head, kind, Origin::Getter, result, callee), &name, &terms).ok()
    }

    fn write_holder_deref(&mut self, id: RecordId, held: RecordId, getter: &Bound) {
        let (Ok(path), Ok(target), Some(call)) = (self.record_path(id), self.record_path(held), &getter.call)
        else {
            return;
        };
        // A `shared` holder would give a copy.
        if !call.is_safe || !call.result.rust.borrows() {
            return;
        }
        let body = invoke(getter, call, &[quote!(self)]);
        let item = quote! {
            impl ::core::ops::Deref for #path {
                type Target = #target;
                #[inline] fn deref(&self) -> &#target { #body }
            }
        };
        self.add_item(&self.api[id].head.scope, item);
    }
}
