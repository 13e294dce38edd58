//! The build script of a crate that `pontoon bind` wrote.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::link::Libraries;
use crate::{
    Error, Language, Recipe, Result, Toolchain, cargo, compiled_from, digest, jobs, lto, output, package,
    progress, split_flag, watch,
};

/// How many changes are named.
const SHOWN: usize = 20;

/// Checks the headers, then compiles and links the shim. On an error it says why and ends the script.
pub fn build() {
    let name = cargo::variable("CARGO_PKG_NAME").unwrap_or_default();
    progress::of_build_script(&name, try_build).unwrap_or_else(|error| cargo::fail(error));
}

fn try_build() -> Result<()> {
    let folder = PathBuf::from(cargo::variable("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(cargo::variable("OUT_DIR")?);
    watch::file(Path::new(Recipe::FILE));
    watch::variables([]);
    let (mut recipe, origin) = Recipe::read(&folder)?;
    if cargo::is_docs_rs() {
        cargo::use_shortcuts(true);
        return recipe.expected.write_followed(&out);
    }
    let built = cargo::target()?;
    if built.triple != recipe.target.triple {
        return Err(Error::BoundForOther { bound: recipe.target.triple, built: built.triple });
    }
    recipe.native.library_folders.iter_mut().for_each(|it| *it = resolved(&folder.join(&it)));
    let toolchain = Toolchain::new(built, &recipe.native.flags)?;
    let [bound, now] = [recipe.target, toolchain.target(recipe.language)?].map(|it| it.cxx_library.name());
    if bound != now {
        return Err(origin
            .stale(&folder, format!("This crate was bound with {bound}, and the compiler now uses {now}.")));
    }
    let optimisation = cargo::optimisation(&toolchain)?;
    let compiler = (&toolchain, optimisation.level.as_str());

    progress::step("checking the headers and compiling the wrappers");
    let (changes, objects) = std::thread::scope(|scope| {
        let check =
            scope.spawn(|| recipe.expected.changes(compiler, recipe.language, Path::new("shim"), &out));
        let objects = compile(&recipe, &toolchain, &optimisation, &out);
        (check.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), objects)
    });
    let stale =
        |error: Error| origin.stale(&folder, format!("{error}\nThe headers may have changed or moved."));
    let changes = changes.map_err(stale)?;
    cargo::use_shortcuts(!changes.spoils_shortcuts);
    if !changes.breaking.is_empty() {
        let mut text = describe(&changes.breaking);
        let unoptimised =
            || recipe.expected.changes((&toolchain, "0"), recipe.language, Path::new("shim"), &out);
        if optimisation.level != "0" && unoptimised().is_ok_and(|changes| changes.breaking.is_empty()) {
            text += "\nOptimisation alone changes these. Choose one level for every profile: add `-O2` to the \
                     flags after `--`.";
        }
        return Err(origin.stale(&folder, text));
    }
    let objects = objects.map_err(stale)?;

    let checked = out.join("facts.o");
    let read = objects.iter().chain([&checked]).flat_map(|object| compiled_from(object)).collect();
    watch::headers(&read, &toolchain, recipe.language, &out)?;
    let libraries = Libraries::find(&recipe.native, &toolchain, recipe.language, &recipe.sources)?;
    libraries.files().for_each(|file| watch::file(file));
    let place = digest(out.as_os_str().as_encoded_bytes());
    println!("cargo::rustc-link-search=native={}", out.display());
    package(&recipe, compiler, &libraries, &objects, &place, &out)?
        .iter()
        .for_each(|line| println!("{line}"));
    Ok(())
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn compile(
    recipe: &Recipe,
    toolchain: &Toolchain,
    cargo::Optimisation { level, is_bitcode }: &cargo::Optimisation,
    out: &Path,
) -> Result<Vec<PathBuf>> {
    let debug: &[&str] = if cargo::variable("DEBUG").is_ok_and(|it| it == "true") { &["-g"] } else { &[] };
    let mut objects = toolchain.compile_all(&recipe.sources, level, debug, out)?;
    let compile = |_, file: &String| {
        let (source, object) = (Path::new("shim").join(file), out.join(file).with_extension("o"));
        if *is_bitcode && recipe.language == Language::Cxx {
            return lto::compile(toolchain, &source, &object, level);
        }
        let mut command = toolchain.compile(&source, &object, level);
        output(command.args(debug).args(split_flag(recipe.is_split, level))).map(|_| object)
    };
    for object in jobs::in_parallel(&recipe.wrappers, compile) {
        objects.push(object?);
    }
    Ok(objects)
}

fn describe(changes: &BTreeSet<String>) -> String {
    let mut text = String::from(
        "The headers, as this compiler reads them with these flags, no longer say what this crate was made from. \
         Changed or gone:",
    );
    text.extend(changes.iter().take(SHOWN).map(|change| format!("\n  {change}")));
    if changes.len() > SHOWN {
        text += &format!("\n  and {} more", changes.len() - SHOWN);
    }
    text
}
