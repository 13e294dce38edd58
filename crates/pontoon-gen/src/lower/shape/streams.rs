//! References to streams: Rust's readers and writers going to C++, and C++'s streams coming to a callback.

use quote::quote;

use super::Shapes;
use crate::config::preset::Roles;
use crate::lower::Outcome;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Library, Lifetime, RustType, TraitBound};
use crate::plan::{Accepts, Shape};

impl Shapes<'_> {
    fn stream(&self, ty: &Type, rust: RustType) -> Shape {
        Shape {
            rust,
            codec: Family::Stream.of(self.unqualified(ty.referent())),
            is_view: true,
            ..Shape::default()
        }
    }

    /// A parameter that C++ is done with when the call returns.
    pub(super) fn lent_stream(&self, ty: &Type, direction: Direction) -> Shape {
        let r#trait = Library::of_stream(direction);
        let bounds = vec![TraitBound::Trait(r#trait, None, Vec::new()), TraitBound::MaybeUnsized];
        let declared = RustType::Impl(bounds).borrowed(Borrow::Exclusive);
        Shape {
            put: quote!(__tape.value(*__value);),
            accepts: Some(Accepts { declared, prepare: quote!(#r#trait::__lend(__given)), lasting: None }),
            ..self.stream(ty, RustType::Library(Library::Stream, Some(Lifetime::A), Vec::new()))
        }
    }

    /// An argument of a callback. One that gives its stream back as its `result` needs the C++ object.
    pub fn callback_argument(&self, ty: &Type, roles: &Roles, result: &Type) -> Outcome<Shape> {
        let Some(direction) = self.api.stream(ty).filter(|_| self.api.stream(result).is_none()) else {
            return self.received(ty, roles, false);
        };
        let object = if direction == Direction::In { Library::BufRead } else { Library::Write };
        let (r#trait, object) =
            (Library::of_stream(direction), RustType::Dyn(vec![TraitBound::Trait(object, None, Vec::new())]));
        Ok(Shape {
            put: quote!(__tape.value(#r#trait::__lend(&mut **__value));),
            get: quote!(&mut __reader.value::<::pontoon::glue::CxxStream>()),
            needs_mut: true,
            ..self.stream(ty, object.borrowed(Borrow::Exclusive))
        })
    }
}
