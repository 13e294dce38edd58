//! A Python that has `cv2` and the inputs.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use pontoon::{Owned, Result};
use pontoon_opencv::{Mat, cv};
use serde::Deserialize;

use crate::numbers::Numbers;

#[derive(Deserialize)]
struct Answer {
    callee: Option<String>,
    layout: Option<(i32, Vec<i32>)>,
    numbers: Vec<f64>,
}

pub struct Oracle {
    python: Child,
    answers: BufReader<ChildStdout>,
    agreed: BTreeSet<String>,
    differences: Vec<String>,
}

/// The first that has the version which the crate is built with. Debian's `cv2` is only for its own Python.
fn interpreter() -> &'static str {
    let version = cv::getVersionString().unwrap();
    let has_it = |python: &&str| {
        let printed = Command::new(python).args(["-c", "import cv2; print(cv2.__version__)"]).output();
        printed.is_ok_and(|printed| printed.stdout.trim_ascii() == version)
    };
    ["python3", "/usr/bin/python3"].into_iter().find(has_it).expect("no Python has cv2 of this version")
}

impl Oracle {
    pub fn start() -> Self {
        let mut command = Command::new(interpreter());
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python/oracle.py"));
        let mut python = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(python.stdout.take().unwrap());
        Self { python, answers, agreed: BTreeSet::new(), differences: Vec::new() }
    }

    fn ask(&mut self, expression: &str) -> Answer {
        writeln!(self.python.stdin.as_ref().unwrap(), "{expression}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("Python gave no answer to {expression}"))
    }

    /// Python's arrays of these names.
    pub fn inputs<const N: usize>(&mut self, names: [&str; N]) -> [Owned<Mat>; N] {
        names.map(|name| {
            let Answer { layout, numbers, .. } = self.ask(name);
            let (depth, shape) = layout.unwrap();
            let (flat, mut typed) =
                (Mat::from_vec(shape[0], numbers.len() as i32 / shape[0], numbers), Mat::new());
            flat.unwrap().reshape(*shape.get(2).unwrap_or(&1)).unwrap().convertTo(&mut typed, depth).unwrap();
            typed
        })
    }

    /// Compares what `call` returns.
    pub fn gives<T: Numbers>(&mut self, expression: &str, call: impl FnOnce() -> Result<T>) {
        let expected = self.ask(expression);
        cv::setRNGSeed(1).unwrap();
        let found = call().unwrap_or_else(|error| panic!("{expression}: {error}"));
        assert!(expected.numbers.iter().any(|&number| number != 0.0), "{expression} shows nothing");

        let (numbers, layouts) = (found.numbers(), found.layout().zip(expected.layout));
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-6 * b.abs().max(1.0);
        let long_axes = |shape: &[i32]| Vec::from_iter(shape.iter().copied().filter(|&size| size != 1));
        let is_laid_out_alike = layouts.is_none_or(|(a, b)| a.0 == b.0 && long_axes(&a.1) == long_axes(&b.1));
        if is_laid_out_alike
            && numbers.len() == expected.numbers.len()
            && numbers.iter().zip(&expected.numbers).all(is_near)
        {
            self.agreed.extend(expected.callee);
        } else {
            self.differences.push(expression.to_owned());
        }
    }

    /// Compares what `call` writes to an empty matrix.
    pub fn fills<T>(&mut self, expression: &str, call: impl FnOnce(&mut Mat) -> Result<T>) {
        self.changes(expression, &Mat::new(), call);
    }

    /// Compares what `call` makes of a copy of `start`.
    pub fn changes<T>(&mut self, expression: &str, start: &Mat, call: impl FnOnce(&mut Mat) -> Result<T>) {
        self.gives(expression, || {
            let mut changed = start.clone()?;
            call(&mut changed).map(|_| changed)
        });
    }

    /// Compares what `call` writes to several empty matrices.
    pub fn fills_all<T, const N: usize>(
        &mut self,
        expression: &str,
        call: impl FnOnce(&mut [Owned<Mat>; N]) -> Result<T>,
    ) {
        let mut outputs = std::array::from_fn(|_| Mat::new());
        self.gives(expression, || call(&mut outputs).map(|_| outputs));
    }

    /// Fails unless every call has agreed, and they were of this many functions.
    pub fn finish(mut self, functions: usize) {
        assert!(self.python.wait().unwrap().success());
        assert!(self.differences.is_empty(), "these differ: {:#?}", self.differences);
        assert_eq!(self.agreed.len(), functions, "{:?}", self.agreed);
    }
}
