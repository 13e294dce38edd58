//! The files of a generated crate. It builds with cargo and a compiler, without libclang.

use pontoon_build::pipeline::{CALLS, Made, Member, RECIPE, REPORT};
use pontoon_gen::project::Project;
use pontoon_gen::{MARK, Result};
use pontoon_shim::{Origin, Recipe};

use crate::paths::relative;
use crate::shipped::Source;
use crate::used_by::SEARCHING;

pub struct Dependency {
    pub name: String,
    pub source: Source,
    /// Whether it is one of Pontoon's own presets.
    pub is_shipped: bool,
}

pub struct Crate<'c> {
    pub member: &'c Member,
    pub project: &'c Project,
    pub made: &'c Made,
    pub origin: Origin,
    /// The runtime, and what the build script calls.
    pub runtime: [Source; 2],
    pub parents: Vec<Dependency>,
    /// Whether only the search for uses is to see it, which has no need of a compiled shim.
    pub is_trial: bool,
}

impl Crate<'_> {
    /// Each file's name and text.
    pub fn files(&self) -> Result<Vec<(String, String)>> {
        let made = self.made;
        let files = [
            ("Cargo.toml", self.manifest()),
            ("src/lib.rs", self.library()),
            ("report.json", made.read(REPORT)?),
            (CALLS, made.read(CALLS)?),
            (Recipe::FILE, format!("# {MARK}\n{}{}", self.origin.text(), made.read(RECIPE)?)),
        ];
        let rust = made.products.rust.iter().map(|file| Ok((format!("src/{file}"), made.read(file)?)));
        let shim = made.products.shim.iter().map(|file| Ok((format!("shim/{file}"), made.read(file)?)));
        let script = (!self.is_trial || made.products.follows_headers)
            .then(|| ("build.rs", format!("// {MARK}\n\nfn main() {{\n    pontoon_shim::build();\n}}\n")));
        files
            .into_iter()
            .chain(script)
            .map(|(file, text)| Ok((file.to_owned(), text)))
            .chain(rust)
            .chain(shim)
            .collect()
    }

    fn manifest(&self) -> String {
        let line = |name: &str, source: &Source| {
            let (key, value) = match source {
                Source::Absolute(folder) => ("path", self.project.portable(folder).display().to_string()),
                Source::Relative(folder) => {
                    ("path", relative(folder, &self.project.folder).display().to_string())
                }
                Source::Git(url) => ("git", url.clone()),
            };
            format!("{name} = {{ {key} = {} }}\n", toml::Value::from(value))
        };
        let parents: String = self.parents.iter().map(|parent| line(&parent.name, &parent.source)).collect();
        let (name, runtime, build) =
            (&self.member.name, line("pontoon", &self.runtime[0]), line("pontoon-shim", &self.runtime[1]));
        format!(
            "# {MARK}\n[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
             [dependencies]\n{runtime}{parents}\n[build-dependencies]\n{build}"
        )
    }

    fn library(&self) -> String {
        let names = self.member.preset.headers.iter().filter_map(|header| header.file_name());
        let headers: Vec<String> =
            names.map(|it| format!("`{}`", it.to_string_lossy().replace('`', "'").escape_debug())).collect();
        let modules = self.member.preset.module.iter().flat_map(|path| path.rsplit("::"));
        let bindings = modules.fold("include!(\"bindings.rs\");".to_owned(), |inner, module| {
            format!("pub mod {module} {{ {inner} }}")
        });
        // A program then needs no path of its own to the copy that this crate uses.
        let shipped = self.parents.iter().filter(|parent| parent.is_shipped);
        let presets: String = shipped.map(|it| format!("pub use {};\n", it.name.replace('-', "_"))).collect();
        let refusal = format!(
            "#[cfg(not({SEARCHING}))]\n\
             compile_error!(\"the search for this library's uses was interrupted; run `pontoon bind` again\");\n\n"
        );
        let refusal = if self.is_trial { &refusal } else { "" };
        format!(
            "// {MARK}\n//! Bindings to {}. `report.json` lists every declaration.\n\n\
             {refusal}pub use pontoon;\n{presets}\n{bindings}\n",
            headers.join(", ")
        )
    }
}
