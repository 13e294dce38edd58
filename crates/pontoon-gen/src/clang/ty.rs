//! Types.

use std::ffi::c_uint;
use std::marker::PhantomData;

use clang_sys::*;

use super::{Cursor, Unit, api, call, text};

#[derive(Clone, Copy)]
pub struct Ty<'u> {
    raw: CXType,
    unit: PhantomData<&'u Unit>,
}

macro_rules! parts {
    ($($name:ident $function:ident,)*) => {$(
        pub fn $name(self) -> Self {
            Self::new(call!($function(self.raw)))
        }
    )*};
}

impl<'u> Ty<'u> {
    pub(super) fn new(raw: CXType) -> Self {
        Self { raw, unit: PhantomData }
    }

    pub fn valid(self) -> Option<Self> {
        (self.kind() != CXType_Invalid).then_some(self)
    }

    parts! {
        canonical clang_getCanonicalType,
        unqualified clang_getUnqualifiedType,
        pointee clang_getPointeeType,
        element clang_getElementType,
        result clang_getResultType,
        named clang_Type_getNamedType,
    }

    pub fn kind(self) -> CXTypeKind {
        self.raw.kind
    }

    pub fn spelling(self) -> String {
        text(call!(clang_getTypeSpelling(self.raw)))
    }

    pub fn declaration(self) -> Option<Cursor<'u>> {
        Cursor::new(call!(clang_getTypeDeclaration(self.raw))).valid()
    }

    /// Whether it is a reference, by whatever name.
    pub fn is_reference(self) -> bool {
        [CXType_LValueReference, CXType_RValueReference].contains(&self.canonical().kind())
    }

    /// The same for a pointer or a reference.
    pub fn is_address(self) -> bool {
        self.is_reference() || self.canonical().kind() == CXType_Pointer
    }

    /// The canonical element of an array of any rank; any other type itself.
    pub fn innermost(self) -> Self {
        let ty = self.canonical();
        let is_array = [CXType_ConstantArray, CXType_IncompleteArray].contains(&ty.kind());
        if is_array { ty.element().innermost() } else { ty }
    }

    /// The class of a pointer to a member.
    pub fn class(self) -> Self {
        Self::new(call!(clang_Type_getClassType(self.raw)))
    }

    /// The `T` of `_Atomic(T)`.
    pub fn atomic_value(self) -> Self {
        Self::new(call!(clang_Type_getValueType(self.raw)))
    }

    pub fn is_const(self) -> bool {
        call!(clang_isConstQualifiedType(self.raw)) != 0
    }

    pub fn is_volatile(self) -> bool {
        call!(clang_isVolatileQualifiedType(self.raw)) != 0
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == CXType_FunctionProto && call!(clang_isFunctionTypeVariadic(self.raw)) != 0
    }

    pub fn is_noexcept(self) -> bool {
        use clang_sys::{
            CXCursor_ExceptionSpecificationKind_BasicNoexcept as NOEXCEPT,
            CXCursor_ExceptionSpecificationKind_DynamicNone as THROWS_NOTHING,
            CXCursor_ExceptionSpecificationKind_NoThrow as NOTHROW,
        };
        [NOEXCEPT, THROWS_NOTHING, NOTHROW]
            .contains(&call!(clang_getExceptionSpecificationType(self.canonical().raw)))
    }

    pub fn has_c_convention(self) -> bool {
        call!(clang_getFunctionTypeCallingConv(self.raw)) == CXCallingConv_C
    }

    pub fn ref_qualifier(self) -> &'static str {
        match call!(clang_Type_getCXXRefQualifier(self.raw)) {
            CXRefQualifier_LValue => " &",
            CXRefQualifier_RValue => " &&",
            _ => "",
        }
    }

    /// `None` if the type is incomplete.
    pub fn size(self) -> Option<u64> {
        call!(clang_Type_getSizeOf(self.raw)).try_into().ok()
    }

    pub fn align(self) -> Option<u64> {
        call!(clang_Type_getAlignOf(self.raw)).try_into().ok()
    }

    pub fn len(self) -> Option<u64> {
        call!(clang_getArraySize(self.raw)).try_into().ok()
    }

    pub fn params(self) -> Vec<Self> {
        let count = call!(clang_getNumArgTypes(self.raw)).max(0) as u32;
        (0..count).map(|at| Self::new(call!(clang_getArgType(self.raw, at)))).collect()
    }

    /// The template's arguments, packs spread out. Those that are not types are `None`.
    pub fn template_args(self) -> Option<Vec<Option<Self>>> {
        let count = u32::try_from(call!(clang_Type_getNumTemplateArguments(self.raw))).ok()?;
        Some(
            (0..count)
                .map(|at| Self::new(call!(clang_Type_getTemplateArgumentAsType(self.raw, at))).valid())
                .collect(),
        )
    }

    pub fn fields(self) -> Vec<Cursor<'u>> {
        self.members(api::loaded().clang_Type_visitFields)
    }

    pub fn bases(self) -> Vec<Cursor<'u>> {
        self.members(api::loaded().clang_visitCXXBaseClasses)
    }

    pub fn methods(self) -> Vec<Cursor<'u>> {
        self.members(api::loaded().clang_visitCXXMethods)
    }

    /// Unlike a cursor's children, these visitors see the members of an instantiated template.
    fn members(
        self,
        visit: unsafe extern "C" fn(CXType, CXFieldVisitor, CXClientData) -> c_uint,
    ) -> Vec<Cursor<'u>> {
        extern "C" fn collect(member: CXCursor, members: CXClientData) -> CXVisitorResult {
            // SAFETY: `members` is the vector below.
            unsafe { &mut *members.cast::<Vec<Cursor>>() }.push(Cursor::new(member));
            CXVisit_Continue
        }
        let mut members = Vec::<Cursor>::new();
        // SAFETY: the type's unit is alive, and `collect` gets the vector that it expects.
        unsafe { visit(self.raw, collect, (&raw mut members).cast()) };
        members
    }
}

impl PartialEq for Ty<'_> {
    fn eq(&self, other: &Self) -> bool {
        call!(clang_equalTypes(self.raw, other.raw)) != 0
    }
}

impl Eq for Ty<'_> {}

impl std::hash::Hash for Ty<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.raw.data.hash(state);
    }
}
