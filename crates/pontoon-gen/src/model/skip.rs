//! Why a declaration is not bound, and what would bind it.

/// The reason that a declaration has no Rust form.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Skip {
    #[error("`{0}` has no Rust equivalent")]
    Type(String),
    #[error("`{0}` is declared but never defined, so it cannot be passed by value")]
    Incomplete(String),
    #[error("Rust cannot own a `{0}`, which has no usable public destructor")]
    NotOwnable(String),
    #[error("`{0}` would have to be copied, and cannot be")]
    NotCopyable(String),
    #[error("`{0}` would point at a Rust value that is gone")]
    Dangling(String),
    #[error("it needs `{0}`, which the preset excludes")]
    Excluded(String),
    #[error("it is a template, and nothing names an instantiation of it")]
    Template,
    #[error("it is a function-like macro, which has no types")]
    FunctionMacro,
    #[error("the macro expands to nothing, or to something that is neither a value nor a type")]
    NoValue,
    #[error("it is not a constant: its value is computed when the program runs")]
    NotConstant,
    #[error("it is an initializer, and no single struct fits it")]
    UnknownInitializer,
    #[error("it is variadic, and Rust cannot forward `...`")]
    Variadic,
    #[error("it needs the shim, and its library is loaded at first use")]
    NeedsLinking,
    #[error("`new` and `delete` call it for the objects that Rust makes")]
    Allocation,
    #[error("its class is abstract, so only a subclass can be constructed")]
    Abstract,
    #[error("Rust can override none of its methods")]
    NothingToOverride,
    #[error("a subclass can call none of its constructors")]
    NoConstructor,
    #[error("it lies more than {0} classes below its first base")]
    TooDeep(usize),
    #[error("the header marks it as unavailable")]
    Unavailable,
    #[error("its wrapper does not compile: {0}")]
    DoesNotCompile(String),
    #[error("it needs the symbol `{0}`, which the library does not export")]
    NotExported(String),
    #[error("the compilers disagree about the layout of `{0}`")]
    Layout(String),
    #[error("the types of `{0}` differ between libclang and the compiler that builds the shim")]
    TypesDiffer(String),
    #[error("only libclang sees it; the compiler that builds the shim says: {0}")]
    Undeclared(String),
    #[error("it names one thing for libclang, and another for the compiler that builds the shim")]
    OtherMeaning,
    #[error("another declaration has its name in this module")]
    NameTaken,
    #[error("it names `{0}`, which is not bound")]
    Unbound(String),
    #[error("its rule in `params` does not fit: {0}")]
    Rule(String),
    /// The same, once the rule's file and line are known.
    #[error("its rule in `params` does not fit: {problem}")]
    RuleAt { place: String, problem: String },
}

impl Skip {
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Type(_)
            | Self::NotOwnable(_)
            | Self::NotCopyable(_)
            | Self::Dangling(_)
            | Self::Variadic => {
                "write a function with other types that does the same, in the preset's `extra`"
            }
            Self::Incomplete(_) => "add the header that defines the type",
            Self::Excluded(_) => "take the type out of `exclude`",
            Self::Template => {
                "bind with `--used-by`, or list the instantiations in the preset's `instantiate`"
            }
            Self::FunctionMacro | Self::NotConstant => "give it a signature in the preset's `macros`",
            Self::NoValue => "none is needed: it only serves the preprocessor",
            Self::UnknownInitializer => "name its type in the preset's `constants`",
            Self::NeedsLinking => "link the library, or take its address from `Library::symbol`",
            Self::Allocation => "none is needed: constructors and `Owned` use it",
            Self::Abstract => "construct a derived class, or implement the class in Rust",
            Self::NothingToOverride | Self::NoConstructor | Self::TooDeep(_) => {
                "derive from it in the preset's `extra`"
            }
            Self::Unavailable => "none: C and C++ cannot call it either",
            Self::DoesNotCompile(_) => "C++ callers get the same error; if a header is missing, add it",
            Self::NotExported(_) => "link the library that defines it, or add its source file",
            Self::Layout(_) | Self::TypesDiffer(_) | Self::Undeclared(_) | Self::OtherMeaning => {
                "use flags under which clang and your compiler agree, or build with clang"
            }
            Self::NameTaken => "use it by its own path, or give one of the two another name in `rename`",
            Self::Unbound(_) => "see the entry of that declaration, or select it",
            Self::Rule(_) | Self::RuleAt { .. } => "correct the rule",
        }
    }
}
