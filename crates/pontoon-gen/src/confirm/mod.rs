//! Gives the compiler that builds the shim the last word on what libclang has read.
//!
//! ```c
//! #if __GNUC__ >= 7      // libclang calls itself GCC 4.2
//! #define BLOCK 64
//! ```
//!
//! Values, symbols and defaults are corrected. A declaration whose types differ gets an objection, and is
//! skipped. The same questions let a generated crate tell later whether its headers have changed.

mod corrections;
mod facts;
mod respell;
mod shortcuts;
mod spellings;
mod usings;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use pontoon_shim::check::{Constants, Data, Expected, FACTS, Value};
use pontoon_shim::progress;

use crate::config::setup::Setup;
use crate::model::ir::Id;
use crate::parse::{Parsed, names_a_release};
use crate::shim::{Piece, with_needed};
use crate::verify::{Compiler, screen};
use crate::{Error, Result};
use corrections::Answer;
use facts::{Claim, Fact};
use spellings::Question;

/// What the compiler has agreed to.
#[derive(Default)]
pub struct Confirmed {
    /// Each with its bytes, if it has any.
    facts: Vec<(Fact, Option<Data>)>,
    questions: Vec<Question>,
    bodies: Vec<shortcuts::Body>,
}

/// What a crate asks again when it is built.
pub struct Checks {
    pub facts: Vec<Piece>,
    /// The tokens to expand, one for each spelling that is `expected`.
    pub questions: Vec<String>,
    pub expected: Expected,
}

pub fn confirm(setup: &Setup, parsed: &mut Parsed, scratch: &Path, level: &str) -> Result<Confirmed> {
    progress::step("preparing questions for the compiler");
    let facts = facts::of(&parsed.api, setup);
    let answers = ask(setup, parsed, &facts, scratch, level)?;
    let mut agreed = Vec::new();
    for fact in facts {
        let answer = &answers[&fact.piece.symbol];
        corrections::apply(&mut parsed.api, &fact, answer, &parsed.versions);
        let is_fleeting =
            matches!(fact.claim, Claim::AliasTarget(id) if names_a_release(&parsed.api[id].head.name));
        if let (Answer::Accepted(data), false) = (answer, is_fleeting) {
            agreed.push((fact, data.as_ref().filter(|_| setup.project.is_some()).cloned()));
        }
    }
    corrections::settle_enums(&mut parsed.api);
    progress::step("asking the preprocessor");
    let (questions, bodies) = spellings::correct(setup, &mut parsed.api, parsed.language, scratch, level)?;
    Ok(Confirmed { facts: agreed, questions, bodies })
}

/// The answer to each fact, by its symbol.
fn ask(
    setup: &Setup,
    parsed: &Parsed,
    facts: &[Fact],
    scratch: &Path,
    level: &str,
) -> Result<HashMap<String, Answer>> {
    let mut seen = HashSet::new();
    let pieces: Vec<&Piece> =
        facts.iter().map(|fact| &fact.piece).filter(|it| seen.insert(&it.symbol)).collect();
    let unaskable = screen(&parsed.precompiled, &Vec::from_iter(&parsed.exposures), &pieces)?;
    let mut answers: HashMap<_, _> =
        unaskable.into_iter().map(|(symbol, _)| (symbol, Answer::Unaskable)).collect();
    let compiler = Compiler::new(setup, parsed.language, scratch, level);
    loop {
        let open = pieces.iter().filter(|piece| !answers.contains_key(&piece.symbol));
        let exposures = parsed.exposures.iter().filter(|piece| !answers.contains_key(&piece.symbol));
        let open = with_needed(exposures, open.map(|&piece| piece.clone()).collect());
        progress::step(format!("asking the compiler {} questions", open.len()));
        match compiler.compile(FACTS, &open)? {
            Ok(object) => {
                let bytes = std::fs::read(&object).map_err(Error::file(&object))?;
                let constants = Constants::parse(&bytes).map_err(pontoon_shim::Error::damaged(&object))?;
                answers.extend(
                    open.iter().map(|it| (it.symbol.clone(), Answer::Accepted(constants.get(&it.symbol)))),
                );
                return Ok(answers);
            }
            Err(refused) => refused.into_iter().for_each(|(piece, message)| {
                answers.entry(piece.symbol.clone()).or_insert(Answer::Refused(message));
            }),
        }
    }
}

impl Confirmed {
    /// The checks for what is `bound`. The constants in `followed` may change, within `conditions`.
    pub fn checks(
        self,
        bound: &HashSet<Id>,
        followed: &HashSet<String>,
        conditions: &[(String, String)],
    ) -> Checks {
        let facts = conditions.iter().map(|(what, condition)| facts::condition(what, condition)).collect();
        let mut checks = Checks { facts, questions: Vec::new(), expected: Expected::default() };
        let mut seen = HashSet::new();
        for (Fact { claim, what, piece }, data) in self.facts {
            if claim.subject().is_some_and(|id| !bound.contains(&id)) || !seen.insert(piece.symbol.clone()) {
                continue;
            }
            let symbol = piece.symbol.clone();
            match data {
                Some(data) if followed.contains(&symbol) => {
                    checks.expected.followed.push((symbol, data.for_rust().to_vec()))
                }
                // Where the header defines it, its address is no concern of the bindings.
                Some(data)
                    if matches!(claim, Claim::FunctionSymbol(_)) && data.to_string().ends_with('?') => {}
                Some(data) if matches!(claim, Claim::Shortcut(_)) => {
                    checks.expected.called.push(Value { what, symbol, data: data.to_string() })
                }
                Some(data) => checks.expected.values.push(Value { what, symbol, data: data.to_string() }),
                None => {}
            }
            checks.facts.push(piece);
        }
        for Question { subject, tokens, answer } in self.questions {
            if bound.contains(&subject) {
                checks.questions.push(tokens);
                checks.expected.spellings.push(answer);
            }
        }
        let bodies = self.bodies.into_iter().filter(|body| bound.contains(&Id::Function(body.function)));
        checks.expected.bodies.extend(bodies.map(|body| (body.file, body.text)));
        checks
    }
}
