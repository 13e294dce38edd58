//! Declarations, expressions and directives.

use std::marker::PhantomData;

use clang_sys::*;

use super::{Token, Ty, Unit, call, position, text};
use crate::model::ir::{Access, Location};

#[derive(Clone, Copy)]
pub struct Cursor<'u> {
    pub(super) raw: CXCursor,
    unit: PhantomData<&'u Unit>,
}

/// The value of a constant expression.
pub enum Number {
    Integer(i128),
    Float(f64),
}

macro_rules! questions {
    ($($name:ident $function:ident,)*) => {$(
        pub fn $name(self) -> bool {
            call!($function(self.raw)) != 0
        }
    )*};
}

macro_rules! relatives {
    ($($name:ident $function:ident,)*) => {$(
        pub fn $name(self) -> Option<Self> {
            Self::new(call!($function(self.raw))).valid()
        }
    )*};
}

impl<'u> Cursor<'u> {
    pub(super) fn new(raw: CXCursor) -> Self {
        Self { raw, unit: PhantomData }
    }

    pub(super) fn valid(self) -> Option<Self> {
        let invalid = CXCursor_InvalidFile..=CXCursor_InvalidCode;
        (call!(clang_Cursor_isNull(self.raw)) == 0 && !invalid.contains(&self.kind())).then_some(self)
    }

    questions! {
        is_unnamed clang_Cursor_isAnonymous,
        is_anonymous_member clang_Cursor_isAnonymousRecordDecl,
        is_inline_namespace clang_Cursor_isInlineNamespace,
        is_inline clang_Cursor_isFunctionInlined,
        is_function_like clang_Cursor_isMacroFunctionLike,
        is_scoped clang_EnumDecl_isScoped,
        is_mutable clang_CXXField_isMutable,
        is_const clang_CXXMethod_isConst,
        is_static clang_CXXMethod_isStatic,
        is_virtual clang_CXXMethod_isVirtual,
        is_pure clang_CXXMethod_isPureVirtual,
        is_defaulted clang_CXXMethod_isDefaulted,
        is_copy_constructor clang_CXXConstructor_isCopyConstructor,
        is_move_constructor clang_CXXConstructor_isMoveConstructor,
        is_default_constructor clang_CXXConstructor_isDefaultConstructor,
        is_converting_constructor clang_CXXConstructor_isConvertingConstructor,
        is_thread_local clang_getCursorTLSKind,
        is_global clang_Cursor_hasVarDeclGlobalStorage,
        has_attributes clang_Cursor_hasAttrs,
    }

    relatives! {
        parent clang_getCursorSemanticParent,
        definition clang_getCursorDefinition,
        first_declaration clang_getCanonicalCursor,
        referenced clang_getCursorReferenced,
        template clang_getSpecializedCursorTemplate,
        initializer clang_Cursor_getVarDeclInitializer,
    }

    pub fn kind(self) -> CXCursorKind {
        call!(clang_getCursorKind(self.raw))
    }

    pub fn unary_operator(self) -> CXUnaryOperatorKind {
        call!(clang_getCursorUnaryOperatorKind(self.raw))
    }

    pub fn binary_operator(self) -> CXBinaryOperatorKind {
        call!(clang_getCursorBinaryOperatorKind(self.raw))
    }

    pub fn is_expression(self) -> bool {
        (CXCursor_UnexposedExpr..CXCursor_UnexposedStmt).contains(&self.kind())
    }

    /// Whether it is declared in the namespace `std`.
    pub fn is_standard(self) -> bool {
        let outer = std::iter::successors(self.parent(), |it| it.parent());
        outer.filter(|it| it.kind() == CXCursor_Namespace).last().is_some_and(|it| it.name() == "std")
    }

    pub fn is_record(self) -> bool {
        [CXCursor_StructDecl, CXCursor_ClassDecl, CXCursor_UnionDecl].contains(&self.kind())
    }

    /// Whether it has the attribute `unavailable`. Such a function also counts as deleted.
    pub fn is_unavailable(self) -> bool {
        let (mut is_always, none) = (0, std::ptr::null_mut());
        let (no_flag, no_list) = (std::ptr::null_mut(), std::ptr::null_mut());
        call!(clang_getCursorPlatformAvailability(
            self.raw,
            no_flag,
            none,
            &raw mut is_always,
            none,
            no_list,
            0
        ));
        is_always != 0
    }

    /// The message of its attribute `deprecated`, which may be empty.
    pub fn deprecation(self) -> Option<String> {
        if call!(clang_getCursorAvailability(self.raw)) != CXAvailability_Deprecated {
            return None;
        }
        let (mut message, flag, list) = (CXString::default(), std::ptr::null_mut(), std::ptr::null_mut());
        let no_text = std::ptr::null_mut();
        call!(clang_getCursorPlatformAvailability(self.raw, flag, &raw mut message, flag, no_text, list, 0));
        Some(text(message))
    }

    pub fn is_deleted(self) -> bool {
        call!(clang_CXXMethod_isDeleted(self.raw)) != 0
            || call!(clang_getCursorAvailability(self.raw)) == CXAvailability_NotAvailable
    }

    pub fn has_external_linkage(self) -> bool {
        call!(clang_getCursorLinkage(self.raw)) == CXLinkage_External
    }

    pub fn name(self) -> String {
        text(call!(clang_getCursorSpelling(self.raw)))
    }

    /// What all declarations of one thing share.
    pub fn usr(self) -> String {
        text(call!(clang_getCursorUSR(self.raw)))
    }

    pub fn symbol(self) -> String {
        text(call!(clang_Cursor_getMangling(self.raw)))
    }

    pub fn comment(self) -> Option<String> {
        Some(text(call!(clang_Cursor_getRawCommentText(self.raw)))).filter(|comment| !comment.is_empty())
    }

    /// The place, and its byte offset in the file.
    pub fn position(self) -> (Location, u32) {
        position(call!(clang_getCursorLocation(self.raw)))
    }

    pub fn location(self) -> Location {
        self.position().0
    }

    pub fn access(self) -> Access {
        match call!(clang_getCXXAccessSpecifier(self.raw)) {
            CX_CXXPrivate => Access::Private,
            CX_CXXProtected => Access::Protected,
            _ => Access::Public,
        }
    }

    pub fn ty(self) -> Ty<'u> {
        Ty::new(call!(clang_getCursorType(self.raw)))
    }

    pub fn aliased_type(self) -> Ty<'u> {
        Ty::new(call!(clang_getTypedefDeclUnderlyingType(self.raw)))
    }

    pub fn enum_type(self) -> Ty<'u> {
        Ty::new(call!(clang_getEnumDeclIntegerType(self.raw)))
    }

    pub fn enumerator_value(self, is_signed: bool) -> i128 {
        if is_signed {
            call!(clang_getEnumConstantDeclValue(self.raw)).into()
        } else {
            call!(clang_getEnumConstantDeclUnsignedValue(self.raw)).into()
        }
    }

    pub fn bit_offset(self) -> u64 {
        call!(clang_Cursor_getOffsetOfField(self.raw)).max(0) as u64
    }

    pub fn bit_width(self) -> Option<u64> {
        call!(clang_getFieldDeclBitWidth(self.raw)).try_into().ok()
    }

    pub fn included_file(self) -> String {
        text(call!(clang_getFileName(call!(clang_getIncludedFile(self.raw)))))
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn collect(child: CXCursor, _: CXCursor, children: CXClientData) -> CXChildVisitResult {
            // SAFETY: `children` is the vector below.
            unsafe { &mut *children.cast::<Vec<Cursor>>() }.push(Cursor::new(child));
            CXChildVisit_Continue
        }
        let mut children = Vec::<Self>::new();
        call!(clang_visitChildren(self.raw, collect, (&raw mut children).cast()));
        children
    }

    /// The cursor and everything under it, parents first.
    pub fn descendants(self) -> Vec<Self> {
        let (mut found, mut stack) = (Vec::new(), vec![self]);
        while let Some(next) = stack.pop() {
            found.push(next);
            stack.extend(next.children().into_iter().rev());
        }
        found
    }

    pub fn params(self) -> Vec<Self> {
        match call!(clang_Cursor_getNumArguments(self.raw)) {
            // libclang counts no arguments for a template.
            -1 => self.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl).collect(),
            count => {
                (0..count as u32).map(|at| Self::new(call!(clang_Cursor_getArgument(self.raw, at)))).collect()
            }
        }
    }

    /// What a using-declaration names.
    pub fn overloads(self) -> Vec<Self> {
        let Some(set) = self.referenced() else { return Vec::new() };
        let count = call!(clang_getNumOverloadedDecls(set.raw));
        (0..count).map(|at| Self::new(call!(clang_getOverloadedDecl(set.raw, at)))).collect()
    }

    /// The arguments of an instantiated function: a type, or else an integer.
    pub fn template_args(self) -> Vec<Result<Ty<'u>, i64>> {
        // libclang answers for a method only if the cursor calls it a function, which it also is.
        let raw =
            if self.is_record() { self.raw } else { CXCursor { kind: CXCursor_FunctionDecl, ..self.raw } };
        let argument = |at| {
            let ty = Ty::new(call!(clang_Cursor_getTemplateArgumentType(raw, at))).valid();
            ty.ok_or_else(|| call!(clang_Cursor_getTemplateArgumentValue(raw, at)))
        };
        (0..call!(clang_Cursor_getNumTemplateArguments(raw)).max(0) as u32).map(argument).collect()
    }

    pub fn tokens(self) -> Vec<Token> {
        super::unit::tokens(
            call!(clang_Cursor_getTranslationUnit(self.raw)),
            call!(clang_getCursorExtent(self.raw)),
        )
    }

    /// The tokens that the file has in its place. Where a macro made it, those are the macro's use.
    pub fn written_tokens(self) -> Vec<String> {
        let (unit, extent) =
            (call!(clang_Cursor_getTranslationUnit(self.raw)), call!(clang_getCursorExtent(self.raw)));
        let in_file = |location| {
            let (mut file, mut offset, unwanted) = (std::ptr::null_mut(), 0, std::ptr::null_mut());
            call!(clang_getExpansionLocation(location, &mut file, unwanted, unwanted, &mut offset));
            call!(clang_getLocationForOffset(unit, file, offset))
        };
        let (start, end) =
            (in_file(call!(clang_getRangeStart(extent))), in_file(call!(clang_getRangeEnd(extent))));
        super::unit::tokens(unit, call!(clang_getRange(start, end)))
            .into_iter()
            .map(|token| token.text)
            .collect()
    }

    /// The declaration as source text, with macros expanded and without a body.
    pub fn printed(self) -> String {
        self.print(false)
    }

    /// The same with its attributes, most of which libclang shows in no other way.
    pub fn printed_with_attributes(self) -> String {
        self.print(true)
    }

    fn print(self, has_attributes: bool) -> String {
        let policy = call!(clang_getCursorPrintingPolicy(self.raw));
        call!(clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1));
        let is_polished = u32::from(!has_attributes);
        call!(clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, is_polished));
        let printed = text(call!(clang_getCursorPrettyPrinted(self.raw, policy)));
        call!(clang_PrintingPolicy_dispose(policy));
        printed
    }

    /// The value of an expression or of a variable's initializer, if it is a number.
    pub fn evaluate(self) -> Option<Number> {
        let result = call!(clang_Cursor_Evaluate(self.raw));
        if result.is_null() {
            return None;
        }
        let number = match call!(clang_EvalResult_getKind(result)) {
            CXEval_Int if call!(clang_EvalResult_isUnsignedInt(result)) != 0 => {
                Some(Number::Integer(call!(clang_EvalResult_getAsUnsigned(result)).into()))
            }
            CXEval_Int => Some(Number::Integer(call!(clang_EvalResult_getAsLongLong(result)).into())),
            CXEval_Float => Some(Number::Float(call!(clang_EvalResult_getAsDouble(result)))),
            _ => None,
        };
        call!(clang_EvalResult_dispose(result));
        number
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        call!(clang_equalCursors(self.raw, other.raw)) != 0
    }
}

impl Eq for Cursor<'_> {}

impl std::hash::Hash for Cursor<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        call!(clang_hashCursor(self.raw)).hash(state);
    }
}
