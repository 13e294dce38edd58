//! What the compilers say of themselves: their target, and where they look for headers and libraries.

use std::path::PathBuf;

use super::{Language, Toolchain};
use crate::target::Target;
use crate::{Error, Result, output, run};

pub(super) const HEADER_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// How the flags start that choose a machine, a C library or a C++ library.
const SYSTEM_FLAGS: [&str; 10] =
    ["-m", "-f", "-B", "--target", "--gcc-", "--sysroot", "-isysroot", "-stdlib", "-nostd", "-cxx-isystem"];

/// Flags that change how values are passed or stored, where Rust cannot follow.
const OTHER_ABI: [&str; 12] = [
    "-m32",
    "-mx32",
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

/// What a compiler brings along, whatever the library.
pub struct Probe {
    /// What it compiles for.
    pub target: Target,
    /// The folders of the standard headers, in order.
    pub header_folders: Vec<PathBuf>,
}

impl Toolchain {
    /// What the compiler compiles for. Fails if that is not the wanted target.
    pub fn target(&self, language: Language) -> Result<Target> {
        Ok(self.probe(language)?.target)
    }

    /// The same, with more.
    pub fn probe(&self, language: Language) -> Result<Probe> {
        let flags = self.flags(language);
        self.refuse_foreign(&flags)?;
        // Then the user says where the standard headers are.
        let has_own_headers = flags.iter().any(|flag| flag.starts_with("-nostd"));
        let is_for_system = |group: &&[String]| {
            let starts = |start: &&str| group[0].starts_with(start);
            SYSTEM_FLAGS.iter().any(starts) && group[0] != "-mllvm"
                || has_own_headers && ["-isystem", "-I"].iter().any(starts)
        };
        let mut command = self.program(language);
        command.args(flags.chunk_by(|_, next| !next.starts_with('-')).filter(is_for_system).flatten());
        command.args(["-w", "-E", "-dM", "-x", language.name(), "/dev/null"]);
        for name in HEADER_VARIABLES.iter().filter(|_| !has_own_headers) {
            command.env_remove(name);
        }
        // Any standard header tells which C++ library it is of.
        command.args(["-Wp,-v", "-include", if language == Language::Cxx { "cstddef" } else { "stddef.h" }]);
        let done = run(&mut command)?;
        let messages = String::from_utf8_lossy(&done.stderr);
        if !done.status.success() {
            let causes = messages.rsplit(END_OF_FOLDERS).next().unwrap_or_default().trim();
            let remedy =
                if causes.contains("-stdlib=") { "\nSet CXX to clang++, which has this flag." } else { "" };
            return Err(Error::tool(
                &command,
                format!("cannot read the standard headers:\n{causes}{remedy}"),
            ));
        }
        let target = self.wanted.under(&String::from_utf8_lossy(&done.stdout)).ok_or_else(|| {
            let words = [&self.compiler(language).program[..], &flags].concat().join(" ");
            Error::OtherTarget { cause: format!("`{words}` compiles"), wanted: self.wanted.triple }
        })?;
        Ok(Probe { target, header_folders: listed_folders(&messages) })
    }

    /// gcc does not know some of these flags, and would only say that.
    fn refuse_foreign(&self, flags: &[String]) -> Result<()> {
        let is_foreign = |flag: &&String| {
            let processor = flag.strip_prefix("--target=").and_then(|it| it.split('-').next());
            processor.is_some_and(|it| it != self.wanted.processor()) || OTHER_ABI.contains(&flag.as_str())
        };
        match flags.iter().find(is_foreign) {
            Some(flag) => {
                Err(Error::OtherTarget { cause: format!("`{flag}` asks"), wanted: self.wanted.triple })
            }
            None => Ok(()),
        }
    }

    /// The folders in which the compiler looks for headers, in order, and those that it would if they existed.
    pub fn header_folders(&self, language: Language) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let done = run(self.preprocess(language, "/dev/null", "0").arg("-v"))?;
        let messages = String::from_utf8_lossy(&done.stderr);
        let missing =
            messages.lines().filter_map(|line| line.strip_prefix("ignoring nonexistent directory "));
        Ok((listed_folders(&messages), missing.map(|quoted| quoted.trim_matches('"').into()).collect()))
    }

    /// The folders in which the linker looks for libraries, with or without those of `LIBRARY_PATH`.
    pub fn library_folders(&self, language: Language, with_variable: bool) -> Result<Vec<PathBuf>> {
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

const END_OF_FOLDERS: &str = "End of search list.";

fn listed_folders(messages: &str) -> Vec<PathBuf> {
    let listed = messages.lines().skip_while(|line| !line.ends_with("search starts here:"));
    listed
        .take_while(|line| *line != END_OF_FOLDERS)
        .filter_map(|line| Some(line.strip_prefix(' ')?.into()))
        .collect()
}
