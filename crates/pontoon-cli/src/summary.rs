//! What `bind` says when it is done.

use std::collections::BTreeMap;
use std::path::Path;

use pontoon_gen::report::{Declaration, Report, Status};

/// How many of the commonest reasons are shown.
const REASONS: usize = 3;

pub struct Summary {
    pub name: String,
    pub report: Report,
    pub links_nothing: bool,
}

pub fn text(summary: &Summary, out: &Path) -> String {
    let wanted: Vec<&Declaration> =
        summary.report.declarations.iter().filter(|it| it.status != Status::Excluded).collect();
    let share = |callable: bool| {
        let all = wanted.iter().filter(|it| it.is_callable() == callable && !it.is_template());
        format!("{} of {}", all.clone().filter(|it| it.is_bound()).count(), all.count())
    };
    let mut lines = vec![format!("Bound {} functions and {} other declarations.", share(true), share(false))];

    // Reasons name their type or symbol, so it is the remedy that tells which are of one kind.
    let mut kinds: BTreeMap<&str, (usize, &Declaration, &str)> = BTreeMap::new();
    for entry in &wanted {
        if let Status::Skipped { reason, remedy } = &entry.status {
            kinds.entry(remedy).or_insert((0, entry, reason)).0 += 1;
        }
    }
    let mut kinds: Vec<_> =
        kinds.into_iter().filter(|(remedy, _)| !remedy.starts_with("none is needed")).collect();
    kinds.sort_by_key(|(_, (count, ..))| std::cmp::Reverse(*count));
    for (remedy, (count, example, reason)) in kinds.into_iter().take(REASONS) {
        lines.push(format!("  {count} skipped like {}: {reason}.\n    Remedy: {remedy}.", example.name));
    }
    if summary.links_nothing {
        lines.push("No library was named, so no symbol was checked. If there is one, add --link, --pkg-config or --source.".into());
    }
    lines.push(format!("Every declaration is in {}.", out.join("report.json").display()));
    lines.push(format!("Next: cargo add {} --path {}", summary.name, out.display()));
    lines.join("\n")
}
