//! Types.

use pontoon_shim::target::Abi;

use super::{AliasId, Api, EnumId, RecordId};

macro_rules! prims {
    ($($prim:ident $c:literal $rust:literal $size:literal,)*) => {
        /// An arithmetic type, with its size under the data model LP64. Where a target's flags choose, as for the
        /// sign of `char`, each choice is a variant. `Char` is the one that is a signed `c_char`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Prim {$($prim),*}

        impl Prim {
            pub fn spelling(self) -> &'static str {
                match self {$(Self::$prim => $c),*}
            }

            /// The Rust primitive of the same layout.
            pub fn rust(self) -> &'static str {
                match self {$(Self::$prim => $rust),*}
            }

            pub fn size(self) -> u64 {
                match self {$(Self::$prim => $size),*}
            }
        }
    };
}

prims! {
    Bool "bool" "bool" 1,
    Char "char" "i8" 1,
    CharSigned "char" "i8" 1,
    CharUnsigned "char" "u8" 1,
    SChar "signed char" "i8" 1,
    UChar "unsigned char" "u8" 1,
    Byte "std::byte" "u8" 1,
    Char8 "char8_t" "u8" 1,
    Char16 "char16_t" "u16" 2,
    Char32 "char32_t" "u32" 4,
    WChar "wchar_t" "i32" 4,
    WCharUnsigned "wchar_t" "u32" 4,
    WCharShort "wchar_t" "u16" 2,
    Short "short" "i16" 2,
    UShort "unsigned short" "u16" 2,
    Int "int" "i32" 4,
    UInt "unsigned int" "u32" 4,
    Long "long" "i64" 8,
    ULong "unsigned long" "u64" 8,
    LongLong "long long" "i64" 8,
    ULongLong "unsigned long long" "u64" 8,
    Int128 "__int128" "i128" 16,
    UInt128 "unsigned __int128" "u128" 16,
    Float "float" "f32" 4,
    Double "double" "f64" 8,
    LongDouble "long double" "" 16,
}

impl Prim {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double | Self::LongDouble)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    /// Whether it is `char`, with either sign.
    pub fn is_plain_char(self) -> bool {
        matches!(self, Self::Char | Self::CharSigned | Self::CharUnsigned)
    }

    /// The usual integer type with this many bytes.
    pub fn integer(size: u64, is_signed: bool) -> Option<Self> {
        let signed = [Self::SChar, Self::Short, Self::Int, Self::Long, Self::Int128];
        let unsigned = [Self::UChar, Self::UShort, Self::UInt, Self::ULong, Self::UInt128];
        if is_signed { signed } else { unsigned }.into_iter().find(|prim| prim.size() == size)
    }

    /// Whether an integer type has this value.
    pub fn holds(self, value: i128) -> bool {
        let above = value >> (8 * self.size() - u64::from(self.is_signed())).min(127);
        above == 0 || above == -1 && (self.is_signed() || self == Self::UInt128)
    }

    pub fn is_signed(self) -> bool {
        self.rust().starts_with('i')
    }
}

/// A canonical type, with the name that it was written by.
#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub is_const: bool,
    pub is_volatile: bool,
    pub sugar: Sugar,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sugar {
    None,
    /// `size_t` and its kin, which are `usize` and `isize`.
    PointerSized,
    Alias(AliasId),
    /// A `va_list` parameter where that is a struct. The ABI passes the address of a copy, so Rust has a pointer.
    VaListByValue,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Void,
    Prim(Prim),
    Complex(Prim),
    Nullptr,
    /// The struct that `va_list` is, or is an array of.
    VaList,
    Enum(EnumId),
    /// A class, with its template's type arguments as they were written here.
    Record(RecordId, Vec<Type>),
    Pointer(Box<Type>),
    Reference(Box<Type>),
    Rvalue(Box<Type>),
    /// The length is `None` for `T[]`.
    Array(Box<Type>, Option<u64>),
    Function(Box<Signature>),
    /// A SIMD vector. To gcc, one of NEON's is another type than a plain one with the same lanes.
    Vector {
        lane: Prim,
        count: u64,
        is_neon: bool,
    },
    /// `_Atomic` or `std::atomic` of an integer or a `bool`, with its spelling.
    Atomic(Box<Type>, String),
    Member(Box<MemberPointer>),
    Unsupported(String),
}

#[derive(Clone, Debug)]
pub struct MemberPointer {
    /// It is const if the member is a const method.
    pub class: Type,
    pub member: Type,
    pub spelling: String,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub params: Vec<Type>,
    pub result: Type,
    pub is_variadic: bool,
    pub is_noexcept: bool,
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Self {
        Self { kind, is_const: false, is_volatile: false, sugar: Sugar::None }
    }
}

impl From<RecordId> for Type {
    fn from(id: RecordId) -> Self {
        TypeKind::Record(id, Vec::new()).into()
    }
}

impl Type {
    pub fn pointer(self) -> Self {
        TypeKind::Pointer(Box::new(self)).into()
    }

    /// An array is as const as its elements.
    pub fn with_const(&self, is_const: bool) -> Self {
        let kind = match &self.kind {
            TypeKind::Array(element, len) => TypeKind::Array(Box::new(element.with_const(is_const)), *len),
            kind => kind.clone(),
        };
        Self { kind, is_const, ..*self }
    }

    pub fn reference(self) -> Self {
        TypeKind::Reference(Box::new(self)).into()
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, TypeKind::Void)
    }

    pub fn record(&self) -> Option<RecordId> {
        if let TypeKind::Record(id, _) = self.kind { Some(id) } else { None }
    }

    pub fn prim(&self) -> Option<Prim> {
        if let TypeKind::Prim(prim) = self.kind { Some(prim) } else { None }
    }

    /// Whether it is an atomic, or an array of them.
    pub fn is_atomic(&self) -> bool {
        matches!(self.element().kind, TypeKind::Atomic(..))
    }

    pub fn is_plain_char(&self) -> bool {
        self.prim().is_some_and(Prim::is_plain_char)
    }

    /// Whether C passes it in a register or two, whatever the platform's rules for structs are.
    pub fn is_scalar(&self) -> bool {
        matches!(self.kind, TypeKind::Enum(_) | TypeKind::Pointer(_))
            || self.prim().is_some_and(|prim| prim != Prim::LongDouble)
    }

    /// What a pointer or a reference leads to; any other type itself.
    pub fn target(&self) -> &Type {
        self.pointee().unwrap_or(self.referent())
    }

    /// The type arguments of a class template.
    pub fn arguments(&self) -> &[Type] {
        if let TypeKind::Record(_, arguments) = &self.kind { arguments } else { &[] }
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let TypeKind::Pointer(pointee) = &self.kind { Some(pointee) } else { None }
    }

    pub fn function(&self) -> Option<&Signature> {
        if let TypeKind::Function(signature) = &self.kind { Some(signature) } else { None }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.kind, TypeKind::Reference(_) | TypeKind::Rvalue(_))
    }

    /// What a reference refers to; any other type itself.
    pub fn referent(&self) -> &Type {
        match &self.kind {
            TypeKind::Reference(referent) | TypeKind::Rvalue(referent) => referent,
            _ => self,
        }
    }

    /// The element of an array of any rank; any other type itself.
    pub fn element(&self) -> &Type {
        if let TypeKind::Array(element, _) = &self.kind { element.element() } else { self }
    }

    /// How many of those an array of known length has.
    pub fn element_count(&self) -> Option<u64> {
        let TypeKind::Array(element, len) = &self.kind else { return None };
        Some((*len)? * element.element_count().unwrap_or(1))
    }

    /// The type as C or C++ text that a name can follow.
    pub fn spell(&self, api: &Api) -> String {
        let bare = match &self.kind {
            TypeKind::Void => "void".to_owned(),
            TypeKind::Prim(Prim::Bool) if !api.is_cxx => "_Bool".to_owned(),
            TypeKind::Prim(prim) => prim.spelling().to_owned(),
            TypeKind::Complex(prim) => format!("_Complex {}", prim.spelling()),
            TypeKind::Vector { lane, count, is_neon: true } => {
                let kind = if lane.is_float() {
                    "float"
                } else if lane.is_signed() {
                    "int"
                } else {
                    "uint"
                };
                format!("{kind}{}x{count}_t", 8 * lane.size())
            }
            TypeKind::Vector { lane, count, .. } => {
                format!(
                    "__typeof__({} __attribute__((vector_size({}))))",
                    lane.spelling(),
                    lane.size() * count
                )
            }
            TypeKind::Atomic(_, spelling) => spelling.clone(),
            TypeKind::Member(pointer) => format!("pontoon::Id<{}>", pointer.spelling),
            TypeKind::Nullptr => "decltype(nullptr)".to_owned(),
            TypeKind::VaList => match api.target.abi {
                Abi::SystemV => "__typeof__(**(__builtin_va_list *)0)".to_owned(),
                Abi::Aapcs64 => "__builtin_va_list".to_owned(),
            },
            TypeKind::Pointer(list) if self.sugar == Sugar::VaListByValue => list.spell(api),
            TypeKind::Enum(id) => api[*id].spelling.clone(),
            TypeKind::Record(id, _) => api[*id].spelling.clone(),
            TypeKind::Pointer(to) => format!("{} *", to.spell(api)),
            TypeKind::Reference(to) => return format!("{} &", to.spell(api)),
            TypeKind::Rvalue(to) => return format!("{} &&", to.spell(api)),
            TypeKind::Array(element, len) => {
                return format!(
                    "__typeof__({}[{}])",
                    element.spell(api),
                    len.map_or(String::new(), |n| n.to_string())
                );
            }
            TypeKind::Function(signature) => return format!("__typeof__({})", signature.spell(api)),
            TypeKind::Unsupported(spelling) => return spelling.clone(),
        };
        bare + if self.is_const { " const" } else { "" } + if self.is_volatile { " volatile" } else { "" }
    }
}

impl Signature {
    pub fn spell(&self, api: &Api) -> String {
        let mut params: Vec<String> = self.params.iter().map(|param| param.spell(api)).collect();
        if self.is_variadic {
            params.push("...".to_owned());
        } else if params.is_empty() && !api.is_cxx {
            // In C, `()` fits any parameters.
            params.push("void".to_owned());
        }
        let noexcept = if self.is_noexcept && api.is_cxx { " noexcept" } else { "" };
        format!("{}({}){noexcept}", self.result.spell(api), params.join(", "))
    }
}
