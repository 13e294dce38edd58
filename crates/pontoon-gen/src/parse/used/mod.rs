//! Binding by use: only what a crate names is read, and a template is instantiated for each of its calls.

mod calls;
mod forms;
mod readings;

use clang_sys::*;

use super::importer::{Importer, State};
use crate::clang::{Cursor, Ty};
use crate::config::exports::shared_key;
use crate::config::preset::Pattern;
use crate::config::uses::Uses;
use crate::model::ir::*;
use crate::model::subject::Subject;
pub use calls::UsedCall;
pub use forms::note_used_template;
pub use readings::readings;

/// The operators that Rust can call only by a name that starts with `op_`.
const WITHOUT_TRAIT: [&str; 8] = ["=", "()", ",", "->", "++", "--", "&&", "||"];

/// The methods of a base count as the class's own, wherever it is declared and however it was first reached.
pub fn select_base<'u>(importer: &mut Importer<'_, '_, 'u>, base: Ty<'u>) {
    let Some(id) = importer.state.setup.preset.uses.as_ref().and_then(|_| importer.ty(base).record()) else {
        return;
    };
    let record = &importer.state.api[id];
    let (selection, in_template) = (importer.state.selection_by_use(record), importer.is_in_template(record));
    if std::mem::replace(&mut importer.api()[id].head.selection, selection) == selection {
        return;
    }
    if in_template {
        importer.at_depth(0, |importer| importer.ask_about_class(id, true));
    } else if !importer.undefined.iter().any(|(waiting, _)| *waiting == id) {
        importer.undefined.push_back((id, base.canonical()));
    }
}

impl State<'_> {
    /// For a class whose members the crate calls. It may be of a library that the headers only include.
    pub fn selection_by_use(&self, record: &Record) -> Selection {
        let is_standard =
            record.head.scope.namespaces.first().is_some_and(|it| self.api.target.cxx_library.owns(it));
        let is_inherited = self.setup.inherited.records.contains_key(shared_key(&record.key));
        match record.head.selection {
            Selection::Needed if is_standard || is_inherited || record.kin.is_some() || record.is_unnamed => {
                Selection::Needed
            }
            Selection::Needed if Pattern::any_of(&self.setup.preset.exclude, &record.subjects()) => {
                Selection::Excluded
            }
            Selection::Needed => Selection::Selected,
            settled => settled,
        }
    }

    /// Whether it is an instantiation of the library's whose members the crate has not asked for, nor its bases'.
    pub fn is_only_passed_on(&self, id: RecordId) -> bool {
        let Record { head, instance, .. } = &self.api[id];
        self.setup.preset.uses.is_some()
            && instance.is_some()
            && !head.is_selected()
            && self.files.has(&head.location)
    }

    /// Whether a declaration could have a name that the crate uses. Without a crate, every one is wanted.
    pub fn is_used(&self, scope: &Scope, cursor: Cursor) -> bool {
        let (Some(uses), name) = (&self.setup.preset.uses, cursor.name()) else { return true };
        let renamed =
            || Pattern::lookup(&self.setup.preset.rename, &Subject::named(&self.qualify(scope, &name)));
        // Traits, subclasses and enumerators need these without naming them.
        let is_implied = match cursor.kind() {
            CXCursor_Constructor | CXCursor_Destructor | CXCursor_EnumDecl | CXCursor_UsingDirective => true,
            CXCursor_FunctionTemplate if scope.record.is_some_and(|id| self.api[id].head.name == name) => {
                true
            }
            CXCursor_CXXMethod if cursor.is_virtual() && uses.may_implement() => true,
            _ if ["begin", "end"].contains(&name.as_str()) => {
                Uses::ITERATING.iter().any(|word| uses.mentions(word))
            }
            _ => match name.strip_prefix("operator").filter(|it| !it.starts_with(char::is_alphanumeric)) {
                Some(_) if uses.mentions("op") => true,
                // `Display` needs the free one.
                Some("<<") if cursor.params().len() == 2 => true,
                Some("()") if cursor.kind() == CXCursor_CXXMethod && cursor.params().len() > 1 => {
                    uses.operators.contains("[]")
                }
                Some("~") => uses.operators.contains("!"),
                Some(symbol) if Uses::OPERATORS.contains(&symbol) => uses.operators.contains(symbol),
                Some(symbol) => !WITHOUT_TRAIT.contains(&symbol),
                None => cursor.is_unnamed(),
            },
        };
        is_implied || uses.mentions(&name) || renamed().is_some_and(|name| uses.mentions(name))
    }
}
