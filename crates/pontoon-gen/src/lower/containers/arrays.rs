//! A C array of strings, containers or objects, where it lies.

use quote::quote;

use super::Containers;
use crate::lower::Outcome;
use crate::model::ir::*;
use crate::model::rust_type::{Library, RustType};
use crate::plan::{Shape, Wire};

impl Containers<'_> {
    /// `None` if the type is no reference to such an array.
    pub fn array(&self, ty: &Type) -> Option<Outcome<Shape>> {
        let is_wanted = matches!(ty.kind, TypeKind::Reference(_))
            && self.shapes.contracts.is_array_of_objects(ty.referent());
        is_wanted.then(|| self.reference_to_array(ty.referent()))
    }

    fn reference_to_array(&self, array: &Type) -> Outcome<Shape> {
        let (element, len) = (array.element().with_const(false), array.element_count().unwrap_or_default());
        if let Some(owner) = self.same_bytes(&element) {
            return Ok(self.shapes.reference_to(array, RustType::Array(owner.into(), len)));
        }
        let container = self.shapes.contracts.kin(&element).map(|_| self.container(&element)).transpose()?;
        let item =
            container.as_ref().map_or_else(|| self.shapes.types.pointee(&element), |it| Ok(it.ty.clone()))?;
        let target = Library::ArrayInPlace.of_all(vec![item, RustType::Length(len)]);
        let mut shape = self.shapes.reference_to(array, target);
        let borrow = shape.borrow();
        if let Wire::Direct(direct) = &mut shape.wire {
            (direct.out, direct.store) =
                (RustType::Array(RustType::address().into(), 2), "pontoon::place_array(pn_out, $);".into());
            direct.receive = Some(quote!(#borrow *::pontoon::containers::Array::__placed(__abi)));
        }
        Ok(Shape { is_raw: container.as_ref().is_some_and(|it| it.value.is_raw), container, ..shape })
    }
}
