//! Where a function's body and attributes say that its operands go.

use std::ops::{BitOr, BitOrAssign};

/// The most operands whose flow is followed. The object is operand 0, even if there is none.
pub const MOST_OPERANDS: usize = 64;

/// The operands that a value can lead to, as a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origins {
    /// It has the operand's address, or that of something which the operand owns.
    pub address: u64,
    /// It has a copy of the operand's own pointers.
    pub contents: u64,
    /// It was computed from the operand in some other way.
    pub maybe: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Flow {
    /// Into the result, or into the object that a constructor makes.
    pub result: Origins,
    /// Into the operand at each position.
    pub kept_by: Vec<Origins>,
    /// Into a global, or into something that an operand only points at.
    pub escaped: Origins,
}

/// What clang's attributes say of an operand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Annotation {
    #[default]
    None,
    /// `lifetimebound`: the result points into it.
    Bound,
    /// `lifetime_capture_by`: the operand at this position keeps it, or else a global does.
    CapturedBy(Option<usize>),
    /// `noescape`
    NoEscape,
}

impl Origins {
    pub const NONE: Self = Self { address: 0, contents: 0, maybe: 0 };

    pub fn any(self) -> u64 {
        self.address | self.contents | self.maybe
    }

    /// The same operands, with nothing certain about them.
    pub fn vague(self) -> Self {
        Self { maybe: self.any(), ..Self::NONE }
    }

    pub fn certain(self) -> Self {
        Self { maybe: 0, ..self }
    }

    /// What it says of one operand, in the lowest bit.
    pub fn of(self, operand: usize) -> Self {
        let bit = |mask: u64| mask >> operand & 1;
        Self { address: bit(self.address), contents: bit(self.contents), maybe: bit(self.maybe) }
    }
}

impl BitOr for Origins {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            address: self.address | other.address,
            contents: self.contents | other.contents,
            maybe: self.maybe | other.maybe,
        }
    }
}

impl BitOrAssign for Origins {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl FromIterator<Self> for Origins {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        all.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
