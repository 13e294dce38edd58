//! The declarations of a library as plain data: all that later stages know of C and C++.

mod anatomy;
mod flow;
mod function;
mod record;
#[cfg(test)]
pub mod sample;
mod template;
mod ty;

use std::fmt;
use std::ops::{Index, IndexMut};

pub use anatomy::*;
pub use flow::*;
pub use function::*;
pub use record::*;
use serde::{Deserialize, Serialize};
pub use template::*;
pub use ty::*;

use crate::model::skip::Skip;
use crate::model::subject::Subject;

macro_rules! tables {
    ($($id:ident $table:ident $item:ty,)*) => {
        #[derive(Debug, Default)]
        pub struct Api {
            pub is_cxx: bool,
            $(pub $table: Vec<$item>,)*
            pub anatomy: Anatomy,
            pub usings: Vec<Using>,
            pub templates: Vec<UsedTemplate>,
            pub unbindable: Vec<Unbindable>,
            pub target: pontoon_shim::target::Target,
            /// Every macro, the library's or not.
            pub macro_names: std::collections::BTreeSet<String>,
        }
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub struct $id(pub usize);

            impl Index<$id> for Api {
                type Output = $item;
                fn index(&self, id: $id) -> &$item {
                    &self.$table[id.0]
                }
            }

            impl IndexMut<$id> for Api {
                fn index_mut(&mut self, id: $id) -> &mut $item {
                    &mut self.$table[id.0]
                }
            }

            impl Api {
                pub fn $table(&self) -> impl Iterator<Item = ($id, &$item)> {
                    self.$table.iter().enumerate().map(|(index, item)| ($id(index), item))
                }
            }
        )*
    };
}

tables! {
    RecordId records Record,
    EnumId enums Enum,
    AliasId aliases Alias,
    FunctionId functions Function,
    VariableId variables Variable,
}

/// Any declaration that has a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Id {
    Record(RecordId),
    Enum(EnumId),
    Alias(AliasId),
    Function(FunctionId),
    Variable(VariableId),
    /// A constant's value, as against the constant.
    Value(VariableId),
    /// A position among `usings`.
    Using(usize),
}

impl Api {
    /// The arithmetic type of a number or an enum.
    pub fn underlying(&self, ty: &Type) -> Option<Prim> {
        if let TypeKind::Enum(id) = ty.kind { Some(self[id].underlying) } else { ty.prim() }
    }

    /// What goes before a member's name in the shim: `::a::b::`, or its class. In C, nothing.
    pub fn qualifier(&self, scope: &Scope) -> String {
        match scope.record {
            Some(owner) => format!("pontoon::Id<{}>::", self[owner].spelling),
            None if self.is_cxx => scope.namespaces.iter().fold("::".into(), |outer, it| outer + it + "::"),
            None => String::new(),
        }
    }

    /// `text`, in which `names` mean their declarations even if later macros have taken them.
    pub fn shielded<'n>(&self, names: impl IntoIterator<Item = &'n str>, text: String) -> String {
        let taken = names.into_iter().filter(|name| self.macro_names.contains(*name));
        taken.fold(text, |text, name| {
            format!("#pragma push_macro(\"{name}\")\n#undef {name}\n{text}\n#pragma pop_macro(\"{name}\")")
        })
    }

    /// The head of every declaration.
    pub fn heads(&self) -> impl Iterator<Item = &Head> {
        let types = self.records.iter().map(|it| &it.head).chain(self.enums.iter().map(|it| &it.head));
        let values = self.functions.iter().map(|it| &it.head).chain(self.variables.iter().map(|it| &it.head));
        types.chain(self.aliases.iter().map(|it| &it.head)).chain(values)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Where a declaration stands. Inline and anonymous namespaces are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    pub namespaces: Vec<String>,
    pub record: Option<RecordId>,
}

/// Whether a declaration is wanted for its own sake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// It is bound only if something selected needs it.
    #[default]
    Needed,
    Selected,
    Excluded,
}

/// What every declaration has.
#[derive(Clone, Debug, Default)]
pub struct Head {
    pub name: String,
    pub qualified: String,
    pub scope: Scope,
    pub location: Location,
    pub doc: Option<String>,
    /// The message of the attribute `deprecated`, which may be empty.
    pub deprecation: Option<String>,
    pub selection: Selection,
    /// Set if the compiler that builds the shim does not see what libclang saw.
    pub objection: Option<Skip>,
}

impl Head {
    pub fn subject(&self) -> Subject {
        Subject::named(&self.qualified).declared_in(&self.location.file)
    }

    pub fn is_selected(&self) -> bool {
        self.selection == Selection::Selected
    }

    /// Fails with the compiler's objection.
    pub fn confirmed(&self) -> Result<(), Skip> {
        self.objection.clone().map_or(Ok(()), Err)
    }
}

#[derive(Debug)]
pub struct Enum {
    /// An enum with no name has an empty one, and is only its enumerators.
    pub head: Head,
    pub spelling: String,
    pub underlying: Prim,
    pub is_scoped: bool,
    pub enumerators: Vec<Enumerator>,
}

#[derive(Debug)]
pub struct Enumerator {
    pub head: Head,
    pub value: i128,
    /// See [`Variable::installed`].
    pub installed: Option<String>,
}

/// A typedef, a `using` alias, or a macro that names a type.
#[derive(Debug)]
pub struct Alias {
    pub head: Head,
    pub target: Type,
    pub is_macro: bool,
    /// Set if no header declares this very name, but a template that it is made from.
    pub instance: Option<Instance>,
}

/// A variable, a constant, or a macro with a value.
#[derive(Debug)]
pub struct Variable {
    pub head: Head,
    pub ty: Type,
    pub value: Value,
    pub is_macro: bool,
    pub is_thread_local: bool,
    /// For a constant that states a version: the file to which a crate's build script writes its bytes.
    pub installed: Option<String>,
}

impl Variable {
    /// How the shim names it.
    pub fn spelling(&self, api: &Api) -> String {
        if self.is_macro { self.head.name.clone() } else { api.qualifier(&self.head.scope) + &self.head.name }
    }

    /// The C or C++ definition of a constant `$name` with its value. An array cannot be copied, so unless it is
    /// written as a list its address stands for it.
    pub fn copy(&self, api: &Api) -> String {
        let is_address = self.is_behind_address() || !api.is_cxx && self.ty.pointee().is_some();
        let ty =
            if is_address { "void const *const".to_owned() } else { self.ty.with_const(true).spell(api) };
        format!("{}{ty} $name = {};", if api.is_cxx { "extern \"C\" " } else { "" }, self.spelling(api))
    }

    /// Whether its [`copy`](Self::copy) holds an array's address.
    pub fn is_behind_address(&self) -> bool {
        matches!(
            (&self.ty.kind, &self.value),
            (TypeKind::Array(..), Value::Initializer { is_brace_list: false, .. })
        )
    }
}

#[derive(Debug, PartialEq)]
pub enum Value {
    Integer(i128),
    Float(f64),
    /// A constant that is not a simple number. The compiler gives its bytes.
    Initializer {
        is_brace_list: bool,
        data: Option<pontoon_shim::check::Data>,
    },
    /// A variable that Rust can link to.
    Symbol(String),
    /// A variable that only the shim can reach.
    Place,
}

/// A name for something declared elsewhere.
#[derive(Debug)]
pub struct Using {
    pub head: Head,
    pub target: Target,
}

impl Using {
    /// The declaration, as a header would write it.
    pub fn signature(&self) -> String {
        match &self.target {
            Target::AllOf(path) => format!("using namespace {}", path.join("::")),
            Target::Namespace(path) => format!("namespace {} = {}", self.head.qualified, path.join("::")),
            Target::Named(name) => format!("using {name}"),
            Target::Renamed(name) => format!("#define {} {name}", self.head.name),
        }
    }
}

#[derive(Debug)]
pub enum Target {
    /// A using-directive.
    AllOf(Vec<String>),
    Namespace(Vec<String>),
    /// The functions, variables and types of this qualified name.
    Named(String),
    /// A macro that renames a function or a variable.
    Renamed(String),
}

/// What a declaration declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Kind {
    Function,
    Method,
    Constructor,
    Type,
    Field,
    Constant,
    Variable,
    Macro,
}

/// A declaration that has no Rust form whatever its types are.
#[derive(Debug)]
pub struct Unbindable {
    pub head: Head,
    pub kind: Kind,
    pub signature: String,
    pub reason: Skip,
}
