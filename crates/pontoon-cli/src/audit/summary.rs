//! What an audit has found, for a person or a script.

use std::collections::BTreeMap;
use std::fmt::Write;

use pontoon_gen::calls::Ty;
use serde::Serialize;

use super::library::Library;
use super::process::Fault;
use super::program::Value;
use super::search::{Failure, Results};
use super::source;
use crate::terminal::{BAD, BOLD, counted, paint};

/// How many reasons for not reaching functions are shown, and how many names for each.
const SHOWN: (usize, usize) = (12, 3);

#[derive(Default, Serialize)]
pub struct Summary {
    seed: u64,
    /// The safe functions, those that were called, and those of which a call got past the checks.
    functions: usize,
    reached: usize,
    accepted: usize,
    /// Calls.
    passed: usize,
    refused: usize,
    too_large: usize,
    pub findings: Vec<Finding>,
    /// The functions, by the reason.
    never_reached: BTreeMap<String, Vec<String>>,
    always_refused: Vec<String>,
}

#[derive(Serialize)]
pub struct Finding {
    function: String,
    what: String,
    printed: String,
    program: String,
    /// Each would stop it. The likeliest to be right comes first.
    rules: Vec<String>,
}

impl Summary {
    pub fn new(
        library: &Library,
        chosen: &[usize],
        results: &Results,
        seed: u64,
        preambles: &[String; 2],
    ) -> Self {
        let mut summary = Self { seed, ..Self::default() };
        for &at in chosen {
            let (path, tally) =
                (library.callables[at].path.clone(), results.tallies.get(&at).copied().unwrap_or_default());
            let is_accepted = tally.passed + tally.too_large > 0 || results.failures.contains_key(&at);
            summary.functions += 1;
            summary.accepted += usize::from(is_accepted);
            summary.reached += usize::from(is_accepted || tally.refused > 0);
            match (is_accepted, tally.refused) {
                (true, _) => {}
                (false, 0) => {
                    let reason = library.obstacles[at].as_deref().unwrap_or("no call got its arguments");
                    summary.never_reached.entry(reason.to_owned()).or_default().push(path);
                }
                (false, _) => summary.always_refused.push(path),
            }
        }
        for tally in results.tallies.values() {
            summary.passed += tally.passed;
            summary.refused += tally.refused;
            summary.too_large += tally.too_large;
        }
        for (&culprit, failure) in &results.failures {
            let is_helped = failure.program.0.iter().any(|it| it.callable >= library.first_helper);
            summary.findings.push(Finding {
                function: library.callables[culprit].path.clone(),
                what: describe(failure),
                printed: failure.last_words.clone(),
                program: source::of(
                    &failure.program,
                    library,
                    &preambles[usize::from(is_helped)],
                    failure.needs_fence,
                ),
                rules: rules(library, culprit, failure),
            });
        }
        summary
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for Finding { function, what, printed, program, rules } in &self.findings {
            let printed =
                if printed.is_empty() { String::new() } else { format!(", after printing: {printed}") };
            _ = writeln!(text, "{} {}{printed}\n", paint(BOLD, function), paint(BAD, what));
            program.lines().for_each(|line| _ = writeln!(text, "{}", format!("    {line}").trim_end()));
            for (rule, start) in rules.iter().zip(["\n  To stop it:", "  Or:"]) {
                _ = writeln!(text, "{start} {rule}");
            }
            text += "\n";
        }
        let Self { seed, functions, reached, accepted, passed, refused, too_large, .. } = self;
        _ = writeln!(text, "Seed {seed}: {passed} calls got past the checks, and {refused} were refused.");
        if *too_large > 0 {
            _ = writeln!(text, "{too_large} more had a huge number, and ran out of time or memory.");
        }
        _ = writeln!(text, "Reached {reached} of {functions} safe functions; {accepted} accepted a call.");
        let mut reasons = Vec::from_iter(&self.never_reached);
        reasons.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
        let lines =
            reasons.into_iter().take(SHOWN.0).map(|(why, names)| (format!("never reached, as {why}"), names));
        for (what, names) in
            lines.chain([("always refused".into(), &self.always_refused)]).filter(|it| !it.1.is_empty())
        {
            let more = if names.len() > SHOWN.1 { ", ..." } else { "" };
            _ = writeln!(
                text,
                "  {} {what}: {}{more}",
                names.len(),
                names[..names.len().min(SHOWN.1)].join(", ")
            );
        }
        if reached < functions || accepted < reached {
            text += "`--json` lists every function that was never reached, or always refused.\n";
        }
        text + &format!("Found {}.", counted(self.findings.len(), "fault", "faults"))
    }
}

fn describe(failure: &Failure) -> String {
    let what = match failure.fault {
        _ if failure.needs_fence => {
            "has a memory error, which only valgrind would show in this program".to_owned()
        }
        Fault::Signal(libc::SIGSEGV) => "crashes with SIGSEGV".to_owned(),
        Fault::Signal(libc::SIGFPE) => "crashes with SIGFPE".to_owned(),
        Fault::Signal(libc::SIGABRT) | Fault::OutOfMemory => "crashes with SIGABRT".to_owned(),
        Fault::Signal(other) => format!("crashes with signal {other}"),
        Fault::Hang => "hangs".to_owned(),
        Fault::Exit(status) => format!("ends the process with the status {status}"),
    };
    what + if failure.is_repeatable { "" } else { ", but not each time" }
}

fn rules(library: &Library, culprit: usize, failure: &Failure) -> Vec<String> {
    let callable = &library.callables[culprit];
    let (Some(declaration), Some(step)) =
        (&callable.declaration, failure.program.0.iter().rfind(|it| it.callable == culprit))
    else {
        return Vec::new();
    };
    if declaration.is_setter {
        return vec![format!("read-only = [{}]", toml::Value::from(&*declaration.name))];
    }
    let pattern = toml::Value::from(format!("{}{}", declaration.name, declaration.overload));
    // A number that shrinking has left as it was is needed for the fault.
    let conditions = callable.params.iter().zip(&step.args).filter_map(|(param, arg)| {
        let given = if param.setter.is_some() { arg.parts(&param.ty).pop()? } else { (&param.ty, arg) };
        let (Ty::Number(_), Value::Number(number)) = given else { return None };
        match number.parse::<f64>().ok()? {
            0.0 => Some(format!("{} != 0", param.name)),
            ..0.0 => Some(format!("{} >= 0", param.name)),
            _ => None,
        }
    });
    let requirement = |condition| format!("[requires] {pattern} = \"{condition}\"");
    let conditions = conditions.filter(|_| failure.is_repeatable).take(1);
    conditions.map(requirement).chain([format!("unsafe = [{pattern}]")]).collect()
}
