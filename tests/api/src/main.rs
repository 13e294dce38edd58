//! Compares the crates' public items with `released/`. `cargo xtask api` makes rustdoc's JSON and runs this.

mod aliases;
mod changelog;
mod hidden;
mod items;
mod record;
#[cfg(test)]
mod tests;
mod text;
mod widened;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use changelog::HEADING;
use record::{Form, Record};

/// How many breaks of a crate are printed.
const SHOWN: usize = 20;

const CRATES: [(&str, Form); 5] = [
    ("pontoon", Form::Text),
    ("pontoon_build", Form::Text),
    ("pontoon_cuda", Form::Hashes),
    ("pontoon_nccl", Form::Hashes),
    ("pontoon_torch", Form::Hashes),
];

fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, records) = match &arguments[..] {
        [folder] => (Path::new(folder), false),
        [folder, option] if option == "--record" => (Path::new(folder), true),
        _ => bail!("usage: pontoon-api-check JSON_FOLDER [--record]"),
    };
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let changelog = read(&package.join("../../CHANGELOG.md"))?;
    let (mut is_broken, mut next_release) = (false, Vec::new());
    for (name, form) in CRATES {
        let json = folder.join(format!("{name}.json"));
        // Only the runtime has glue, and a preset's JSON is too large to copy.
        let masked = (name == "pontoon").then(|| hidden::masked(&json)).transpose()?;
        let mut items = items::read(masked.as_ref().map_or(&json, |copy| copy.path()), name)?;
        let file = package.join(format!("released/{name}.txt"));
        let mut listed = changelog::listed_paths(&changelog, name);
        let apart = package.join(format!("changed/{name}.txt"));
        if apart.exists() {
            listed.extend(
                changelog::paths_apart(&changelog, &read(&apart)?).context(apart.display().to_string())?,
            );
        }
        eprintln!("{name}: {} items", items.len());
        let released = Record::parse(&read(&file)?, form);
        next_release.extend(records.then(|| (file, Record::of(&items, form))));
        widened::add_narrow_spellings(&mut items);
        aliases::add_old_paths(&mut items);
        aliases::add_old_spellings(&mut items, &released.holders());
        let breaks = released.unlisted_breaks(name, &items, &listed);
        if !breaks.is_empty() {
            eprintln!("  Released, and now gone or changed ({}):", breaks.len());
            breaks.iter().take(SHOWN).for_each(|line| eprintln!("    {line}"));
            is_broken = true;
        }
    }
    ensure!(
        !is_broken,
        "a released name or signature changed. Restore it. Or, if users gain by the break, give the upgrade \
         step under `{HEADING}` in CHANGELOG.md, with the item's path in backticks, as in \
         `pontoon::Pointer::len`. For an implementation of a trait, give its type's path."
    );
    for (file, record) in next_release {
        fs::write(&file, record.print()).with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(())
}
