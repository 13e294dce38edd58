//! `pontoon explain`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use pontoon_gen::report::{Declaration, Status};
use serde::Serialize;

use crate::reports;
use crate::shipped::{self, Addition};
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, NOTABLE, paint};

pub const EXAMPLES: &str = "\
Examples:
  pontoon explain sqlite3_open
  pontoon explain Tensor.sum_dim_with
  pontoon explain XMLDocument::Parse --report xml/report.json
  pontoon explain 'tinyxml2::XMLDocument::*' --json

Without --report, it reads the reports in this folder, in the folders just under it and in cargo's
target folder. If there are none, it reads those in Pontoon's cache.";

/// How many similar names are suggested.
const SUGGESTIONS: usize = 5;

#[derive(Args)]
pub struct Options {
    /// A name in C, C++ or Rust. Leading namespaces and template arguments may be left out, and a last `*` is any text
    name: String,
    /// The report.json to read, or its folder
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Answer {
    report: String,
    declarations: Vec<Declaration>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    by_hand: Vec<Addition>,
}

/// How well a declaration's name fits the question. Only those that fit best are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    Ending,
}

pub fn run(options: Options) -> Result<()> {
    let files = match &options.report {
        Some(path) => vec![reports::file_at(path)],
        None => reports::nearby()?,
    };
    let asked = squeezed(without_params(options.name.trim().trim_start_matches([':', '.'])));
    let (mut best, mut names, mut searched) = (None::<(Fit, Answer)>, BTreeSet::new(), Vec::new());
    for file in files {
        let mut declarations = match reports::read(&file) {
            Ok(report) => report.declarations,
            // Other tools write files of this name too.
            Err(_) if options.report.is_none() => continue,
            Err(error) => return Err(error),
        };
        // A build script's report is in a folder with its crate's name.
        let crate_name = file.parent().and_then(Path::file_name).unwrap_or_default();
        let mut by_hand = shipped::additions(Path::new(crate_name))?;
        let own = as_in_crate(&asked, &crate_name.to_string_lossy());
        let fit_of = |entry: &Declaration| names_of(entry).filter_map(|name| fit(&own, &name)).min();
        // Such a name has no modules, so it hides no declaration, and none hides it.
        by_hand.retain(|it| fit(&own, &it.name).or_else(|| fit(&it.name, &own)).is_some());
        let found = declarations.iter().filter_map(fit_of).min().or(by_hand.first().map(|_| Fit::Ending));
        searched.push(file.display().to_string());
        match found {
            Some(found) if best.as_ref().is_none_or(|(known, _)| found < *known) => {
                declarations.retain(|entry| fit_of(entry) == Some(found));
                best = Some((found, Answer { report: file.display().to_string(), declarations, by_hand }));
            }
            _ => names.extend(declarations.into_iter().map(|entry| entry.name)),
        }
        if found == Some(Fit::Whole) {
            break;
        }
    }
    match best {
        Some((_, answer)) => terminal::print_result(&answer, options.json, text),
        None if searched.is_empty() => bail!(
            "found no report.json here, in the target folder or in the cache. \
             Run `pontoon bind` or `cargo build` first, or name one with --report."
        ),
        None => bail!("{}", not_found(&asked, &names, &searched)),
    }
}

/// `my_crate::Shape.r#move` as `Shape::move`.
fn as_in_crate(asked: &str, crate_name: &str) -> String {
    let inside = asked.strip_prefix(&format!("{}::", crate_name.replace('-', "_"))).unwrap_or(asked);
    let name = inside.replace("r#", "");
    if name.contains("..") { name } else { name.replace('.', "::") }
}

/// Its name in C++, in Rust, and that of its `_with` form.
fn names_of(entry: &Declaration) -> impl Iterator<Item = String> {
    let rust = entry.item.as_ref().map(|item| item.path.replace("r#", ""));
    let with = rust.as_ref().zip(entry.with.as_ref()).map(|(path, with)| {
        let module = path.rfind("::").map_or("", |at| &path[..at + 2]);
        format!("{module}{}", without_params(with))
    });
    [Some(entry.name.clone()), rust, with].into_iter().flatten()
}

fn squeezed(name: &str) -> String {
    name.split_whitespace().collect()
}

/// People paste calls. The parentheses of `operator()` and of `Box<int(int)>` are part of the name.
fn without_params(name: &str) -> &str {
    let starts_params = |&(at, _): &(usize, &str)| {
        let before = &name[..at];
        let is_argument =
            !before.contains("operator") && before.matches('<').count() > before.matches('>').count();
        !is_argument && !before.trim_end().ends_with("operator")
    };
    name.match_indices('(').find(starts_params).map_or(name, |(at, _)| &name[..at])
}

/// `Box<int>::get` as `Box::get`.
fn without_template_arguments(name: &str) -> String {
    let (scope, operator) = name.split_at(name.rfind("operator").unwrap_or(name.len()));
    let mut depth = 0usize;
    let is_outside = |letter: &char| {
        depth += usize::from(*letter == '<');
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(*letter == '>'));
        is_outside
    };
    scope.chars().filter(is_outside).chain(operator.chars()).collect()
}

fn fit(asked: &str, name: &str) -> Option<Fit> {
    let start = asked.strip_suffix('*').filter(|start| !start.contains("operator"));
    let fits = |name: &str| start.map_or(name == asked, |start| name.starts_with(start));
    let name = squeezed(name);
    let spellings = [without_template_arguments(&name), name];
    let ends_so = |name: &String| name.match_indices("::").any(|(at, _)| fits(&name[at + 2..]));
    if spellings.iter().any(|name| fits(name)) {
        return Some(Fit::Whole);
    }
    spellings.iter().any(ends_so).then_some(Fit::Ending)
}

fn text(answer: &Answer) -> String {
    let describe = |entry: &Declaration| {
        let outcome = match &entry.status {
            Status::Bound { rust } => format!("{}   {rust}", paint(GOOD, "Rust:")),
            Status::Skipped { reason, remedy } => {
                format!("{} {reason}.\n  {} {remedy}.", paint(BAD, "Skipped:"), paint(NOTABLE, "Remedy:"))
            }
            _ => format!(
                "{} by a rule of the preset.\n  {} take it out of `exclude`, or add it to `select`.",
                paint(NOTABLE, "Excluded:"),
                paint(NOTABLE, "Remedy:")
            ),
        };
        let with = entry.with.as_ref().map(|with| format!("\n  {}   {with}", paint(GOOD, "With:")));
        let outcome = outcome + &with.unwrap_or_default();
        let remarks = [
            ("Unsafe:", &entry.why_unsafe),
            ("Borrow:", &entry.why_lifetime),
            ("No use:", &entry.why_unusable),
            ("Note:  ", &entry.note),
        ];
        let remark = |(label, text): (&str, &Option<String>)| {
            Some(format!("\n  {} {}.", paint(NOTABLE, label), text.as_ref()?))
        };
        let note: String = remarks.into_iter().filter_map(remark).collect();
        format!("{}\n  {outcome}{note}\n  {}\n\n", paint(BOLD, &entry.signature), paint(DIM, &entry.location))
    };
    let added = |Addition { name, signature, doc, location }: &Addition| {
        let (name, label, location) = (paint(BOLD, name), paint(GOOD, "Rust:"), paint(DIM, location));
        format!("{name}, which the preset adds\n  {label}   {signature}\n  {doc}\n  {location}\n\n")
    };
    let entries: String =
        answer.by_hand.iter().map(added).chain(answer.declarations.iter().map(describe)).collect();
    entries + &paint(DIM, format!("From {}", answer.report))
}

fn not_found(asked: &str, names: &BTreeSet<String>, searched: &[String]) -> String {
    let last_word = |name: &str| {
        let plain = without_template_arguments(name).to_lowercase();
        plain.rsplit("::").next().unwrap_or_default().to_owned()
    };
    let word = last_word(asked);
    let most = (word.len() / 3).clamp(1, 4);
    let mut similar: Vec<_> = names
        .iter()
        .map(|name| (strsim::osa_distance(&word, &last_word(name)), name))
        .filter(|(distance, _)| *distance <= most)
        .map(|(distance, name)| (distance, strsim::osa_distance(asked, name), name))
        .collect();
    similar.sort();
    let similar: Vec<_> = similar.iter().take(SUGGESTIONS).map(|(.., name)| format!("`{name}`")).collect();
    let hint =
        if similar.is_empty() { String::new() } else { format!(" Did you mean {}?", similar.join(", ")) };
    let others = match searched.len() - 1 {
        0 => String::new(),
        count => format!(" or {}", terminal::counted(count, "other report", "other reports")),
    };
    format!(
        "`{asked}` is not in {}{others}.{hint}\n\
         A report lists the public declarations that were selected. To bind more, add their header, \
         or widen `files` or `select` in the preset.",
        searched[0]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn namespaces_and_template_arguments_may_be_left_out() {
        assert_eq!(fit("a::Box::get", "a::Box<b::Pair<int, 3>>::get"), Some(Fit::Whole));
        assert_eq!(fit("Box<int>::get", "a::Box<int>::get"), Some(Fit::Ending));
        assert_eq!(fit("Box::operator<", "a::Box<int>::operator<"), Some(Fit::Ending));
        assert_eq!(fit("get", "a::forget"), None);
        assert_eq!(fit("T::operator*", "T::operator+"), None);
        assert_eq!(fit("T::*", "T::operator+"), Some(Fit::Whole));
    }

    #[test]
    fn a_pasted_call_loses_only_its_parameters() {
        assert_eq!(without_params("f(int (*)(int))"), "f");
        assert_eq!(without_params("T::operator()(int)"), "T::operator()");
        assert_eq!(without_params("T::operator<(int)"), "T::operator<");
        assert_eq!(without_params("Box<int(int)>::get()"), "Box<int(int)>::get");
    }
}
