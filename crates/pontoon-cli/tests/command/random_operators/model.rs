//! Random operators, conversions and constructors, which C++ can tell apart when given exact types.

use crate::random_abi::Random;

/// How Rust holds each class. The preset makes a `Relocatable` one so.
pub const CLASSES: [Holding; 6] =
    [Holding::Copy, Holding::Owned, Holding::MoveOnly, Holding::Relocatable, Holding::Copy, Holding::Owned];

/// The first of each Rust type is the one that C++ would be given for it.
pub const NUMBERS: [Number; 11] = [
    Number { written: "int", canonical: "int", rust: "i32" },
    Number { written: "Steps", canonical: "int", rust: "i32" },
    Number { written: "wchar_t", canonical: "wchar_t", rust: "i32" },
    Number { written: "long", canonical: "long", rust: "i64" },
    Number { written: "long long", canonical: "long long", rust: "i64" },
    Number { written: "signed char", canonical: "signed char", rust: "i8" },
    Number { written: "char", canonical: "char", rust: "i8" },
    Number { written: "std::size_t", canonical: "unsigned long", rust: "usize" },
    Number { written: "Count", canonical: "unsigned long", rust: "usize" },
    Number { written: "unsigned long long", canonical: "unsigned long long", rust: "u64" },
    Number { written: "double", canonical: "double", rust: "f64" },
];

const ARITHMETIC: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
const ASSIGNMENTS: [&str; 10] = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    Copy,
    Owned,
    MoveOnly,
    Relocatable,
}

pub struct Number {
    pub written: &'static str,
    pub canonical: &'static str,
    pub rust: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    /// An index into [`CLASSES`].
    Class(usize),
    Enum {
        is_scoped: bool,
    },
    /// An index into [`NUMBERS`].
    Number(usize),
    String,
    StringView,
    Bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Value,
    Const,
    Mutable,
    Rvalue,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Operand {
    pub ty: Type,
    pub form: Form,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unary(&'static str),
    Arithmetic(&'static str),
    Assignment(&'static str),
    Comparison(&'static str),
    Index,
    Print,
    Conversion,
    Constructor,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Member {
        is_ref_qualified: bool,
    },
    Free,
    /// A hidden friend of this class.
    Friend(usize),
}

pub struct Function {
    pub kind: Kind,
    pub place: Place,
    /// A method's object is the first.
    pub operands: Vec<Operand>,
    /// `None` for `void`. That of a constructor is its class.
    pub result: Option<Operand>,
    pub is_explicit: bool,
    pub is_noexcept: bool,
}

impl Type {
    pub fn class(self) -> Option<usize> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    pub fn holding(self) -> Option<Holding> {
        self.class().map(|class| CLASSES[class])
    }

    pub fn is_declared(self) -> bool {
        matches!(self, Self::Class(_) | Self::Enum { .. })
    }

    fn is_same_in_cxx(self, other: Self) -> bool {
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => NUMBERS[one].canonical == NUMBERS[other].canonical,
            _ => self == other,
        }
    }

    /// Another C++ type that Rust cannot tell from this one, or else this one.
    fn twin(self) -> Self {
        match self {
            Self::Number(own) => {
                let is_twin = |other: &Number| {
                    other.rust == NUMBERS[own].rust && other.canonical != NUMBERS[own].canonical
                };
                NUMBERS.iter().position(is_twin).map_or(self, Self::Number)
            }
            Self::String => Self::StringView,
            Self::StringView => Self::String,
            _ => self,
        }
    }
}

/// The overloads that differ only in their references.
struct Family {
    kind: Kind,
    operands: Vec<Type>,
    /// What a conversion or a constructor makes.
    target: Option<Type>,
}

impl Family {
    fn is_same_in_cxx(&self, other: &Self) -> bool {
        let types = |family: &Self| family.operands.iter().copied().chain(family.target).collect::<Vec<_>>();
        self.kind == other.kind && types(self).iter().zip(types(other)).all(|(a, b)| a.is_same_in_cxx(b))
    }
}

struct Dice<'r>(&'r mut Random);

impl Dice<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len())]
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.0.below(count) == 0
    }

    fn class(&mut self) -> Type {
        Type::Class(self.0.below(CLASSES.len()))
    }

    fn declared(&mut self) -> Type {
        if self.one_in(5) { Type::Enum { is_scoped: self.one_in(2) } } else { self.class() }
    }

    fn number(&mut self) -> Type {
        Type::Number(self.0.below(NUMBERS.len()))
    }

    fn any(&mut self) -> Type {
        match self.0.below(7) {
            0..3 => self.declared(),
            3..6 => self.number(),
            _ => self.pick(&[Type::String, Type::StringView]),
        }
    }

    /// Two operands, of which C++ wants one to be a class or an enum.
    fn pair(&mut self) -> Vec<Type> {
        let (own, other) = (self.declared(), self.any());
        self.pick(&[[own, own], [own, other], [own, other], [other, own]]).into()
    }

    /// Families that belong together, because one's trait depends on another or competes with it.
    fn families(&mut self) -> Vec<Family> {
        let each = |kinds: &[Kind], operands: Vec<Type>| -> Vec<Family> {
            kinds.iter().map(|&kind| Family { kind, operands: operands.clone(), target: None }).collect()
        };
        match self.0.below(12) {
            0 => each(&["-", "!", "~"].map(Kind::Unary), vec![self.declared()]),
            1..4 => each(&[Kind::Arithmetic(self.pick(&ARITHMETIC))], self.pair()),
            4 | 5 => each(&[Kind::Assignment(self.pick(&ASSIGNMENTS))], self.pair()),
            6 => each(&["==", "!=", "<", "<=", ">", ">="].map(Kind::Comparison), self.pair()),
            7 => each(
                &[Kind::Index],
                vec![self.class(), if self.one_in(3) { self.any() } else { self.number() }],
            ),
            8 => each(&[Kind::Print], vec![self.declared()]),
            _ => {
                let (class, other) = (self.class(), self.any());
                let (source, target) = self.pick(&[(class, other), (other, class)]);
                let can_convert = source.class().is_some() && target != Type::StringView;
                [(Kind::Conversion, can_convert), (Kind::Constructor, target.class().is_some())]
                    .into_iter()
                    .filter(|&(_, is_possible)| is_possible && source != target)
                    .map(|(kind, _)| Family { kind, operands: vec![source], target: Some(target) })
                    .collect()
            }
        }
    }

    /// The forms that an operand may have within one family. A value beside a reference would be ambiguous.
    fn forms(&mut self, family: &Family, at: usize) -> &'static [Form] {
        let is_object = at == 0 && matches!(family.kind, Kind::Index | Kind::Conversion);
        let is_assigned = at == 0 && matches!(family.kind, Kind::Assignment(_));
        match family.operands[at] {
            Type::StringView => &[Form::Value],
            _ if is_assigned => &[Form::Mutable, Form::Mutable, Form::Mutable, Form::Const, Form::Rvalue],
            _ if is_object => {
                &[Form::Const, Form::Const, Form::Const, Form::Mutable, Form::Mutable, Form::Rvalue]
            }
            Type::Class(_) if self.one_in(6) => &[Form::Value],
            Type::Number(_) | Type::Enum { .. } | Type::String if self.one_in(2) => &[Form::Value],
            _ => &[Form::Const, Form::Const, Form::Const, Form::Const, Form::Mutable, Form::Rvalue],
        }
    }

    fn overloads(&mut self, family: &Family) -> Vec<Function> {
        let forms: Vec<_> = (0..family.operands.len()).map(|at| self.forms(family, at)).collect();
        let mut overloads: Vec<Vec<Operand>> = Vec::new();
        for _ in 0..=self.0.below(4) {
            let operands = family.operands.iter().zip(&forms);
            let operands = operands.map(|(&ty, forms)| Operand { ty, form: self.pick(forms) }).collect();
            if !overloads.contains(&operands) {
                overloads.push(operands);
            }
        }
        let is_ref_qualified = overloads.iter().any(|it| it[0].form == Form::Rvalue) || self.one_in(4);
        let function = |operands: Vec<Operand>| Function {
            kind: family.kind,
            place: self.place(family, &operands, is_ref_qualified),
            result: self.result(family, &operands),
            is_explicit: self.one_in(2),
            is_noexcept: self.one_in(4),
            operands,
        };
        overloads.into_iter().map(function).collect()
    }

    fn place(&mut self, family: &Family, operands: &[Operand], is_ref_qualified: bool) -> Place {
        let member = Place::Member { is_ref_qualified };
        let can_be_member = operands[0].ty.class().is_some() && operands[0].form != Form::Value;
        // A friend's body needs every operand complete, so the last class declares it.
        let friend = operands.iter().filter_map(|it| it.ty.class()).max().map_or(Place::Free, Place::Friend);
        match family.kind {
            Kind::Index | Kind::Conversion | Kind::Constructor => member,
            // Any other function would take the owner, and leave nothing to look at.
            Kind::Assignment(_) if can_be_member && operands[0].form == Form::Rvalue => member,
            kind if can_be_member && kind != Kind::Print && self.one_in(2) => member,
            _ => self.pick(&[Place::Free, friend]),
        }
    }

    fn result(&mut self, family: &Family, operands: &[Operand]) -> Option<Operand> {
        let (first, value) = (operands[0], |ty| Some(Operand { ty, form: Form::Value }));
        let long = Type::Number(3);
        match family.kind {
            Kind::Conversion | Kind::Constructor => value(family.target?),
            Kind::Print => None,
            Kind::Comparison(_) => value(self.pick(&[Type::Bool, Type::Bool, Type::Bool, Type::Number(0)])),
            Kind::Assignment(_) => {
                (first.form == Form::Mutable && first.ty.is_declared() && !self.one_in(3)).then_some(first)
            }
            Kind::Index => {
                let usual = if first.form == Form::Const { Form::Const } else { Form::Mutable };
                let forms = [usual, usual, usual, usual, usual, Form::Const, Form::Mutable, Form::Value];
                Some(Operand { ty: long, form: self.pick(&forms) })
            }
            Kind::Unary(_) | Kind::Arithmetic(_) => {
                let own = operands.iter().map(|it| it.ty).find(|ty| ty.is_declared())?;
                let number = self.number();
                value(self.pick(&[own, own, number, Type::String]))
            }
        }
    }
}

/// At least `size` functions.
pub fn functions(random: &mut Random, size: usize) -> Vec<Function> {
    let (mut dice, mut known, mut functions) = (Dice(random), Vec::<Family>::new(), Vec::new());
    while functions.len() < size {
        let mut families = dice.families();
        if dice.one_in(2) {
            let twin = |family: &Family| Family {
                kind: family.kind,
                operands: family.operands.iter().map(|ty| ty.twin()).collect(),
                // A view that a conversion gave would point at nothing.
                target: family.target.map(|ty| if ty == Type::String { ty } else { ty.twin() }),
            };
            families.extend(families.iter().map(twin).collect::<Vec<_>>());
        }
        for family in families {
            if !dice.one_in(8) && !known.iter().any(|other| other.is_same_in_cxx(&family)) {
                functions.extend(dice.overloads(&family));
                known.push(family);
            }
        }
    }
    functions
}
