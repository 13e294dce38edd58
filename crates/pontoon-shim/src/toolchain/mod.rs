//! The C and C++ compilers, and the one list of flags that they and libclang get.

mod probe;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use probe::Probe;

use crate::target::Target;
use crate::{Error, Result, jobs, native, output};

/// gcc's and clang's flag for linking the C++ standard library statically, whichever that is.
const STATIC_RUNTIME: &str = "-static-libstdc++";

/// The language to read headers as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
pub enum Language {
    /// C.
    #[default]
    #[cfg_attr(feature = "serde", serde(rename = "c"))]
    C,
    /// C++17 or newer.
    #[cfg_attr(feature = "serde", serde(rename = "c++"))]
    Cxx,
}

impl Language {
    /// The language of a source file, by its name.
    pub fn of_source(path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension == "c") { Self::C } else { Self::Cxx }
    }

    /// What follows `-x`.
    pub fn name(self) -> &'static str {
        if self == Self::Cxx { "c++" } else { "c" }
    }

    /// The name of a source file in this language.
    pub fn file(self, stem: &str) -> String {
        format!("{stem}.{}", if self == Self::Cxx { "cpp" } else { "c" })
    }
}

/// The compilers that the environment names, with the flags of one set of bindings.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Toolchain {
    /// What they are to compile for.
    wanted: Target,
    c: Compiler,
    cxx: Compiler,
    own_flags: Vec<String>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
struct Compiler {
    /// More than one word for `ccache gcc`.
    program: Vec<String>,
    /// Those in `CC` and `CFLAGS`, or in `CXX` and `CXXFLAGS`.
    flags: Vec<String>,
}

/// What the environment says, and nothing of `cc`'s own: libclang could not be told the same.
fn environment(target: Target) -> cc::Build {
    let mut build = cc::Build::new();
    build.target(target.triple).host(Target::HOST.triple).opt_level(0).debug(false).shell_escaped_flags(true);
    build.no_default_flags(true).inherit_rustflags(false).warnings(false).extra_warnings(false);
    build.cargo_metadata(false).cargo_warnings(false);
    build
}

fn unusable(why: cc::Error) -> Error {
    Error::Tool { program: "cc".into(), problem: format!("cannot be chosen: {why}") }
}

impl Compiler {
    fn from_env(target: Target, language: Language) -> Result<Self> {
        let tool = environment(target).cpp(language == Language::Cxx).try_get_compiler().map_err(unusable)?;
        let command = tool.to_command();
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let mut program: Vec<String> = words.map(|word| word.to_string_lossy().into_owned()).collect();
        let first_flag = program.iter().position(|word| word.starts_with('-')).unwrap_or(program.len());
        let mut flags = native::joined(&program.split_off(first_flag.max(1)));
        // Environments such as conda's set one for whatever is built in them.
        flags.retain(|flag| !native::is_old_standard(flag));
        // One clang compiles for every machine.
        if target.is_foreign() && tool.is_like_clang() {
            flags.insert(0, format!("--target={}", target.triple));
        }
        Ok(Self { program, flags })
    }
}

impl Toolchain {
    /// `own_flags` come after the environment's, and so override them.
    pub fn new(wanted: Target, own_flags: &[String]) -> Result<Self> {
        let (c, cxx) = (Compiler::from_env(wanted, Language::C)?, Compiler::from_env(wanted, Language::Cxx)?);
        Ok(Self { wanted, c, cxx, own_flags: own_flags.to_vec() })
    }

    /// The environment variables that choose the compilers, or tell them where to look.
    pub fn variables() -> Vec<String> {
        let spellings = |name: &'static str| {
            let triples =
                Target::ALL.into_iter().flat_map(|it| [it.triple.into(), it.triple.replace('-', "_")]);
            let general = ["", "HOST_", "TARGET_"].map(|kind| format!("{kind}{name}"));
            general.into_iter().chain(triples.map(move |triple: String| format!("{name}_{triple}")))
        };
        let others = probe::HEADER_VARIABLES.into_iter().chain(["LIBRARY_PATH", "CROSS_COMPILE"]);
        ["CC", "CFLAGS", "CXX", "CXXFLAGS"]
            .into_iter()
            .flat_map(spellings)
            .chain(others.map(Into::into))
            .collect()
    }

    /// Whether a flag asks for the C++ standard library's archive.
    pub(crate) fn has_static_runtime(&self) -> bool {
        self.cxx.flags.iter().chain(&self.own_flags).any(|flag| flag == STATIC_RUNTIME)
    }

    fn compiler(&self, language: Language) -> &Compiler {
        if language == Language::Cxx { &self.cxx } else { &self.c }
    }

    /// Every flag that bears on what the headers mean, in order.
    pub fn flags(&self, language: Language) -> Vec<String> {
        let is_cxx = language == Language::Cxx;
        // A C file cannot take `-std=c++20`.
        let suits = |flag: &&String| {
            let is_for_one_language = flag.starts_with("-std=") || flag.starts_with("-stdlib=");
            !flag.starts_with("-x")
                && *flag != STATIC_RUNTIME
                && (!is_for_one_language || flag.contains("++") == is_cxx)
        };
        let given = self.compiler(language).flags.iter().chain(&self.own_flags).filter(suits);
        let standard = if is_cxx { "-std=gnu++17" } else { "-std=gnu17" };
        [standard, "-fPIC"].into_iter().map(String::from).chain(given.cloned()).collect()
    }

    /// The compiler with no flags, and with messages in English.
    fn program(&self, language: Language) -> Command {
        let words = &self.compiler(language).program;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env("LC_ALL", "C");
        command
    }

    /// The compiler with the environment's flags alone, for what reads no header.
    pub(crate) fn driver(&self, language: Language) -> Command {
        let mut command = self.program(language);
        command.args(&self.compiler(language).flags).arg("-w");
        command
    }

    /// The compiler with its flags, and a section for each function so that the linker can drop the
    /// wrappers which a program does not call. `level` is what follows `-O`, unless a flag says otherwise.
    pub fn command(&self, language: Language, level: &str) -> Command {
        let mut command = self.program(language);
        // Rust binds every symbol at start-up, so the jump through the PLT would buy nothing.
        command.args(["-w", "-fno-plt", "-ffunction-sections", "-fdata-sections", &format!("-O{level}")]);
        command.args(self.flags(language));
        command
    }

    /// A command that compiles one file to machine code, and lists what it read in a `.d` file beside that.
    pub fn compile(&self, source: &Path, object: &Path, level: &str) -> Command {
        let mut command = self.command(Language::of_source(source), level);
        command.args(["-c", "-fno-lto"]).arg(source).arg("-o").arg(object);
        command.arg("-MD").arg("-MF").arg(object.with_extension("d"));
        command
    }

    /// Compiles each source into `folder`, with further `flags`.
    pub fn compile_all(
        &self,
        sources: &[PathBuf],
        level: &str,
        flags: &[&str],
        folder: &Path,
    ) -> Result<Vec<PathBuf>> {
        let compile = |at, source: &PathBuf| {
            let object = folder.join(format!("source-{at}.o"));
            output(self.compile(source, &object, level).args(flags)).map(|_| object)
        };
        jobs::in_parallel(sources, compile).into_iter().collect()
    }

    /// A command that prints a file as the preprocessor leaves it.
    pub fn preprocess(&self, language: Language, source: impl AsRef<OsStr>, level: &str) -> Command {
        let mut command = self.command(language, level);
        command.args(["-E", "-x", language.name()]).arg(source);
        command
    }

    /// The program that makes static libraries.
    pub(crate) fn archiver(&self) -> Result<Command> {
        environment(self.wanted).try_get_archiver().map_err(unusable)
    }

    /// What the compiler of a language calls itself.
    pub fn version(&self, language: Language) -> Result<String> {
        output(self.program(language).arg("--version"))
    }
}
