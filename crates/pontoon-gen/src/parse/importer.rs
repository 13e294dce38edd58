//! What the passes of the parse share, and the parts that every declaration has.

use std::collections::{HashMap, HashSet, VecDeque};

use clang_sys::*;

use super::files::Files;
use super::probes::Probe;
use crate::clang::{Cursor, Ty};
use crate::config::preset::{Language, Pattern};
use crate::config::setup::Setup;
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::model::subject::Subject;

/// Plain data only, since each pass has a translation unit of its own.
pub struct State<'s> {
    pub setup: &'s Setup<'s>,
    pub files: Files,
    pub api: Api,
    pub records: HashMap<String, RecordId>,
    pub enums: HashMap<String, EnumId>,
    pub aliases: HashMap<String, AliasId>,
    /// By owner and USR: a using-declaration gives one method two owners.
    pub functions: HashMap<(Option<RecordId>, String), FunctionId>,
    /// The USRs of the other declarations that have been read.
    pub seen: HashSet<String>,
    /// Each friend `operator<=>` that is `= default`.
    pub defaulted_orderings: Vec<FunctionId>,
    /// The names that using-declarations bring into each instantiation of a class template.
    pub joined_overloads: Vec<(RecordId, String)>,
    pub operator_templates: Vec<super::operator_templates::OperatorTemplate>,
    /// Whether each class template casts `this`, by its USR.
    pub casting_templates: HashMap<String, bool>,
    pub alias_templates: Vec<Head>,
    pub analysed: super::members::Analysed,
    pub dissector: super::anatomy::Dissector,
    pub flows: super::bodies::Flows,
    pub unnameable: super::unnameable::Unnameable,
    pub probes: Vec<Probe>,
    /// Function-like macros, and others that only a signature can bind, by name.
    pub macros: HashMap<String, Head>,
    /// How many instantiations lie between the headers and what is being read.
    pub depth: u32,
    /// The words that each constant and enumerator is written with.
    pub mentions: HashMap<String, Vec<String>>,
}

impl<'s> State<'s> {
    pub fn new(setup: &'s Setup, language: Language, files: Files) -> Self {
        Self {
            setup,
            files,
            api: Api { is_cxx: language == Language::Cxx, ..Api::default() },
            records: HashMap::new(),
            enums: HashMap::new(),
            aliases: HashMap::new(),
            functions: HashMap::new(),
            seen: HashSet::new(),
            defaulted_orderings: Vec::new(),
            joined_overloads: Vec::new(),
            operator_templates: Vec::new(),
            casting_templates: HashMap::new(),
            alias_templates: Vec::new(),
            analysed: Default::default(),
            dissector: Default::default(),
            flows: Default::default(),
            unnameable: Default::default(),
            probes: Vec::new(),
            macros: HashMap::new(),
            depth: 0,
            mentions: HashMap::new(),
        }
    }

    pub fn into_api(mut self) -> Api {
        super::implicit::add_equalities(&mut self);
        super::implicit::join_overloads(&mut self);
        super::side_bases::add_methods(&mut self);
        super::templates::settle_mixins(&mut self.api);
        let passed_on = Vec::from_iter(self.api.records().map(|(id, _)| self.is_only_passed_on(id)));
        super::implicit::add_constructors(&mut self.api, self.setup.preset, |id| !passed_on[id.0]);
        super::templates::settle_holders(&mut self.api, &self.setup.preset.holders);
        super::records::elaborate_hidden_names(&mut self.api);
        super::templates::drop_instantiated(&mut self.api);
        Api { anatomy: self.dissector.anatomy, ..self.api }
    }
}

/// Reads from one translation unit.
pub struct Importer<'i, 's, 'u> {
    pub state: &'i mut State<'s>,
    /// Records whose members are still to be read. A queue, since they can nest without bound.
    pub undefined: VecDeque<(RecordId, Ty<'u>)>,
}

impl<'i, 's, 'u> Importer<'i, 's, 'u> {
    pub fn new(state: &'i mut State<'s>) -> Self {
        Self { state, undefined: VecDeque::new() }
    }

    pub fn finish(mut self) {
        self.define_all();
    }

    pub fn define_all(&mut self) {
        while let Some((id, ty)) = self.undefined.pop_front() {
            self.define(id, ty);
        }
    }

    /// Reads as if so many instantiations lay between the headers and here.
    pub fn at_depth<T>(&mut self, depth: u32, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.state.depth, depth);
        let result = read(self);
        self.state.depth = outer;
        result
    }

    pub fn api(&mut self) -> &mut Api {
        &mut self.state.api
    }

    /// The scope that `cursor` is declared in.
    pub fn scope_of(&mut self, cursor: Cursor<'u>) -> Scope {
        cursor.parent().map(|parent| self.scope_inside(parent)).unwrap_or_default()
    }

    /// The scope of what is declared inside `cursor`.
    pub fn scope_inside(&mut self, cursor: Cursor<'u>) -> Scope {
        // C has one scope for types, however they are nested.
        if cursor.is_record() && self.state.api.is_cxx && !cursor.is_unnamed() {
            let id = self.record(cursor.ty());
            return self.state.scope_in(id);
        }
        let mut scope = self.scope_of(cursor);
        if cursor.kind() == CXCursor_Namespace && !cursor.is_inline_namespace() && !cursor.is_unnamed() {
            scope.namespaces.push(cursor.name());
        }
        scope
    }

    pub fn head(&mut self, cursor: Cursor<'u>) -> Head {
        let scope = self.scope_of(cursor);
        self.state.head_in(scope, cursor, cursor.name())
    }

    pub fn unbindable(&mut self, head: Head, kind: Kind, signature: String, reason: Skip) {
        if head.selection != Selection::Needed {
            self.api().unbindable.push(Unbindable { head, kind, signature, reason });
        }
    }
}

impl State<'_> {
    pub fn scope_in(&self, record: RecordId) -> Scope {
        self.api[record].inner_scope(record)
    }

    /// The head of a base's member, as one of the class `id`.
    pub fn moved_to(&self, id: RecordId, head: &Head) -> Head {
        let scope = self.scope_in(id);
        Head { qualified: self.qualify(&scope, &head.name), scope, ..head.clone() }
    }

    /// A base's method, as one of the class `id`.
    pub fn inherited_by(&self, id: RecordId, method: &Function) -> Function {
        let mut own = Function {
            head: self.moved_to(id, &method.head),
            inherited_from: Some(method.subject()),
            shortcut: None,
            ..method.clone()
        };
        own.head.selection = self.selection(&own.head, &own.subjects());
        own
    }

    /// What a class is made of. C has no lifetimes to infer from that.
    pub fn makeup(&mut self, ty: Ty) -> Option<MakeupId> {
        self.api.is_cxx.then(|| self.dissector.read(ty, self.api.target.data_model))
    }

    pub fn qualify(&self, scope: &Scope, name: &str) -> String {
        match scope.record {
            Some(record) => format!("{}::{name}", self.api[record].head.qualified),
            None => {
                scope.namespaces.iter().map(|namespace| format!("{namespace}::")).collect::<String>() + name
            }
        }
    }

    pub fn head_in(&self, scope: Scope, cursor: Cursor, name: String) -> Head {
        let mut head = self.unselected_head(scope, cursor, name);
        if cursor.access() == Access::Public {
            head.selection = self.selection(&head, &[head.subject()]);
        }
        head
    }

    pub fn unselected_head(&self, scope: Scope, cursor: Cursor, name: String) -> Head {
        let qualified = self.qualify(&scope, &name);
        let location = self.files.locate(cursor);
        let doc = self.files.has(&location).then(|| cursor.comment()).flatten();
        Head { name, qualified, scope, location, doc, deprecation: cursor.deprecation(), ..Head::default() }
    }

    /// Whether a public declaration, which rules know by `subjects`, is wanted.
    pub fn selection(&self, head: &Head, subjects: &[Subject]) -> Selection {
        let preset = self.setup.preset;
        let any = |patterns| Pattern::any_of(patterns, subjects);
        let wanted = match head.scope.record {
            Some(record) => self.api[record].head.is_selected(),
            None => {
                self.files.has(&head.location)
                    && head.scope.namespaces.first().is_none_or(|outermost| outermost != "std")
                    && !self.setup.inherited.declares(&head.location.file, &head.qualified)
                    && (preset.select.is_empty() | any(&preset.select)
                        || head.location.file == super::files::EXTRA)
            }
        };
        match wanted {
            false => Selection::Needed,
            true if any(&preset.exclude) => Selection::Excluded,
            true => Selection::Selected,
        }
    }
}
