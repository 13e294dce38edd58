//! A Rust name for every declaration, and for each builder, accessor and trait that comes with one. Names are
//! given before anything is skipped, so that binding more of a library never changes a name.

mod classes;
mod functions;
mod overloads;
mod overridden;
mod parameters;
mod reexports;
#[cfg(test)]
mod tests;
mod types;
mod words;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use classes::{AccessorNames, ClassNames, SubclassNames};
pub use functions::{BuilderNames, GenericNames};
pub use overloads::family_name;
pub use reexports::Reexport;

use crate::config::lock::NameLock;
use crate::config::preset::{Pattern, Preset};
use crate::contract::Contracts;
use crate::model::ir::*;
use crate::model::keywords::{is_usable, spell};

/// A set of names that must differ from each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Space {
    Types(Vec<String>),
    Values(Vec<String>),
    /// Methods and associated constants.
    Members(RecordId),
    Fields(RecordId),
    Enumerators(EnumId),
}

impl Space {
    /// Where the functions and constants of a scope go.
    fn of_values(scope: &Scope) -> Self {
        scope.record.map_or_else(|| Self::Values(module(scope)), Self::Members)
    }
}

/// The Rust module of a scope.
pub fn module(scope: &Scope) -> Vec<String> {
    module_path(&scope.namespaces)
}

pub fn module_path(namespaces: &[String]) -> Vec<String> {
    // A glob import of the crate must not hide Rust's own `std`.
    let name = |(depth, name): (usize, &String)| match name.as_str() {
        "std" | "core" | "pontoon" if depth == 0 => format!("cpp_{name}"),
        name if is_usable(name) => name.to_owned(),
        name => spell(name) + "_",
    };
    namespaces.iter().enumerate().map(name).collect()
}

#[derive(Debug, Default)]
pub struct Names {
    pub records: Vec<String>,
    /// The instantiations that go by the name of an alias. That in `records` is then a second name.
    pub shown: HashMap<RecordId, AliasId>,
    pub enums: Vec<String>,
    /// `None` where the alias only repeats the name of its struct or enum.
    pub aliases: Vec<Option<String>>,
    pub functions: Vec<String>,
    pub variables: Vec<String>,
    /// For each enumerator, its name on the enum and, unless scoped, beside it.
    pub enumerators: Vec<Vec<(String, Option<String>)>>,
    pub fields: Vec<Vec<String>>,
    /// The plain names that no overload has, and that are kept for a function which stands for several.
    pub unions: HashSet<(Scope, String)>,
    /// For each function with default arguments.
    pub builders: HashMap<FunctionId, BuilderNames>,
    /// For each const method that lends mutably, the one that takes `&mut self`, with its builder.
    pub changing_halves: HashMap<FunctionId, (String, Option<BuilderNames>)>,
    /// For each `operator<<`, the function that gives the text.
    pub printers: HashMap<FunctionId, String>,
    /// The function templates of each class, and under `None` the free ones.
    pub generics: HashMap<Option<RecordId>, Vec<GenericNames>>,
    /// For each used template whose name is free, the name of its trait.
    pub template_traits: Vec<Option<String>>,
    /// For each variable that only the shim can change.
    pub accessors: HashMap<VariableId, AccessorNames>,
    pub classes: Vec<ClassNames>,
    /// The aliases of enums whose names are free for the enum's constructor too.
    pub enum_aliases: HashSet<AliasId>,
    /// For each using-declaration, namespace alias and macro that renames.
    pub reexports: Vec<Vec<Reexport>>,
    /// The positions of the using-declarations of which some name is taken where they stand.
    pub clashing_usings: HashSet<usize>,
    /// The function that loads every library. `None` also if the module `libraries` cannot have that name.
    pub loader: Option<String>,
    taken: HashMap<Space, HashSet<String>>,
    functions_only: HashSet<(Space, String)>,
    /// The constants and enums that a module only re-exports by name.
    imported_patterns: HashSet<(Space, String)>,
    /// The modules that each re-exports whole.
    globs: HashMap<Vec<String>, Vec<Vec<String>>>,
    /// The global names that are held for the macros which override them.
    reserved: HashSet<String>,
    /// The names that are held for the generic functions of used templates.
    held: HashSet<(Space, String)>,
}

/// The module of the libraries that are loaded at first use.
pub const LIBRARIES: &str = "libraries";

impl Names {
    pub fn new(api: &Api, contracts: &Contracts, preset: &Preset, lock: &NameLock) -> Self {
        // What the headers name comes first, so that nothing made up can take its place.
        let mut names = Self::of_declarations(api, preset, lock);
        types::show_by_aliases(&mut names, api, contracts);
        if !preset.load.is_empty() && names.try_claim(Space::Types(Vec::new()), LIBRARIES) {
            names.loader = Some(names.claim_function(&Scope::default(), "load"));
        }
        names.template_traits = api.templates.iter().map(|it| names.claim_used_template(it)).collect();
        names.derive_from_functions(api, contracts, preset, None);
        names.derive_from_variables(api, contracts);
        names.classes =
            api.records().map(|(id, _)| names.derive_from_class(api, contracts, preset, id)).collect();
        for (id, _) in api.records().filter(|(id, _)| !contracts.class(*id).adopted_bases.is_empty()) {
            names.classes[id.0].adopted = names.claim_adopted(api, contracts, id);
        }
        names.name_reexports(api);
        names
    }

    fn of_declarations(api: &Api, preset: &Preset, lock: &NameLock) -> Self {
        let mut names = Self::default();
        let enumerators = api.enums.iter().flat_map(|it| &it.enumerators).map(|it| &it.head);
        for head in api.heads().chain(enumerators).chain(api.usings.iter().map(|it| &it.head)) {
            let path = module(&head.scope);
            (0..path.len())
                .for_each(|depth| _ = names.try_claim(Space::Types(path[..depth].to_vec()), &path[depth]));
        }
        for name in overridden::names(api) {
            if names.try_claim(Space::Values(Vec::new()), name) {
                names.reserved.insert(name.to_owned());
            }
        }
        names.hold_for_templates(api, preset);
        let wanted =
            |head: &Head| Pattern::lookup(&preset.rename, &head.subject()).unwrap_or(&head.name).clone();

        names.functions =
            overloads::name_functions(&mut names, api, preset, lock, |names| names.name_values(api, &wanted));
        let free = api.functions().filter(|(_, it)| it.head.scope.record.is_none() && !it.is_variadic);
        names.functions_only =
            free.map(|(id, it)| (Space::of_values(&it.head.scope), names.functions[id.0].clone())).collect();
        names
            .functions_only
            .extend(names.unions.iter().map(|(scope, name)| (Space::of_values(scope), name.clone())));
        types::name_all(&mut names, api, preset);
        for (id, record) in api.records() {
            let fields = record.fields().iter().map(|field| (Space::Fields(id), wanted(&field.head)));
            let fields = names.claim_all(fields.collect());
            names.fields.push(fields);
        }
        names
    }

    /// The name of each function that could gain an overload, by its key in `names.lock`.
    pub fn to_lock<'n>(&'n self, api: &'n Api) -> impl Iterator<Item = (String, String)> + 'n {
        let functions = api
            .functions()
            .filter(|(_, it)| api.is_cxx && it.head.is_selected() && it.origin != Origin::Destructor);
        functions.map(|(id, function)| (function.key(), self.functions[id.0].clone()))
    }

    /// The name that a class is defined and shown by.
    pub fn class(&self, id: RecordId) -> &String {
        self.shown.get(&id).and_then(|alias| self.aliases[alias.0].as_ref()).unwrap_or(&self.records[id.0])
    }

    fn is_taken(&self, space: &Space, name: &str) -> bool {
        self.taken.get(space).is_some_and(|taken| taken.contains(name))
    }

    /// Whether a parameter of this name would be taken for a constant, a static or an enum.
    fn is_pattern(&self, space: &Space, name: &str) -> bool {
        self.is_taken(space, name) && !self.functions_only.contains(&(space.clone(), name.to_owned()))
    }

    fn try_claim(&mut self, space: Space, name: &str) -> bool {
        let hides_primitive = matches!(space, Space::Types(_)) && words::is_primitive(name);
        is_usable(name) && !hides_primitive && self.taken.entry(space).or_default().insert(name.to_owned())
    }

    /// Frees a name that was held for a macro, which is about to claim it.
    fn release(&mut self, name: &str) {
        if self.reserved.remove(name) {
            self.taken.entry(Space::Values(Vec::new())).or_default().remove(name);
        }
    }

    /// `wanted`, with as many `_` after it as make it free.
    fn claim(&mut self, space: Space, wanted: &str) -> String {
        let mut name = words::shortened(spell(wanted));
        while !self.try_claim(space.clone(), &name) {
            name.push('_');
        }
        name
    }

    /// The same for a function of `scope`, whose name a parameter may have too.
    fn claim_function(&mut self, scope: &Scope, wanted: &str) -> String {
        let name = self.claim(Space::of_values(scope), wanted);
        if scope.record.is_none() {
            self.functions_only.insert((Space::of_values(scope), name.clone()));
        }
        name
    }

    /// Names that can be kept as they are come first, so that `self` never takes the place of `self_`.
    fn claim_all(&mut self, wanted: Vec<(Space, String)>) -> Vec<String> {
        let kept: Vec<bool> =
            wanted.iter().map(|(space, name)| self.try_claim(space.clone(), name)).collect();
        wanted
            .into_iter()
            .zip(kept)
            .map(|((space, name), kept)| if kept { name } else { self.claim(space, &name) })
            .collect()
    }

    fn name_values(&mut self, api: &Api, wanted: &dyn Fn(&Head) -> String) {
        for (id, listed) in api.enums() {
            let named = |space: &Space| {
                listed.enumerators.iter().map(|it| (space.clone(), wanted(&it.head))).collect()
            };
            let own = self.claim_all(named(&Space::Enumerators(id)));
            let outer = if listed.is_scoped {
                Vec::new()
            } else {
                self.claim_all(named(&Space::of_values(&listed.head.scope)))
            };
            self.enumerators
                .push(own.into_iter().enumerate().map(|(at, own)| (own, outer.get(at).cloned())).collect());
        }
        let (overriding, others): (Vec<_>, Vec<_>) =
            api.variables().partition(|(_, it)| it.is_macro && self.reserved.contains(&wanted(&it.head)));
        let spaces = others.iter().map(|(_, it)| (Space::of_values(&it.head.scope), wanted(&it.head)));
        let claimed = others.iter().map(|(id, _)| *id).zip(self.claim_all(spaces.collect()));
        let all: BTreeMap<_, _> =
            claimed.chain(overriding.iter().map(|(id, it)| (*id, wanted(&it.head)))).collect();
        self.variables = all.into_values().collect();
    }
}
