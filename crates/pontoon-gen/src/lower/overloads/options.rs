//! The setters of a default argument's class, on the builder of the call.
//!
//! ```cpp
//! Loss mse_loss(const Tensor &x, const Options &options = {});     // `mse_loss_with(&x).reduction(kSum)`
//! ```

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::Bound;
use crate::lower::items::helpers::hidden;
use crate::lower::{Context, Output};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::{is_usable, spell};
use crate::model::rust_type::{Library, Lifetime, RustType};
use crate::plan::{Builder, Callable, Options, Parameter};

/// How the name of a class of options ends, or that of its parameter.
const ENDINGS: [&str; 7] = ["options", "opts", "params", "parameters", "config", "settings", "flags"];

/// The setters of each class, by the name that C++ gives the method or the field.
pub struct Setters(HashMap<RecordId, BTreeMap<String, Rc<Callable>>>);

impl Setters {
    pub fn new(cx: &Context, bound: &[Bound]) -> Self {
        let mut all: HashMap<_, BTreeMap<String, Rc<Callable>>> = HashMap::new();
        for Bound { callable, .. } in bound.iter().filter(|it| is_setter(&it.callable)) {
            let head = &callable.function.head;
            let (Some(owner), name) = (head.scope.record, spell(&head.name)) else { continue };
            let rank = |it: &Callable| (!cx.setup.preset.renames(&it.function), it.path.name.len());
            let known = all.entry(owner).or_default().entry(name).or_insert_with(|| callable.clone());
            if rank(callable) < rank(known) {
                *known = callable.clone();
            }
        }
        Self(all)
    }

    /// For the last default argument that is a class of options.
    pub fn plan(&self, cx: &Context, out: &mut Output, builder: &Builder) -> Option<Options> {
        let (call, function) = (&builder.call, &builder.plain.function);
        let is_options = |&at: &usize| {
            let class = call.args[at].ty.referent().record().filter(|id| self.0.contains_key(id));
            let names = class.iter().flat_map(|&id| [&cx.api[id].head.name, &function.params[at].name]);
            names
                .map(|name| name.to_lowercase())
                .any(|name| ENDINGS.iter().any(|it| name.trim_end_matches('_').ends_with(it)))
        };
        let at = (call.required..call.args.len()).rfind(is_options)?;
        let (arg, id) = (&call.args[at], call.args[at].ty.referent().record()?);
        let (class, path) = (cx.types.class(id), cx.types.record_path(id).ok()?);
        let is_held = matches!(arg.fit, Some(Parameter::Ref(_)))
            || matches!(arg.shape.rust, RustType::Library(Library::Held, ..));
        let is_owned =
            [path.clone(), Library::Owned.of(path.clone())].iter().any(|it| it.is_same(&arg.shape.rust));
        let can_copy = class.holding == Holding::Plain || out.traits.clones(&path);
        if class.has_lifetime || arg.shape.is_raw || !(is_owned || is_held && can_copy) {
            return None;
        }
        let written = arg
            .default
            .as_ref()?
            .respelled
            .as_ref()
            .filter(|it| it.private_members.is_empty() && it.hidden.is_empty())?;
        let expression = format!("pontoon::As<{}>::from({})", cx.api[id].spelling, written.expression);
        let default = hidden(cx, out, "default", Vec::new(), id.into(), expression).ok()?;
        let is_free = |name: &String| {
            is_usable(name)
                && name != "call"
                && call.optional_args().iter().all(|it| it.setter.as_ref() != Some(name))
        };
        let setters =
            self.0[&id].iter().filter(|(name, _)| is_free(name)).map(|(name, it)| (name.clone(), it.clone()));
        Some(Options { at, default, borrowed: is_held.then_some(class.holding), setters: setters.collect() })
    }
}

/// Whether it takes one value, and gives its object back or a changed copy of that.
fn is_setter(Callable { function, call, .. }: &Callable) -> bool {
    let [value] = &call.args[..] else { return false };
    let gives_own_class = function.result.referent().record() == function.head.scope.record;
    let is_copy = !call.changes_object() && !function.result.is_reference();
    let takes_own_class = value.ty.referent().record() == function.head.scope.record;
    (call.chains || gives_own_class && (call.changes_object() || is_copy))
        && call.object.is_some()
        && call.required == 1
        && call.is_safe()
        && call.adapters.is_empty()
        && !takes_own_class
        && value.borrow == Lifetime::Elided
        && !value.shape.rust.mentions(Lifetime::Open)
}
