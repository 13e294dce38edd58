//! The wheels are written by Python's `zipfile`, as real ones are.

use std::fs;
use std::process::Command;

use super::*;
use crate::testing::{Scratch, succeed};

/// Usage: WHEEL FORMAT FILE... Each file holds its name, and those named `*.sh` can be run.
const BUILD: &str = r#"
import sys, zipfile
path, form, *files = sys.argv[1:]
if form == "zip64":
    zipfile.ZIP64_LIMIT = zipfile.ZIP_FILECOUNT_LIMIT = 0
method = {"stored": zipfile.ZIP_STORED, "bzip2": zipfile.ZIP_BZIP2}.get(form, zipfile.ZIP_DEFLATED)
with zipfile.ZipFile(path, "w") as wheel:
    for file in files:
        member = zipfile.ZipInfo(file)
        member.external_attr = (0o104755 if file.endswith(".sh") else 0o100644) << 16
        wheel.writestr(member, f"text of {file}", method)
"#;

struct Download(Scratch);

impl Download {
    fn new(format: &str, files: &[&str]) -> Self {
        let scratch = Scratch::new();
        succeed(
            Command::new("python3").args(["-c", BUILD]).arg(scratch.path("a.whl")).arg(format).args(files),
        );
        Self(scratch)
    }

    fn unpack(&self, paths: &[&str]) -> Result<Vec<String>, Failure> {
        let paths: Vec<_> = paths.iter().copied().map(String::from).collect();
        unpack(&self.0.path("a.whl"), &paths, &self.0.path("out"))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path("out").join(name)).unwrap()
    }

    fn bytes(&self) -> Vec<u8> {
        fs::read(self.0.path("a.whl")).unwrap()
    }
}

#[test]
fn only_the_library_folders_of_data_move_to_the_root() {
    let names = [
        "a.data/purelib/v/p",
        "a.data/platlib/v/q",
        "a.data/scripts/s",
        "v/",
        "./v//e\u{301}",
        "v/purelib/r",
    ];
    let download = Download::new("deflated", &names);
    assert_eq!(
        download.unpack(&[]).unwrap(),
        ["a.data/scripts/s", "v/e\u{301}", "v/p", "v/purelib/r", "v/q"]
    );
    assert_eq!(download.read("v/p"), "text of a.data/purelib/v/p");
}

#[test]
fn a_path_is_a_whole_file_or_folder_that_the_wheel_has() {
    let download = Download::new("deflated", &["v/lib/a", "v/lib64/b", "v/c", "v/empty/"]);
    assert_eq!(download.unpack(&["v/lib", "v/c"]).unwrap(), ["v/c", "v/lib/a"]);
    assert!(!download.0.path("out/v/lib64").exists());
    for path in ["v/li", "v/empty"] {
        assert!(matches!(download.unpack(&["v/c", path]), Err(Failure::NoSuchPath(named)) if named == path));
    }
}

#[test]
fn of_a_mode_only_the_executable_bits_are_taken() {
    let download = Download::new("deflated", &["tool.sh", "text"]);
    download.unpack(&[]).unwrap();
    let mode = |name| download.0.path("out").join(name).metadata().unwrap().permissions().mode() & 0o7111;
    assert_eq!((mode("tool.sh"), mode("text")), (0o111, 0));
}

#[test]
fn an_unsafe_name_is_refused_before_anything_is_written() {
    for name in ["/a", "../a", "v/../a", ".", "v/a\nb", "v/a\u{2028}b", "v/a\u{202e}b"] {
        let download = Download::new("deflated", &["good", name]);
        assert!(
            matches!(download.unpack(&["good"]), Err(Failure::UnsafeName(named)) if named == name),
            "{name:?}"
        );
        assert!(!download.0.path("out").exists());
    }
}

#[test]
fn zip64_is_read() {
    let download = Download::new("zip64", &["a", "b"]);
    assert!(download.bytes().windows(4).any(|bytes| bytes == b"PK\x06\x06"), "it has no zip64 directory");
    assert_eq!(download.unpack(&[]).unwrap(), ["a", "b"]);
    assert_eq!(download.read("b"), "text of b");
}

#[test]
fn a_cut_or_changed_download_counts_as_damaged() {
    // The data follows a header of 30 bytes and the name.
    const DATA: usize = 30 + "a".len();
    for format in ["stored", "deflated"] {
        let download = Download::new(format, &["a"]);
        let whole = download.bytes();
        let mut changed = whole.clone();
        changed[DATA] ^= 0xff;
        for bytes in [&changed[..], &whole[..whole.len() / 2], &[]] {
            fs::write(download.0.path("a.whl"), bytes).unwrap();
            let result = download.unpack(&[]);
            assert!(
                matches!(result, Err(Failure::Damaged(_))),
                "{format}, {} bytes: {result:?}",
                bytes.len()
            );
        }
    }
}

#[test]
fn another_compression_is_named_and_is_no_damage() {
    let result = Download::new("bzip2", &["a"]).unpack(&[]);
    assert!(matches!(result, Err(Failure::Compression(12))), "{result:?}");
}

#[test]
fn a_full_disk_is_named_and_is_no_damage() {
    let download = Download::new("deflated", &["a"]);
    fs::create_dir(download.0.path("out")).unwrap();
    std::os::unix::fs::symlink("/dev/full", download.0.path("out/a")).unwrap();
    let failure = download.unpack(&[]).unwrap_err();
    assert!(matches!(failure, Failure::Io(_)), "{failure:?}");
    assert!(failure.to_string().contains("out/a: No space left on device"), "{failure}");
}
