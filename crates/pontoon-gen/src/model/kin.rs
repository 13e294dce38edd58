//! The standard types that are converted.

use serde::{Deserialize, Serialize};

/// The standard type that a class behaves like, and so converts like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kin {
    String,
    StringView,
    Path,
    Span,
    OptionalSpan,
    Vector,
    List,
    Array,
    Set,
    Multiset,
    UnorderedSet,
    Map,
    Multimap,
    UnorderedMap,
    Optional,
    Tuple,
    Variant,
    Monostate,
    Duration,
    Complex,
    Function,
    UniquePtr,
    SharedPtr,
    // A preset can give no class these: their codecs fit only the standard types.
    #[serde(skip)]
    WeakPtr,
    #[serde(skip)]
    Bitset,
    #[serde(skip)]
    SystemTime,
    #[serde(skip)]
    Instant,
    #[serde(skip)]
    Ordering,
    #[serde(skip)]
    PartialOrdering,
}

/// Where a value keeps what it holds. The rules about safety ask, so a new kin has to answer.
#[derive(PartialEq)]
enum Ownership {
    Own,
    View,
    Shared,
}

impl Kin {
    fn ownership(self) -> Ownership {
        use Kin::*;
        match self {
            StringView | Span | OptionalSpan => Ownership::View,
            SharedPtr | WeakPtr => Ownership::Shared,
            String | Path | Vector | List | Array | Set | Multiset | UnorderedSet | Map | Multimap
            | UnorderedMap | Optional | Tuple | Variant | Monostate | Duration | Complex | Function
            | UniquePtr | Bitset | SystemTime | Instant | Ordering | PartialOrdering => Ownership::Own,
        }
    }

    /// Whether it shows elements that something else owns.
    pub fn is_view(self) -> bool {
        self.ownership() == Ownership::View
    }

    /// Whether what it points at can outlive it.
    pub fn shares_its_target(self) -> bool {
        self.ownership() == Ownership::Shared
    }

    /// Whether it is a smart pointer that keeps its target alive.
    pub fn owns_by_pointer(self) -> bool {
        matches!(self, Self::UniquePtr | Self::SharedPtr)
    }

    /// The kin of a `std::chrono::time_point`. Rust has a type for only two clocks.
    pub fn of_clock(clock: &str) -> Option<Self> {
        match clock {
            "std::chrono::system_clock" => Some(Self::SystemTime),
            "std::chrono::steady_clock" => Some(Self::Instant),
            _ => None,
        }
    }

    /// The kin of a class or template of the standard library.
    pub fn standard(name: &str) -> Option<Self> {
        Some(match name.strip_prefix("std::")? {
            "basic_string" => Self::String,
            "basic_string_view" => Self::StringView,
            "span" | "initializer_list" => Self::Span,
            "filesystem::path" | "__fs::filesystem::path" => Self::Path,
            "vector" => Self::Vector,
            "list" | "deque" => Self::List,
            "array" => Self::Array,
            "set" => Self::Set,
            "multiset" | "unordered_multiset" => Self::Multiset,
            "unordered_set" => Self::UnorderedSet,
            "map" => Self::Map,
            "multimap" | "unordered_multimap" => Self::Multimap,
            "unordered_map" => Self::UnorderedMap,
            "optional" => Self::Optional,
            "pair" | "tuple" => Self::Tuple,
            "variant" => Self::Variant,
            "monostate" | "nullopt_t" => Self::Monostate,
            "chrono::duration" => Self::Duration,
            "complex" => Self::Complex,
            "function" => Self::Function,
            "unique_ptr" => Self::UniquePtr,
            "shared_ptr" => Self::SharedPtr,
            "weak_ptr" => Self::WeakPtr,
            "bitset" => Self::Bitset,
            "strong_ordering" | "weak_ordering" => Self::Ordering,
            "partial_ordering" => Self::PartialOrdering,
            _ => return None,
        })
    }
}
