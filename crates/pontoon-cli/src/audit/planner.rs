//! Writes programs around a function. Arguments that got past its checks are kept, and changed one at a time.

use std::collections::HashMap;

use fastrand::Rng;
use pontoon_gen::calls::Ty;

use super::library::{DEEPEST, Library};
use super::literals::{self, pick};
use super::program::{Program, Step, Value, bare};
use super::{borrows, process::Answer};

const ATTEMPTS: usize = 8;
/// How many programs are kept for a function, and the most steps that one has.
const KEPT: usize = 6;
const LONGEST_KEPT: usize = 14;

/// A program, and the position of the call that it was written for.
pub struct Trial {
    pub program: Program,
    pub target: usize,
}

pub struct Planner<'l> {
    library: &'l Library,
    rng: Rng,
    /// For each callable, programs that end with a call of it which succeeded.
    successes: HashMap<usize, Vec<Program>>,
    /// The program that is being written, and the chance in percent that one of its literals is odd.
    draft: Program,
    oddness: u8,
}

impl<'l> Planner<'l> {
    pub fn new(library: &'l Library, seed: u64) -> Self {
        Self {
            library,
            rng: Rng::with_seed(seed),
            successes: HashMap::new(),
            draft: Program::default(),
            oddness: 0,
        }
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    pub fn trial(&mut self, callable: usize, is_wanted: impl Fn(&Program) -> bool) -> Option<Trial> {
        (0..ATTEMPTS).find_map(|_| {
            (self.draft, self.oddness) = (Program::default(), pick(&mut self.rng, &[0, 0, 15, 40]));
            if self.chance(65) && self.repeat_success(callable) {
                (0..pick(&mut self.rng, &[1, 1, 2])).for_each(|_| self.mutate());
            } else {
                self.call(callable, None, DEEPEST);
            }
            let target = self.draft.0.len() - 1;
            self.follow(target);
            let is_fit = borrows::are_sound(&self.draft, self.library) && is_wanted(&self.draft);
            is_fit.then(|| Trial { program: std::mem::take(&mut self.draft), target })
        })
    }

    pub fn learn(&mut self, Trial { program, target }: &Trial, answers: &[Answer]) {
        let first_failure =
            answers.iter().position(|answer| *answer != Answer::Passed).unwrap_or(answers.len());
        // What makes an argument is worth keeping even if the target refuses that.
        let is_new = |at: usize| !self.successes.contains_key(&program.0[at].callable);
        let lessons =
            Vec::from_iter((0..first_failure.min(LONGEST_KEPT)).filter(|&at| at == *target || is_new(at)));
        for at in lessons {
            let success = Program(program.0[..=at].to_vec());
            let kept = self.successes.entry(program.0[at].callable).or_default();
            match kept.len() {
                _ if success.has_huge_number(self.library) => {}
                KEPT => kept[self.rng.usize(..KEPT)] = success,
                _ => kept.push(success),
            }
        }
    }

    fn repeat_success(&mut self, callable: usize) -> bool {
        let known = self.successes.get(&callable).and_then(|all| self.rng.choice(all));
        known.inspect(|success| self.draft.append(success)).is_some()
    }

    /// Adds a call, after those that make its arguments. `object` is the first of them, if given.
    fn call(&mut self, callable: usize, object: Option<usize>, depth: usize) {
        let params = self.library.callables[callable].params.iter().skip(object.iter().count());
        let others = Vec::from_iter(params.map(|param| self.value(&param.ty, depth)));
        self.draft
            .0
            .push(Step { callable, args: object.map(Value::Object).into_iter().chain(others).collect() });
    }

    /// Goes on with what a call has made or changed, since a broken object shows only when it is used.
    fn follow(&mut self, step: usize) {
        let inputs = Vec::from_iter(self.draft.0[step].inputs(self.library).map(|(input, _)| input));
        // The object or the result may have kept an argument that Rust does not know it has.
        let dropped = self.rng.choice(&inputs).copied().filter(|_| self.chance(15));
        let drop = dropped.and_then(|it| self.library.drops.get(self.draft.product(it, self.library)?));
        if let Some(&drop) = drop.filter(|drop| self.library.obstacles[**drop].is_none()) {
            self.call(drop, dropped, 0);
        }
        let object = inputs.first().copied().filter(|object| Some(*object) != dropped);
        let odds = if drop.is_some() { [100, 100] } else { [50, 25] };
        for (used, percent) in [Some(step), object].into_iter().zip(odds) {
            if let Some(used) = used.filter(|_| self.chance(percent)) {
                self.call_method(used, true);
            }
        }
    }

    fn call_method(&mut self, object: usize, prefers_helpers: bool) {
        let library = self.library;
        let uses = self.draft.product(object, library).map_or(&[][..], |product| library.uses(product));
        let mut methods = Vec::from_iter(uses.iter().flat_map(|ty| library.methods(ty)).copied());
        if prefers_helpers && methods.iter().any(|&it| it >= library.first_helper) && self.chance(80) {
            methods.retain(|&it| it >= library.first_helper);
        }
        if let Some(method) = self.rng.choice(methods) {
            self.call(method, Some(object), DEEPEST);
        }
    }

    fn value(&mut self, ty: &'l Ty, depth: usize) -> Value {
        let (library, is_odd) = (self.library, self.chance(self.oddness));
        let case = |planner: &mut Self, case, ty| Value::Case(case, Some(planner.value(ty, depth).into()));
        match ty {
            Ty::Number(name) => Value::Number(literals::number(&mut self.rng, name, is_odd)),
            Ty::Text | Ty::CText => Value::Text(literals::text(&mut self.rng, is_odd)),
            Ty::Enum(name) => Value::Case(self.rng.usize(..library.enums[name].len()), None),
            Ty::Moved(_) | Ty::Lent(..) => Value::Object(self.object(ty, depth)),
            Ty::Ref(inner, _) | Ty::Wrapped(_, inner) => self.value(inner, depth),
            Ty::List(element) => {
                let length = literals::length(&mut self.rng, element, is_odd);
                Value::Parts((0..length).map(|_| self.value(element, depth)).collect())
            }
            Ty::Array(parts) | Ty::Tuple(parts) => {
                Value::Parts(parts.iter().map(|it| self.value(it, depth)).collect())
            }
            Ty::Option(inner) if library.can_make(inner, depth) && (is_odd || self.chance(25)) => {
                case(self, 1, inner)
            }
            Ty::Option(_) => Value::NONE,
            Ty::Variant(cases) => {
                let possible =
                    Vec::from_iter((0..cases.len()).filter(|&at| library.can_make(&cases[at], depth)));
                let chosen = pick(&mut self.rng, &possible);
                case(self, chosen, &cases[chosen])
            }
            Ty::Other(name) => unreachable!("a `{name}` is an obstacle to what takes it"),
        }
    }

    /// The step whose product can be passed as `ty`.
    fn object(&mut self, ty: &Ty, depth: usize) -> usize {
        let library = self.library;
        let fits =
            |at: &usize| self.draft.product(*at, library).is_some_and(|it| library.uses(it).contains(ty));
        let earlier = Vec::from_iter((0..self.draft.0.len()).filter(fits));
        if matches!(ty, Ty::Lent(_, false)) && !earlier.is_empty() && self.chance(30) {
            return pick(&mut self.rng, &earlier);
        }
        let all = library.makers(ty, depth);
        let helpers = Vec::from_iter(all.iter().copied().filter(|(maker, _)| *maker >= library.first_helper));
        let is_helped = !helpers.is_empty() && self.chance(92);
        let makers = match is_helped {
            true => &helpers,
            false if self.chance(75) => library.makers(ty, all[0].1),
            false => all,
        };
        let (maker, _) = pick(&mut self.rng, makers);
        if is_helped || !(self.chance(70) && self.repeat_success(maker)) {
            self.call(maker, None, depth - 1);
        }
        let made = self.draft.0.len() - 1;
        while self.draft.0.len() < LONGEST_KEPT && self.chance(if is_helped { 3 } else { 35 }) {
            self.call_method(made, false);
        }
        made
    }

    /// Changes one literal, more often in the last step than in those that make its arguments.
    fn mutate(&mut self) {
        let last = self.draft.0.len() - 1;
        let at = if self.rng.bool() { last } else { self.rng.usize(..=last) };
        let params = &self.library.callables[self.draft.0[at].callable].params;
        if let Some(position) = self.rng.choice(0..params.len()) {
            self.oddness = 60;
            self.draft.0[at].args[position] =
                self.changed(&params[position].ty, self.draft.0[at].args[position].clone());
        }
    }

    fn changed(&mut self, ty: &'l Ty, mut value: Value) -> Value {
        let inner = self.rng.choice(0..value.parts_mut().len());
        let is_literal =
            self.library.can_make(ty, 0) && value.all(ty).iter().all(|it| !matches!(it.1, Value::Object(_)));
        match (inner, bare(ty), &value) {
            _ if is_literal && (inner.is_none() || self.chance(40)) => return self.value(ty, 0),
            (Some(at), Ty::List(part) | Ty::Option(part), _) => self.change_part(&mut value, at, part),
            (Some(at), Ty::Array(parts) | Ty::Tuple(parts), _) => {
                self.change_part(&mut value, at, &parts[at])
            }
            (Some(at), Ty::Variant(cases), &Value::Case(case, _)) => {
                self.change_part(&mut value, at, &cases[case])
            }
            _ => {}
        }
        value
    }

    fn change_part(&mut self, value: &mut Value, at: usize, ty: &'l Ty) {
        value.parts_mut()[at] = self.changed(ty, value.parts_mut()[at].clone());
    }
}
