//! What C++ can do with a class that has no function of its own.

use super::Lowering;
use super::signature::Terms;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::name::Space;

impl Lowering<'_> {
    pub(super) fn write_helpers(&mut self, id: RecordId) {
        self.write_iterators(id);
        self.write_into_shared(id);
    }

    fn write_iterators(&mut self, id: RecordId) {
        let api = self.api;
        let ends: Vec<&Function> = self
            .members_of(Some(id))
            .into_iter()
            .map(|it| &api[it])
            .filter(|it| {
                ["begin", "end"].contains(&it.head.name.as_str())
                    && it.params.is_empty()
                    && it.access == Access::Public
            })
            .collect();
        let is_vouched = ends.iter().all(|it| self.vouched(it));
        for (element, (wanted, receiver)) in
            api[id].elements.iter().zip([("iter", Receiver::Const), ("iter_mut", Receiver::Mutable)])
        {
            let (Some(element), Some(begin)) = (element, ends.iter().find(|it| it.head.is_selected())) else {
                continue;
            };
            let name = self.names.claim(Space::Members(id), wanted);
            let head =
                Head { doc: Some("// The elements from `begin()` to `end()`.".into()), ..begin.head.clone() };
            let function = Function::new(
                head,
                FunctionKind::Method(receiver),
                Origin::Iterator,
                element.clone(),
                Callee::Expression("$self".into()),
            );
            if let Ok(bound) = self.write_function(
                &function,
                &name,
                &Terms { is_vouched, never_fails: true, roles: Some(Default::default()) },
            ) {
                self.write_traits(&function, &bound);
            }
        }
    }

    fn write_into_shared(&mut self, id: RecordId) {
        let api = self.api;
        let shares = |record: &&Record| {
            record.instance.as_ref().is_some_and(|it| {
                it.template == "std::shared_ptr" && it.args[0].ty.as_ref().and_then(Type::record) == Some(id)
            })
        };
        let Some(pointer) =
            api.records.iter().position(|record| shares(&record)).filter(|_| !self.class(id).is_borrowing)
        else {
            return;
        };
        let (class, name) = (
            Type::from(TypeKind::Record(id, Vec::new())),
            self.names.claim(Space::Members(id), "into_shared"),
        );
        let doc = Some("// Moves a value into a new `std::shared_ptr`.".to_owned());
        let head = Head {
            name: name.clone(),
            qualified: format!("std::make_shared<{}>", api[id].head.qualified),
            doc,
            scope: Scope { record: Some(id), ..api[id].head.scope.clone() },
            ..Head::default()
        };
        let is_boxed = self.holding(id) == Holding::Opaque;
        let ty = if is_boxed { TypeKind::Pointer(Box::new(class.clone())).into() } else { class.clone() };
        let make = if is_boxed {
            format!("std::shared_ptr<{}>($0)", api[id].spelling)
        } else {
            format!("std::make_shared<{}>($0)", api[id].spelling)
        };
        let mut function = Function::new(
            head,
            FunctionKind::Free,
            Origin::Helper,
            TypeKind::Record(RecordId(pointer), vec![class]).into(),
            Callee::Expression(make),
        );
        function.params.push(Param {
            name: "value".into(),
            ty,
            spelling: api[id].head.qualified.clone(),
            default: None,
        });
        let roles = crate::config::preset::Roles { owned: is_boxed, ..Default::default() };
        if self.class(id).is_ownable {
            _ = self.write_function(
                &function,
                &name,
                &Terms { is_vouched: true, never_fails: true, roles: Some(roles) },
            );
        }
    }
}
