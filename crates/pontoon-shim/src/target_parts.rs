//! The ways in which targets differ.

/// The sizes of C's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataModel {
    /// `int` has 32 bits, and `long` and pointers have 64.
    Lp64,
}

impl DataModel {
    /// In bytes.
    pub fn pointer_size(self) -> usize {
        match self {
            Self::Lp64 => 8,
        }
    }
}

/// The format of `long double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongDouble {
    /// 80 bits in 16 bytes.
    X87,
    /// IEEE 754's binary128.
    Quadruple,
}

impl LongDouble {
    /// How many of its bits hold the value.
    pub fn bits(self) -> u64 {
        match self {
            Self::X87 => 80,
            Self::Quadruple => 128,
        }
    }

    /// How many binary digits a value has.
    pub(crate) fn precision(self) -> u32 {
        match self {
            Self::X87 => 64,
            Self::Quadruple => 113,
        }
    }
}

/// How a number lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The lowest byte comes first.
    Little,
}

impl ByteOrder {
    /// The number that at most 16 bytes hold.
    pub fn unsigned(self, bytes: &[u8]) -> u128 {
        match self {
            Self::Little => bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte)),
        }
    }
}

/// A calling convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    /// That of x86-64 outside Windows.
    SystemV,
    /// That of 64-bit Arm, without Apple's changes.
    Aapcs64,
}

impl Abi {
    /// The struct that `va_list` is, or is an array of.
    pub fn va_list_struct(self) -> &'static str {
        match self {
            Self::SystemV => "__va_list_tag",
            Self::Aapcs64 => "__va_list",
        }
    }

    /// Whether a `wchar_t` of four bytes has a sign.
    pub fn is_wchar_signed(self) -> bool {
        match self {
            Self::SystemV => true,
            Self::Aapcs64 => false,
        }
    }
}

/// An implementation of the C++ standard library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CxxLibrary {
    /// GCC's.
    Libstdcxx,
    /// LLVM's.
    Libcxx,
}

impl CxxLibrary {
    /// All that are supported.
    pub const ALL: [Self; 2] = [Self::Libstdcxx, Self::Libcxx];

    /// What people call it, and what follows `-stdlib=`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Libstdcxx => "libstdc++",
            Self::Libcxx => "libc++",
        }
    }

    /// The file that programs load.
    pub fn soname(self) -> &'static str {
        match self {
            Self::Libstdcxx => "libstdc++.so.6",
            Self::Libcxx => "libc++.so.1",
        }
    }

    /// Whether an outermost namespace is the library's.
    pub fn owns(self, namespace: &str) -> bool {
        match self {
            Self::Libstdcxx => ["std", "__gnu_cxx"].contains(&namespace),
            Self::Libcxx => namespace == "std",
        }
    }
}

/// The format of programs, libraries and object files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectFormat {
    /// 64-bit ELF, with a section for each function.
    Elf(Elf),
}

/// What differs among platforms that use ELF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Elf {
    /// The header's `e_machine`.
    pub machine: u16,
    /// What segments are aligned to.
    pub page_size: u64,
    /// The program that starts the others.
    pub loader: &'static str,
}
