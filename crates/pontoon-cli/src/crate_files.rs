//! The files of a generated crate. It builds with cargo and a compiler, without libclang.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pontoon_gen::{Generated, Language, MARK, Preset, Result, Setup};

use crate::paths::relative;
use crate::shipped::Source;

pub struct Dependency {
    pub name: String,
    pub source: Source,
    /// Whether it is one of Pontoon's own presets.
    pub is_shipped: bool,
}

pub struct Crate<'c> {
    pub name: &'c str,
    pub folder: &'c Path,
    pub preset: &'c Preset,
    pub setup: &'c Setup<'c>,
    pub generated: &'c Generated,
    pub runtime: Source,
    pub parents: Vec<Dependency>,
}

impl Crate<'_> {
    /// Each file's name and text. `scratch` is where the bindings were generated.
    pub fn files(&self, scratch: &Path) -> Result<Vec<(String, String)>> {
        let Self { name, generated, .. } = self;
        let mut files = vec![
            ("Cargo.toml".to_owned(), self.manifest()),
            ("build.rs".to_owned(), self.build_script(scratch)),
            ("src/lib.rs".to_owned(), self.library()),
            ("src/bindings.rs".to_owned(), generated.rust.clone()),
            ("shim/lto.rs".to_owned(), format!("// {MARK}\n{}", pontoon_gen::LTO_SOURCE)),
            ("report.json".to_owned(), generated.report.to_json()),
        ];
        files.extend(generated.shim.iter().map(|(file, text)| (format!("shim/{file}"), text.clone())));
        for (at, link) in generated.links.iter().enumerate().filter(|(_, link)| link.needs_stand_in) {
            files.push((format!("shim/{name}-{at}.s"), link.stand_in()?));
        }
        Ok(files)
    }

    fn manifest(&self) -> String {
        let line = |name: &str, source: &Source| {
            let (key, value) = match source {
                Source::Absolute(folder) => ("path", folder.display().to_string()),
                Source::Relative(folder) => ("path", relative(folder, self.folder).display().to_string()),
                Source::Git(url) => ("git", url.clone()),
            };
            format!("{name} = {{ {key} = {} }}\n", toml::Value::from(value))
        };
        let parents: String = self.parents.iter().map(|parent| line(&parent.name, &parent.source)).collect();
        let (name, runtime) = (self.name, line("pontoon", &self.runtime));
        format!(
            "# {MARK}\n[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
             [dependencies]\n{runtime}{parents}\n[build-dependencies]\ncc = \"1\"\n"
        )
    }

    fn library(&self) -> String {
        let names = self.preset.headers.iter().filter_map(|header| header.file_name());
        let headers: Vec<String> =
            names.map(|it| format!("`{}`", it.to_string_lossy().replace('`', "'").escape_debug())).collect();
        let modules = self.preset.module.iter().flat_map(|path| path.rsplit("::"));
        let bindings = modules.fold("include!(\"bindings.rs\");".to_owned(), |inner, module| {
            format!("pub mod {module} {{ {inner} }}")
        });
        // A program then needs no path of its own to the copy that this crate uses.
        let shipped = self.parents.iter().filter(|parent| parent.is_shipped);
        let presets: String = shipped.map(|it| format!("pub use {};\n", it.name.replace('-', "_"))).collect();
        format!(
            "// {MARK}\n//! Bindings to {}. `report.json` lists every declaration.\n\n\
             pub use pontoon;\n{presets}\n{bindings}\n",
            headers.join(", ")
        )
    }

    fn build_script(&self, scratch: &Path) -> String {
        let Self { name, setup, generated, .. } = self;
        let shims = generated.shim.iter().map(|(file, _)| Path::new("shim").join(file));
        let (own_headers, shims): (Vec<_>, Vec<_>) =
            shims.partition(|it| it.extension() == Some("hpp".as_ref()));
        let all: Vec<&PathBuf> = shims.iter().chain(setup.sources()).collect();
        let mut body = String::new();
        let mut languages = [Language::C, Language::Cxx];
        // The shim calls into the sources, so the linker has to meet it first.
        languages.sort_by_key(|language| *language != generated.language);
        for (at, language) in languages.into_iter().enumerate() {
            let files: Vec<_> = all.iter().filter(|file| Language::of_source(file) == language).collect();
            if !files.is_empty() {
                let (is_cxx, flags) = (language == Language::Cxx, setup.flags(language));
                body += &format!("    compile(\"{name}-shim-{at}\", {is_cxx}, &{files:?}, &{flags:?});\n");
            }
        }
        for (at, link) in generated.links.iter().enumerate() {
            if link.needs_stand_in {
                body += &format!("    link_stand_in(\"{name}-{at}\", {:?});\n", link.file);
            } else {
                body.extend(link.directives().map(|line| format!("    println!(\"{{}}\", {line:?});\n")));
            }
        }
        body.extend(
            own_headers.into_iter().chain(self.inputs(scratch)).map(|it| format!("    watch({it:?});\n")),
        );
        format!(
            "// {MARK}\n\n#[path = \"shim/lto.rs\"]\nmod lto;\n\nfn main() {{\n{body}}}\n{}",
            include_str!("build_helpers.rs.in")
        )
    }

    /// What the shim and the sources include. The system's headers are left out: they move when the
    /// compiler is upgraded, and cargo reruns a script for ever over a file that does not exist.
    fn inputs(&self, scratch: &Path) -> BTreeSet<PathBuf> {
        let compiled = self.generated.objects.iter().flat_map(|object| pontoon_host::compiled_from(object));
        let files = compiled.chain(self.generated.headers.iter().cloned()).filter(|file| file.is_absolute());
        let scratch = scratch.canonicalize().unwrap_or_else(|_| scratch.to_owned());
        let is_the_users = |real: PathBuf| {
            !real.starts_with(&scratch) && (!real.starts_with("/usr") || real.starts_with("/usr/local"))
        };
        files
            .filter(|file| {
                file.canonicalize().is_ok_and(is_the_users) && !self.setup.sources().contains(file)
            })
            .collect()
    }
}
