//! Puts the generator into `OUT_DIR` as a program: from Pontoon's cache, or else by compiling this crate
//! with `in-process`. As a dependency it would be compiled again for every project and profile.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

const PROGRAM: &str = "pontoon-generator";

/// What the program is made of. Where these folders do not exist, a registry's version number stands for them.
const CRATES: [&str; 4] = [".", "../pontoon-gen", "../pontoon-host", "../pontoon-shim"];

const MANIFEST: &str = r#"
workspace = {}
package = { name = "pontoon-generator", edition = "2024", rust-version = "$rust" }
dependencies.pontoon-driver = { path = "$driver", features = ["in-process"] }

[profile.dev]
debug = false
debug-assertions = false
incremental = false
overflow-checks = false
strip = true
package = { proc-macro2.opt-level = 2, quote.opt-level = 2, xxhash-rust.opt-level = 3 }
"#;

const REMEDY: &str = "Run `cargo fetch` if a crate is missing. Where a build script cannot run cargo, add \
    pontoon-build with the feature `in-process` to the build-dependencies.";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if cfg!(feature = "in-process") {
        return;
    }
    if let Err(error) = provide() {
        let message = format!("cannot compile Pontoon's generator: {error}\n{REMEDY}");
        message.lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn variable(name: &str) -> io::Result<String> {
    env::var(name).map_err(|error| io::Error::other(format!("{name}: {error}")))
}

fn provide() -> io::Result<()> {
    let out = PathBuf::from(variable("OUT_DIR")?);
    let (program, key) = (out.join(PROGRAM), fingerprint()?);
    let entry = cache().map(|cache| cache.join("bindings").join(key));
    if entry.as_ref().is_none_or(|entry| !restore(entry, &program).unwrap_or(false)) {
        fs::copy(compile(&out.join("project"))?, &program)?;
        // A cache that cannot be written costs only time.
        entry.iter().for_each(|entry| _ = store(&program, entry));
    }
    // `pontoon cache prune` takes the lock's time as that of the last use.
    entry.iter().for_each(|entry| _ = fs::File::create(entry.with_extension("lock")));
    println!("cargo::rustc-env=PONTOON_GENERATOR={}", program.display());
    Ok(())
}

/// The same folder as `pontoon_host::cache_dir`, which would take longer to compile than all else here.
fn cache() -> Option<PathBuf> {
    let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let usual =
        || path("XDG_CACHE_HOME").filter(|it| it.is_absolute()).or(path("HOME").map(|it| it.join(".cache")));
    // A relative path would lead into this crate's own folder.
    path("PONTOON_CACHE").or_else(|| Some(usual()?.join("pontoon"))).filter(|it| it.is_absolute())
}

fn fingerprint() -> io::Result<String> {
    fn add(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
        if path.is_file() {
            return fs::read(path).map(|bytes| hasher.update(&bytes));
        }
        let mut entries = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| add(entry, hasher))
    }
    let mut hasher = Xxh3::new();
    hasher.update(format!("{} {}", env!("CARGO_PKG_VERSION"), variable("HOST")?).as_bytes());
    let parts =
        CRATES.iter().flat_map(|it| ["Cargo.toml", "build.rs", "src"].map(|part| Path::new(it).join(part)));
    for path in parts.filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(&path, &mut hasher)?;
    }
    Ok(format!("{:032x}", hasher.digest128()))
}

/// The first line is the entry's name in `pontoon cache list`.
fn seal(program: &Path) -> io::Result<String> {
    Ok(format!("the generator\n{:032x}\n", xxh3_128(&fs::read(program)?)))
}

/// The copy is checked, not the original, so no lock is needed against builds that store meanwhile.
fn restore(entry: &Path, program: &Path) -> io::Result<bool> {
    fs::copy(entry.join(PROGRAM), program)?;
    fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(fs::read_to_string(entry.join("seal"))? == seal(program)?)
}

fn store(program: &Path, entry: &Path) -> io::Result<()> {
    fs::create_dir_all(entry)?;
    fs::copy(program, entry.join(PROGRAM))?;
    fs::write(entry.join("seal"), seal(program)?)
}

/// Downloads nothing: `pontoon-build`'s manifest has made the outer cargo fetch every crate.
fn compile(project: &Path) -> io::Result<PathBuf> {
    let driver: String =
        variable("CARGO_MANIFEST_DIR")?.chars().map(|it| format!("\\U{:08x}", it as u32)).collect();
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("src/main.rs"), "use pontoon_driver::main;")?;
    let manifest = MANIFEST.replace("$rust", env!("CARGO_PKG_RUST_VERSION")).replace("$driver", &driver);
    fs::write(project.join("Cargo.toml"), manifest)?;
    // It may name versions that cargo has deleted since.
    _ = fs::remove_file(project.join("Cargo.lock"));

    let (host, target) = (variable("HOST")?, project.join("target"));
    let mut cargo = Command::new(variable("CARGO")?);
    cargo.args(["build", "--quiet", "--offline", "--target", &host]).current_dir(project);
    // The outer build holds a lock on its own folders, and its flags and lints are for its own code.
    cargo.envs(["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"].map(|name| (name, &target)));
    let done = cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("RUSTC_WORKSPACE_WRAPPER").output()?;
    if !done.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&done.stderr).trim_end().to_owned()));
    }
    Ok(target.join(host).join("debug").join(PROGRAM))
}
