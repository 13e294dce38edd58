//! Compares the crates' public items with `released/`. `cargo xtask api` makes rustdoc's JSON and runs this.

mod items;
mod record;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use record::{Form, Record};

/// How many items of a list are printed.
const SHOWN: usize = 20;

const CRATES: [(&str, Form); 5] = [
    ("pontoon", Form::Text),
    ("pontoon_build", Form::Text),
    ("pontoon_cuda", Form::Hashes),
    ("pontoon_nccl", Form::Hashes),
    ("pontoon_torch", Form::Hashes),
];

fn list(heading: &str, items: &[String]) {
    if !items.is_empty() {
        eprintln!("{heading} ({}):", items.len());
        items.iter().take(SHOWN).for_each(|item| eprintln!("    {item}"));
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (folder, records_new) = match &arguments[..] {
        [folder] => (Path::new(folder), false),
        [folder, option] if option == "--record" => (Path::new(folder), true),
        _ => bail!("usage: pontoon-api-check JSON_FOLDER [--record]"),
    };
    let (mut has_lost, mut has_new) = (false, false);
    for (name, form) in CRATES {
        let items = items::read(&folder.join(format!("{name}.json")), name)?;
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("released/{name}.txt"));
        let text = fs::read_to_string(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let mut record = Record::parse(&text, form);
        let (lost, new) = (record.lost(&items), record.extend(&items));
        eprintln!("{name}: {} items", items.len());
        list("  Released, and now gone or changed", &lost);
        list("  New", &new);
        if records_new && lost.is_empty() {
            fs::write(&file, record.print()).with_context(|| format!("cannot write {}", file.display()))?;
        }
        (has_lost, has_new) = (has_lost || !lost.is_empty(), has_new || !new.is_empty());
    }
    ensure!(!has_lost, "a released name or signature changed. Keep it, and add the new one beside it.");
    ensure!(records_new || !has_new, "there are new public items. To release them: cargo xtask api --record");
    Ok(())
}
