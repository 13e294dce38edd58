//! Where libtorch's C++ differs from Python, the preset does what Python does.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use pontoon_torch::torch::{self, nn};
use pontoon_torch::{Result, Tensor, safetensors};

use crate::python;

fn from_python(topic: &str) -> Result<HashMap<String, Tensor>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    python::run("tests/python/differences.py", file.path(), &[topic]);
    Ok(safetensors::load(&file)?.into_iter().collect())
}

/// Each operator with each number, on either side, under the name that Python gives it.
macro_rules! formulas {
    ($($sign:tt $number:literal),*) => {[$(
        (concat!($number, stringify!($sign)), (|tensor| $number $sign tensor) as fn(&Tensor) -> Tensor),
        (concat!(stringify!($sign), $number), |tensor| tensor $sign $number),
    )*]};
}

#[test]
fn a_number_on_either_side_gives_pythons_dtype_and_bits() -> Result<()> {
    let saved = from_python("arithmetic")?;
    let described = |tensor: &Tensor| (tensor.scalar_type(), tensor.to_bytes().unwrap());
    let inputs = Vec::from_iter(saved.iter().filter(|(name, _)| !name.contains(' ')));
    assert_eq!(inputs.len(), 10);
    for (dtype, tensor) in inputs {
        for (name, formula) in formulas!(+ 3, + 0.3, - 3, - 0.3, * 3, * 0.3, / 3, / 0.3) {
            let ours = catch_unwind(AssertUnwindSafe(|| described(&formula(tensor)))).ok();
            assert_eq!(ours, saved.get(&format!("{dtype} {name}")).map(described), "{dtype} {name}");
        }
    }
    Ok(())
}

#[test]
fn attention_takes_masks_as_in_python() -> Result<()> {
    let saved = from_python("attention")?;
    let (heads, encoder) = (nn::MultiheadAttention::new(8, 2)?, nn::TransformerEncoderLayer::new(8, 2)?);
    let decoder = nn::TransformerDecoderLayer::new(8, 2)?;
    let model =
        nn::Transformer::new(nn::TransformerOptions::new_d_model_nhead_num_encoder_layers(8, 2, 1, 1))?;
    let modules: [(_, &nn::Module); 4] =
        [("heads/", &heads), ("encoder/", &encoder), ("decoder/", &decoder), ("model/", &model)];
    for (prefix, module) in modules {
        let own = saved.iter().filter_map(|(name, it)| Some((name.strip_prefix(prefix)?.into(), it.share())));
        module.load_state_dict(&Vec::from_iter(own))?;
        module.eval();
    }
    let x = &saved["x"];
    for (kind, mask) in ["boolean", "floating"].map(|kind| (kind, &saved[kind])) {
        let outputs = [
            ("heads", heads.forward_with(x, x, x).attn_mask(mask).call()?.0),
            ("encoder", encoder.forward_with(x).src_mask(mask).call()?),
            ("decoder", decoder.forward_with(x, x).tgt_mask(mask).memory_mask(mask).call()?),
            ("model", model.forward_with(x, x).src_mask(mask).tgt_mask(mask).memory_mask(mask).call()?),
        ];
        for (name, ours) in outputs {
            assert!(
                ours.allclose_with(&saved[&format!("{kind} {name}")]).atol(1e-5).call()?,
                "{kind} {name}"
            );
        }
    }
    assert!(encoder.forward_with(x).src_mask(&saved["boolean"].to_dtype(torch::kInt)?).call().is_err());
    Ok(())
}
