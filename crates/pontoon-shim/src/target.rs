//! The platform that bindings are made for.
//!
//! Each enum has the variants that Pontoon supports. Code that depends on one matches on it, so that a new
//! variant makes rustc list what has to be written.

use std::collections::HashMap;

/// What the compiler says of the machine that it compiles for, under the flags that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Rust's name for it.
    pub triple: &'static str,
    /// The name of Debian's folders for it, under `/usr/include` and `/usr/lib`.
    pub multiarch: &'static str,
    /// The sizes of C's types.
    pub data_model: DataModel,
    /// Whether plain `char` has a sign.
    pub is_char_signed: bool,
    /// The format of `long double`.
    pub long_double: LongDouble,
    /// How a number lies in memory.
    pub byte_order: ByteOrder,
    /// How arguments are passed.
    pub abi: Abi,
    /// The C++ standard library.
    pub cxx_library: CxxLibrary,
    /// The format of its programs, libraries and object files.
    pub objects: ObjectFormat,
}

/// The sizes of C's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataModel {
    /// `int` has 32 bits, and `long` and pointers have 64.
    Lp64,
}

/// The format of `long double`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongDouble {
    /// 80 bits in 16 bytes.
    X87,
}

/// How a number lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    /// The lowest byte comes first.
    Little,
}

/// A calling convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    /// That of x86-64 outside Windows.
    SystemV,
}

/// An implementation of the C++ standard library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CxxLibrary {
    /// GCC's.
    Libstdcxx,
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

impl Target {
    /// x86-64 Linux with glibc, under no flags. Pontoon itself runs only there.
    pub const HOST: Self = Self {
        triple: "x86_64-unknown-linux-gnu",
        multiarch: "x86_64-linux-gnu",
        data_model: DataModel::Lp64,
        is_char_signed: true,
        long_double: LongDouble::X87,
        byte_order: ByteOrder::Little,
        abi: Abi::SystemV,
        cxx_library: CxxLibrary::Libstdcxx,
        objects: ObjectFormat::Elf(Elf {
            machine: object::elf::EM_X86_64,
            page_size: 4096,
            loader: "/lib64/ld-linux-x86-64.so.2",
        }),
    };

    /// The target of a compiler that lists these predefined macros for `-E -dM`. `None` if it is not supported.
    pub fn from_macros(listing: &str) -> Option<Self> {
        let definitions = listing.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
        let macros: HashMap<&str, &str> = definitions.collect();
        let number = |name: &str| macros.get(name)?.parse::<u32>().ok();
        let has = |name: &str| macros.contains_key(name);
        let platform = (has("__x86_64__") && has("__linux__") && has("__ELF__")).then_some(Self::HOST)?;
        let sizes = ["__SIZEOF_INT__", "__SIZEOF_LONG__", "__SIZEOF_POINTER__"].map(number);
        let is_x87 = (number("__LDBL_MANT_DIG__"), number("__SIZEOF_LONG_DOUBLE__")) == (Some(64), Some(16));
        Some(Self {
            data_model: (sizes == [4, 8, 8].map(Some)).then_some(DataModel::Lp64)?,
            is_char_signed: !has("__CHAR_UNSIGNED__"),
            long_double: is_x87.then_some(LongDouble::X87)?,
            byte_order: (*macros.get("__BYTE_ORDER__")? == "__ORDER_LITTLE_ENDIAN__")
                .then_some(ByteOrder::Little)?,
            ..platform
        })
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::HOST
    }
}

impl DataModel {
    /// In bytes.
    pub fn pointer_size(self) -> usize {
        match self {
            Self::Lp64 => 8,
        }
    }
}

impl LongDouble {
    /// How many of its bits hold the value.
    pub fn bits(self) -> u64 {
        match self {
            Self::X87 => 80,
        }
    }
}

impl ByteOrder {
    /// The number that at most 16 bytes hold.
    pub fn unsigned(self, bytes: &[u8]) -> u128 {
        match self {
            Self::Little => bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte)),
        }
    }
}

impl Abi {
    /// The struct that `va_list` is an array of.
    pub fn va_list_element(self) -> &'static str {
        match self {
            Self::SystemV => "__va_list_tag",
        }
    }
}

impl CxxLibrary {
    /// What follows `-l`.
    pub fn link_name(self) -> &'static str {
        match self {
            Self::Libstdcxx => "stdc++",
        }
    }

    /// The file that programs load.
    pub fn soname(self) -> &'static str {
        match self {
            Self::Libstdcxx => "libstdc++.so.6",
        }
    }

    /// Whether an outermost namespace is the library's.
    pub fn owns(self, namespace: &str) -> bool {
        match self {
            Self::Libstdcxx => ["std", "__gnu_cxx"].contains(&namespace),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X86_64: &str = "__x86_64__ 1,__linux__ 1,__ELF__ 1,__SIZEOF_INT__ 4,__SIZEOF_LONG__ 8,\
        __SIZEOF_POINTER__ 8,__LDBL_MANT_DIG__ 64,__SIZEOF_LONG_DOUBLE__ 16,__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__";

    fn target(macros: &str) -> Option<Target> {
        Target::from_macros(&String::from_iter(macros.split(',').map(|line| format!("#define {line}\n"))))
    }

    #[test]
    fn the_sign_of_char_is_the_compilers() {
        assert_eq!(target(X86_64), Some(Target::HOST));
        let unsigned = target(&format!("{X86_64},__CHAR_UNSIGNED__ 1"));
        assert_eq!(unsigned, Some(Target { is_char_signed: false, ..Target::HOST }));
    }

    #[test]
    fn any_other_machine_data_model_or_long_double_is_refused() {
        let changes = [
            ("x86_64", "aarch64"),
            ("POINTER__ 8", "POINTER__ 4"),
            ("DIG__ 64", "DIG__ 113"),
            ("LITTLE", "BIG"),
        ];
        for (ours, other) in changes {
            assert_eq!(target(&X86_64.replace(ours, other)), None, "{other}");
        }
    }
}
