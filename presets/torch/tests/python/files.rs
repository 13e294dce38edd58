use std::collections::HashMap;
use std::thread;

use pontoon_torch::c10::{IValue, ScalarType};
use pontoon_torch::torch::{jit, nn};
use pontoon_torch::{PackagedModel, Result, SharedModel, Tensor, safetensors, torch};

use crate::python;

#[test]
fn python_reads_the_weights_and_rust_reads_its_answer() -> Result<()> {
    let (folder, layer) = (tempfile::tempdir().unwrap(), nn::Linear::new(2, 3)?);
    let dtypes = [
        ("bool", torch::kBool),
        ("int64", torch::kInt64),
        ("bfloat16", torch::kBFloat16),
        ("float8_e4m3fn", ScalarType::Float8_e4m3fn),
        ("float8_e5m2", ScalarType::Float8_e5m2),
    ];
    let numbers = torch::arange(6)?.view(&[2, 3])?;
    let typed = dtypes.map(|(name, dtype)| (name, numbers.to_dtype(dtype).unwrap()));
    safetensors::save(folder.path().join("dtypes.safetensors"), &typed)?;
    safetensors::save(folder.path().join("layer.safetensors"), &layer.state_dict()?)?;
    layer.save_to(folder.path().join("layer.pt"))?;

    python::run("tests/python/weights.py", folder.path(), &[]);
    let answer: HashMap<_, _> =
        safetensors::load(folder.path().join("answer.safetensors"))?.into_iter().collect();
    assert!(answer["output"].allclose(&layer.forward(&torch::ones(&[2])?)?)?);
    for (name, tensor) in typed {
        assert_eq!(answer[name].to_bytes()?, tensor.t()?.to_bytes()?, "{name}");
    }
    Ok(())
}

/// Four threads run the affine model, and each spoils the weight that it is given.
fn serve(run: impl Fn(&[Tensor]) -> Result<Vec<Tensor>> + Sync) -> Result<()> {
    let client = |number: f32| {
        (0..200).try_for_each(|_| {
            let outputs = run(&[Tensor::from_slice(&[number; 2])?])?;
            assert_eq!(outputs[0].to_vec::<f32>()?, [2.0 * number + 1.0, 3.0 * number + 1.0]);
            outputs[1].resize_(&[100])?.fill_(0).map(drop)
        })
    };
    thread::scope(|scope| {
        let clients = [1.0, 2.0, 3.0, 4.0].map(|number| scope.spawn(move || client(number)));
        clients.into_iter().try_for_each(|client| client.join().unwrap())
    })
}

#[test]
fn torchscript_runs_alone_or_for_many_threads() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    python::run("tests/python/models.py", folder.path(), &["script"]);
    let path = |name| folder.path().join(name).display().to_string();

    let module = jit::load(path("affine.pt"))?;
    let outputs = module.forward(&[torch::ones(&[2])?.into()])?.elements()?;
    assert_eq!(outputs[0].toTensor()?.to_vec::<f32>()?, [3.0, 4.0]);
    let described =
        module.run_method("describe", &[IValue::from_integers(&[1, 2])?, "sum".into()])?.entries()?;
    assert_eq!((described[0].0.to_string(), described[0].1.toInt()?), ("sum".to_owned(), 3));
    assert_eq!(module.parameter_list()?[0].0, "weight");
    assert!(module.forward(&[]).is_err() && jit::load(path("absent.pt")).is_err());

    let shared = SharedModel::load(path("affine.pt"), torch::kCPU)?;
    serve(|inputs| shared.forward(inputs))?;
    let stateful = SharedModel::load(path("counter.pt"), torch::kCPU).unwrap_err();
    assert!(stateful.to_string().contains("threads cannot share it"), "{stateful}");
    Ok(())
}

#[test]
fn a_package_serves_many_threads_and_checks_its_inputs() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    python::run("tests/python/models.py", folder.path(), &["package"]);
    let model = PackagedModel::load_runners(folder.path().join("affine.pt2"), 2)?;
    serve(|inputs| model.run(inputs))?;

    let wrong = [torch::ones(&[1])?, Tensor::from_slice(&[1u8, 2])?, torch::ones(&[1])?.expand(&[2])?];
    for input in wrong {
        assert!(model.run(&[input]).is_err());
    }
    assert!(model.run(&[]).is_err() && std::env::var_os("AOTI_RUNTIME_CHECK_INPUTS").is_none());

    let shaped = PackagedModel::load(folder.path().join("shaped.pt2"))?;
    let fitting = || [&[3][..], &[3], &[5, 3], &[6], &[2, 5]].map(|sizes| torch::ones(sizes).unwrap());
    assert_eq!(shaped.run(&fitting())?[0].to_vec::<f32>()?, [4.0; 3]);
    let wrong = [
        (
            0,
            torch::ones(&[1 << 24])?,
            "input 1 has the size 3 in dimension 0, where the other inputs need 16777216",
        ),
        (1, torch::ones(&[3, 1])?, "input 1 has 2 dimensions, not 1"),
        (3, torch::ones(&[4])?, "need 6"),
        (4, torch::ones(&[2, 3])?, "need 5"),
        (4, torch::ones(&[5])?.expand(&[2, 5])?, "has the strides [0, 1], not [5, 1]"),
    ];
    for (at, tensor, cause) in wrong {
        let mut inputs = fitting();
        inputs[at] = tensor;
        let refused = shaped.run(&inputs).unwrap_err().to_string();
        assert!(refused.contains(cause), "{refused}");
    }

    std::fs::write(folder.path().join("text.pt2"), "no model").unwrap();
    assert!(PackagedModel::load(folder.path().join("text.pt2")).is_err());
    assert!(
        PackagedModel::load(folder.path().join("absent.pt2")).unwrap_err().to_string().contains("absent")
    );
    Ok(())
}
