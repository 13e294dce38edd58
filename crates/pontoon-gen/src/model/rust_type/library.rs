//! The types and traits of the standard library and of the runtime that bindings name.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{Lifetime, RustType, TraitBound};
use crate::model::ir::Direction;

macro_rules! library {
    ($($name:ident $(::$segment:ident)*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Library {
            $($name,)*
            /// The enum with this many alternatives.
            Variant(usize),
            /// The SIMD vector of this many bytes.
            Simd(u64),
            /// The atomic of this primitive.
            Atomic(&'static str),
        }

        impl ToTokens for Library {
            fn to_tokens(&self, tokens: &mut TokenStream) {
                tokens.extend(match self {
                    $(Self::$name => quote!($(::$segment)*),)*
                    Self::Variant(count) => {
                        let name = format_ident!("Variant{count}");
                        quote!(::pontoon::#name)
                    }
                    Self::Simd(bytes) => {
                        let name = format_ident!("Simd{bytes}");
                        quote!(::pontoon::#name)
                    }
                    Self::Atomic(value) => {
                        let name = format_ident!("Atomic{}{}", value[..1].to_uppercase(), value[1..]);
                        quote!(::core::sync::atomic::#name)
                    }
                });
            }
        }
    };
}

library! {
    Arc ::std::sync::Arc,
    AsRef ::core::convert::AsRef,
    BStr ::pontoon::BStr,
    BString ::pontoon::BString,
    BTreeMap ::std::collections::BTreeMap,
    BTreeSet ::std::collections::BTreeSet,
    BufRead ::std::io::BufRead,
    Borrowing ::pontoon::Borrowing,
    Box ::std::boxed::Box,
    CChar ::core::ffi::c_char,
    CStr ::core::ffi::CStr,
    CString ::std::ffi::CString,
    CVoid ::core::ffi::c_void,
    Closure ::pontoon::glue::Closure,
    Complex ::pontoon::Complex,
    ConstPtr ::pontoon::ConstPtr,
    Duration ::core::time::Duration,
    FieldPtr ::pontoon::FieldPtr,
    Fn ::core::ops::Fn,
    FnMut ::core::ops::FnMut,
    HashMap ::std::collections::HashMap,
    HashSet ::std::collections::HashSet,
    Held ::pontoon::Held,
    InlineVec ::pontoon::InlineVec,
    Input ::pontoon::Input,
    Instant ::std::time::Instant,
    Into ::core::convert::Into,
    IntoRef ::pontoon::IntoRef,
    Iter ::pontoon::Iter,
    LongDouble ::pontoon::LongDouble,
    MethodPtr ::pontoon::MethodPtr,
    MutPtr ::pontoon::MutPtr,
    Option ::core::option::Option,
    Ordering ::core::cmp::Ordering,
    Output ::pontoon::Output,
    Owned ::pontoon::Owned,
    Path ::std::path::Path,
    PathBuf ::std::path::PathBuf,
    Result ::pontoon::Result,
    Send ::core::marker::Send,
    SharedPtr ::pontoon::SharedPtr,
    Snapshot ::pontoon::Snapshot,
    Stream ::pontoon::glue::Stream,
    String ::std::string::String,
    Subclass ::pontoon::Subclass,
    Sync ::core::marker::Sync,
    SystemTime ::std::time::SystemTime,
    UniqueArray ::pontoon::UniqueArray,
    UniquePtr ::pontoon::UniquePtr,
    VaList ::pontoon::VaList,
    Vec ::std::vec::Vec,
    WeakPtr ::pontoon::WeakPtr,
    WithParts ::pontoon::WithParts,
    Write ::std::io::Write,
    WriteBack ::pontoon::glue::WriteBack,

    Argument ::pontoon::containers::Argument,
    ArrayInPlace ::pontoon::containers::Array,
    Changed ::pontoon::glue::Changed,
    Map ::pontoon::containers::Map,
    MutArgument ::pontoon::containers::MutArgument,
    Place ::pontoon::containers::Place,
    Sequence ::pontoon::containers::Sequence,
    Set ::pontoon::containers::Set,
    Text ::pontoon::containers::Text,
    Vector ::pontoon::containers::Vector,

    BitElement ::pontoon::containers::elements::Bit,
    ClassElement ::pontoon::containers::elements::Class,
    NestedElement ::pontoon::containers::elements::Nested,
    SameElement ::pontoon::containers::elements::Same,
    WordElement ::pontoon::containers::elements::Word,
}

impl Library {
    /// The trait of what can stand for a stream.
    pub fn of_stream(direction: Direction) -> Self {
        if direction == Direction::In { Self::Input } else { Self::Output }
    }

    pub fn bare(self) -> RustType {
        self.of_all(Vec::new())
    }

    /// `Self<argument>`
    pub fn of(self, argument: RustType) -> RustType {
        self.of_all(vec![argument])
    }

    pub fn of_all(self, arguments: Vec<RustType>) -> RustType {
        RustType::Library(self, None, arguments)
    }

    /// `Self<'a, argument>`
    pub fn borrowing(self, argument: RustType) -> RustType {
        RustType::Library(self, Some(Lifetime::A), vec![argument])
    }

    /// `impl Self<argument>`
    pub fn implemented(self, argument: RustType) -> RustType {
        RustType::Impl(vec![TraitBound::Trait(self, None, vec![argument])])
    }
}
