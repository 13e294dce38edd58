//! Binds every fixture folder by its `pontoon.toml`, and lists a module for each.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs, io, thread};

fn main() -> io::Result<()> {
    let mut fixtures = Vec::new();
    for group in ["corpus", "features"] {
        println!("cargo::rerun-if-changed={group}");
        for entry in fs::read_dir(group)? {
            fixtures.push(entry?.path());
        }
    }
    fixtures.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("modules.rs"), fixtures.iter().map(|folder| module(folder)).collect::<String>())?;

    let waiting = Mutex::new(fixtures);
    let next = || waiting.lock().unwrap().pop();
    let workers = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| std::iter::from_fn(next).for_each(|folder| drop(pontoon_build::bind(folder))));
        }
    });
    Ok(())
}

fn module(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let module = name.replace('-', "_");
    format!(
        "/// Bindings to `{}`.\npub mod {module} {{ pontoon::include_bindings!({name:?}); }}\n",
        folder.display()
    )
}
