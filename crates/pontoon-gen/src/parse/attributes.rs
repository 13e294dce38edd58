//! The attributes that say what points at what.

use crate::clang::Cursor;
use crate::model::ir::{Annotation, Ownership};

pub fn ownership(class: Cursor) -> Option<Ownership> {
    let printed = class.has_attributes().then(|| class.printed_with_attributes())?;
    let known = [("gsl::Pointer", Ownership::View), ("gsl::Owner", Ownership::Owner)];
    known.into_iter().find(|(name, _)| printed.contains(name)).map(|(_, ownership)| ownership)
}

/// Those of the object, then of each parameter. Empty if there are none.
pub fn annotations(function: Cursor) -> Vec<Annotation> {
    let params = function.params();
    let read = |text: &str| match text.split_once("lifetime_capture_by(") {
        Some((_, rest)) => {
            let keeper = rest.split([',', ')']).next().unwrap_or_default();
            let param = || Some(params.iter().position(|param| param.name() == keeper)? + 1);
            Annotation::CapturedBy(if keeper == "this" { Some(0) } else { param() })
        }
        None if text.contains("lifetimebound") => Annotation::Bound,
        None if text.contains("noescape") => Annotation::NoEscape,
        None => Annotation::None,
    };
    let of_param = |param: &Cursor| match param.has_attributes() {
        true => read(&param.printed_with_attributes()),
        false => Annotation::None,
    };
    // The object's is an attribute of the method's type, which then differs from the canonical one.
    let ty = function.ty();
    let object =
        (ty != ty.canonical()).then(|| ty.spelling()).and_then(|it| Some(read(it.rsplit_once("[[")?.1)));
    let object = object.filter(|it| *it != Annotation::NoEscape).unwrap_or_default();
    let all = Vec::from_iter([object].into_iter().chain(params.iter().map(of_param)));
    if all.iter().all(|it| *it == Annotation::None) { Vec::new() } else { all }
}
