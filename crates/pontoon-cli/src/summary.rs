//! What `bind` says when it is done.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pontoon_gen::report::{Declaration, Report, Status};
use serde::Serialize;

use crate::paths::quoted;
use crate::terminal::{BOLD, GOOD, NOTABLE, counted, paint};

/// How many of the commonest reasons are shown.
const REASONS: usize = 3;

/// The remedy for a function that has a Rust form, and that no program can call.
const UNUSABLE: &str = "add the header that has the missing function, or bind with `--used-by`";

#[derive(Serialize)]
pub struct Summary {
    name: String,
    out: PathBuf,
    report: PathBuf,
    /// The starter preset, if one was written.
    pub preset: Option<PathBuf>,
    functions: Share,
    others: Share,
    skipped: Vec<Skipped>,
    /// How many of the bound functions are safe, and why the others are not.
    safe: usize,
    r#unsafe: Vec<Unsafe>,
    pub symbols_checked: bool,
    libraries: Vec<PathBuf>,
    /// How many declarations need a symbol that those libraries lack.
    not_exported: usize,
}

#[derive(Serialize)]
struct Share {
    bound: usize,
    total: usize,
}

/// The declarations that one remedy would bind.
#[derive(Serialize)]
struct Skipped {
    count: usize,
    example: String,
    reason: String,
    remedy: String,
}

/// The functions whose first reason to be `unsafe` is of one kind.
#[derive(Serialize)]
struct Unsafe {
    count: usize,
    example: String,
    reason: String,
}

impl Summary {
    pub fn new(name: String, report: &Report, libraries: Vec<PathBuf>, out: &Path) -> Self {
        let lacks_symbol = |it: &&&Declaration| matches!(&it.status, Status::Skipped { reason, .. } if reason.ends_with("does not export"));
        let wanted: Vec<&Declaration> =
            report.declarations.iter().filter(|it| it.status != Status::Excluded).collect();
        let share = |is_function: bool| {
            let all = wanted.iter().filter(|it| it.is_function() == is_function);
            Share { bound: all.clone().filter(|it| it.is_usable()).count(), total: all.count() }
        };
        Self {
            name,
            out: out.to_owned(),
            report: out.join("report.json"),
            preset: None,
            functions: share(true),
            others: share(false),
            skipped: commonest_first(&wanted),
            safe: wanted
                .iter()
                .filter(|it| it.is_callable() && it.is_usable() && it.why_unsafe.is_none())
                .count(),
            r#unsafe: unsafe_by_reason(&wanted),
            symbols_checked: true,
            libraries,
            not_exported: wanted.iter().filter(lacks_symbol).count(),
        }
    }

    pub fn text(&self) -> String {
        let [functions, others] =
            [&self.functions, &self.others].map(|it| format!("{} of {}", it.bound, it.total));
        let mut lines =
            vec![format!("{} {functions} functions and {others} other declarations.", paint(GOOD, "Bound"))];
        for Skipped { count, example, reason, remedy } in self.skipped.iter().take(REASONS) {
            let skipped = paint(NOTABLE, format!("{count} skipped"));
            lines.push(format!("  {skipped} like {example}: {reason}.\n    Remedy: {remedy}."));
        }
        if self.functions.bound > 0 {
            lines.push(format!("Of the bound functions, {} safe.", counted(self.safe, "is", "are")));
        }
        for Unsafe { count, example, reason } in self.r#unsafe.iter().take(REASONS) {
            lines.push(format!("  {} like {example}: {reason}.", paint(NOTABLE, format!("{count} unsafe"))));
        }
        if self.not_exported > 0 && !self.libraries.is_empty() {
            let libraries: Vec<_> = self.libraries.iter().map(|file| file.to_string_lossy()).collect();
            lines.push(format!("The headers declare {} missing from {}: the library may be of another version, or built with other options.", counted(self.not_exported, "symbol that is", "symbols that are"), libraries.join(", ")));
        }
        if !self.symbols_checked {
            lines.push("No library was named, so no symbol was checked. If there is one, add --link, --pkg-config or --source.".into());
        }
        lines.push(format!(
            "Every declaration is in {}; `pontoon explain NAME` looks one up.",
            self.report.display()
        ));
        let out = quoted(&self.out);
        lines.extend(
            self.preset.as_deref().map(quoted).map(|preset| {
                format!("After editing the preset: pontoon bind --preset {preset} --out {out}")
            }),
        );
        lines.push(format!("{} cargo add {} --path {out}", paint(BOLD, "Next:"), self.name));
        lines.join("\n")
    }
}

/// Reasons name their type or symbol, so it is the remedy that tells which are of one kind.
fn commonest_first(declarations: &[&Declaration]) -> Vec<Skipped> {
    let mut kinds: BTreeMap<&str, Skipped> = BTreeMap::new();
    for entry in declarations {
        let unusable = entry.why_unusable.as_ref().map(|reason| (reason, UNUSABLE));
        let skipped = if let Status::Skipped { reason, remedy } = &entry.status {
            Some((reason, remedy.as_str()))
        } else {
            None
        };
        if let Some((reason, remedy)) = skipped.or(unusable) {
            let first = || Skipped {
                count: 0,
                example: entry.name.clone(),
                reason: reason.clone(),
                remedy: remedy.to_owned(),
            };
            kinds.entry(remedy).or_insert_with(first).count += 1;
        }
    }
    let mut kinds: Vec<_> =
        kinds.into_values().filter(|it| !it.remedy.starts_with("none is needed")).collect();
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.count));
    kinds
}

fn unsafe_by_reason(declarations: &[&Declaration]) -> Vec<Unsafe> {
    let mut kinds: BTreeMap<String, Unsafe> = BTreeMap::new();
    for entry in declarations.iter().filter(|entry| entry.is_callable() && entry.is_usable()) {
        let Some(reason) = entry.why_unsafe.as_ref().and_then(|all| all.split(". ").next()) else { continue };
        // Names stand in backticks, and the rest tells the kind.
        let kind = reason.split('`').step_by(2).collect();
        kinds
            .entry(kind)
            .or_insert_with(|| Unsafe { count: 0, example: entry.name.clone(), reason: reason.into() })
            .count += 1;
    }
    let mut kinds = Vec::from_iter(kinds.into_values());
    kinds.sort_by_key(|kind| std::cmp::Reverse(kind.count));
    kinds
}
