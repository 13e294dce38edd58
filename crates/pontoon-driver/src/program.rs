//! Starting the generator as a program.

use std::path::PathBuf;
use std::process::Command;

use crate::Setting;

/// Generates, compiles and links, and returns the folder of the results.
pub fn run(settings: &[Setting]) -> Result<PathBuf, String> {
    let program = env!("PONTOON_GENERATOR");
    let arguments = settings.iter().flat_map(|(key, value)| [key.as_ref(), value.as_os_str()]);
    let done = Command::new(program).args(arguments).output();
    let done = done.map_err(|error| format!("cannot run Pontoon's generator, {program}: {error}"))?;
    let (printed, said) = (String::from_utf8_lossy(&done.stdout), String::from_utf8_lossy(&done.stderr));
    let (directives, answer): (Vec<&str>, _) = printed.lines().partition(|line| line.starts_with("cargo::"));
    directives.iter().for_each(|directive| println!("{directive}"));
    eprint!("{said}");
    let answer = answer.iter().filter_map(|line| line.strip_prefix("answer=")).collect::<Vec<_>>().join("\n");
    match done.status {
        status if answer.is_empty() => Err(format!("Pontoon's generator ended early ({status})")),
        status if status.success() => Ok(answer.into()),
        _ => Err(answer),
    }
}
