//! What `torch.save` writes and `torch.load` reads.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use pontoon_torch::{Result, Value, load, save};
use tempfile::TempDir;

use crate::python;

fn written() -> &'static Path {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        python::run("tests/python/checkpoints.py", folder.path(), &["write"]);
        folder
    });
    FOLDER.path()
}

fn refusal(path: impl AsRef<Path>) -> String {
    load(written().join(path)).unwrap_err().to_string()
}

#[test]
fn every_dtype_and_view_comes_and_goes() -> Result<()> {
    let (folder, bytes) = (written(), HashMap::<_, _>::from_iter(load(written().join("bytes.safetensors"))?));
    for file in ["state.pt", "protocol4.pt"] {
        let state = load(folder.join(file))?;
        assert_eq!(state.len(), bytes.len());
        for (name, tensor) in &state {
            assert_eq!(tensor.to_bytes()?, bytes[name].to_bytes()?, "{name}");
        }
        save(folder.join("again.pt"), &state)?;
        let state = HashMap::<_, _>::from_iter(state);
        state["base"].fill_(-1)?;
        assert!(state["tied"].is_same(&state["base"]) && state["columns"].sum()?.item::<f32>()? == -6.0);
    }
    Value::read(folder.join("run.pt"))?.write(folder.join("run again.pt"))?;
    python::run("tests/python/checkpoints.py", folder, &["check"]);
    Ok(())
}

#[test]
fn old_files_those_of_a_gpu_shards_and_nested_ones_are_read() -> Result<()> {
    let weight = |state: Vec<(String, _)>, name: &str| {
        HashMap::<_, pontoon_torch::Tensor>::from_iter(state)[name].to_vec::<f32>()
    };
    let loaded = |file: &str, name| weight(load(written().join(file))?, name);
    let (first, stepped) = (loaded("layer.pt", "weight")?, loaded("shards", "weight")?);
    assert_eq!([loaded("old.pt", "weight")?, loaded("gpu.pt", "weight")?], [&first[..]; 2]);
    assert_eq!(loaded("run.pt", "model.weight")?, stepped);

    let run = Value::read(written().join("args.pt"))?;
    assert_eq!((weight(run.get("model")?.state_dict()?, "weight")?, run.get("epoch")?.int()?), (stepped, 3));
    assert!(refusal("args.pt").contains("`args` is a `argparse.Namespace`"));
    Ok(())
}

#[test]
fn no_code_runs_and_what_needs_some_is_named() {
    assert!(refusal("command.pt").contains("`weight` is a") && !written().join("was run").exists());
    assert!(refusal("whole.pt").contains("`torch.nn.modules.linear.Linear`, which only Python can make"));
    assert!(
        refusal("sparse.pt").contains("sparse") && refusal("absent.pt").contains("absent.pt: No such file")
    );
}

#[test]
fn a_damaged_file_is_an_error_or_has_its_own_values() -> Result<()> {
    let file = tempfile::NamedTempFile::new().unwrap();
    for name in ["layer.pt", "old.pt", "shards/weight.safetensors"] {
        let (whole, state) = (std::fs::read(written().join(name)).unwrap(), load(written().join(name))?);
        for at in 0..whole.len() {
            std::fs::write(&file, &whole[..at]).unwrap();
            assert!(load(&file).is_err(), "{name} cut at {at}");
            let mut changed = whole.clone();
            changed[at] ^= 1 << (at % 8);
            std::fs::write(&file, changed).unwrap();
            // Only the zip archive has checksums.
            if let (Ok(read), "layer.pt") = (load(&file), name) {
                assert!(
                    read.len() == 2
                        && read.iter().zip(&state).all(|(a, b)| a.0 == b.0 && a.1.equal(&b.1).unwrap()),
                    "at {at}"
                );
            }
        }
    }
    Ok(())
}
