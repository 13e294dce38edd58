//! The C++ classes that put a value on a tape and take one from it. Each is a template in `shim/cpp`.

use std::fmt;

/// A codec, with those of its parts: they nest as the types do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Codec {
    pub family: Family,
    /// Its first template arguments, as C++ text.
    arguments: Vec<String>,
    parts: Vec<Codec>,
}

/// Each has the name of its template.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Family {
    /// No value at all.
    #[default]
    Void,
    Array,
    Bitset,
    Borrowed,
    Boxed,
    Buffer,
    CArray,
    Duration,
    Either,
    EitherValue,
    Facade,
    Function,
    Inline,
    Nullable,
    Optional,
    Ordering,
    Path,
    Pointee,
    Range,
    Ref,
    Sequence,
    Shared,
    Span,
    Stream,
    Through,
    TimePoint,
    Tuple,
    Unique,
    UniqueArray,
    UniqueValue,
    UniqueWithDeleter,
    Unit,
    Unowned,
    Value,
    Variant,
    View,
    Weak,
    WithoutUnwinding,
    WriteBack,
}

impl Family {
    /// The codec for the C++ type `spelled`.
    pub fn of(self, spelled: impl ToString) -> Codec {
        Codec::from(self).with(spelled)
    }

    /// Whether its `read` calls `Reader::keep`, which needs a `Store`.
    fn keeps(self) -> bool {
        use Family::*;
        match self {
            CArray | Either | Function | Unowned | View => true,
            Void | Array | Bitset | Borrowed | Boxed | Buffer | Duration | EitherValue | Facade
            | WriteBack | Inline | Nullable | Optional | Path | Pointee | Range | Ref | Sequence | Shared
            | Span | Through | Tuple | Unique | UniqueArray | UniqueValue | UniqueWithDeleter | Unit
            | Value | Variant | Weak | WithoutUnwinding | Ordering | Stream | TimePoint => false,
        }
    }
}

impl From<Family> for Codec {
    fn from(family: Family) -> Self {
        Self { family, ..Self::default() }
    }
}

impl Codec {
    /// Adds a template argument that is no codec.
    pub fn with(mut self, argument: impl ToString) -> Self {
        self.arguments.push(argument.to_string());
        self
    }

    /// Adds the codecs of its parts.
    pub fn holding<'c>(mut self, parts: impl IntoIterator<Item = &'c Self>) -> Self {
        self.parts.extend(parts.into_iter().cloned());
        self
    }

    pub fn contains(&self, family: Family) -> bool {
        self.family == family || self.parts.iter().any(|part| part.contains(family))
    }

    /// Whether reading needs a `Store`, at any depth.
    pub fn needs_store(&self) -> bool {
        self.family.keeps() || self.parts.iter().any(Self::needs_store)
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all =
            Vec::from_iter(self.arguments.iter().cloned().chain(self.parts.iter().map(Self::to_string)));
        match self.family {
            Family::Void => f.write_str("void"),
            family if all.is_empty() => write!(f, "pontoon::{family:?}"),
            family => write!(f, "pontoon::{family:?}<{}>", all.join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_at_any_depth_can_need_a_store() {
        let view = Family::View.of("S").with("int").holding([&Family::Value.of("int")]);
        let outer = Family::Optional.of("O").holding([&view]);
        assert_eq!(outer.to_string(), "pontoon::Optional<O, pontoon::View<S, int, pontoon::Value<int>>>");
        assert!(outer.needs_store() && outer.contains(Family::Value) && !outer.contains(Family::Function));
    }

    #[test]
    fn a_type_that_is_named_like_a_codec_is_none() {
        assert!(!Family::Value.of("my::pontoon::View<int>").needs_store());
    }
}
