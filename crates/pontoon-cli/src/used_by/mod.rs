//! `pontoon bind --used-by`: binds, asks rustc which instantiations the crate lacks, and binds again.
//!
//! Each round reaches one call further along a chain, since only a bound call has a result with a type.

mod check;
mod requests;
mod source;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use pontoon_build::pipeline::{EXPORTS, Made, REPORT};
use pontoon_gen::report::{Declaration, Report, Status};
use pontoon_gen::uses::{Called, Instantiation, Uses};

use check::Complaint;
use requests::Translator;

const MOST_ROUNDS: usize = 24;

pub struct Search<'s> {
    /// The folder of the crate that uses the library.
    pub user: &'s Path,
    /// The `uses.lock` of the last search, if there was one.
    pub lock: &'s Path,
    pub progress: &'s ProgressBar,
}

impl Search<'_> {
    /// `bind` writes the bindings for some uses, and their lock.
    pub fn run(&self, mut bind: impl FnMut(&Uses) -> Result<Made>) -> Result<Made> {
        if !self.user.join("Cargo.toml").is_file() {
            bail!("{}: it has no Cargo.toml, and `used-by` needs the folder of a crate", self.user.display());
        }
        let mut uses = source::scan(self.user)?;
        let is_still_called = |it: &Instantiation| match &it.of {
            Called::Function(key) => uses.names.contains(key.rsplit(':').next().unwrap_or_default()),
            Called::Constructor(_) | Called::Operator(_) => true,
        };
        let last = Uses::read(self.lock)?;
        uses.instantiations = last.instantiations.into_iter().filter(is_still_called).collect();
        uses.classes = last.classes;
        for round in 1..=MOST_ROUNDS {
            let count = uses.instantiations.len();
            self.progress.set_message(format!("Round {round}: binding, with {count} instantiations"));
            let made = bind(&uses)?;
            self.progress.set_message(format!("Round {round}: checking {}", self.user.display()));
            let (exports, complaints) =
                (serde_json::from_str(&made.read(EXPORTS)?)?, check::complaints(self.user)?);
            let asked =
                complaints.iter().filter_map(|it| Some((Translator(&exports).request(&it.message)?, it)));
            let (failed, new): (Vec<_>, Vec<_>) = asked.partition(|(it, _)| uses.instantiations.contains(it));
            let known = uses.classes.len();
            uses.classes.extend(
                complaints.iter().flat_map(|it| Translator(&exports).incomplete_classes(&it.message)),
            );
            if new.is_empty() && uses.classes.len() == known {
                let report = serde_json::from_str(&made.read(REPORT)?)?;
                refuse(&failed, &complaints, &report)?;
                if let Some(Complaint { place, message }) = complaints.first() {
                    let warning = "the crate does not compile, so the search may have missed later calls";
                    self.progress.suspend(|| eprintln!("warning: {warning}\n  {place}: {message}"));
                }
                return Ok(made);
            }
            uses.instantiations.extend(new.into_iter().map(|(request, _)| request));
        }
        bail!(
            "the crate still asks for new instantiations after {MOST_ROUNDS} rounds; run the command again to go on"
        )
    }
}

/// The uses without the identifiers that mean nothing in the library, so that the lock changes only when it has to.
pub fn recorded(uses: &Uses, made: &Made) -> Result<Uses> {
    let report: Report = serde_json::from_str(&made.read(REPORT)?)?;
    let texts =
        report.declarations.iter().flat_map(|it| [Some(&it.name), it.item.as_ref().map(|item| &item.path)]);
    let known: BTreeSet<&str> =
        texts.flatten().flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    let is_known = |name: &str| {
        let starts = name.match_indices('_').map(|(at, _)| &name[..at]);
        [name, name.trim_start_matches("set_")].into_iter().chain(starts).any(|it| known.contains(it))
    };
    let mut uses = uses.clone();
    uses.names.retain(|name| {
        name != "_" && is_known(name) || Uses::ITERATING.contains(&name.as_str()) || name.starts_with("op_")
    });
    let templates: BTreeSet<&str> =
        report.declarations.iter().filter(|it| is_of_template(it)).map(plain_name).collect();
    uses.calls.retain(|call| templates.iter().any(|name| call.name.starts_with(name)));
    Ok(uses)
}

fn is_of_template(declaration: &Declaration) -> bool {
    match &declaration.status {
        Status::Bound { rust } => rust.contains("::__") || rust.contains("fn __"),
        _ => true,
    }
}

/// `get` for `store::Box<long>::get<int>`.
fn plain_name(declaration: &Declaration) -> &str {
    let (name, mut depth) = (declaration.name.as_str(), 0);
    let is_start = |letter: char| {
        depth += i32::from(letter == '>') - i32::from(letter == '<');
        depth == 0 && letter == ':'
    };
    let own = name.rsplit(is_start).next().unwrap_or(name);
    own.split('<').next().unwrap_or(own)
}

/// Fails if a call stays without its instantiation.
fn refuse(failed: &[(Instantiation, &Complaint)], all: &[Complaint], report: &Report) -> Result<()> {
    // rustc repeats an error for the call, its argument and its `?`.
    let first = failed
        .iter()
        .enumerate()
        .filter(|(at, (it, _))| failed[..*at].iter().all(|(earlier, _)| earlier != it));
    let explained = first.map(|(_, it)| it).map(|(request, complaint)| {
        format!("{}: cannot bind `{}`: {}", complaint.place, request.label(), reason(request, report))
    });
    let is_unread = |it: &&Complaint| {
        it.message.contains("` is not instantiated for ")
            && failed.iter().all(|(_, known)| known.message != it.message)
    };
    let unread = all
        .iter()
        .filter(is_unread)
        .map(|it| format!("{}: {}, and C++ has no such types", it.place, it.message));
    let lines = BTreeSet::from_iter(explained.chain(unread));
    if lines.is_empty() { Ok(()) } else { bail!("{}", Vec::from_iter(lines).join("\n")) }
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
    exact.chain(near).find_map(why).unwrap_or("no Rust signature fits it".to_owned())
}
