//! Calls some of a library's functions in turn, and looks into each fault.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use indicatif::ProgressBar;

use super::library::Library;
use super::planner::{Planner, Trial};
use super::process::{Answer, Fault, Fence, Process};
use super::program::{Program, Step};
use super::shrink::shrink;

/// How many programs share a process. Starting one costs more than most calls.
const BATCH: usize = 24;

/// How often a failing program is run to make it smaller. A run that hangs takes the whole time limit.
const SHRINKS: usize = 200;
const SHRINKS_OF_A_HANG: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: usize,
    pub refused: usize,
    /// Those with a huge number that ran out of time or memory.
    pub too_large: usize,
}

pub struct Failure {
    pub program: Program,
    pub fault: Fault,
    /// Whether it fails only with a fence around the heap's blocks.
    pub needs_fence: bool,
    pub is_repeatable: bool,
    pub last_words: String,
}

/// By callable. A failure is blamed on the last function of the library in its program.
#[derive(Default)]
pub struct Results {
    pub tallies: BTreeMap<usize, Tally>,
    pub failures: BTreeMap<usize, Failure>,
}

pub struct Search<'l> {
    library: &'l Library,
    process: Process<'l>,
    planner: Planner<'l>,
    results: Results,
    /// The callables that have run out of time, and those that did so with no huge number.
    slow: HashSet<usize>,
    hanging: HashSet<usize>,
}

impl<'l> Search<'l> {
    pub fn new(library: &'l Library, process: Process<'l>, seed: u64) -> Self {
        let (results, slow, hanging) = Default::default();
        Self { library, process, planner: Planner::new(library, seed), results, slow, hanging }
    }

    pub fn run(
        mut self,
        mut targets: Vec<usize>,
        mut calls: usize,
        progress: &ProgressBar,
    ) -> Result<Results> {
        for fence in [Fence::After, Fence::After, Fence::After, Fence::Before].into_iter().cycle() {
            targets.retain(|target| !self.results.failures.contains_key(target));
            if calls == 0 || targets.is_empty() {
                break;
            }
            // Each program has at least one call, so a small budget is not overrun by much.
            let turns = Vec::from_iter(targets.iter().cycle().take(BATCH.min(calls)).copied());
            let trials = Vec::from_iter(turns.into_iter().filter_map(|target| self.trial(target)));
            let run = self.process.run(&Vec::from_iter(trials.iter().map(|it| &it.program)), fence)?;
            let made: usize = trials.iter().zip(&run.answers).map(|(trial, it)| self.count(trial, it)).sum();
            if let Some((fault, last)) = run.fault.zip(run.answers.last()) {
                self.examine(&trials[..run.answers.len()], last.len(), fault, fence)?;
            }
            let done = if run.fault.is_some() { run.answers.len() } else { BATCH } % targets.len();
            targets.rotate_left(done);
            progress.inc(made.clamp(1, calls) as u64);
            calls -= made.clamp(1, calls);
        }
        progress.inc(calls as u64);
        Ok(self.results)
    }

    fn trial(&mut self, target: usize) -> Option<Trial> {
        self.planner.trial(target, |program| {
            let calls =
                |callables: &HashSet<usize>| program.0.iter().any(|it| callables.contains(&it.callable));
            !(calls(&self.hanging) || calls(&self.slow) && program.has_huge_number(self.library))
        })
    }

    /// Returns how many functions of the library were called.
    fn count(&mut self, trial: &Trial, answers: &[Answer]) -> usize {
        self.planner.learn(trial, answers);
        let steps = trial.program.0.iter().zip(answers);
        let made = steps
            .filter(|(step, answer)| self.library.is_audited(step.callable) && **answer != Answer::Skipped);
        let count = |(step, answer): (&Step, &Answer)| {
            let tally = self.results.tallies.entry(step.callable).or_default();
            *if *answer == Answer::Passed { &mut tally.passed } else { &mut tally.refused } += 1;
        };
        made.map(count).count()
    }

    fn culprit(&self, program: &Program) -> usize {
        let mut callables = program.0.iter().rev().map(|step| step.callable);
        callables.find(|&it| self.library.is_audited(it)).unwrap_or(program.0[0].callable)
    }

    /// The last of the `trials` has failed after `finished` steps.
    fn examine(&mut self, trials: &[Trial], finished: usize, fault: Fault, fence: Fence) -> Result<()> {
        let Some((last, earlier)) = trials.split_last() else { return Ok(()) };
        let alone = Program(last.program.0.iter().take(finished + 1).cloned().collect());
        let (suspect, mut last_words) = (self.culprit(&alone), self.process.last_words());
        if fault == Fault::OutOfMemory || fault == Fault::Hang && alone.has_huge_number(self.library) {
            self.slow.insert(suspect);
            self.results.tallies.entry(suspect).or_default().too_large += 1;
            return Ok(());
        }
        if self.results.failures.contains_key(&suspect) {
            return Ok(());
        }
        // A fence makes each allocation many times slower.
        if fault == Fault::Hang && self.process.run(&[&alone], Fence::Absent)?.fault.is_none() {
            self.slow.insert(suspect);
            return Ok(());
        }
        let mut together = Program::default();
        earlier.iter().map(|it| &it.program).chain([&alone]).for_each(|it| together.append(it));

        let (library, process) = (self.library, &mut self.process);
        let mut fails = |program: &Program| {
            let is_same = process.run(&[program], fence)?.fault == Some(fault);
            if is_same {
                last_words = process.last_words();
            }
            Ok(is_same)
        };
        let repeated =
            if fails(&alone)? { Some(alone.clone()) } else { fails(&together)?.then_some(together) };
        let (is_repeatable, is_hang) = (repeated.is_some(), fault == Fault::Hang);
        let program = match repeated {
            Some(program) => {
                shrink(program, library, if is_hang { SHRINKS_OF_A_HANG } else { SHRINKS }, fails)?
            }
            // The machine was busy.
            None if is_hang => return Ok(()),
            None => alone,
        };
        let needs_fence =
            is_repeatable && !is_hang && process.run(&[&program], Fence::Absent)?.fault.is_none();
        let culprit = self.culprit(&program);
        self.hanging.extend(is_hang.then_some(culprit));
        let failure = Failure { program, fault, needs_fence, is_repeatable, last_words };
        self.results.failures.entry(culprit).or_insert(failure);
        Ok(())
    }
}

impl Results {
    pub fn joined(mut self, other: Self) -> Self {
        for (callable, Tally { passed, refused, too_large }) in other.tallies {
            let own = self.tallies.entry(callable).or_default();
            *own = Tally {
                passed: own.passed + passed,
                refused: own.refused + refused,
                too_large: own.too_large + too_large,
            };
        }
        for (callable, failure) in other.failures {
            self.failures.entry(callable).or_insert(failure);
        }
        self
    }
}
