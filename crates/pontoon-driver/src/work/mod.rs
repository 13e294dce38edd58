//! What a build script has done for it: generating through the cache, and telling cargo.

mod cache;
mod cargo;
mod json;
mod parents;
mod products;

use std::path::PathBuf;
use std::process::ExitCode;

use pontoon_gen::{Error, Language, Pattern, Preset};

use crate::Setting;

/// Generates, compiles and links, and returns the folder of the results.
pub fn run(settings: &[Setting]) -> Result<PathBuf, String> {
    preset(settings).and_then(|preset| cargo::build(&preset)).map_err(|error| error.to_string())
}

/// [`run`] as a program. Its arguments are the settings, and it prints the result after `answer=`.
pub fn main() -> ExitCode {
    let mut words = std::env::args_os().skip(1);
    let settings = std::iter::from_fn(|| Some((words.next()?.into_string().ok()?, words.next()?)));
    let (answer, code) = match run(&settings.collect::<Vec<_>>()) {
        Ok(folder) => (folder.display().to_string(), ExitCode::SUCCESS),
        Err(message) => (message, ExitCode::FAILURE),
    };
    answer.lines().for_each(|line| println!("answer={line}"));
    code
}

fn preset(settings: &[Setting]) -> pontoon_gen::Result<Preset> {
    let mut preset = Preset::default();
    for (key, value) in settings {
        let text = value.to_string_lossy().into_owned();
        match key.as_str() {
            "preset" => {
                let file = Preset::file_at(value.as_ref());
                pontoon_shim::watch::file(&file);
                return Preset::read(&file, cargo::has_feature);
            }
            "name" => preset.name = Some(text),
            "headers" => preset.headers.push(value.into()),
            "sources" => preset.sources.push(value.into()),
            "pkg-config" => preset.pkg_config.push(text),
            "link" => preset.link.push(text),
            "flags" => preset.flags.push(text),
            "safe" => preset.safe.push(Pattern::new(&text, "build.rs")),
            "lang" => preset.lang = Some(if text == "c" { Language::C } else { Language::Cxx }),
            _ => return Err(Error::Bug(format!("the generator has no setting `{key}`"))),
        }
    }
    preset.folder = pontoon_shim::cargo::variable("CARGO_MANIFEST_DIR")?.into();
    Ok(preset)
}
