//! Whether rustc would accept a program. One that it would not could crash through no fault of the library.
//!
//! A result that borrows is taken to borrow from every argument, so some sound programs are refused.

use pontoon_gen::calls::Ty;

use super::library::Library;
use super::program::Program;

#[derive(Clone, Copy)]
struct Loan {
    owner: usize,
    is_exclusive: bool,
}

impl Loan {
    fn conflicts_with(self, other: Self) -> bool {
        self.owner == other.owner && (self.is_exclusive || other.is_exclusive)
    }
}

pub fn are_sound(program: &Program, library: &Library) -> bool {
    let (steps, mut last_use) = (&program.0, vec![0; program.0.len()]);
    for (at, step) in steps.iter().enumerate() {
        step.inputs(library).for_each(|(input, _)| last_use[input] = at);
    }
    let is_reference = |step: usize| program.product(step, library).is_some_and(|ty| ty.starts_with('&'));
    // For each product, what it borrows, directly or not.
    let (mut loans, mut is_moved) = (Vec::<Vec<Loan>>::new(), vec![false; steps.len()]);
    for (at, step) in steps.iter().enumerate() {
        // A reference ends with its last use. Anything else may have a destructor.
        let holders = (0..at).filter(|&it| !is_moved[it] && (!is_reference(it) || last_use[it] >= at));
        let mut open = Vec::from_iter(holders.flat_map(|holder| &loans[holder]).copied());
        let mut reached = Vec::new();
        for (owner, ty) in step.inputs(library) {
            let access = Loan { owner, is_exclusive: !matches!(ty, Ty::Lent(_, false)) };
            if is_moved[owner] || open.iter().any(|loan| loan.conflicts_with(access)) {
                return false;
            }
            open.push(access);
            is_moved[owner] = matches!(ty, Ty::Moved(_));
            reached.extend(
                loans[owner].iter().chain((!is_moved[owner]).then_some(&access)).map(|it| (owner, *it)),
            );
        }
        let callable = &library.callables[step.callable];
        if let Some((keeper, _)) = step.inputs(library).next().filter(|_| callable.keeps) {
            let kept = Vec::from_iter(reached.iter().filter(|(by, _)| *by != keeper).map(|(_, loan)| *loan));
            // Objects are dropped in the reverse order of their steps.
            if kept.iter().any(|loan| loan.owner >= keeper || is_reference(keeper)) {
                return false;
            }
            loans[keeper].extend(kept);
        }
        let borrows = callable.product.as_ref().is_some_and(|product| product.borrows);
        loans.push(reached.into_iter().filter(|_| borrows).map(|(_, loan)| loan).collect());
    }
    true
}
