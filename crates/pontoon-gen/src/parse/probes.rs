//! Asking the compiler. Each probe is a few declarations, and one that does not compile fails alone.

use std::collections::HashMap;

use clang_sys::*;

use super::importer::{Importer, State};
use super::unnameable::result_type;
use crate::Result;
use crate::clang::{Cursor, Number, Precompiled};
use crate::model::ir::*;

const PREFIX: &str = "pontoon_probe_";

pub enum Question {
    /// The traits of a class, and its members if it has to be instantiated to show them.
    Class {
        id: RecordId,
        needs_members: bool,
    },
    Elements(RecordId),
    StaticMember,
    Result(FunctionId),
    /// These three hold the position of a rule in the preset.
    ListedType(usize),
    ListedFunction(usize),
    MacroSignature(usize),
    ExternFunction,
    Friend,
    Used(Box<super::used::UsedCall>),
    /// The instantiation of a function template that the probe calls.
    Called {
        owner: Option<RecordId>,
        name: String,
        written_args: Option<String>,
        /// The position of the rule that asks for it.
        rule: Option<usize>,
    },
    /// An instantiation of a class template that is to have a name of its own.
    Named {
        head: Head,
        template: String,
    },
    Macro {
        head: Head,
        signature: String,
    },
    Initializer {
        head: Head,
        signature: String,
    },
}

pub struct Probe {
    question: Question,
    source: String,
    depth: u32,
}

/// A probe's declarations by the end of their names, each with the error on its line.
#[derive(Default)]
pub struct Answer<'u>(Vec<(String, Cursor<'u>, Option<String>)>);

impl<'u> Answer<'u> {
    pub fn get(&self, suffix: &str) -> Option<Cursor<'u>> {
        self.0.iter().find(|(name, _, error)| name == suffix && error.is_none()).map(|found| found.1)
    }

    pub fn get_even_if_wrong(&self, suffix: &str) -> Option<Cursor<'u>> {
        self.0.iter().find(|(name, ..)| name == suffix).map(|found| found.1)
    }

    pub fn first_numbered(&self) -> Option<Cursor<'u>> {
        self.0.iter().find(|(name, _, error)| !name.is_empty() && error.is_none()).map(|found| found.1)
    }
}

/// Answers can raise questions, so this goes on in rounds until there are none.
pub fn answer_all(state: &mut State, precompiled: &Precompiled) -> Result<()> {
    let mut listed: HashMap<usize, String> = HashMap::new();
    while has_questions(state) {
        let probes = std::mem::take(&mut state.probes);
        let mut source = String::from("#pragma clang diagnostic error \"-Wexcess-initializers\"\n");
        if state.api.is_cxx {
            source += include_str!("probe.hpp");
        }
        source.extend(state.unnameable.exposures().flat_map(|piece| [&piece.text, "\n"]));
        let mut line = source.lines().count();
        let mut spans = Vec::new();
        for probe in &probes {
            let last = line + 1 + probe.source.matches('\n').count();
            spans.push(line + 1..=last);
            line = last;
            source = source + &probe.source + "\n";
        }

        let unit = precompiled.parse(&source)?;
        let mut errors: HashMap<usize, String> = HashMap::new();
        for error in unit.errors() {
            if let Some(line) = precompiled.line_to_blame(&error) {
                errors.entry(line).or_insert(error.message);
            }
        }
        let mut answers: Vec<Answer> = probes.iter().map(|_| Answer::default()).collect();
        collect(unit.cursor(), &errors, &mut answers);

        let mut importer = Importer::new(state);
        for ((probe, answer), mut span) in probes.into_iter().zip(answers).zip(spans) {
            if let Question::ListedType(at)
            | Question::ListedFunction(at)
            | Question::Called { rule: Some(at), .. } = probe.question
            {
                listed
                    .extend(span.clone().find_map(|line| errors.get(&line)).map(|error| (at, error.clone())));
            }
            importer.state.depth = probe.depth;
            importer.read(probe.question, &answer, span.find_map(|line| errors.get(&line)))?;
            importer.define_all();
        }
    }
    for (at, rule) in state.setup.preset.instantiate.iter().enumerate() {
        rule.require_use("instantiate", std::iter::empty()).map_err(|unused| match listed.get(&at) {
            Some(error) => rule.error(format!("in `instantiate` does not compile: {error}")),
            None => unused,
        })?;
    }
    Ok(())
}

/// A call can be asked about only when every overload of its template has been seen.
fn has_questions(state: &mut State) -> bool {
    if state.probes.is_empty() {
        super::side_bases::add_templates(state);
        Importer::new(state).ask_about_uses();
    }
    !state.probes.is_empty()
}

fn collect<'u>(parent: Cursor<'u>, errors: &HashMap<usize, String>, answers: &mut [Answer<'u>]) {
    for cursor in parent.children() {
        let name = cursor.name();
        if cursor.kind() == CXCursor_Namespace {
            collect(cursor, errors, answers);
        } else if let Some(rest) = name.strip_prefix(PREFIX) {
            let (number, suffix) = rest.split_at(rest.find('_').unwrap_or(rest.len()));
            if let Some(answer) = number.parse().ok().and_then(|at: usize| answers.get_mut(at)) {
                answer.0.push((
                    suffix.to_owned(),
                    cursor,
                    errors.get(&(cursor.location().line as usize)).cloned(),
                ));
            }
        }
    }
}

impl<'u> Importer<'_, '_, 'u> {
    /// Queues a probe. `source` gets the name that its declarations must start with.
    pub fn ask(&mut self, question: Question, source: impl FnOnce(&str) -> String) {
        let source = source(&format!("{PREFIX}{}", self.state.probes.len()));
        self.state.probes.push(Probe { question, source, depth: self.state.depth });
    }

    pub fn ask_about_class(&mut self, id: RecordId, needs_members: bool) {
        let record = &self.state.api[id];
        // A function or variable of the same name would hide the class; `typename` would not help.
        let keyword = if record.is_union { "union" } else { "struct" };
        let name = record.spelling.clone();
        self.ask(Question::Class { id, needs_members }, |probe| {
            let traits = |ty| format!("pontoon_probe::traits<{ty}>();");
            let plain = format!("constexpr unsigned {probe}_traits = {}", traits(name.clone()));
            let hidden =
                format!("constexpr unsigned {probe}_hidden = {}", traits(format!("{keyword} {name}")));
            format!("using {probe} = {name};\n{plain}\n{}", if needs_members { "" } else { &hidden })
        });
    }

    pub fn ask_about_elements(&mut self, id: RecordId) {
        let name = self.state.api[id].spelling.clone();
        self.ask(Question::Elements(id), |probe| {
            format!("using {probe}_0 = pontoon_probe::Element<const {name}>;\nusing {probe}_1 = pontoon_probe::Element<{name}>;")
        });
    }

    fn read(&mut self, question: Question, answer: &Answer<'u>, error: Option<&String>) -> Result<()> {
        let preset = self.state.setup.preset;
        match (question, answer.get("")) {
            (Question::Class { id, needs_members }, Some(alias)) if needs_members => {
                // Without traits the instantiation failed, and its layout is not to be trusted.
                let is_instantiated = self.read_traits(id, answer);
                self.state.depth += 1;
                self.undefined.extend(is_instantiated.then(|| (id, alias.aliased_type().canonical())));
            }
            (Question::Class { id, .. }, _) => _ = self.read_traits(id, answer),
            (Question::Elements(id), _) => {
                self.api()[id].elements =
                    ["_0", "_1"].map(|it| Some(self.ty(answer.get(it)?.aliased_type().canonical())));
            }
            (Question::StaticMember, Some(probe)) => {
                let names = probe.descendants().into_iter().filter(|it| it.kind() == CXCursor_DeclRefExpr);
                names.take(1).filter_map(Cursor::referenced).for_each(|member| self.variable(member));
            }
            (Question::Result(id), Some(alias)) => {
                let function = self.state.api[id].clone();
                let call = |api: &Api| function.sample_call(api);
                self.api()[id].result =
                    result_type(self, alias.aliased_type().canonical(), &function.head, call);
            }
            (Question::ListedType(at), Some(alias)) => {
                let is_class = self.ty(alias.aliased_type()).record().is_some();
                let rule = &preset.instantiate[at];
                (is_class && super::listed::constructed(rule).is_none()).then(|| rule.mark_used());
            }
            (Question::ListedFunction(at), Some(probe)) => {
                let rule = &preset.instantiate[at];
                self.read_instantiated(probe, Some(rule.parts().0)).then(|| rule.mark_used());
            }
            (Question::Friend, Some(probe)) => {
                let again = probe.descendants().into_iter().find(|it| it.kind() == CXCursor_FunctionDecl);
                again.and_then(Cursor::first_declaration).into_iter().for_each(|friend| self.friend(friend));
            }
            (Question::Called { owner, name, written_args, rule }, Some(probe)) => {
                let is_read = self.read_called(probe, owner, &name, written_args.as_deref());
                rule.filter(|_| is_read && error.is_none())
                    .into_iter()
                    .for_each(|at| preset.instantiate[at].mark_used());
            }
            (Question::Named { head, template }, _) => {
                super::class_templates::read_named(self, head, template, answer)
            }
            (Question::Used(call), _) => self.read_used(*call, answer, error),
            (Question::ExternFunction, Some(probe)) => _ = self.read_instantiated(probe, None),
            (Question::MacroSignature(at), Some(declaration)) => {
                self.read_macro_signature(&preset.macros[at], declaration)
            }
            (Question::MacroSignature(at), None) if !preset.macros[at].is_optional() => {
                let error = error.map_or("", String::as_str);
                return Err(preset.macros[at].error(format!("in `macros` does not compile: {error}")));
            }
            (Question::Macro { head, signature }, Some(_)) => self.read_macro(head, signature, answer),
            (Question::Initializer { head, signature }, Some(_)) => {
                self.read_initializer(head, signature, answer)
            }
            _ => {}
        }
        Ok(())
    }

    fn read_traits(&mut self, id: RecordId, answer: &Answer<'u>) -> bool {
        let bits = ["_traits", "_hidden"].into_iter().find_map(|suffix| answer.get(suffix)?.evaluate());
        let Some(Number::Integer(bits)) = bits else { return false };
        self.api()[id].traits = Traits(bits as u32);
        true
    }
}
