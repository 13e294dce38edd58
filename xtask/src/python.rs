//! The Python that the torch tests compare with, and the checks of the project's own Python.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::step::{Result, run, workspace};

const REQUIREMENTS: &str = include_str!("../python-requirements.txt");

/// The Python files that are not tests.
const SOURCES: [&str; 2] = ["examples/opencv/python", "examples/torch/python"];

fn environment() -> Result<PathBuf> {
    Ok(pontoon_host::cache_dir()?.join("test-python"))
}

fn python() -> Result<Command> {
    let mut command = Command::new(environment()?.join("bin/python"));
    command.current_dir(workspace());
    Ok(command)
}

/// Makes a virtual environment in the cache that imports the same torch as the preset binds.
pub fn install() -> Result {
    let (folder, torch) = (environment()?, crate::setup::package_root("torch")?);
    let record = folder.join("requirements.txt");
    if !fs::read_to_string(&record).is_ok_and(|installed| installed == REQUIREMENTS) {
        // Debian's Python can make an environment without pip, and its own pip can fill one.
        run(Command::new("python3").args(["-m", "venv", "--clear", "--without-pip"]).arg(&folder))?;
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "--python"]).arg(folder.join("bin/python"));
        run(pip
            .args(["install", "--quiet", "--requirement"])
            .arg(workspace().join("xtask/python-requirements.txt")))?;
        fs::write(record, REQUIREMENTS)?;
    }
    for version in fs::read_dir(folder.join("lib"))? {
        let site = torch.parent().unwrap_or(&torch);
        fs::write(version?.path().join("site-packages/torch.pth"), site.as_os_str().as_encoded_bytes())?;
    }
    Ok(())
}

pub fn check() -> Result {
    run(python()?.args(["-m", "ruff", "check", "--quiet"]))?;
    run(python()?.args(["-m", "ruff", "format", "--check", "--quiet"]))?;
    run(python()?.args(["-m", "mypy"]).args(SOURCES))
}
