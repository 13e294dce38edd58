//! Holders: classes that only wrap a `std::shared_ptr`, and construct and stand for what it points at.

use super::functions;
use crate::contract::Contract;
use crate::lower::{Context, Output};
use crate::model::ir::*;
use crate::plan::{Form, Forward, Invocation, Item, Trait, TraitImpl};

/// The held class's constructors, a copy, and `Deref`.
pub fn plan(cx: &Context, out: &mut Output, id: RecordId, held: RecordId) {
    let Some(names) = &cx.names.classes[id.0].holder else { return };
    let (holder, scope, qualifier) =
        (&cx.api[id].head, cx.api[id].inner_scope(id), cx.wrappers.qualifier(id));
    for (member, name, builder) in &names.constructors {
        let declared = &cx.api[*member];
        let function = Function {
            head: Head { scope: scope.clone(), ..declared.head.clone() },
            result: id.into(),
            callee: Callee::Expression(format!(
                "{qualifier}(std::make_shared<{}>($args))",
                cx.api[held].spelling
            )),
            ..declared.clone()
        };
        let outcome =
            functions::plan(cx, out, function, cx.contracts.function(*member), name, builder.as_ref());
        out.note_lack(holder, name, outcome);
    }
    let mut getter = |name: &str, doc: &str, result: Type, expression: String| {
        let head = Head {
            qualified: holder.qualified.clone(),
            doc: Some(doc.into()),
            scope: scope.clone(),
            ..Head::default()
        };
        let (kind, callee) = (FunctionKind::Method(Receiver::Const), Callee::Expression(expression));
        let function = Function::new(head, kind, Origin::Getter, result, callee);
        let contract = Contract::harmless(&function);
        functions::plan(cx, out, function, &contract, name, None)
    };
    _ = getter(
        &names.share,
        "// Another holder of the same object.",
        id.into(),
        format!("{qualifier}($self)"),
    );
    let object = Type::from(held).with_const(true).reference();
    let lent = getter(&names.held, "// The object that it holds.", object, "*$self".into());
    let (Ok(Form::Function(callee)), Ok(this), Ok(target)) =
        (lent, cx.types.record_path(id), cx.types.record_path(held))
    else {
        return;
    };
    // A `shared` holder would give a copy.
    if callee.call.is_safe() && callee.call.result.rust.borrows() && !target.has_views() {
        let invocation = Invocation { callee, args: vec![Forward::Same] };
        out.add_item(
            &holder.scope,
            Item::Impl(Box::new(TraitImpl { r#trait: Trait::Deref(target), this, invocation })),
        );
    }
}
