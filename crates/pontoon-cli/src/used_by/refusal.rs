//! Why a call stays without a binding, once the search has ended.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use pontoon_gen::report::{Declaration, Report, Status};
use pontoon_gen::uses::{Called, Instantiation, NOT_INSTANTIATED};

use super::check::Complaint;
use super::lock::plain_name;
use super::requests::Translator;

/// Fails if rustc's complaints are about what C++ or Pontoon has refused.
pub fn refuse(complaints: &[Complaint], translator: &Translator, report: &Report) -> Result<()> {
    // rustc repeats an error for the call, its argument and its `?`.
    let mut seen = BTreeSet::new();
    let mut other = None;
    let explained = |Complaint { message, place }: &Complaint| {
        let problem = match translator.request(message) {
            Some(request) => format!("cannot bind `{}`: {}", request.label(), reason(&request, report)),
            None if message.contains(NOT_INSTANTIATED) => format!("{message}, and C++ has no such types"),
            None => skipped_member(message, translator, report).or_else(|| {
                // A mistake of the program's gives wrong types to what follows it.
                other = other.take().or(seen.is_empty().then(|| format!("{place}: {message}")));
                None
            })?,
        };
        seen.insert(problem.clone()).then(|| format!("{place}: {problem}"))
    };
    let lines = Vec::from_iter(complaints.iter().filter_map(explained));
    if lines.is_empty() {
        Ok(())
    } else {
        bail!("{}", Vec::from_iter(other.into_iter().chain(lines)).join("\n"))
    }
}

/// A method or function that rustc does not find because it was skipped.
fn skipped_member(message: &str, translator: &Translator, report: &Report) -> Option<String> {
    let is_missing = ["no method named ", "no function or associated item named ", "cannot find function "];
    let name = message.split('`').nth(1).filter(|_| is_missing.iter().any(|it| message.starts_with(it)))?;
    let class = translator.classes(message).pop().unwrap_or_default();
    let reason = |it: &Declaration| match &it.status {
        Status::Skipped { reason, .. } if it.is_callable() && plain_name(it) == name => Some(reason.clone()),
        _ => None,
    };
    // A method may be a base's, whose name then often has the class's in it.
    let skipped = report.declarations.iter().filter_map(|it| Some((it, reason(it)?)));
    let (entry, reason) = skipped.min_by_key(|(it, _)| (!it.name.contains(&class), it.name.len()))?;
    Some(format!("cannot bind `{}`: {reason}", entry.name))
}

fn reason(request: &Instantiation, report: &Report) -> String {
    let label = request.label();
    let name = label.split('(').next().unwrap_or_default();
    let why = |it: &Declaration| match &it.status {
        Status::Skipped { reason, .. } if !it.signature.starts_with("template <") => Some(reason.clone()),
        _ => it.note.clone().or(it.why_unsafe.clone()),
    };
    let exact = report.declarations.iter().filter(|it| it.signature == label);
    let near =
        report.declarations.iter().rev().filter(|it| it.name.starts_with(name) || it.name.ends_with(name));
    let otherwise = match request.of {
        Called::Operator(_) => "Rust has it only for references to its operands",
        _ => "no Rust signature fits it",
    };
    exact.chain(near).find_map(why).unwrap_or(otherwise.to_owned())
}
