//! What only the preprocessor's output shows: default arguments, the macros that rename, and the bodies of getters.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use pontoon_shim::check::declarations::Declaration;
use pontoon_shim::check::spellings::Spellings;
use pontoon_shim::check::{Parameter, SPELLINGS, Spelling, tokens};

use super::respell::Respeller;
use super::shortcuts::{self, Body};
use crate::config::preset::Language;
use crate::config::setup::Setup;
use crate::model::ir::*;
use crate::shim::files::{self, MAIN_FILE};
use crate::{Error, Result};

/// Tokens to expand after the headers, and what that has to agree with.
pub struct Question {
    pub subject: Id,
    pub tokens: String,
    pub answer: Spelling,
}

/// A default argument that is still as libclang read it.
struct Pending {
    function: FunctionId,
    at: usize,
    source: Box<DefaultSource>,
}

pub fn correct(
    setup: &Setup,
    api: &mut Api,
    language: Language,
    scratch: &Path,
    level: &str,
) -> Result<(Vec<Question>, Vec<Body>)> {
    let mut defaults = Vec::new();
    for (id, function) in api.functions.iter_mut().enumerate() {
        for (at, param) in function.params.iter_mut().enumerate() {
            let source = param.default.as_mut().and_then(|default| default.source.take());
            defaults.extend(source.map(|source| Pending { function: FunctionId(id), at, source }));
        }
    }
    let renames = api.usings.iter().enumerate().filter(|(_, it)| matches!(it.target, Target::Renamed(_)));
    let renames: Vec<usize> = renames.map(|(at, _)| at).collect();
    if defaults.is_empty() && renames.is_empty() && !shortcuts::has_bodies(api) {
        return Ok(Default::default());
    }

    // Each default is asked for twice: one that says `__LINE__` then gives two answers.
    let twice = defaults.iter().flat_map(|it| [askable(&it.source.tokens); 2]);
    let asked = renames.iter().map(|&at| api.usings[at].head.name.as_str()).chain(twice);
    let file = scratch.join(language.file(SPELLINGS));
    std::fs::write(&file, files::spellings(setup, language, None, asked)).map_err(Error::file(&file))?;
    let spellings = Spellings::ask(&setup.toolchain, &file, level)?;
    let mut answers = spellings.answers();
    answers.resize(renames.len() + 2 * defaults.len(), Vec::new());
    let (expansions, pairs) = answers.split_at(renames.len());

    let mut questions: Vec<Question> =
        renames.into_iter().zip(expansions).map(|(at, now)| retarget(at, &mut api.usings[at], now)).collect();
    let declarations =
        spellings.declarations(&defaults.iter().map(|it| file_name(&it.source.place)).collect());
    let finder = Finder::new(&declarations, &defaults);
    let (own_name, respeller) = (format!("{MAIN_FILE}\""), Respeller::new(api));
    let mut settled = Vec::new();
    for (default, pair) in defaults.iter().zip(pairs.chunks(2)) {
        let is_positional = pair[0] != pair[1] || pair[0].iter().any(|token| token.ends_with(&own_name));
        let Some(declaration) = finder.find(api, default).filter(|_| !is_positional) else { continue };
        let (function, expanded) = (&api[default.function], &declaration.defaults[default.at]);
        let written = (pair[0] == *expanded).then(|| tokens::split(&default.source.tokens));
        let Some((respelled, tokens)) =
            respeller.respell(function, default.at, &default.source, written, expanded)
        else {
            continue;
        };
        let (file, list) = (declaration.file.to_owned(), tokens::join(&declaration.params));
        let answer = Spelling {
            what: format!(
                "the default of `{}` in `{}`",
                function.param_name(default.at),
                function.head.qualified
            ),
            tokens: tokens.clone(),
            parameter: Some(Parameter { file, function: declaration.path(), list, at: default.at }),
        };
        questions.push(Question { subject: Id::Function(default.function), tokens, answer });
        settled.push((default, respelled, expanded));
    }
    for (default, respelled, expanded) in settled {
        let Some(known) = &mut api[default.function].params[default.at].default else { continue };
        // libclang prints a number in its own way, so only another value is worth showing.
        let is_other = |number: &str| number.parse::<i128>().is_ok() && known.written.parse::<i128>().is_ok();
        if matches!(expanded[..], [only] if is_other(only)) {
            known.written = expanded.concat();
        }
        known.respelled = Some(respelled);
    }
    Ok((questions, shortcuts::confirm_bodies(api, &spellings)))
}

/// Tokens that cannot run on into the next question.
fn askable(text: &str) -> &str {
    let count = |bracket| tokens::split(text).into_iter().filter(|token| *token == bracket).count();
    if text.contains(['#', '\n']) || count("(") != count(")") { "" } else { text }
}

pub fn file_name(place: &Location) -> &str {
    place.file.rsplit('/').next().unwrap_or_default()
}

/// Points a macro that renames at what the compiler expands it to.
fn retarget(at: usize, using: &mut Using, expansion: &[&str]) -> Question {
    let name: String = expansion.iter().copied().filter(|token| !["(", ")"].contains(token)).collect();
    if let Target::Renamed(known) = &mut using.target
        && known.rsplit("::").next() != name.rsplit("::").next()
    {
        *known = name.trim_start_matches("::").to_owned();
    }
    let what = format!("the meaning of `{}`", using.head.name);
    let answer = Spelling { what, tokens: tokens::join(expansion), parameter: None };
    Question { subject: Id::Using(at), tokens: using.head.name.clone(), answer }
}

/// Finds the compiler's declaration of what libclang has read.
struct Finder<'f> {
    by_name: HashMap<&'f str, Vec<&'f Declaration<'f>>>,
    /// The files and lines where libclang has a default too.
    shared_places: HashSet<(&'f str, u32)>,
}

impl<'f> Finder<'f> {
    fn new(declarations: &'f [Declaration<'f>], defaults: &'f [Pending]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        declarations.iter().for_each(|it| by_name.entry(it.name.as_str()).or_default().push(it));
        let places = defaults.iter().map(|it| &it.source.place);
        Self { by_name, shared_places: places.map(|place| (file_name(place), place.line)).collect() }
    }

    /// `None` unless it is certain.
    fn find(
        &self,
        api: &Api,
        &Pending { function, at, ref source }: &Pending,
    ) -> Option<&'f Declaration<'f>> {
        let (function, file) = (&api[function], file_name(&source.place));
        let owner = function.head.scope.record.map(|id| api[id].head.name.as_str());
        // A constructor that is inherited has its base's name.
        let bases =
            function.head.scope.record.filter(|_| function.is_constructor()).map(|id| api.ancestors(id));
        let names = bases.into_iter().flatten().map(|base| &api[base].head.name).chain([&function.head.name]);
        let overloads = names.filter_map(|name| self.by_name.get(name.as_str())).flatten().copied();
        let fits = |it: &&Declaration| {
            it.file == file && it.defaults.len() == function.params.len() && !it.defaults[at].is_empty()
        };
        let mut found: Vec<_> =
            overloads.clone().filter(fits).filter(|it| it.line == source.place.line).collect();
        if found.is_empty() {
            // The compiler has taken another branch.
            found.extend(
                overloads.filter(fits).filter(|it| !self.shared_places.contains(&(it.file, it.line))),
            );
            let innermost = owner.or(function.head.scope.namespaces.last().map(String::as_str));
            found.retain(|it| innermost.map_or(it.scope.is_empty(), |name| it.scope.contains(&name)));
        }
        // One macro can declare several overloads on a line.
        let agree = |found: &[&Declaration]| found.iter().all(|it| it.defaults[at] == found[0].defaults[at]);
        if found.len() > 1 {
            let declared =
                function.params.iter().map(|it| declarator(&it.spelling, &it.name) + ",").collect::<String>();
            let same: Vec<_> =
                found.iter().copied().filter(|it| it.params == tokens::split(&declared)).collect();
            found = if same.is_empty() { found } else { same };
        }
        found.first().copied().filter(|_| agree(&found))
    }
}
