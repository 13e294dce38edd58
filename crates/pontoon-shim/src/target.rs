//! The platform that bindings are made for.
//!
//! Each enum has the variants that Pontoon supports. Code that depends on one matches on it, so that a new
//! variant makes rustc list what has to be written.

use std::collections::HashMap;
use std::path::Path;

pub use crate::target_parts::{Abi, ByteOrder, CxxLibrary, DataModel, Elf, LongDouble, ObjectFormat};

use crate::{Error, Result};

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("Pontoon runs only on Linux, on x86-64 or aarch64. It does not support macOS or Windows yet.");

/// A kind of machine. The constants say what holds under no flags, and [`under`](Self::under) what a compiler says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Rust's name for it.
    pub triple: &'static str,
    /// The name of Debian's folders for it, under `/usr/include` and `/usr/lib`.
    pub multiarch: &'static str,
    /// conda's name for it.
    pub conda: &'static str,
    /// The folder of a prefix that has its files, where one prefix can have those of several machines.
    pub prefix_folder: &'static str,
    /// The sizes of C's types.
    pub data_model: DataModel,
    /// Whether plain `char` has a sign.
    pub is_char_signed: bool,
    /// Whether Rust's `c_char` has one, which no flag changes.
    pub is_c_char_signed: bool,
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

impl Target {
    /// x86-64 Linux with glibc.
    pub const X86_64_LINUX: Self = Self {
        triple: "x86_64-unknown-linux-gnu",
        multiarch: "x86_64-linux-gnu",
        conda: "linux-64",
        prefix_folder: "targets/x86_64-linux",
        data_model: DataModel::Lp64,
        is_char_signed: true,
        is_c_char_signed: true,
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

    /// 64-bit Arm Linux with glibc.
    pub const AARCH64_LINUX: Self = Self {
        triple: "aarch64-unknown-linux-gnu",
        multiarch: "aarch64-linux-gnu",
        conda: "linux-aarch64",
        prefix_folder: "targets/sbsa-linux",
        is_char_signed: false,
        is_c_char_signed: false,
        long_double: LongDouble::Quadruple,
        abi: Abi::Aapcs64,
        objects: ObjectFormat::Elf(Elf {
            machine: object::elf::EM_AARCH64,
            // The largest that a kernel may use.
            page_size: 65536,
            loader: "/lib/ld-linux-aarch64.so.1",
        }),
        ..Self::X86_64_LINUX
    };

    /// All that are supported.
    pub const ALL: [Self; 2] = [Self::X86_64_LINUX, Self::AARCH64_LINUX];

    /// The one that Pontoon itself runs on.
    pub const HOST: Self =
        if cfg!(target_arch = "aarch64") { Self::AARCH64_LINUX } else { Self::X86_64_LINUX };

    /// The one with Rust's or Debian's name.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|it| [it.triple, it.multiarch].contains(&name));
        found.ok_or_else(|| Error::UnknownTarget(name.to_owned()))
    }

    /// The first word of its triple.
    pub fn processor(self) -> &'static str {
        self.triple.split('-').next().unwrap_or_default()
    }

    /// Whether it is another kind of machine than this one, so that nothing of it can be run.
    pub fn is_foreign(self) -> bool {
        self.triple != Self::HOST.triple
    }

    /// Whether its loader searches a folder for every program. A cross compiler's copy of those counts too.
    pub fn is_system_folder(self, folder: &Path) -> bool {
        let plain = folder.parent().filter(|_| folder.ends_with(self.multiarch)).unwrap_or(folder);
        ["/usr/lib", "/usr/lib64", "/lib", "/lib64"].iter().any(|it| plain == Path::new(it))
            || folder == Path::new("/usr").join(self.multiarch).join("lib")
    }

    /// This target as a compiler has it that lists these macros for `-E -dM`. `None` if that is for another.
    pub fn under(self, listing: &str) -> Option<Self> {
        let definitions = listing.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
        let macros: HashMap<&str, &str> = definitions.collect();
        let number = |name: &str| macros.get(name)?.parse::<u32>().ok();
        let has = |name: &str| macros.contains_key(name);
        let system = match self.objects {
            ObjectFormat::Elf(_) => has("__linux__") && has("__ELF__"),
        };
        let sizes = match self.data_model {
            DataModel::Lp64 => [4, 8, 8, 16],
        };
        let order = match self.byte_order {
            ByteOrder::Little => "__ORDER_LITTLE_ENDIAN__",
        };
        let is_this = system
            && has(&format!("__{}__", self.processor()))
            && ["INT", "LONG", "POINTER", "LONG_DOUBLE"].map(|it| number(&format!("__SIZEOF_{it}__")))
                == sizes.map(Some)
            && number("__LDBL_MANT_DIG__") == Some(self.long_double.precision())
            && macros.get("__BYTE_ORDER__") == Some(&order);
        is_this.then_some(Self {
            is_char_signed: !has("__CHAR_UNSIGNED__"),
            cxx_library: if has("_LIBCPP_VERSION") { CxxLibrary::Libcxx } else { CxxLibrary::Libstdcxx },
            ..self
        })
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::HOST
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Target {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.triple)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const X86_64: &str = "__x86_64__ 1,__linux__ 1,__ELF__ 1,__SIZEOF_INT__ 4,__SIZEOF_LONG__ 8,\
        __SIZEOF_POINTER__ 8,__LDBL_MANT_DIG__ 64,__SIZEOF_LONG_DOUBLE__ 16,__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__";

    fn under(macros: &str) -> Option<Target> {
        let listing = String::from_iter(macros.split(',').map(|line| format!("#define {line}\n")));
        Target::X86_64_LINUX.under(&listing)
    }

    #[test]
    fn the_sign_of_char_and_the_library_are_the_compilers() {
        assert_eq!(under(X86_64), Some(Target::X86_64_LINUX));
        let other = Target { is_char_signed: false, cxx_library: CxxLibrary::Libcxx, ..Target::X86_64_LINUX };
        assert_eq!(under(&format!("{X86_64},__CHAR_UNSIGNED__ 1,_LIBCPP_VERSION 220100")), Some(other));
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
            assert_eq!(under(&X86_64.replace(ours, other)), None, "{other}");
        }
    }
}
