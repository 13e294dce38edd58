//! What the unit tests share.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Error;

/// A temporary folder whose name has a space and an accent.
pub(crate) struct Scratch {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("pontoon é ").tempdir().unwrap();
        Self { root: folder.path().canonicalize().unwrap(), _folder: folder }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        let file = self.path(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        file
    }

    /// Writes a shell script that stands in for a program.
    #[cfg(feature = "fetch")]
    pub(crate) fn script(&self, name: &str, body: &str) {
        let source = self.write(&format!("{name}.text"), &format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n"));
        // Another process makes the copy: a file that this one wrote may still be open in another
        // test's child, and could not be run ("text file busy").
        succeed(Command::new("install").arg(source).arg(self.path(name)));
    }
}

pub(crate) fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
}

pub(crate) fn shown(path: impl AsRef<Path>, reason: &str) -> String {
    format!("{}: {reason}", path.as_ref().display())
}

#[track_caller]
pub(crate) fn assert_error(result: Result<impl Debug, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }
}
