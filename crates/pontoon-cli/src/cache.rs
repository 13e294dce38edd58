//! `pontoon cache`.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use clap::{Args, Subcommand};
use pontoon_host::cache::{self, Item, ItemKind};
use serde::Serialize;

use crate::terminal::{self, BOLD, counted, paint, size};

pub const EXAMPLES: &str = "\
Examples:
  pontoon cache list
  pontoon cache prune --dry-run
  pontoon cache prune --older-than 7
  pontoon cache prune --older-than 0 --packages";

const DAY: u64 = 24 * 60 * 60;

#[derive(Subcommand)]
pub enum Command {
    /// List what the cache holds, with sizes
    #[command(after_help = EXAMPLES)]
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Remove old bindings, and whatever stopped work left behind
    #[command(after_help = EXAMPLES)]
    Prune(Prune),
}

#[derive(Args)]
pub struct Prune {
    /// Remove the bindings that no build has used for this many days; 0 removes all
    #[arg(long, value_name = "DAYS", default_value_t = 30)]
    older_than: u32,
    /// Also remove fetched packages and libclang. Programs that use them stop working until the next fetch
    #[arg(long)]
    packages: bool,
    /// Only say what would be removed
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Listing {
    cache: PathBuf,
    bytes: u64,
    items: Vec<Item>,
}

#[derive(Default, Serialize)]
struct Pruned {
    bytes: u64,
    removed: Vec<Item>,
    in_use: Vec<Item>,
}

pub fn run(command: Command) -> Result<()> {
    let items = cache::items()?;
    match command {
        Command::List { json } => {
            let listing = Listing { cache: pontoon_host::cache_dir()?, bytes: total(&items), items };
            terminal::print_result(&listing, json, |Listing { cache, bytes, items }| {
                format!("{}{} in {}", table(items), size(*bytes), cache.display())
            })
        }
        Command::Prune(options) => prune(items, &options),
    }
}

fn prune(items: Vec<Item>, options: &Prune) -> Result<()> {
    let is_unwanted = |item: &Item| match item.kind {
        ItemKind::Bindings => days_unused(item) >= u64::from(options.older_than),
        ItemKind::Unfinished => true,
        _ => options.packages,
    };
    let mut pruned = Pruned::default();
    for item in items.into_iter().filter(is_unwanted) {
        let goes = if options.dry_run { !item.is_in_use()? } else { item.remove()? };
        if goes { &mut pruned.removed } else { &mut pruned.in_use }.push(item);
    }
    pruned.bytes = total(&pruned.removed);
    terminal::print_result(&pruned, options.json, |Pruned { bytes, removed, in_use }| {
        let verb = if options.dry_run { "Would remove" } else { "Removed" };
        let kept = if in_use.is_empty() { String::new() } else { format!(" Kept {} in use.", in_use.len()) };
        format!(
            "{}{verb} {}, {}.{kept}",
            table(removed),
            counted(removed.len(), "item", "items"),
            size(*bytes)
        )
    })
}

fn total(items: &[Item]) -> u64 {
    items.iter().map(|item| item.bytes).sum()
}

fn days_unused(item: &Item) -> u64 {
    let used = SystemTime::UNIX_EPOCH + Duration::from_secs(item.last_used);
    used.elapsed().map_or(0, |time| time.as_secs() / DAY)
}

fn table(items: &[Item]) -> String {
    let row = |kind: &str, size: &str, used: &str, name: &str| {
        format!("{kind:<10}  {size:>10}  {used:<12}  {name}")
    };
    let rows = items.iter().map(|item| {
        let used = match (item.kind, days_unused(item)) {
            (ItemKind::Bindings, 0) => "today".to_owned(),
            (ItemKind::Bindings, days) => counted(days as usize, "day ago", "days ago"),
            _ => String::new(),
        };
        row(item.kind.word(), &size(item.bytes), &used, &item.name)
    });
    let heading = (!items.is_empty()).then(|| paint(BOLD, row("Kind", "Size", "Last used", "What")));
    heading.into_iter().chain(rows).map(|line| line + "\n").collect()
}
