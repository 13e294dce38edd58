//! Pairing the declarations of two reports, and judging each difference.

use std::collections::{BTreeMap, HashMap};

use pontoon_gen::report::{Declaration, Item, ItemKind, Kind, Report, Status};
use serde::Serialize;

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

/// Whether code that was written for `old` compiles with `new`, its builder aside.
fn serves(new: &Item, old: &Item) -> bool {
    (new.kind, &new.path, &new.types) == (old.kind, &old.path, &old.types)
        && (old.is_unsafe || !new.is_unsafe)
}

/// One version of the bindings.
struct Side<'r> {
    by_name: BTreeMap<&'r str, Vec<&'r Declaration>>,
    by_path: HashMap<String, Vec<Item>>,
}

impl<'r> Side<'r> {
    fn new(report: &'r Report) -> Self {
        let mut side = Self { by_name: BTreeMap::new(), by_path: HashMap::new() };
        report.declarations.iter().for_each(|entry| side.by_name.entry(&entry.name).or_default().push(entry));
        // Other names come last, when what they name is known.
        let (others, own): (Vec<_>, Vec<_>) = report
            .declarations
            .iter()
            .partition(|entry| entry.item.as_ref().is_some_and(|item| item.of.is_some()));
        for entry in own.into_iter().chain(others) {
            if let Some(form) = side.form(entry) {
                side.by_path.entry(form.path.clone()).or_default().push(form);
            }
        }
        side
    }

    /// A macro that renames a function has that function's form, whichever it names in this version.
    fn form(&self, entry: &Declaration) -> Option<Item> {
        let item = entry.item.as_ref()?;
        let named = item.of.as_ref().and_then(|target| self.by_path.get(target)?.first());
        Some(Item { path: item.path.clone(), ..named.unwrap_or(item).clone() })
    }

    fn named(&self, name: &str) -> Vec<&'r Declaration> {
        self.by_name.get(name).cloned().unwrap_or_default()
    }

    fn offers(&self, wanted: &Item) -> bool {
        self.by_path.get(&wanted.path).is_some_and(|forms| forms.iter().any(|form| serves(form, wanted)))
    }

    /// Whether callers can write a literal of the struct `name`, which has to list every field.
    fn has_literals(&self, name: &str) -> bool {
        let start = format!("{name}::");
        let inside = self.by_name.range(&*start..).take_while(|(member, _)| member.starts_with(&start));
        let members = inside.filter(|(member, _)| !member[start.len()..].contains("::")).flat_map(|it| it.1);
        let kind = |entry: &Declaration| entry.item.as_ref().map(|item| item.kind);
        let fields: Vec<_> = members.filter(|it| it.kind == Kind::Field).map(|it| kind(it)).collect();
        !fields.is_empty()
            && fields.iter().all(|field| *field == Some(ItemKind::Field))
            && self.named(name).iter().all(|entry| kind(entry) != Some(ItemKind::Union))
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
    let path = |entry: &Declaration| entry.item.as_ref().map(|item| item.path.clone());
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
    let Some(now) = after.and_then(|after| new.form(after)) else {
        // A declaration that moved to another namespace can keep its Rust name.
        return (!new.offers(&was)).then(|| format!("`{}` is gone", was.path));
    };
    if now.path != was.path {
        return Some(format!("`{}` is now called `{}`", was.path, now.path));
    }
    if !serves(&now, &was) {
        return Some("its Rust signature differs".to_owned());
    }
    let lost = was.optional.iter().find(|(name, ty)| now.optional.get(*name) != Some(ty));
    lost.map(|(name, _)| match now.optional.contains_key(name) {
        true => format!("its builder takes another type for `{name}`"),
        false => format!("its builder no longer takes `{name}`"),
    })
}
