//! libclang's types as [`Type`].

use clang_sys::*;
use pontoon_shim::target::DataModel;

use super::importer::Importer;
use crate::clang::{Cursor, Ty};
use crate::model::ir::*;

/// The typedefs that Rust has a type of its own for.
const POINTER_SIZED: [&str; 8] =
    ["size_t", "__size_t", "ssize_t", "__signed_size_t", "ptrdiff_t", "__ptrdiff_t", "intptr_t", "uintptr_t"];

/// The standard's names for its `basic_` templates.
const BASIC: &str = "string string_view ios istream ostream iostream streambuf stringbuf filebuf \
                     istringstream ostringstream stringstream ifstream ofstream fstream";

/// How the shim names a record or an enum.
pub fn shim_spelling(ty: Ty) -> String {
    let spelling = ty.canonical().unqualified().spelling().replace("(anonymous namespace)::", "");
    // No program can name these, which are what a `va_list` parameter is on x86-64 and on Arm.
    spelling.replace("__va_list_tag *", "__builtin_va_list").replace("std::__va_list", "__builtin_va_list")
}

/// What tells a type from all others. Two functions can each have a class of one name.
pub fn identity(ty: Ty) -> String {
    match ty.canonical().declaration().filter(|it| it.is_record() && is_local(*it)) {
        Some(class) => {
            let name =
                if class.is_unnamed() { format!("(lambda {})", class.location().line) } else { class.name() };
            format!("{name} in {}", class.parent().map(Cursor::usr).unwrap_or_default())
        }
        None => shim_spelling(ty),
    }
}

/// A type's full name as people write it.
pub fn display(ty: Ty) -> String {
    let mut text = ty.canonical().spelling().replace("(anonymous namespace)::", "");
    let is_basic = text.contains("std::basic_");
    for (letter, prefix) in [("char", ""), ("wchar_t", "w"), ("char16_t", "u16"), ("char32_t", "u32")] {
        for name in BASIC.split(' ').filter(|_| is_basic) {
            text = text.replace(&format!("std::basic_{name}<{letter}>"), &format!("std::{prefix}{name}"));
        }
    }
    text
}

impl<'u> Importer<'_, '_, 'u> {
    /// The type of `user`. If it leads to an unnamed record, that gets the name `name`.
    pub fn named_type(&mut self, ty: Ty<'u>, name: &str, user: &Head) -> Type {
        let known = self.api().records.len();
        let imported = self.ty(ty);
        for record in self.api().records[known..].iter_mut().filter(|record| record.is_unnamed) {
            record.head.name = name.to_owned();
            record.head.qualified = name.to_owned();
            record.head.scope = user.scope.clone();
        }
        imported
    }

    pub fn ty(&mut self, written: Ty<'u>) -> Type {
        let canonical = written.canonical();
        let mut ty = self.unqualified(written);
        ty.is_volatile = canonical.is_volatile();
        ty.is_const = false;
        // clang makes an array const where C makes its elements const.
        if canonical.is_const() { ty.with_const(true) } else { ty }
    }

    /// A parameter's type, after arrays and functions have become pointers.
    pub fn param_type(&mut self, written: Ty<'u>) -> Type {
        let ty = self.ty(written);
        match ty.kind {
            TypeKind::Array(element, _) => TypeKind::Pointer(element).into(),
            TypeKind::Function(_) => TypeKind::Pointer(Box::new(ty)).into(),
            TypeKind::VaList => {
                Type { sugar: Sugar::VaListByValue, ..Type::from(TypeKind::VaList).pointer() }
            }
            _ => ty.with_const(false),
        }
    }

    fn unqualified(&mut self, ty: Ty<'u>) -> Type {
        let canonical = ty.canonical();
        if let Some(prim) = self.arithmetic(canonical.kind()).filter(|prim| prim.size() == 8) {
            let name = ty.unqualified().spelling();
            if POINTER_SIZED.contains(&name.trim_start_matches("std::").trim_start_matches("::")) {
                return Type { sugar: Sugar::PointerSized, ..TypeKind::Prim(prim).into() };
            }
        }
        let unsupported = || TypeKind::Unsupported(display(ty));
        let kind = match ty.kind() {
            CXType_Elaborated => return self.ty(ty.named()),
            CXType_Typedef => return self.typedef(ty),
            CXType_Void => TypeKind::Void,
            CXType_NullPtr => TypeKind::Nullptr,
            CXType_Pointer => TypeKind::Pointer(Box::new(self.ty(ty.pointee()))),
            CXType_LValueReference | CXType_RValueReference => {
                // `T &&` where `T` is a reference collapses, which only the canonical type shows.
                let referent = Box::new(self.ty(ty.pointee()).referent().clone());
                if canonical.kind() == CXType_LValueReference {
                    TypeKind::Reference(referent)
                } else {
                    TypeKind::Rvalue(referent)
                }
            }
            CXType_ConstantArray | CXType_IncompleteArray | CXType_VariableArray => {
                TypeKind::Array(Box::new(self.ty(ty.element())), ty.len())
            }
            CXType_Complex => {
                self.arithmetic(canonical.element().kind()).map_or_else(unsupported, TypeKind::Complex)
            }
            CXType_Vector => self.vector(canonical).unwrap_or_else(unsupported),
            CXType_Atomic => self.atomic(ty.atomic_value(), canonical).unwrap_or_else(unsupported),
            CXType_MemberPointer => self.member_pointer(canonical).unwrap_or_else(unsupported),
            CXType_FunctionProto | CXType_FunctionNoProto if ty.has_c_convention() => {
                TypeKind::Function(Box::new(Signature {
                    params: ty.params().into_iter().map(|param| self.param_type(param)).collect(),
                    result: self.ty(ty.result()),
                    is_variadic: ty.is_variadic(),
                    is_noexcept: ty.is_noexcept(),
                }))
            }
            _ if canonical.kind() == CXType_Enum && shim_spelling(canonical) == "std::byte" => {
                TypeKind::Prim(Prim::Byte)
            }
            _ if canonical.kind() == CXType_Enum => match self.enumeration(canonical) {
                Some(id) if self.state.api[id].head.name.is_empty() => {
                    TypeKind::Prim(self.state.api[id].underlying)
                }
                Some(id) => TypeKind::Enum(id),
                None => unsupported(),
            },
            _ if canonical.kind() == CXType_Record => self.record_type(ty).unwrap_or_else(unsupported),
            kind if kind != canonical.kind() => return self.ty(canonical),
            _ if canonical.unqualified().spelling() == "char8_t" => TypeKind::Prim(Prim::Char8),
            CXType_WChar if canonical.size() == Some(2) => TypeKind::Prim(Prim::WCharShort),
            kind => self.arithmetic(kind).map_or_else(unsupported, TypeKind::Prim),
        };
        kind.into()
    }

    fn arithmetic(&self, kind: CXTypeKind) -> Option<Prim> {
        let target = self.state.api.target;
        Some(match prim(kind, target.data_model)? {
            Prim::Char if !target.is_c_char_signed => Prim::CharSigned,
            Prim::WChar if !target.abi.is_wchar_signed() => Prim::WCharUnsigned,
            other => other,
        })
    }

    fn vector(&self, ty: Ty) -> Option<TypeKind> {
        let lane = self.arithmetic(ty.element().canonical().kind()).filter(|it| it.size() <= 8)?;
        let size = ty.size().filter(|size| [8, 16, 32, 64].contains(size))?;
        Some(TypeKind::Vector {
            lane,
            count: size / lane.size(),
            is_neon: ty.spelling().contains("neon_vector_type"),
        })
    }

    /// Rust has no atomic of any other `value`.
    fn atomic(&mut self, value: Ty<'u>, whole: Ty) -> Option<TypeKind> {
        self.arithmetic(value.canonical().kind()).filter(|it| !it.is_float() && it.size() <= 8)?;
        Some(TypeKind::Atomic(Box::new(self.ty(value)), shim_spelling(whole)))
    }

    fn member_pointer(&mut self, ty: Ty<'u>) -> Option<TypeKind> {
        let (class, member) = (self.ty(ty.class()), ty.pointee());
        let qualifiers = member.spelling().rsplit(')').next().unwrap_or_default().to_owned();
        let is_const = member.kind() == CXType_FunctionProto && qualifiers.contains("const");
        let pointer = MemberPointer {
            class: class.with_const(is_const),
            member: self.ty(member),
            spelling: shim_spelling(ty),
        };
        class.record().map(|_| TypeKind::Member(Box::new(pointer)))
    }

    fn record_type(&mut self, written: Ty<'u>) -> Option<TypeKind> {
        let canonical = written.canonical();
        let declaration = canonical.declaration()?;
        if declaration.name() == self.state.api.target.abi.va_list_struct() {
            return Some(TypeKind::VaList);
        }
        let is_unnameable = is_local(declaration) || canonical.spelling().contains("(lambda at");
        if is_unnameable && self.state.unnameable.local(canonical).is_none() {
            return None;
        }
        // Each compiler defines it in its own way, as one byte that is 0 or 1.
        if declaration.name() == "atomic_flag" && (declaration.is_standard() || !self.state.api.is_cxx) {
            let spelling = if self.state.api.is_cxx { "std::atomic_flag" } else { "atomic_flag" };
            return Some(TypeKind::Atomic(Box::new(TypeKind::Prim(Prim::Bool).into()), spelling.into()));
        }
        if declaration.name() == "atomic" && declaration.is_standard() {
            let value = [written, canonical].into_iter().find_map(|it| *it.template_args()?.first()?);
            if let Some(atomic) = value.and_then(|value| self.atomic(value, canonical)) {
                return Some(atomic);
            }
        }
        let id = self.record(canonical);
        if !self.state.alias_templates.is_empty() {
            super::class_templates::note_alias(self, written, &id.into());
        }
        // `vector<size_t>` is a `Vec<usize>` only where it is written so.
        let as_written = written.template_args().unwrap_or_default();
        let args = canonical.template_args().filter(|_| self.state.api[id].kin.is_some()).unwrap_or_default();
        let args = args.into_iter().enumerate().filter_map(|(at, arg)| {
            let same = as_written
                .get(at)
                .copied()
                .flatten()
                .filter(|it| Some(it.canonical()) == arg.map(Ty::canonical));
            Some(self.ty(same.or(arg)?))
        });
        Some(TypeKind::Record(id, args.collect()))
    }

    /// Keeps a typedef's name if it will have a Rust alias, and otherwise looks through it.
    fn typedef(&mut self, ty: Ty<'u>) -> Type {
        let Some(cursor) = ty.declaration() else { return self.ty(ty.canonical()) };
        let aliased = cursor.aliased_type();
        // An alias template's own target still has its parameters in it.
        if aliased.valid().is_none_or(|it| it.canonical().unqualified() != ty.canonical().unqualified()) {
            return self.ty(ty.canonical());
        }
        let at_namespace = cursor.parent().is_none_or(|parent| !parent.is_record() && !is_local(cursor));
        let is_kept = at_namespace && {
            let head = self.head(cursor);
            let names_c_struct = head.name != "atomic_flag"
                && !self.state.api.is_cxx
                && ty.canonical().kind() == CXType_Record;
            self.state.files.has(&head.location) && head.selection != Selection::Excluded
                || self.state.setup.inherited.aliases.contains_key(&head.qualified)
                || names_c_struct && !head.name.starts_with('_')
        };
        if !is_kept {
            return self.ty(aliased);
        }
        let id = self.alias(cursor);
        Type { sugar: Sugar::Alias(id), ..self.state.api[id].target.clone() }
    }
}

/// Whether it is declared inside a function or an uninstantiated template, where the shim cannot name it.
pub fn is_local(cursor: Cursor) -> bool {
    std::iter::successors(cursor.parent(), |it| it.parent()).any(|outer| {
        !outer.is_record()
            && ![CXCursor_Namespace, CXCursor_LinkageSpec, CXCursor_TranslationUnit].contains(&outer.kind())
    })
}

pub fn prim(kind: CXTypeKind, model: DataModel) -> Option<Prim> {
    let (long, unsigned_long) = match model {
        DataModel::Lp64 => (Prim::Long, Prim::ULong),
    };
    Some(match kind {
        CXType_Bool => Prim::Bool,
        CXType_Char_S => Prim::Char,
        CXType_Char_U => Prim::CharUnsigned,
        CXType_SChar => Prim::SChar,
        CXType_UChar => Prim::UChar,
        CXType_Char16 => Prim::Char16,
        CXType_Char32 => Prim::Char32,
        CXType_WChar => Prim::WChar,
        CXType_Short => Prim::Short,
        CXType_UShort => Prim::UShort,
        CXType_Int => Prim::Int,
        CXType_UInt => Prim::UInt,
        CXType_Long => long,
        CXType_ULong => unsigned_long,
        CXType_LongLong => Prim::LongLong,
        CXType_ULongLong => Prim::ULongLong,
        CXType_Int128 => Prim::Int128,
        CXType_UInt128 => Prim::UInt128,
        CXType_Float => Prim::Float,
        CXType_Double => Prim::Double,
        CXType_LongDouble => Prim::LongDouble,
        _ => return None,
    })
}
