//! The conversation with cargo: its variables in, its directives out. It is not for programs.

mod installed;
mod offers;
mod outline;
mod trimming;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use installed::{COMMAND, serve};
use pontoon_gen::{BINDINGS, Error, Language, NameLock, Pattern, Preset, Result};
use pontoon_host::libclang::{LastWords, crash_message};
use pontoon_shim::cargo::{is_docs_rs, shared_optimisation, target, use_shortcuts, variable};
use pontoon_shim::{progress, watch};

use crate::Bindings;
use crate::pipeline::{self, EXPORTS, Made, Member, Order};

/// The search for a crate's uses sets this variable while rustc only looks at the bindings.
pub const SKETCH: &str = "PONTOON_SEARCH_SKETCH";

/// A key of `pontoon.toml` with one value, or `preset` with the path of a whole file.
pub(crate) type Setting = (String, OsString);

/// Generates, compiles and links.
pub(crate) fn run(settings: &[Setting]) -> Result<Bindings, String> {
    let text = |error: Error| error.to_string();
    let root = root(settings).map_err(text)?;
    let folder = folder_of(&root, true).map_err(text)?;
    println!("cargo::rustc-check-cfg=cfg({})", outline::CFG);
    if is_docs_rs() {
        outline::write(&root.preset, &folder).and_then(|()| make_latest(&folder)).map_err(text)?;
        return Ok(Bindings::outline(&folder));
    }
    installed::hand_over(settings).unwrap_or_else(|| build(root).map_err(text))?;
    Bindings::read(&folder)
}

/// Has `include_bindings!()` without a name take the bindings in `folder`.
fn make_latest(folder: &Path) -> Result<()> {
    let latest = folder.with_file_name(BINDINGS);
    let own = Path::new(folder.file_name().unwrap_or_default()).join(BINDINGS);
    std::fs::write(&latest, format!("::core::include!({own:?});\n")).map_err(Error::file(&latest))
}

fn root(settings: &[Setting]) -> Result<Member> {
    let (folder, name) = (PathBuf::from(variable("CARGO_MANIFEST_DIR")?), variable("CARGO_PKG_NAME")?);
    let file = settings.iter().rfind(|(key, _)| key == "preset").map(|(_, file)| Path::new(file));
    let mut preset = file.map(|file| Preset::read(file, has_feature)).transpose()?.unwrap_or_default();
    if file.is_none() {
        preset.folder = folder.clone();
    }
    if preset.used_by.is_some() {
        watch::variables([SKETCH.to_owned()]);
        preset.is_sketch = std::env::var_os(SKETCH).is_some();
    }
    // These start from the crate's folder, not from the preset's.
    let path = |value: &OsString| {
        Some(folder.join(value)).filter(|it| file.is_some() && it.exists()).unwrap_or(value.into())
    };
    for (key, value) in settings {
        let text = value.to_string_lossy().into_owned();
        match key.as_str() {
            "preset" => {}
            "name" => preset.name = Some(text),
            "headers" => preset.headers.push(path(value)),
            "sources" => preset.sources.push(path(value)),
            "pkg-config" => preset.pkg_config.push(text),
            "link" => preset.link.push(text),
            "flags" => preset.flags.push(text),
            "safe" => preset.safe.extend(Pattern::new(&text, "build.rs").alternatives()?),
            "lang" => preset.lang = Some(if text == "c" { Language::C } else { Language::Cxx }),
            _ => return Err(Error::Bug(format!("the generator has no setting `{key}`"))),
        }
    }
    Ok(Member::root(preset, name, file))
}

fn has_feature(part: &str) -> bool {
    std::env::var_os(format!("CARGO_FEATURE_{}", part.to_uppercase().replace('-', "_"))).is_some()
}

fn folder_of(member: &Member, is_root: bool) -> Result<PathBuf> {
    let label = member.preset.name.clone().unwrap_or_else(|| member.name.replace('-', "_"));
    // No preset can have a name with a dot.
    Ok(PathBuf::from(variable("OUT_DIR")?).join(if is_root { label } else { label + ".inherited" }))
}

fn build(root: Member) -> Result<()> {
    progress::of_build_script(&root.name.clone(), || build_family(root))
}

fn build_family(mut root: Member) -> Result<()> {
    root.preset.trimmed_to = trimming::names_for(&root)?;
    let family = pipeline::family(root, &offers::find)?;
    let mut made = Vec::new();
    for (at, member) in family.iter().enumerate() {
        made.push(make(member, &made, folder_of(member, at + 1 == family.len())?)?);
    }
    let (Some(root), Some(Made { folder, products, .. })) = (family.last(), made.last()) else {
        return Ok(());
    };
    make_latest(folder)?;
    println!("cargo::rustc-link-search=native={}", folder.display());
    products.directives.iter().for_each(|directive| println!("{directive}"));
    use_shortcuts(true);
    offers::make(&root.preset, &folder.join(EXPORTS));
    Ok(())
}

/// Makes a member's bindings, and has cargo watch what they are made from.
fn make(member: &Member, earlier: &[Made], out: PathBuf) -> Result<Made> {
    let (preset, fixed) = (
        &member.preset,
        ["PONTOON_CACHE", "LIBCLANG_PATH", "PKG_CONFIG_PATH", "PKG_CONFIG_LIBDIR"].map(String::from),
    );
    watch::variables(preset.variables().into_iter().chain(fixed));
    let lock = preset.folder.join(NameLock::FILE_NAME);
    member.file.iter().chain(lock.exists().then_some(&lock)).for_each(|file| watch::file(file));
    if preset.used_by.is_some() {
        watch::file(&preset.folder.join(pontoon_gen::uses::Uses::FILE_NAME));
    }

    let _last_words =
        LastWords::new(&format!("cargo::error={}", crash_message(&preset.header_names(), "or was killed")));
    let made = pipeline::make(
        member,
        earlier,
        Order {
            out,
            target: target()?,
            lock: NameLock::read(&lock)?,
            project: None,
            optimisation: shared_optimisation,
        },
    )?;
    progress::step("telling cargo what to watch");
    watch::headers(&made.products.read, &made.toolchain, made.products.language, &made.folder)?;
    made.products.libraries.iter().for_each(|library| watch::file(library));
    Ok(made)
}
