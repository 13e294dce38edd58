//! Structs, classes and unions.

use std::collections::HashSet;

use super::{Api, Head, MakeupId, RecordId, Scope, Type, TypeKind};
use crate::model::kin::Kin;
use crate::model::subject::Subject;

#[derive(Debug)]
pub struct Record {
    pub head: Head,
    /// Its identity, also across presets: the compiler's canonical name.
    pub key: String,
    /// How the shim names it.
    pub spelling: String,
    /// Its Rust name is made up, since it has none that the shim could use.
    pub is_unnamed: bool,
    /// Whether callers can name it. Any other they only get, and pass on.
    pub is_public: bool,
    pub is_union: bool,
    pub instance: Option<Instance>,
    pub kin: Option<Kin>,
    /// The class that it stands for, if the preset calls it a holder.
    pub holds: Option<RecordId>,
    pub definition: Option<Definition>,
    /// `None` in C.
    pub makeup: Option<MakeupId>,
    pub traits: Traits,
    /// What `*begin()` gives, on a const object and on a mutable one.
    pub elements: [Option<Type>; 2],
}

/// The template that a class or function is an instantiation of.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The template's qualified name.
    pub template: String,
    pub args: Vec<TemplateArg>,
}

impl Instance {
    pub fn spell(&self, api: &Api) -> String {
        let args =
            self.args.iter().map(|arg| arg.ty.as_ref().map_or(arg.display.clone(), |ty| ty.spell(api)));
        format!("::{}<{}>", self.template, Vec::from_iter(args).join(", "))
    }

    /// The argument at a position, if it is a length.
    pub fn length(&self, at: usize) -> Option<u64> {
        self.args.get(at)?.display.trim_end_matches(['U', 'L']).parse().ok()
    }
}

#[derive(Clone, Debug)]
pub struct TemplateArg {
    pub display: String,
    pub ty: Option<Type>,
}

#[derive(Debug, Default)]
pub struct Definition {
    pub size: u64,
    pub align: u64,
    /// The public fields. Those of unnamed inner structs and unions stand here in their place.
    pub fields: Vec<Field>,
    /// Whether anything is left out of `fields`: a base, or a member that is not public.
    pub has_hidden_state: bool,
    /// Whether a const method may change the object.
    pub has_mutable_field: bool,
    /// Whether any member, public or not, is a pointer or a reference.
    pub has_pointer_field: bool,
    /// Whether the compiler has agreed to the offsets of the [placed](Field::has_place) fields of a class that stays in place.
    pub has_confirmed_offsets: bool,
    pub inner_pointers: InnerPointers,
    pub public_bases: Vec<Type>,
    /// For an instantiation: whether its template takes `this` for another class.
    pub casts_this: bool,
    pub declares_constructor: bool,
    /// Whether a crate's calls may add converting constructors, from a template.
    pub converts_by_use: bool,
    pub declares_default_constructor: bool,
    pub declares_copy_constructor: bool,
}

/// Pointers from an object to its own bytes, or into what its members own.
#[derive(Clone, Debug, Default)]
pub struct InnerPointers {
    /// Whether it, a base or a member has one that a copy would leave pointing at the original.
    pub exist: bool,
    /// The members that they lead to, by name.
    pub targets: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Its name is the path that C writes, such as `extent.width`.
    pub head: Head,
    pub ty: Type,
    pub spelling: String,
    pub bit_offset: u64,
    pub bit_width: Option<u64>,
    pub size: u64,
    pub align: u64,
    /// Whether it shares its bytes with other members.
    pub in_union: bool,
}

impl Field {
    /// Whether its value is nothing but the bytes at its offset.
    pub fn has_place(&self) -> bool {
        self.bit_width.is_none() && !self.ty.is_reference() && !self.ty.is_volatile
    }

    /// The element, if this is an array that runs on past the end of its struct.
    pub fn flexible_element(&self) -> Option<&Type> {
        if let TypeKind::Array(element, None | Some(0)) = &self.ty.kind { Some(element) } else { None }
    }
}

/// The C++ compiler's answers about a class, as bits in the order of `parse/probe.hpp`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits(pub u32);

impl Traits {
    pub const TRIVIALLY_COPYABLE: Self = Self(1);
    pub const DESTRUCTIBLE: Self = Self(1 << 1);
    pub const COPY_CONSTRUCTIBLE: Self = Self(1 << 2);
    pub const DEFAULT_CONSTRUCTIBLE: Self = Self(1 << 3);
    pub const TRIVIALLY_DEFAULT_CONSTRUCTIBLE: Self = Self(1 << 4);
    pub const POLYMORPHIC: Self = Self(1 << 5);
    pub const VIRTUAL_DESTRUCTOR: Self = Self(1 << 6);
    pub const ABSTRACT: Self = Self(1 << 7);
    pub const FINAL: Self = Self(1 << 8);
    /// A derived class may keep its own members in this one's bytes.
    pub const SHARES_BYTES: Self = Self(1 << 9);
    /// Its own `operator new` cannot be called, so the global one serves.
    pub const NEEDS_GLOBAL_NEW: Self = Self(1 << 10);
    pub const AGGREGATE: Self = Self(1 << 11);
    /// What every C struct is.
    pub const OF_C: Self = Self(0b1_1111);

    /// The same for a base that cannot stand alone, not even under a subclass of Rust's.
    pub fn of_mixin(self) -> Self {
        let kept = Self::DESTRUCTIBLE.0 | Self::POLYMORPHIC.0 | Self::VIRTUAL_DESTRUCTOR.0;
        Self(self.0 & kept | Self::ABSTRACT.0 | Self::FINAL.0)
    }

    pub fn has(self, wanted: Self) -> bool {
        self.0 & wanted.0 == wanted.0
    }
}

impl Record {
    /// What rules match: for an instantiation its full name, or its template's.
    pub fn subjects(&self) -> Vec<Subject> {
        let template = self
            .instance
            .as_ref()
            .map(|it| Subject::named(&it.template).declared_in(&self.head.location.file));
        [self.head.subject()].into_iter().chain(template).collect()
    }

    /// What goes before `new` and `delete`.
    pub fn allocation_scope(&self) -> &'static str {
        if self.traits.has(Traits::NEEDS_GLOBAL_NEW) { "::" } else { "" }
    }

    pub fn fields(&self) -> &[Field] {
        self.definition.as_ref().map_or(&[], |definition| &definition.fields)
    }

    /// The scope of its members. `id` is its own.
    pub fn inner_scope(&self, id: RecordId) -> Scope {
        Scope { record: Some(id), ..self.head.scope.clone() }
    }

    pub fn bases(&self) -> impl DoubleEndedIterator<Item = RecordId> {
        self.definition.iter().flat_map(|definition| &definition.public_bases).filter_map(Type::record)
    }
}

impl Api {
    /// Every public base, direct or not, each once and before its own bases.
    pub fn ancestors(&self, id: RecordId) -> Vec<RecordId> {
        fn add_after_its_bases(
            api: &Api,
            id: RecordId,
            seen: &mut HashSet<RecordId>,
            found: &mut Vec<RecordId>,
        ) {
            for base in api[id].bases().rev() {
                if seen.insert(base) {
                    add_after_its_bases(api, base, seen, found);
                    found.push(base);
                }
            }
        }
        let mut found = Vec::new();
        add_after_its_bases(self, id, &mut HashSet::new(), &mut found);
        found.reverse();
        found
    }

    /// Its first base, the first base of that, and so on.
    pub fn line_of_bases(&self, id: RecordId) -> impl Iterator<Item = RecordId> {
        std::iter::successors(Some(id), |class| self[*class].bases().next()).skip(1)
    }
}

/// Which way a stream goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    In,
    Out,
}

impl Api {
    /// The direction, if the type is `std::istream &` or `std::ostream &`.
    pub fn stream(&self, ty: &Type) -> Option<Direction> {
        let TypeKind::Reference(target) = &ty.kind else { return None };
        match self[target.record().filter(|_| !target.is_const)?].head.qualified.as_str() {
            "std::istream" => Some(Direction::In),
            "std::ostream" => Some(Direction::Out),
            _ => None,
        }
    }
}
