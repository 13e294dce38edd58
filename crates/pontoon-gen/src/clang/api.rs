//! The functions of libclang, loaded from the copy that `pontoon-host` finds.
//!
//! clang-sys supplies the types. Its own loader can be steered only through the environment, which a
//! library may not change, and it lacks `clang_visitCXXMethods`.

use std::ffi::{c_char, c_double, c_int, c_longlong, c_uint, c_ulonglong};
use std::path::PathBuf;
use std::sync::OnceLock;

use clang_sys::*;

use crate::{Error, Result};

macro_rules! functions {
    ($($name:ident($($param:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case)]
        pub(super) struct Api {
            $(pub $name: unsafe extern "C" fn($($param),*) $(-> $result)?,)*
            pub resource_dir: Option<PathBuf>,
        }

        fn open(found: pontoon_host::libclang::Libclang) -> Result<Api, libloading::Error> {
            // SAFETY: libclang's initialisers are harmless, these are its signatures, and it stays loaded.
            unsafe {
                let library = Box::leak(Box::new(libloading::Library::new(&found.path)?));
                Ok(Api { $($name: *library.get(stringify!($name).as_bytes())?,)* resource_dir: found.resource_dir })
            }
        }
    };
}

static API: OnceLock<Api> = OnceLock::new();

pub(super) fn load() -> Result<&'static Api> {
    if let Some(api) = API.get() {
        return Ok(api);
    }
    let api = open(pontoon_host::libclang::find()?).map_err(|error| Error::Libclang(error.to_string()))?;
    Ok(API.get_or_init(|| api))
}

pub(super) fn loaded() -> &'static Api {
    API.get().expect("every libclang handle comes from a `Unit`, which loads it")
}

/// Calls a libclang function on handles of a live translation unit.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        // SAFETY: every handle in this module borrows its translation unit, so all are live.
        let result = unsafe { ($crate::clang::api::loaded().$name)($($argument),*) };
        result
    }};
}
pub(super) use call;

functions! {
    clang_createIndex(c_int, c_int) -> CXIndex;
    clang_disposeIndex(CXIndex);
    clang_parseTranslationUnit2(CXIndex, *const c_char, *const *const c_char, c_int, *mut CXUnsavedFile, c_uint, CXTranslationUnit_Flags, *mut CXTranslationUnit) -> CXErrorCode;
    clang_disposeTranslationUnit(CXTranslationUnit);
    clang_saveTranslationUnit(CXTranslationUnit, *const c_char, CXSaveTranslationUnit_Flags) -> CXSaveError;
    clang_getTranslationUnitCursor(CXTranslationUnit) -> CXCursor;
    clang_getInclusions(CXTranslationUnit, CXInclusionVisitor, CXClientData);
    clang_getCString(CXString) -> *const c_char;
    clang_disposeString(CXString);
    clang_getNumDiagnostics(CXTranslationUnit) -> c_uint;
    clang_getDiagnostic(CXTranslationUnit, c_uint) -> CXDiagnostic;
    clang_disposeDiagnostic(CXDiagnostic);
    clang_getDiagnosticSeverity(CXDiagnostic) -> CXDiagnosticSeverity;
    clang_getDiagnosticSpelling(CXDiagnostic) -> CXString;
    clang_getDiagnosticLocation(CXDiagnostic) -> CXSourceLocation;
    clang_getChildDiagnostics(CXDiagnostic) -> CXDiagnosticSet;
    clang_getNumDiagnosticsInSet(CXDiagnosticSet) -> c_uint;
    clang_getDiagnosticInSet(CXDiagnosticSet, c_uint) -> CXDiagnostic;
    clang_formatDiagnostic(CXDiagnostic, CXDiagnosticDisplayOptions) -> CXString;
    clang_getExpansionLocation(CXSourceLocation, *mut CXFile, *mut c_uint, *mut c_uint, *mut c_uint);
    clang_getFileName(CXFile) -> CXString;
    clang_getFile(CXTranslationUnit, *const c_char) -> CXFile;
    clang_getFileContents(CXTranslationUnit, CXFile, *mut usize) -> *const c_char;
    clang_getLocationForOffset(CXTranslationUnit, CXFile, c_uint) -> CXSourceLocation;
    clang_getRange(CXSourceLocation, CXSourceLocation) -> CXSourceRange;
    clang_getRangeStart(CXSourceRange) -> CXSourceLocation;
    clang_getRangeEnd(CXSourceRange) -> CXSourceLocation;
    clang_getCursor(CXTranslationUnit, CXSourceLocation) -> CXCursor;
    clang_tokenize(CXTranslationUnit, CXSourceRange, *mut *mut CXToken, *mut c_uint);
    clang_disposeTokens(CXTranslationUnit, *mut CXToken, c_uint);
    clang_getTokenSpelling(CXTranslationUnit, CXToken) -> CXString;
    clang_getTokenKind(CXToken) -> CXTokenKind;
    clang_getTokenLocation(CXTranslationUnit, CXToken) -> CXSourceLocation;
    clang_visitChildren(CXCursor, CXCursorVisitor, CXClientData) -> c_uint;
    clang_Cursor_isNull(CXCursor) -> c_int;
    clang_equalCursors(CXCursor, CXCursor) -> c_uint;
    clang_getCursorKind(CXCursor) -> CXCursorKind;
    clang_getCursorSpelling(CXCursor) -> CXString;
    clang_getCursorUSR(CXCursor) -> CXString;
    clang_getCursorLocation(CXCursor) -> CXSourceLocation;
    clang_getCursorExtent(CXCursor) -> CXSourceRange;
    clang_getCursorType(CXCursor) -> CXType;
    clang_getCursorSemanticParent(CXCursor) -> CXCursor;
    clang_getCanonicalCursor(CXCursor) -> CXCursor;
    clang_getCursorDefinition(CXCursor) -> CXCursor;
    clang_getCursorReferenced(CXCursor) -> CXCursor;
    clang_getSpecializedCursorTemplate(CXCursor) -> CXCursor;
    clang_getCXXAccessSpecifier(CXCursor) -> CX_CXXAccessSpecifier;
    clang_getCursorLinkage(CXCursor) -> CXLinkageKind;
    clang_getCursorTLSKind(CXCursor) -> CXTLSKind;
    clang_getCursorAvailability(CXCursor) -> CXAvailabilityKind;
    clang_getCursorPlatformAvailability(
        CXCursor, *mut c_int, *mut CXString, *mut c_int, *mut CXString, *mut CXPlatformAvailability, c_int
    ) -> c_int;
    clang_getCursorPrintingPolicy(CXCursor) -> CXPrintingPolicy;
    clang_getCursorPrettyPrinted(CXCursor, CXPrintingPolicy) -> CXString;
    clang_PrintingPolicy_setProperty(CXPrintingPolicy, CXPrintingPolicyProperty, c_uint);
    clang_PrintingPolicy_dispose(CXPrintingPolicy);
    clang_getIncludedFile(CXCursor) -> CXFile;
    clang_Cursor_getTranslationUnit(CXCursor) -> CXTranslationUnit;
    clang_Cursor_getRawCommentText(CXCursor) -> CXString;
    clang_hashCursor(CXCursor) -> c_uint;
    clang_Cursor_hasAttrs(CXCursor) -> c_uint;
    clang_Cursor_hasVarDeclGlobalStorage(CXCursor) -> c_int;
    clang_getCursorUnaryOperatorKind(CXCursor) -> CXUnaryOperatorKind;
    clang_getCursorBinaryOperatorKind(CXCursor) -> CXBinaryOperatorKind;
    clang_Cursor_getMangling(CXCursor) -> CXString;
    clang_Cursor_getNumArguments(CXCursor) -> c_int;
    clang_Cursor_getArgument(CXCursor, c_uint) -> CXCursor;
    clang_Cursor_getVarDeclInitializer(CXCursor) -> CXCursor;
    clang_Cursor_getOffsetOfField(CXCursor) -> c_longlong;
    clang_Cursor_getNumTemplateArguments(CXCursor) -> c_int;
    clang_Cursor_getTemplateArgumentType(CXCursor, c_uint) -> CXType;
    clang_Cursor_getTemplateArgumentValue(CXCursor, c_uint) -> c_longlong;
    clang_getFieldDeclBitWidth(CXCursor) -> c_int;
    clang_getEnumDeclIntegerType(CXCursor) -> CXType;
    clang_getEnumConstantDeclValue(CXCursor) -> c_longlong;
    clang_getEnumConstantDeclUnsignedValue(CXCursor) -> c_ulonglong;
    clang_getTypedefDeclUnderlyingType(CXCursor) -> CXType;
    clang_getNumOverloadedDecls(CXCursor) -> c_uint;
    clang_getOverloadedDecl(CXCursor, c_uint) -> CXCursor;
    clang_Cursor_Evaluate(CXCursor) -> CXEvalResult;
    clang_EvalResult_getKind(CXEvalResult) -> CXEvalResultKind;
    clang_EvalResult_isUnsignedInt(CXEvalResult) -> c_uint;
    clang_EvalResult_getAsUnsigned(CXEvalResult) -> c_ulonglong;
    clang_EvalResult_getAsLongLong(CXEvalResult) -> c_longlong;
    clang_EvalResult_getAsDouble(CXEvalResult) -> c_double;
    clang_EvalResult_dispose(CXEvalResult);
    clang_Cursor_isAnonymous(CXCursor) -> c_uint;
    clang_Cursor_isAnonymousRecordDecl(CXCursor) -> c_uint;
    clang_Cursor_isInlineNamespace(CXCursor) -> c_uint;
    clang_Cursor_isFunctionInlined(CXCursor) -> c_uint;
    clang_Cursor_isMacroFunctionLike(CXCursor) -> c_uint;
    clang_EnumDecl_isScoped(CXCursor) -> c_uint;
    clang_CXXField_isMutable(CXCursor) -> c_uint;
    clang_CXXMethod_isConst(CXCursor) -> c_uint;
    clang_CXXMethod_isStatic(CXCursor) -> c_uint;
    clang_CXXMethod_isVirtual(CXCursor) -> c_uint;
    clang_CXXMethod_isPureVirtual(CXCursor) -> c_uint;
    clang_CXXMethod_isDefaulted(CXCursor) -> c_uint;
    clang_CXXMethod_isDeleted(CXCursor) -> c_uint;
    clang_CXXConstructor_isCopyConstructor(CXCursor) -> c_uint;
    clang_CXXConstructor_isMoveConstructor(CXCursor) -> c_uint;
    clang_CXXConstructor_isDefaultConstructor(CXCursor) -> c_uint;
    clang_CXXConstructor_isConvertingConstructor(CXCursor) -> c_uint;
    clang_getCanonicalType(CXType) -> CXType;
    clang_getUnqualifiedType(CXType) -> CXType;
    clang_equalTypes(CXType, CXType) -> c_uint;
    clang_getTypeSpelling(CXType) -> CXString;
    clang_getTypeDeclaration(CXType) -> CXCursor;
    clang_getPointeeType(CXType) -> CXType;
    clang_getElementType(CXType) -> CXType;
    clang_Type_getClassType(CXType) -> CXType;
    clang_Type_getValueType(CXType) -> CXType;
    clang_getArraySize(CXType) -> c_longlong;
    clang_getResultType(CXType) -> CXType;
    clang_getNumArgTypes(CXType) -> c_int;
    clang_getArgType(CXType, c_uint) -> CXType;
    clang_getExceptionSpecificationType(CXType) -> CXCursor_ExceptionSpecificationKind;
    clang_getFunctionTypeCallingConv(CXType) -> CXCallingConv;
    clang_isFunctionTypeVariadic(CXType) -> c_uint;
    clang_isConstQualifiedType(CXType) -> c_uint;
    clang_isVolatileQualifiedType(CXType) -> c_uint;
    clang_Type_getNamedType(CXType) -> CXType;
    clang_Type_getSizeOf(CXType) -> c_longlong;
    clang_Type_getAlignOf(CXType) -> c_longlong;
    clang_Type_getCXXRefQualifier(CXType) -> CXRefQualifierKind;
    clang_Type_getNumTemplateArguments(CXType) -> c_int;
    clang_Type_getTemplateArgumentAsType(CXType, c_uint) -> CXType;
    clang_Type_visitFields(CXType, CXFieldVisitor, CXClientData) -> c_uint;
    clang_visitCXXBaseClasses(CXType, CXFieldVisitor, CXClientData) -> c_uint;
    clang_visitCXXMethods(CXType, CXFieldVisitor, CXClientData) -> c_uint;
}
