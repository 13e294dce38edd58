//! The files of a generated crate. It builds with cargo and a compiler, without libclang.

use std::path::{Path, PathBuf};

use pontoon_gen::{Generated, Language, MARK, Preset, Result, Setup};

use crate::shipped;

pub struct Dependency {
    pub name: String,
    pub folder: PathBuf,
}

pub fn files(
    name: &str,
    preset: &Preset,
    setup: &Setup,
    generated: &Generated,
    parents: &[Dependency],
) -> Result<Vec<(String, String)>> {
    let mut files = vec![
        ("Cargo.toml".to_owned(), manifest(name, parents)),
        ("build.rs".to_owned(), build_script(name, setup, generated)),
        ("src/lib.rs".to_owned(), library(preset)),
        ("src/bindings.rs".to_owned(), generated.rust.clone()),
        ("report.json".to_owned(), generated.report.to_json()),
    ];
    files.extend(generated.shim.iter().map(|(file, text)| (format!("shim/{file}"), text.clone())));
    for (at, link) in generated.links.iter().enumerate().filter(|(_, link)| link.needs_stand_in) {
        files.push((format!("shim/{name}-{at}.s"), link.stand_in()?));
    }
    Ok(files)
}

fn manifest(name: &str, parents: &[Dependency]) -> String {
    let by_path = |name: &str, folder: &Path| {
        format!("{name} = {{ path = {} }}\n", toml::Value::from(folder.display().to_string()))
    };
    let parents: String = parents.iter().map(|parent| by_path(&parent.name, &parent.folder)).collect();
    let runtime = by_path("pontoon", &shipped::runtime());
    format!(
        "# {MARK}\n[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [dependencies]\n{runtime}{parents}\n[build-dependencies]\ncc = \"1\"\n"
    )
}

fn library(preset: &Preset) -> String {
    let headers: Vec<String> = preset
        .headers
        .iter()
        .filter_map(|it| it.file_name())
        .map(|it| format!("`{}`", it.to_string_lossy().escape_debug()))
        .collect();
    let modules = preset.module.iter().flat_map(|path| path.rsplit("::"));
    let bindings = modules.fold("include!(\"bindings.rs\");".to_owned(), |inner, module| {
        format!("pub mod {module} {{ {inner} }}")
    });
    format!(
        "// {MARK}\n//! Bindings to {}. `report.json` lists every declaration.\n\npub use pontoon;\n\n{bindings}\n",
        headers.join(", ")
    )
}

fn build_script(name: &str, setup: &Setup, generated: &Generated) -> String {
    let shim = PathBuf::from("shim").join(generated.shim[0].0);
    let all: Vec<&PathBuf> = [&shim].into_iter().chain(setup.sources()).collect();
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
            body.extend(
                link.directives().map(|directive| format!("    println!(\"{{}}\", {directive:?});\n")),
            );
        }
    }
    let own_headers = generated.headers.iter().filter(|header| !header.starts_with("/usr"));
    body.extend(own_headers.map(|header| format!("    watch({header:?});\n")));
    format!("// {MARK}\n\nfn main() {{\n{body}}}\n{}", include_str!("build_helpers.rs.in"))
}
