//! The C and C++ compilers, and the one list of flags that they and libclang get.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::target::Target;
use crate::{Error, Result, jobs, native, output, run};

/// The compilers are chosen before one can be asked for its target.
const TARGET: &str = Target::HOST.triple;

/// Flags that change how values are passed or stored, where Rust cannot follow.
const OTHER_ABI: [&str; 10] = [
    "-fpcc-struct-return",
    "-fsso-struct=big-endian",
    "-mabi=ms",
    "-mlong-double-64",
    "-mlong-double-128",
    "-mgeneral-regs-only",
    "-mno-sse",
    "-mno-80387",
    "-mno-fp-ret-in-387",
    "-msoft-float",
];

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
fn environment() -> cc::Build {
    let mut build = cc::Build::new();
    build.target(TARGET).host(TARGET).opt_level(0).debug(false).shell_escaped_flags(true);
    build.no_default_flags(true).inherit_rustflags(false).warnings(false).extra_warnings(false);
    build.cargo_metadata(false).cargo_warnings(false);
    build
}

fn unusable(why: cc::Error) -> Error {
    Error::Tool { program: "cc".into(), problem: format!("cannot be chosen: {why}") }
}

impl Compiler {
    fn from_env(language: Language) -> Result<Self> {
        let tool = environment().cpp(language == Language::Cxx).try_get_compiler().map_err(unusable)?;
        let command = tool.to_command();
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let mut program: Vec<String> = words.map(|word| word.to_string_lossy().into_owned()).collect();
        let first_flag = program.iter().position(|word| word.starts_with('-')).unwrap_or(program.len());
        let mut flags = native::joined(&program.split_off(first_flag.max(1)));
        // Environments such as conda's set one for whatever is built in them.
        flags.retain(|flag| !native::is_old_standard(flag));
        Ok(Self { program, flags })
    }
}

impl Toolchain {
    /// `own_flags` come after the environment's, and so override them.
    pub fn new(own_flags: &[String]) -> Result<Self> {
        let (c, cxx) = (Compiler::from_env(Language::C)?, Compiler::from_env(Language::Cxx)?);
        Ok(Self { c, cxx, own_flags: own_flags.to_vec() })
    }

    /// The environment variables that choose the compilers, or tell them where to look.
    pub fn variables() -> Vec<String> {
        let spellings = |name: &str| {
            let target = TARGET.replace('-', "_");
            [name.to_owned(), format!("HOST_{name}"), format!("{name}_{TARGET}"), format!("{name}_{target}")]
        };
        let searched = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"].map(String::from);
        ["CC", "CFLAGS", "CXX", "CXXFLAGS"].into_iter().flat_map(spellings).chain(searched).collect()
    }

    fn compiler(&self, language: Language) -> &Compiler {
        if language == Language::Cxx { &self.cxx } else { &self.c }
    }

    /// Every flag that bears on what the headers mean, in order.
    pub fn flags(&self, language: Language) -> Vec<String> {
        let is_cxx = language == Language::Cxx;
        // A C file cannot take `-std=c++20`.
        let suits = |flag: &&String| {
            !flag.starts_with("-x") && (!flag.starts_with("-std=") || flag.contains("++") == is_cxx)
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
        environment().try_get_archiver().map_err(unusable)
    }

    /// What the compiler of a language calls itself.
    pub fn version(&self, language: Language) -> Result<String> {
        output(self.program(language).arg("--version"))
    }

    /// What the compiler compiles for. Fails if that is another machine than this one.
    pub fn target(&self, language: Language) -> Result<Target> {
        let mut command = self.driver(language);
        let is_machine = |flag: &String| {
            ["-m", "-f", "--target"].iter().any(|it| flag.starts_with(it)) && *flag != "-mllvm"
        };
        command.args(self.own_flags.iter().filter(|flag| is_machine(flag)));
        command.args(["-E", "-dM", "-x", language.name(), "/dev/null"]);
        // gcc does not know this flag, and would only say that.
        let is_foreign = |flag: &String| flag.starts_with("--target=") && !flag.contains("=x86_64-");
        if let Some(flag) = self.flags(language).into_iter().find(is_foreign) {
            return Err(Error::Target(format!("`{flag}` asks for another machine")));
        }
        if let Some(flag) = self.flags(language).iter().find(|flag| OTHER_ABI.contains(&flag.as_str())) {
            return Err(Error::Target(format!("`{flag}` asks for another ABI than Rust's")));
        }
        Target::from_macros(&output(&mut command)?).ok_or_else(|| {
            let words = [self.compiler(language).program.clone(), self.flags(language)].concat().join(" ");
            Error::Target(format!("`{words}` compiles for another machine"))
        })
    }

    /// The folders in which the compiler looks for headers, in order, and those that it would if they existed.
    pub fn header_folders(&self, language: Language) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let done = run(self.preprocess(language, "/dev/null", "0").arg("-v"))?;
        let messages = String::from_utf8_lossy(&done.stderr);
        let listed = messages.lines().skip_while(|line| !line.ends_with("search starts here:"));
        let listed = listed.take_while(|line| *line != "End of search list.");
        let missing =
            messages.lines().filter_map(|line| line.strip_prefix("ignoring nonexistent directory "));
        Ok((
            listed.filter_map(|line| Some(line.strip_prefix(' ')?.into())).collect(),
            missing.map(|quoted| quoted.trim_matches('"').into()).collect(),
        ))
    }

    /// The folders in which the linker looks for libraries, with or without those of `LIBRARY_PATH`.
    pub(crate) fn library_folders(&self, language: Language, with_variable: bool) -> Result<Vec<PathBuf>> {
        let mut command = self.driver(language);
        let listing = output(command.arg("-print-search-dirs").env_remove("LIBRARY_PATH"))?;
        let listed = listing.lines().find_map(|line| line.strip_prefix("libraries: =")).unwrap_or_default();
        // gcc and clang both search these after the folders of the system.
        let variable = std::env::var_os("LIBRARY_PATH").filter(|_| with_variable).unwrap_or_default();
        let all = std::env::split_paths(listed).chain(std::env::split_paths(&variable));
        let mut folders = Vec::new();
        for folder in all.chain(["/usr/local/lib".into()]).filter_map(|it| it.canonicalize().ok()) {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        Ok(folders)
    }
}
