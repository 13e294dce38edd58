//! Pairing the declarations of two reports, and judging each difference.

use std::collections::{BTreeMap, HashMap};

use pontoon_gen::report::{Declaration, Kind, Report, Status};
use serde::Serialize;

use super::form::{Form, optional_params, unqualified};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Added,
    Removed,
    Changed,
}

#[derive(Serialize)]
pub struct Change<'r> {
    pub name: &'r str,
    pub change: Action,
    /// Why callers can break, if they can.
    pub breaks: Option<String>,
    pub old: Option<&'r Declaration>,
    pub new: Option<&'r Declaration>,
}

type Pair<'r> = (Option<&'r Declaration>, Option<&'r Declaration>);

/// Whether an old and a new declaration are the same one.
type Test<'t> = &'t dyn Fn(&Declaration, &Declaration) -> bool;

fn rust(entry: &Declaration) -> Option<&str> {
    if let Status::Bound { rust } = &entry.status { Some(rust) } else { None }
}

/// One version of the bindings.
struct Side<'r> {
    by_name: BTreeMap<&'r str, Vec<&'r Declaration>>,
    by_path: HashMap<String, Vec<Form>>,
}

impl<'r> Side<'r> {
    fn new(report: &'r Report) -> Self {
        let mut side = Self { by_name: BTreeMap::new(), by_path: HashMap::new() };
        report.declarations.iter().for_each(|entry| side.by_name.entry(&entry.name).or_default().push(entry));
        // Other names come last, when what they name is known.
        let (others, own): (Vec<_>, Vec<_>) = report
            .declarations
            .iter()
            .partition(|entry| rust(entry).is_some_and(|it| it.starts_with("use ")));
        for entry in own.into_iter().chain(others) {
            if let Some(form) = side.form(entry) {
                side.by_path.entry(form.path.clone()).or_default().push(form);
            }
        }
        side
    }

    /// A macro that renames a function has that function's form, whichever it names in this version.
    fn form(&self, entry: &Declaration) -> Option<Form> {
        let rust = rust(entry)?;
        let renaming = rust.strip_prefix("use ").and_then(|rest| rest.split_once(" as "));
        let renamed =
            renaming.and_then(|(target, name)| Some(self.by_path.get(target)?.first()?.renamed(name)));
        Some(renamed.unwrap_or_else(|| Form::new(rust)))
    }

    fn named(&self, name: &str) -> Vec<&'r Declaration> {
        self.by_name.get(name).cloned().unwrap_or_default()
    }

    fn offers(&self, wanted: &Form) -> bool {
        self.by_path.get(&wanted.path).is_some_and(|forms| forms.iter().any(|form| form.serves(wanted)))
    }

    /// Whether callers can write a literal of the struct `name`, which has to list every field.
    fn has_literals(&self, name: &str) -> bool {
        let start = format!("{name}::");
        let inside = self.by_name.range(&*start..).take_while(|(member, _)| member.starts_with(&start));
        let members = inside.filter(|(member, _)| !member[start.len()..].contains("::")).flat_map(|it| it.1);
        let fields: Vec<_> = members.filter(|it| it.kind == Kind::Field).map(|it| self.form(it)).collect();
        !fields.is_empty()
            && fields.iter().all(|form| form.as_ref().is_some_and(Form::is_public_field))
            && self.named(name).iter().all(|entry| !entry.signature.starts_with("union "))
    }
}

/// Every difference, in the order of the names. Where a declaration is in its header is none.
pub fn changes<'r>(old: &'r Report, new: &'r Report) -> Vec<Change<'r>> {
    let (old, new) = (Side::new(old), Side::new(new));
    let mut names: Vec<&str> = old.by_name.keys().chain(new.by_name.keys()).copied().collect();
    names.sort_unstable();
    names.dedup();
    let mut changes = Vec::new();
    for name in names {
        for (before, after) in pairs(old.named(name), new.named(name)) {
            let breaks = breakage((before, after), &old, &new);
            let change = match (before, after) {
                (None, _) => Action::Added,
                (_, None) => Action::Removed,
                (Some(a), Some(b))
                    if a.signature == b.signature && rust(a) == rust(b) && breaks.is_none() =>
                {
                    continue;
                }
                _ => Action::Changed,
            };
            changes.push(Change { name, change, breaks, old: before, new: after });
        }
    }
    changes
}

/// Pairs the overloads of one name: by signature, then by Rust name, then a last one with a last one.
fn pairs<'r>(mut old: Vec<&'r Declaration>, mut new: Vec<&'r Declaration>) -> Vec<Pair<'r>> {
    let path = |entry: &Declaration| rust(entry).map(|rust| Form::new(rust).path);
    let tests: [Test; 3] = [
        &|a, b| a.signature == b.signature && rust(a) == rust(b),
        &|a, b| a.signature == b.signature,
        &|a, b| a.is_bound() && path(a) == path(b),
    ];
    let mut pairs = Vec::new();
    for is_same in tests {
        old.retain(|before| {
            let after = new.iter().position(|after| is_same(before, after)).map(|at| new.remove(at));
            pairs.extend(after.map(|after| (Some(*before), Some(after))));
            after.is_none()
        });
    }
    if let ([before], [after]) = (&old[..], &new[..]) {
        pairs.push((Some(*before), Some(*after)));
    } else {
        pairs.extend(old.into_iter().map(|before| (Some(before), None)));
        pairs.extend(new.into_iter().map(|after| (None, Some(after))));
    }
    pairs
}

fn breakage((before, after): Pair, old: &Side, new: &Side) -> Option<String> {
    let Some(before) = before else {
        let (owner, _) = after.filter(|entry| entry.kind == Kind::Field)?.name.rsplit_once("::")?;
        return old.has_literals(owner).then(|| format!("a literal of `{owner}` has to list the new field"));
    };
    let was = old.form(before)?;
    let Some((after, now)) = after.and_then(|after| Some((after, new.form(after)?))) else {
        // A declaration that moved to another namespace can keep its Rust name.
        return (!new.offers(&was)).then(|| format!("`{}` is gone", was.path));
    };
    if now.path != was.path {
        return Some(format!("`{}` is now called `{}`", was.path, now.path));
    }
    if !now.serves(&was) {
        return Some("its Rust signature differs".to_owned());
    }
    let kept: Vec<String> = optional_params(&after.signature).into_iter().map(unqualified).collect();
    let lost =
        optional_params(&before.signature).into_iter().find(|param| !kept.contains(&unqualified(param)));
    lost.filter(|_| before.is_callable()).map(|param| format!("its builder no longer takes `{param}`"))
}
