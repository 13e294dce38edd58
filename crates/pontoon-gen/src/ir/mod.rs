//! The declarations of a library as plain data: all that later stages know of C and C++.

mod function;
mod record;
mod ty;

use std::fmt;
use std::ops::{Index, IndexMut};

pub use function::*;
pub use record::*;
pub use ty::*;

use crate::preset::Subject;

macro_rules! tables {
    ($($id:ident $table:ident $item:ty,)*) => {
        #[derive(Debug, Default)]
        pub struct Api {
            pub is_cxx: bool,
            $(pub $table: Vec<$item>,)*
            pub usings: Vec<Using>,
            pub unbindable: Vec<Unbindable>,
            /// Every object-like macro, the library's or not.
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

impl Api {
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
    pub selection: Selection,
}

impl Head {
    pub fn subject(&self) -> Subject {
        Subject::named(&self.qualified).declared_in(&self.location.file)
    }

    pub fn is_selected(&self) -> bool {
        self.selection == Selection::Selected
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
}

/// A typedef, a `using` alias, or a macro that names a type.
#[derive(Debug)]
pub struct Alias {
    pub head: Head,
    pub target: Type,
    pub is_macro: bool,
}

/// A variable, a constant, or a macro with a value.
#[derive(Debug)]
pub struct Variable {
    pub head: Head,
    pub ty: Type,
    pub value: Value,
    pub is_macro: bool,
}

#[derive(Debug, PartialEq)]
pub enum Value {
    Integer(i128),
    Float(f64),
    /// A constant that is not a simple number. The compiler gives its bytes.
    Initializer {
        expression: String,
        is_brace_list: bool,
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

/// A declaration that has no Rust form whatever its types are.
#[derive(Debug)]
pub struct Unbindable {
    pub head: Head,
    pub kind: crate::report::Kind,
    pub signature: String,
    pub reason: crate::skip::Skip,
}
