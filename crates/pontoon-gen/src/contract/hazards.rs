//! Why a function is `unsafe`. One with no hazard is safe.

use super::raw::Raw;
use super::{Contract, Contracts, Source};
use crate::model::ir::*;

/// A way in which safe Rust could misuse a function. It prints with what would change that.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Hazard {
    #[error("nothing vouches for it; if no arguments can do harm, list it in the preset's `safe`")]
    NotVouched,
    #[error("{0} says so")]
    Vetoed(Source),
    #[error("it reaches a variable that any thread can change")]
    MutableVariable,
    #[error("it reaches a member of a union, which may hold another")]
    UnionMember,
    #[error(
        "its result may point at `{0}`, of which C++ gets a copy that ends with the call; \
         if it does not, say what it borrows with `from(..)` or `static`"
    )]
    PointsAtCopy(String),
    #[error(
        "it may keep a pointer into `{0}`, of which C++ gets a copy that ends with the call; \
         if it does not, give that the role `not-kept`"
    )]
    KeepsCopy(String),
    #[error(
        "it may keep a pointer into `{name}`, says {said_by}, where no lifetime can follow it; \
         if it does not, give that the role `not-kept`, or else list the keeper in `views`"
    )]
    Keeps { name: String, said_by: Source },
    #[error(
        "its `{class}` may point into `{name}`, says {said_by}, and has no lifetime; \
         list the class in `views`, or if it does not in `owners`"
    )]
    OutlivesSource { class: String, name: String, said_by: Source },
    #[error(
        "it lends mutably a view that points into its lender, so one that ends sooner could take its place; \
         if it does not point there, say what it borrows with `from(..)`"
    )]
    MixesViews,
    #[error(
        "a copy of the `{0}`, or a const method, can change what it lends; if none does, say what it borrows with `static`"
    )]
    ChangedByCopy(String),
    #[error(
        "a Rust subclass has no lifetime for what it borrows; if it borrows nothing, list its class in `owners`"
    )]
    SubclassBorrows,
    #[error(
        "its result may point into a `{class}`, which another handle can change, as {said_by} says; \
         if it does not, say what it borrows with `from(..)` or `static`"
    )]
    PointsIntoShared { class: String, said_by: Source },
    #[error("each call gives a `&'static mut` to what may be the same value")]
    SecondMutable,
    #[error("it gives a mutable view of what other code can reach too")]
    MutableView,
    #[error("it is const in C++, and no inline body shows that the object alone owns what it lends")]
    TargetNotOwned,
    #[error("its result points into a variable that ends with its thread")]
    ThreadLocal,
    #[error("another member may point into `{0}`, and could be left dangling")]
    FreesUnderSibling(String),
    #[error(
        "a `{0}` points into itself, so a copy would point into the original; if not, list it in `relocatable`"
    )]
    CopiesInnerPointers(String),
    #[error("its result may be a base or a member whose last bytes belong to its neighbours")]
    OverwritesNeighbours,
    #[error("its result {0}")]
    RawResult(Raw),
    #[error(
        "its object has a pointer that safe code can set; a role for that field in `params`, or `exclude`, hides it"
    )]
    RawObject,
    #[error("`{0}` {1}")]
    RawArgument(String, Raw),
    #[error("an override of `{0}` gives or writes through a pointer that no role in `params` explains")]
    RawOverride(String),
    #[error("its precondition is not checked where a subclass calls it")]
    Unchecked,
    #[error("nothing checks the types of variadic arguments")]
    Variadic,
}

impl Hazard {
    /// The name of the operand that something may go on pointing at.
    pub fn kept_operand(&self) -> Option<&String> {
        match self {
            Self::Keeps { name, .. } | Self::OutlivesSource { name, .. } | Self::KeepsCopy(name) => {
                Some(name)
            }
            _ => None,
        }
    }

    /// The reasons as one text, if there are any.
    pub fn explain(hazards: &[Self]) -> Option<String> {
        hazards.iter().map(Self::to_string).reduce(|all, next| format!("{all}. Also, {next}"))
    }
}

/// What the Rust form of a value lets safe code do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Crossing {
    pub borrows: bool,
    /// What it borrows can be changed through it.
    pub borrows_exclusively: bool,
    /// It can be changed, or moved from.
    pub is_mutable: bool,
    /// It holds a pointer that the preset has not explained.
    pub is_raw: bool,
    /// The C++ value points at something that it does not own.
    pub is_view: bool,
    /// It cannot go back to C++.
    pub is_one_way: bool,
}

/// The same for a whole call.
#[derive(Default)]
pub struct CallFacts {
    pub result: Crossing,
    /// Whether nothing in the call lends to the result.
    pub is_result_static: bool,
    /// Whether what comes back through a result parameter borrows.
    pub outs_borrow: bool,
    /// Whether safe code can put any address into the object.
    pub is_object_raw: bool,
    /// The positions of the required arguments that are raw.
    pub raw_arguments: Vec<usize>,
}

impl Contract {
    /// The hazard of a function that nothing vouches for.
    pub fn missing_promise(&self, function: &Function) -> Option<Hazard> {
        let hazard = match &self.is_vouched.source {
            _ if self.is_vouched.value => return None,
            Source::Header if function.receiver().is_some() => Hazard::UnionMember,
            Source::Header => Hazard::MutableVariable,
            Source::Default => Hazard::NotVouched,
            rule => Hazard::Vetoed(rule.clone()),
        };
        Some(hazard)
    }
}

impl Contracts<'_> {
    /// What safe Rust could do wrong with a call, besides the hazard of its result.
    pub fn hazards(&self, function: &Function, contract: &Contract, call: &CallFacts) -> Vec<Hazard> {
        let result = call.result;
        // Reading a pointer field is no worse than C's `s.p`.
        let only_reads_field = function.origin == Origin::Getter && !result.is_mutable;
        let can_use_raw = result.is_mutable || result.is_one_way || function.result.pointee().is_some();
        let runs_library_code =
            matches!(function.origin, Origin::Declared | Origin::Conversion | Origin::Iterator);
        let possible = [
            (result.is_mutable && self.aliases_a_global(function, call), Hazard::SecondMutable),
            (result.is_mutable && self.lends_part(function), Hazard::OverwritesNeighbours),
            (
                result.is_raw && can_use_raw && !only_reads_field,
                Hazard::RawResult(self.raw(&function.result, &contract.result)),
            ),
            (call.is_object_raw && runs_library_code, Hazard::RawObject),
            (function.is_variadic, Hazard::Variadic),
        ];
        let mut hazards = Vec::from_iter(contract.missing_promise(function));
        hazards.extend(possible.into_iter().filter_map(|(applies, hazard)| applies.then_some(hazard)));
        hazards.extend(call.raw_arguments.iter().map(|&at| self.raw_argument(function, contract, at)));
        if result.borrows_exclusively {
            hazards.extend(self.constness_hazard(function, contract));
        }
        hazards.extend(self.inner_pointer_hazard(function));
        if call.outs_borrow {
            hazards.extend(self.lent_copy(function, |at| !contract.params[at].out));
        }
        hazards
    }

    /// A second `&'static mut` would alias a plain value, or invalidate what an object has lent.
    ///
    /// ```cpp
    /// Registry &registry();
    /// const Entry &entry = registry().first();
    /// registry().clear();
    /// ```
    fn aliases_a_global(&self, function: &Function, call: &CallFacts) -> bool {
        let target = function.result.target();
        let can_alias = || self.is_opaque(target) && target.record().is_some_and(|id| !self.lends_views(id));
        call.is_result_static && call.result.borrows && !can_alias()
    }

    /// Whether safe code may get a reference into an object of the class.
    fn lends_views(&self, id: RecordId) -> bool {
        let is_view = |ty: &Type| {
            ty.is_reference() || ty.pointee().is_some() || ty.record().is_some() && !self.is_plain(ty)
        };
        let lends = |class: RecordId| {
            let mut methods = self.members.of(Some(class)).map(|member| &self.api[member]);
            // The methods of an inherited class were not read.
            self.class(class).holding.source == Source::Parent
                || self.api[class].fields().iter().any(|field| !field.ty.is_scalar())
                || methods.any(|method| method.receiver().is_some() && is_view(&method.result))
        };
        !self.is_used_shared(id) && [id].into_iter().chain(self.api.ancestors(id)).any(lends)
    }

    /// Whether the result may be a base or a member that is not [whole](Self::is_whole).
    fn lends_part(&self, function: &Function) -> bool {
        let result = &function.result;
        let target = result.pointee().or(result.is_reference().then(|| result.referent()));
        let Some(id) = target.and_then(Type::record).filter(|&id| !self.is_whole(id)) else { return false };
        let bits = self.api[id].definition.as_ref().map_or(0, |definition| definition.size * 8);
        let overlaps = |fields: &[Field]| {
            fields.iter().filter(|field| field.ty.record() == Some(id)).any(|field| {
                let taken = field.bit_offset..field.bit_offset + bits;
                fields.iter().filter(|other| taken.contains(&other.bit_offset)).count() > 1
            })
        };
        // Its own methods give back `self`, which the caller already has as `&mut`.
        (function.head.scope.record != Some(id) || function.receiver().is_none())
            && self
                .api
                .records
                .iter()
                .any(|record| record.bases().any(|base| base == id) || overlaps(record.fields()))
    }
}
