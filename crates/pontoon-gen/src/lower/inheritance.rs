//! Bases. C++ does the casts, since only it knows where a base lies.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::cast_call;
use super::signature::Terms;
use super::{Lowering, Outcome, docs};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;
use crate::name::Space;
use crate::name::words::of_type;

/// A class whose bases are being written: one of the library's, or a generated subclass.
pub struct Derived<'d> {
    pub record: Option<RecordId>,
    pub path: RustType,
    pub spelling: &'d str,
    pub scope: &'d Scope,
}

impl Lowering<'_> {
    pub(super) fn write_bases(&mut self, id: RecordId) {
        let record = &self.api[id];
        let Ok(path) = self.record_path(id) else { return };
        let scope = Scope { record: Some(id), ..record.head.scope.clone() };
        let derived =
            Derived { record: Some(id), path, spelling: &record.spelling, scope: &record.head.scope };
        let mut is_first = true;
        for base in self.api.ancestors(id).into_iter().filter(|&base| self.api[base].kin.is_none()) {
            let name = format!("as_{}", self.names.records[base.0]);
            let [shared, exclusive] =
                [name.clone(), name + "_mut"].map(|it| ident(&self.names.claim(Space::Members(id), &it)));
            let is_direct = record.bases().any(|it| it == base);
            let Ok((target, cast_mut)) = self.write_base(&derived, base, is_first && is_direct) else {
                continue;
            };
            is_first &= !is_direct;
            let doc = docs::sentence(&format!("The object as its base `{}`.", self.api[base].head.qualified));
            let safety = (!self.is_whole(base)).then(|| {
                let doc = docs::sentence("\n # Safety\n The base is not assigned as a whole: its last bytes belong to the derived class.");
                quote!(#doc pub unsafe)
            });
            let safety = safety.unwrap_or(quote!(pub));
            let items = quote! {
                #doc pub fn #shared(&self) -> &#target { ::core::convert::AsRef::as_ref(self) }
                #doc #safety fn #exclusive(&mut self) -> &mut #target { #cast_mut }
            };
            self.add_member(&scope, items);
        }
        self.write_kin_bases(id, &scope);
        if record.traits.has(Traits::POLYMORPHIC) && self.holding(id) == Holding::Opaque {
            self.write_downcasts(id, &scope);
        }
    }

    /// Whether a `&mut` to the base can be written through without touching the derived class's members.
    pub(super) fn is_whole(&self, base: RecordId) -> bool {
        self.holding(base) != Holding::Plain || !self.api[base].traits.has(Traits::SHARES_BYTES)
    }

    /// Whether the base is all there is to the derived class, and so lies at its start.
    fn fills(&self, base: RecordId, derived: RecordId) -> bool {
        let layout = |id: RecordId| self.api[id].definition.as_ref().map(|it| (it.size, it.align));
        matches!(self.holding(derived), Holding::Plain | Holding::Relocatable)
            && layout(base) == layout(derived)
    }

    /// The traits that lead to one base. Returns its path, and the expression for `&mut` to it.
    pub(super) fn write_base(
        &mut self,
        derived: &Derived,
        base: RecordId,
        derefs: bool,
    ) -> Outcome<(RustType, TokenStream)> {
        let (record, Derived { path, spelling, scope, .. }) = (&self.api[base], derived);
        let cast = |how: &str, to: &str, from: &str| {
            format!("extern \"C\" void *$name(void *pn_self) {{ return {how}<{to} *>(({from} *)pn_self); }}")
        };
        let up = self
            .draft(&format!("as_{}", record.head.name), &cast("static_cast", &record.spelling, spelling))?;
        let target = self.record_path(base)?;
        // The piece is kept even so, since it does not compile if the base is ambiguous.
        let up = cast_call(&self.keep(up));
        let up = if derived.record.is_some_and(|id| self.fills(base, id)) { quote!(__address) } else { up };
        let down =
            record.traits.has(Traits::POLYMORPHIC).then(|| cast("dynamic_cast", spelling, &record.spelling));
        let down = down.and_then(|text| self.piece(&format!("from_{}", record.head.name), &text).ok()).map(|symbol| {
            let call = cast_call(&symbol);
            quote! {
                #[inline]
                unsafe fn downcast(__address: *mut ::core::ffi::c_void) -> *mut ::core::ffi::c_void { #call }
            }
        });

        let (shared, exclusive) =
            (quote!(::pontoon::glue::base(self)), quote!(unsafe { ::pontoon::glue::base_mut(self) }));
        let mut items = quote! {
            unsafe impl ::pontoon::Inherits<#target> for #path {
                #[inline]
                unsafe fn upcast(__address: *mut ::core::ffi::c_void) -> *mut ::core::ffi::c_void { #up }
                #down
            }
            impl ::core::convert::AsRef<#target> for #path { #[inline] fn as_ref(&self) -> &#target { #shared } }
        };
        if derefs {
            items.extend(quote! {
                impl ::core::ops::Deref for #path {
                    type Target = #target;
                    #[inline]
                    fn deref(&self) -> &#target { #shared }
                }
            });
        }
        if self.is_whole(base) {
            items.extend(quote! {
                impl ::core::convert::AsMut<#target> for #path {
                    #[inline]
                    fn as_mut(&mut self) -> &mut #target { #exclusive }
                }
            });
            items.extend(derefs.then(|| {
                quote! {
                    impl ::core::ops::DerefMut for #path {
                        #[inline]
                        fn deref_mut(&mut self) -> &mut #target { #exclusive }
                    }
                }
            }));
        }
        self.add_item(scope, items);
        Ok((target, exclusive))
    }

    /// A base such as `std::pair` or `std::vector` is seen as its Rust kin.
    fn write_kin_bases(&mut self, id: RecordId, scope: &Scope) {
        let record = &self.api[id];
        for base in record.definition.iter().flat_map(|it| &it.public_bases) {
            let Some(kin) = base.record().filter(|_| self.kin(base).is_some()) else { continue };
            let qualified = &self.api[kin].head.qualified;
            let name = self.names.claim(Space::Members(id), &format!("as_{}", of_type(qualified)[0]));
            let head = Head {
                qualified: qualified.clone(),
                doc: Some("// The object as its base.".into()),
                scope: scope.clone(),
                ..Head::default()
            };
            let result = base.with_const(true).reference();
            let cast = Callee::Expression(format!("static_cast<{}>($self)", result.spell(self.api)));
            let function =
                Function::new(head, FunctionKind::Method(Receiver::Const), Origin::Getter, result, cast);
            _ = self.write_function(
                &function,
                &name,
                &Terms { is_vouched: true, never_fails: true, roles: Some(Default::default()) },
            );
        }
    }

    fn write_downcasts(&mut self, id: RecordId, scope: &Scope) {
        let [shared, exclusive] =
            ["downcast_ref", "downcast_mut"].map(|it| ident(&self.names.claim(Space::Members(id), it)));
        let bound = quote!(Derived: ::pontoon::Inherits<Self> + ?::core::marker::Sized);
        let items = quote! {
            /// The object as a derived class, if it is one.
            pub fn #shared<#bound>(&self) -> ::core::option::Option<&Derived> {
                unsafe { Derived::from_address(Derived::downcast(::pontoon::glue::address(self))).as_ref() }
            }
            /// The object as a derived class, if it is one.
            pub fn #exclusive<#bound>(&mut self) -> ::core::option::Option<&mut Derived> {
                unsafe { Derived::from_address(Derived::downcast(::pontoon::glue::address_mut(self))).as_mut() }
            }
        };
        self.add_member(scope, items);
    }
}
