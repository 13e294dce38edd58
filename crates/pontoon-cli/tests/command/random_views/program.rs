//! A random program over one family, and what it computes.

use crate::random_abi::Random;

const OWNERS: usize = 2;
const STEPS: usize = 5;

#[derive(Default)]
pub struct Program {
    /// Statements that end by reading an `answer`.
    pub code: String,
    pub answer: usize,
    /// Whether it leaves its owners alone, and so has to compile.
    pub is_right: bool,
    /// The owner that each view leads to.
    views: Vec<usize>,
}

fn value(owner: usize) -> usize {
    1 + 100 * owner
}

impl Program {
    pub fn new(random: &mut Random) -> Self {
        let mut program = Self { is_right: random.below(2) == 0, ..Self::default() };
        for owner in 0..OWNERS {
            program.code += &format!("let mut o{owner} = Owner::new({})?; ", value(owner));
        }
        program.look_at_owner(random);
        for _ in 0..STEPS {
            match random.below(3) {
                0 => program.look_at_owner(random),
                1 => program.derive_view(random),
                _ => program.redirect_view(random),
            }
        }
        program.finish(random);
        program
    }

    fn add_view(&mut self, expression: String, owner: usize) {
        self.code += &format!("let mut v{} = {expression}; ", self.views.len());
        self.views.push(owner);
    }

    fn look_at_owner(&mut self, random: &mut Random) {
        let owner = random.below(OWNERS);
        let expression = match random.below(4) {
            0 => format!("o{owner}.view()?"),
            1 => format!("View::new(&o{owner})?"),
            2 => format!("o{owner}.all()?.pop().unwrap()"),
            _ => format!("o{owner}.maybe()?.unwrap()"),
        };
        self.add_view(expression, owner);
    }

    fn derive_view(&mut self, random: &mut Random) {
        let (one, other) = (random.below(self.views.len()), random.below(self.views.len()));
        let (first, second) = (format!("v{one}"), format!("v{other}"));
        let expression = match random.below(3) {
            0 => format!("{second}.next()?"),
            1 => format!("second(&{first}, &{second})?"),
            _ => {
                let bag = format!("bag{}", self.views.len());
                self.code += &format!("let mut {bag} = Bag::new(&{first})?; {bag}.put(&{second})?; ");
                format!("{bag}.last()?")
            }
        };
        self.add_view(expression, self.views[other]);
    }

    fn redirect_view(&mut self, random: &mut Random) {
        let (from, owner) = (random.below(self.views.len()), random.below(OWNERS));
        // It is the newest view that changes, since an older one may be borrowed.
        let view = self.views.len();
        self.look_at_owner(random);
        let (statement, owner) = match random.below(3) {
            0 => (format!("v{view}.aim(&o{owner})?; "), owner),
            1 => (format!("v{view}.follow(&v{from})?; "), self.views[from]),
            _ => (format!("copy(&v{from}, &mut v{view})?; "), self.views[from]),
        };
        self.code += &statement;
        self.views[view] = owner;
    }

    fn finish(&mut self, random: &mut Random) {
        let (view, owner) = (self.views.len() - 1, random.below(OWNERS));
        let (statement, reading, owner) = match random.below(4) {
            0 => (format!("let read = o{owner}.reader()?.unwrap(); "), "read()?".into(), owner),
            1 => (format!("let number = v{view}.number()?; "), "*number".into(), self.views[view]),
            _ => (String::new(), format!("*v{view}.number()?"), self.views[view]),
        };
        self.code += &statement;
        if !self.is_right {
            // Only the reading may be what keeps the owner alive.
            for ended in (0..view).rev().filter(|_| random.below(4) > 0) {
                self.code += &format!("drop(v{ended}); ");
            }
            let harmed = if random.below(4) > 0 { owner } else { random.below(OWNERS) };
            self.code += &[format!("drop(o{harmed}); "), format!("o{harmed}.grow()?; ")][random.below(2)];
        }
        self.code += &format!("let answer = {reading};");
        self.answer = value(owner);
    }
}
