//! Bases that point into the class that derives from them.
//!
//! ```cpp
//! class Document : public Node { public: ~Document(); };   // `document.next()` borrows the document
//! ```
//!
//! `Deref` would have to name one lifetime for the base. So each of its methods is bound again, on the class.

use super::{functions, helpers};
use crate::contract::{Contract, Half};
use crate::lower::{Context, Output, traits};
use crate::model::ir::*;
use crate::plan::Form;

pub fn plan(cx: &Context, out: &mut Output, id: RecordId) {
    let (names, scope) = (&cx.names.classes[id.0].adopted, cx.api[id].inner_scope(id));
    for (member, name, builder) in names.methods.iter().filter(|it| cx.trimming.keeps_function(it.0)) {
        let declared = &*cx.contracts.function(*member).called(&cx.api[*member]);
        let base = declared.head.scope.record.map(|base| &cx.api[base].spelling);
        let (Some(base), Some(receiver), Ok(())) = (base, declared.receiver(), declared.head.confirmed())
        else {
            continue;
        };
        let object = format!("static_cast<{base} {}>($self)", receiver.spelling());
        let function = Function {
            head: Head { scope: scope.clone(), ..declared.head.clone() },
            callee: Callee::Expression(cx.wrappers.callees(declared)[0].replace("$self", &object)),
            ..declared.clone()
        };
        let half = cx.contracts.is_split(*member).then_some(Half::Reading);
        let acts_as_handle = cx.contracts.lifetimes().acts_through_handle(declared);
        let contract = Contract { half, acts_as_handle, ..cx.contracts.function(*member).clone() };
        let outcome = functions::plan(cx, out, function, &contract, name, builder.as_ref());
        if let (Some(Form::Function(callable)), Some("[]")) =
            (out.note_lack(&cx.api[id].head, name, outcome), declared.operator())
        {
            traits::offer(cx, out, None, &callable);
        }
    }
    if let Some((range, iterators)) = &names.iterators {
        helpers::plan_iterators(cx, out, id, *range, iterators);
    }
}
