//! Functions, methods and constructors.

use std::collections::HashMap;

use super::{Annotation, Api, Flow, FunctionId, Head, Instance, Location, RecordId, Type, TypeKind};
use crate::model::subject::Subject;

/// The most values in braces that a tuple can stand for. The runtime converts no longer one.
pub const MOST_PARTS: usize = 12;

#[derive(Clone, Debug)]
pub struct Function {
    pub head: Head,
    pub kind: FunctionKind,
    pub origin: Origin,
    pub params: Vec<Param>,
    pub result: Type,
    /// The result's type as the header writes it.
    pub result_spelling: String,
    /// Whether that type is `const`, which is part of the function's type and of no use to a caller.
    pub has_const_result: bool,
    /// What sets it apart from its overloads, such as `(int, char *) const`.
    pub overload: String,
    pub is_variadic: bool,
    pub is_noexcept: bool,
    pub is_nodiscard: bool,
    /// For a const method that [lends mutably](Self::mutable_target): whether its body shows that the object
    /// alone owns that.
    pub owns_result: bool,
    /// For a const method: whether its body always changes a `mutable` member, and then lends from that.
    pub rewrites_result: bool,
    /// For a const method: whether its body changes something that the object points at.
    pub changes_target: bool,
    /// Whether only the generic function of a [`UsedTemplate`](super::UsedTemplate) calls it.
    pub is_behind_generic: bool,
    /// What its body does with its operands, if the headers have the body.
    pub flow: Option<std::rc::Rc<Flow>>,
    /// For the object, then each parameter. Empty if none has an attribute.
    pub annotations: Vec<Annotation>,
    pub access: Access,
    pub virtuality: Virtuality,
    pub instance: Option<Instance>,
    /// The method of a base that it stands for. The rules about that hold for it too.
    pub inherited_from: Option<Subject>,
    pub callee: Callee,
    /// Expressions to try if the call does not compile.
    pub other_ways: Vec<String>,
    /// What a call comes down to, if Rust could do that itself. `confirm` removes what the compiler does not bear out.
    pub shortcut: Option<Shortcut>,
}

#[derive(Clone, Debug)]
pub enum Shortcut {
    /// It only returns the object's field at this offset, or only assigns its parameter to that.
    Field { offset: u64, body: Option<Box<FieldBody>> },
    /// It is `noexcept` and not virtual, and a library defines this symbol.
    Symbol(String),
}

/// The inline body of a getter or a setter, as libclang has read it.
#[derive(Clone, Debug)]
pub struct FieldBody {
    pub field: String,
    /// What a setter's definition calls its parameter.
    pub value: Option<String>,
    pub place: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// A free function or a static method.
    Free,
    Method(Receiver),
    Constructor {
        is_converting: bool,
    },
}

/// How a method takes its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Receiver {
    Const,
    Mutable,
    ConstRvalue,
    Rvalue,
}

impl Receiver {
    pub fn is_const(self) -> bool {
        matches!(self, Self::Const | Self::ConstRvalue)
    }

    /// What follows the class's name in the type of the object.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Const => "const &",
            Self::Mutable => "&",
            Self::ConstRvalue => "const &&",
            Self::Rvalue => "&&",
        }
    }
}

/// Why a function exists. All but the first few are made by the generator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Declared,
    /// A conversion operator.
    Conversion,
    /// A default constructor that is implicit or `= default`.
    DefaultedConstructor {
        is_declared: bool,
    },
    CopyConstructor {
        is_declared: bool,
    },
    MoveConstructor,
    /// Braces with a value for each field.
    Aggregate,
    Destructor,
    /// A function-like macro that the preset gives a signature.
    Macro,
    /// An accessor of a field or variable, which stands for it in the report.
    Getter,
    MutableGetter,
    Setter,
    Iterator,
    /// The text that `operator<<` writes.
    Printer,
    /// Anything else that C++ can do with a class without a function of its own.
    Helper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Virtuality {
    None,
    Virtual,
    Pure,
    Final,
}

/// How a function is reached.
#[derive(Clone, Debug)]
pub enum Callee {
    /// A C symbol, which Rust can call without the shim.
    Symbol(String),
    /// By this name, in the shim.
    Named(String),
    /// A hidden friend, which only lookup through its arguments finds.
    Friend(String),
    /// An expression in which `$self`, `$0`, `$1` and so on stand for the object and the arguments.
    Expression(String),
}

#[derive(Clone, Debug)]
pub struct Param {
    /// Empty if the header gives none.
    pub name: String,
    pub ty: Type,
    /// The type as the header writes it.
    pub spelling: String,
    pub default: Option<DefaultArg>,
}

#[derive(Clone, Debug)]
pub struct DefaultArg {
    /// As the header writes it, macros expanded.
    pub written: String,
    /// What libclang knows of it, until the compiler has been asked.
    pub source: Option<Box<DefaultSource>>,
    /// `None` if only the compiler can supply it.
    pub respelled: Option<Respelled>,
}

#[derive(Clone, Debug)]
pub struct DefaultSource {
    /// Where the declaration is that gives it.
    pub place: Location,
    /// Its tokens, with macros as they are written.
    pub tokens: String,
    /// Each name in it, in order, and what that means there.
    pub references: Vec<(String, Meaning)>,
}

/// How to say from anywhere what a name in a default argument says at its declaration.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// This stands for the name, unless the name is qualified already.
    Qualified(String),
    /// This stands for the name and its qualifiers. It picks one function, whatever overloads follow.
    Exact(String),
    Private(PrivateMember),
}

/// A member that only an explicit instantiation can name.
#[derive(Clone, Debug, PartialEq)]
pub struct PrivateMember {
    pub name: String,
    /// Whether it is a number, which may have no address.
    pub is_value: bool,
}

/// A default argument for any scope.
#[derive(Clone, Debug)]
pub struct Respelled {
    /// `$0`, `$1` and so on stand for `private_members`.
    pub expression: String,
    pub private_members: Vec<PrivateMember>,
    /// The words in it that later macros have taken.
    pub hidden: Vec<String>,
}

impl Function {
    /// A public function with no parameters.
    pub fn new(head: Head, kind: FunctionKind, origin: Origin, result: Type, callee: Callee) -> Self {
        Self {
            head,
            kind,
            origin,
            params: Vec::new(),
            result,
            result_spelling: String::new(),
            has_const_result: false,
            overload: String::new(),
            is_variadic: false,
            is_noexcept: false,
            is_nodiscard: false,
            owns_result: false,
            rewrites_result: false,
            changes_target: false,
            is_behind_generic: false,
            flow: None,
            annotations: Vec::new(),
            access: Access::Public,
            virtuality: Virtuality::None,
            instance: None,
            inherited_from: None,
            callee,
            other_ways: Vec::new(),
            shortcut: None,
        }
    }

    pub fn subject(&self) -> Subject {
        Subject::new(&self.head.qualified, &self.overload).declared_in(&self.head.location.file)
    }

    /// What rules match: for an instantiation its full name, or its template's.
    pub fn subjects(&self) -> Vec<Subject> {
        let template = self
            .instance
            .as_ref()
            .map(|it| Subject::new(&it.template, &self.overload).declared_in(&self.head.location.file));
        template.into_iter().chain(self.inherited_from.clone()).chain([self.subject()]).collect()
    }

    /// Whether it is a template whose arguments all have their defaults.
    pub fn is_defaulted_template(&self) -> bool {
        self.instance.as_ref().is_some_and(|it| it.template == self.head.qualified)
    }

    /// Its identity across versions of the library.
    pub fn key(&self) -> String {
        format!("{}{}", self.head.qualified, self.overload)
    }

    pub fn receiver(&self) -> Option<Receiver> {
        if let FunctionKind::Method(receiver) = self.kind { Some(receiver) } else { None }
    }

    pub fn is_constructor(&self) -> bool {
        matches!(self.kind, FunctionKind::Constructor { .. })
    }

    /// Whether it is a constructor that makes an object from arguments, as against copying or moving one.
    pub fn is_ordinary_constructor(&self) -> bool {
        self.is_constructor()
            && matches!(
                self.origin,
                Origin::Declared | Origin::DefaultedConstructor { .. } | Origin::Aggregate
            )
    }

    /// What its result leads to, if it is a const method and that is not const.
    pub fn mutable_target(&self) -> Option<&Type> {
        let is_lent = self.result.pointee().is_some() || matches!(self.result.kind, TypeKind::Reference(_));
        let is_const = self.receiver().is_some_and(Receiver::is_const);
        Some(self.result.target()).filter(|target| is_const && is_lent && !target.element().is_const)
    }

    pub fn has_defaults(&self) -> bool {
        self.required() < self.params.len()
    }

    /// The type that it prints, if it is `operator<<` for a `std::ostream`.
    pub fn printed_type(&self, api: &Api) -> Option<&Type> {
        let [stream, value] = &self.params[..] else { return None };
        let is_stream = |id: RecordId| api[id].head.qualified == "std::ostream";
        let prints = self.operator() == Some("<<") && stream.ty.referent().record().is_some_and(is_stream);
        (prints && self.receiver().is_none()).then(|| value.ty.referent())
    }

    /// Whether it gives back its stream, as `operator>>` does. `operator<<` has `Display` instead.
    pub fn returns_its_stream(&self, api: &Api) -> bool {
        let mut streams = self.params.iter().filter_map(|param| api.stream(&param.ty));
        api.stream(&self.result).is_some_and(|it| streams.next() == Some(it) && streams.next().is_none())
            && self.printed_type(api).is_none()
    }

    /// A parameter's name. Where the header gives none, the first is `arg0`.
    pub fn param_name(&self, at: usize) -> String {
        let name = &self.params[at].name;
        if name.is_empty() { format!("arg{at}") } else { name.clone() }
    }

    /// How many parameters have no default.
    pub fn required(&self) -> usize {
        self.params.iter().rposition(|param| param.default.is_none()).map_or(0, |last| last + 1)
    }

    /// The symbol of an overloaded operator, such as `+=`.
    pub fn operator(&self) -> Option<&str> {
        let symbol = self.head.name.strip_prefix("operator")?;
        let is_word = symbol.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        (!symbol.is_empty() && !is_word && self.origin != Origin::Conversion).then(|| symbol.trim())
    }

    /// How many operands it takes, the object included.
    pub fn arity(&self) -> usize {
        self.params.len() + usize::from(self.receiver().is_some())
    }

    /// What follows its parameter list, such as ` const &`.
    pub fn qualifiers(&self) -> &str {
        self.overload.rsplit(')').next().unwrap_or_default()
    }

    /// Its name in the shim, without its scope. `None` if only an expression reaches it.
    pub fn shim_name(&self, api: &Api) -> Option<String> {
        match &self.callee {
            Callee::Expression(_) => None,
            _ if self.origin == Origin::Conversion => {
                Some(format!("operator pontoon::Id<{}>", self.result.spell(api)))
            }
            Callee::Symbol(_) => Some(self.head.name.clone()),
            Callee::Named(name) | Callee::Friend(name) => Some(name.clone()),
        }
    }

    /// The address of exactly this overload, which does not compile if its types are others.
    pub fn address(&self, api: &Api, name: &str) -> String {
        self.address_as(api, name, "")
    }

    /// The same with a `specifier` that the function has to have too.
    pub fn address_as(&self, api: &Api, name: &str, specifier: &str) -> String {
        let result = self.result.with_const(self.has_const_result);
        let params = self.params.iter().map(|param| param.ty.spell(api));
        let params: Vec<String> = params.chain(self.is_variadic.then(|| "...".into())).collect();
        let scope = api.qualifier(&self.head.scope);
        let (class, qualifiers) = (self.receiver().map_or("", |_| &scope), self.qualifiers());
        format!(
            "static_cast<{} ({class}*)({}){qualifiers}{specifier}>(&{scope}{name})",
            result.spell(api),
            params.join(", ")
        )
    }

    /// A call of it that can only be asked about.
    pub fn sample_call(&self, api: &Api) -> String {
        let args = Vec::from_iter(self.params.iter().map(|param| sample(&param.ty.spell(api))));
        let name = self.shim_name(api).unwrap_or_default();
        let is_neighbour = |param: &Param| {
            param
                .ty
                .referent()
                .record()
                .is_some_and(|id| api[id].head.scope.namespaces == self.head.scope.namespaces)
        };
        let callee = match self.head.scope.record {
            Some(owner) => {
                let receiver = self.receiver().map_or("&", Receiver::spelling);
                format!("{}.{name}", sample(&format!("{} {receiver}", api[owner].spelling)))
            }
            // Only lookup through the arguments finds a hidden friend.
            None if self.params.iter().any(is_neighbour) => name,
            None => api.qualifier(&self.head.scope) + &name,
        };
        format!("{callee}({})", args.join(", "))
    }

    /// The declaration, as a header would write it.
    pub fn signature(&self) -> String {
        let declare = |param: &Param| {
            let default = param.default.as_ref().map_or(String::new(), |it| format!(" = {}", it.written));
            declarator(&param.spelling, &param.name) + &default
        };
        let params: Vec<String> =
            self.params.iter().map(declare).chain(self.is_variadic.then(|| "...".into())).collect();
        let call = format!("{}({}){}", self.head.qualified, params.join(", "), self.qualifiers());
        if self.result_spelling.is_empty() { call } else { declarator(&self.result_spelling, &call) }
    }
}

/// The functions that each class offers.
pub struct Members(HashMap<Option<RecordId>, Vec<FunctionId>>);

impl Members {
    pub fn new(api: &Api) -> Self {
        let mut members: HashMap<_, Vec<_>> = HashMap::new();
        for (id, function) in api.functions() {
            members.entry(function.head.scope.record).or_default().push(id);
        }
        Self(members)
    }

    /// With `None`, the free functions.
    pub fn of(&self, owner: Option<RecordId>) -> impl Iterator<Item = FunctionId> {
        self.0.get(&owner).into_iter().flatten().copied()
    }
}

/// An expression of this type, for a call that is only asked about.
pub fn sample(ty: &str) -> String {
    format!("pontoon::value<{ty}>()")
}

/// `name` declared with the type `spelling`.
pub fn declarator(spelling: &str, name: &str) -> String {
    match spelling.find("(*)").filter(|&at| !spelling[..at].contains('<')) {
        Some(at) => format!("{}{name}{}", &spelling[..at + 2], &spelling[at + 2..]),
        None if name.is_empty() || spelling.ends_with(['*', '&']) => format!("{spelling}{name}"),
        None => match spelling.find('[').filter(|_| spelling.ends_with(']')) {
            Some(at) => declarator(spelling[..at].trim_end(), name) + &spelling[at..],
            None => format!("{spelling} {name}"),
        },
    }
}
