//! `cargo xtask bench`. docs/performance.md has the method.

mod builds;
mod loops;
mod process;
mod project;
mod row;
mod scaling;
mod searches;

use crate::step::{Result, step};
pub use builds::check_peers;
use row::Row;

/// Measures some of the rows that it is given the names of.
type Measure = fn(&[&str], &Options) -> Result<Vec<Row>>;

/// Each row with the ratio that it should not pass. Builds come before the programs that they leave behind.
const GROUPS: &[(Measure, &[(&str, f64)])] = &[
    (
        loops::calls,
        &[
            ("c_call", 1.05),
            ("method", 1.6),
            ("field", 1.05),
            ("allocate", 2.0),
            ("by_value", 1.6),
            ("callback", 2.0),
            ("inline_getter", 1.2),
            ("string_held", 1.1),
            ("string_checked", 2.0),
        ],
    ),
    (
        loops::calls,
        &[("map_field", 20.0), ("vector_field", 20.0), ("const_result", 20.0), ("by_reference", 20.0)],
    ),
    (
        loops::static_calls,
        &[
            ("c_call_static", 1.05),
            ("method_static", 1.6),
            ("by_value_static", 1.6),
            ("noexcept_static", 1.4),
        ],
    ),
    (loops::float8, &[("float8_lto", 1.1)]),
    (builds::generate_cuda, &[("generate_cuda", 1.5)]),
    (
        builds::torch,
        &[
            ("torch_cold_build", 0.7),
            ("torch_cold_wall", 0.5),
            ("torch_cached_build", 0.25),
            ("torch_used_build", 0.35),
            ("torch_rebuild", 2.0),
        ],
    ),
    (builds::opencv, &[("opencv_cold_build", 1.25), ("opencv_used_build", 0.75)]),
    (loops::pixels, &[("opencv_pixel", 0.25)]),
    (
        loops::tensors,
        &[
            ("tensor_add", 1.03),
            ("tensor_view", 1.06),
            ("tensor_share", 1.5),
            ("tensor_sizes", 6.0),
            ("train_step", 1.02),
        ],
    ),
];

struct Options {
    /// The rows to measure. None means all.
    names: Vec<String>,
    is_json: bool,
    /// How often the builds are repeated.
    rounds: usize,
    /// Whether their build scripts find an optimised `pontoon`.
    is_installed: bool,
}

fn options(arguments: &[String]) -> Result<Options> {
    let mut options = Options { names: Vec::new(), is_json: false, rounds: 1, is_installed: false };
    let known: Vec<&str> = GROUPS.iter().flat_map(|group| group.1).map(|row| row.0).collect();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--json" => options.is_json = true,
            "--installed" => options.is_installed = true,
            "--rounds" => {
                let count = arguments.next().and_then(|it| it.parse().ok()).filter(|&count| count > 0);
                options.rounds = count.ok_or("--rounds needs a number above 0")?;
            }
            name if known.contains(&name) => options.names.push(name.into()),
            other => return Err(format!("there is no row `{other}`. The rows: {}", known.join(", ")).into()),
        }
    }
    Ok(options)
}

pub fn run(arguments: &[String]) -> Result {
    if let Some((_, kinds)) = arguments.split_first().filter(|(first, _)| *first == "scaling") {
        return scaling::run(kinds);
    }
    if arguments == ["searches"] {
        return searches::run();
    }
    let options = options(arguments)?;
    crate::setup()?;
    let mut rows = Vec::new();
    for (measure, limits) in GROUPS {
        let is_wanted = |name: &&str| options.names.is_empty() || options.names.iter().any(|it| it == name);
        let names: Vec<&str> = limits.iter().map(|row| row.0).filter(is_wanted).collect();
        if names.is_empty() {
            continue;
        }
        step(&names.join(", "), || {
            let mut measured = measure(&names, &options)?;
            for (name, limit) in limits.iter().filter(|(name, _)| names.contains(name)) {
                let at = measured.iter().position(|row| row.name == *name);
                let row = measured.swap_remove(at.ok_or(format!("nothing measured {name}"))?);
                rows.push(row.against(*limit));
            }
            Ok(())
        })?;
    }
    println!("{}", if options.is_json { serde_json::to_string_pretty(&rows)? } else { row::table(&rows) });
    Ok(())
}
