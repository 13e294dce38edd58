//! A short sequence of calls, as data.

use std::fmt::Write;

use pontoon_gen::calls::Ty;

use super::library::Library;

/// From this number on, a call may simply have been asked for more work than its limits allow.
const HUGE: f64 = 256.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub callable: usize,
    pub args: Vec<Value>,
}

/// An argument. A reference to it, or what wraps it, is only in its [`Ty`].
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// As `FromStr` reads it.
    Number(String),
    Text(String),
    /// The product of the step at this position.
    Object(usize),
    /// Those of a list, an array or a tuple.
    Parts(Vec<Value>),
    /// An enumerator by its position, or a case of an `Option` or a variant with what that holds.
    Case(usize, Option<Box<Value>>),
}

impl Value {
    pub const NONE: Self = Self::Case(0, None);

    /// Each value directly inside it, with its type.
    pub fn parts<'a>(&'a self, ty: &'a Ty) -> Vec<(&'a Ty, &'a Self)> {
        match (bare(ty), self) {
            (Ty::List(element), Self::Parts(parts)) => parts.iter().map(|it| (&**element, it)).collect(),
            (Ty::Array(types) | Ty::Tuple(types), Self::Parts(parts)) => types.iter().zip(parts).collect(),
            (Ty::Option(inner), Self::Case(_, Some(held))) => vec![(inner, held)],
            (Ty::Variant(cases), Self::Case(case, Some(held))) => vec![(&cases[*case], held)],
            _ => Vec::new(),
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Parts(parts) => parts,
            Self::Case(_, Some(held)) => std::slice::from_mut(held),
            _ => &mut [],
        }
    }

    /// It and all inside it, outermost first.
    pub fn all<'a>(&'a self, ty: &'a Ty) -> Vec<(&'a Ty, &'a Self)> {
        let inner = self.parts(ty).into_iter().flat_map(|(ty, part)| part.all(ty));
        [(bare(ty), self)].into_iter().chain(inner).collect()
    }

    fn renumber(&mut self, new: &dyn Fn(usize) -> usize) {
        match self {
            Self::Object(step) => *step = new(*step),
            _ => self.parts_mut().iter_mut().for_each(|part| part.renumber(new)),
        }
    }
}

/// The type without its references and wrappings.
pub fn bare(ty: &Ty) -> &Ty {
    if let Ty::Ref(inner, _) | Ty::Wrapped(_, inner) = ty { bare(inner) } else { ty }
}

impl Step {
    pub fn values<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = (&'a Ty, &'a Value)> {
        let params = &library.callables[self.callable].params;
        params.iter().zip(&self.args).flat_map(|(param, arg)| arg.all(&param.ty))
    }

    /// The steps whose products it takes, and how.
    pub fn inputs<'a>(&'a self, library: &'a Library) -> impl Iterator<Item = (usize, &'a Ty)> {
        self.values(library)
            .filter_map(|(ty, it)| if let Value::Object(at) = it { Some((*at, ty)) } else { None })
    }
}

impl Program {
    pub fn product<'l>(&self, step: usize, library: &'l Library) -> Option<&'l str> {
        library.callables[self.0[step].callable].product.as_ref().map(|product| &*product.ty)
    }

    pub fn append(&mut self, other: &Self) {
        let start = self.0.len();
        self.0.extend(other.0.iter().cloned());
        self.0[start..]
            .iter_mut()
            .flat_map(|step| &mut step.args)
            .for_each(|it| it.renumber(&|at| at + start));
    }

    /// The program without a step, and without those that need its product.
    pub fn without(&self, removed: usize, library: &Library) -> Self {
        let (mut kept, mut places) = (Vec::new(), Vec::<Option<usize>>::new());
        for (at, step) in self.0.iter().enumerate() {
            let stays = at != removed && step.inputs(library).all(|(input, _)| places[input].is_some());
            places.push(stays.then_some(kept.len()));
            kept.extend(stays.then(|| step.clone()));
        }
        let place = |old: usize| places[old].expect("its inputs stay");
        kept.iter_mut().flat_map(|step| &mut step.args).for_each(|it| it.renumber(&place));
        Self(kept)
    }

    pub fn has_huge_number(&self, library: &Library) -> bool {
        let is_huge = |text: &str| text.parse().is_ok_and(|number: f64| number.abs() >= HUGE);
        let mut values = self.0.iter().flat_map(|step| step.values(library));
        values.any(|(_, value)| matches!(value, Value::Number(text) if is_huge(text)))
    }

    /// As the harness reads it.
    pub fn encode(&self, library: &Library, line: &mut String) {
        for step in &self.0 {
            _ = write!(line, "{}", step.callable);
            for (ty, value) in step.values(library) {
                _ = match (ty, value) {
                    (_, Value::Number(number)) => write!(line, " {number}"),
                    (_, Value::Text(text)) => write!(line, " {}", text.len())
                        .and_then(|()| text.bytes().try_for_each(|it| write!(line, " {it}"))),
                    (Ty::Lent(..), Value::Object(at)) => {
                        let product = self.product(*at, library).unwrap_or_default().to_owned();
                        write!(line, " v{at} {}", library.views[&(product, ty.clone())])
                    }
                    (_, Value::Object(at)) => write!(line, " v{at}"),
                    (Ty::List(_), Value::Parts(parts)) => write!(line, " {}", parts.len()),
                    (_, Value::Parts(_)) => Ok(()),
                    (_, Value::Case(case, _)) => write!(line, " {case}"),
                };
            }
            line.push(';');
        }
        line.push('|');
    }
}
