//! `#[derive(Module)]`, and sharing a model among threads.

use std::rc::Rc;

use pontoon_torch::torch::{self, nn};
use pontoon_torch::{Module, Result, SharedModule, Tensor, no_grad};

use crate::{floats, message};

#[derive(Module)]
struct Block {
    fc: nn::Linear,
    norm: Option<nn::BatchNorm1d>,
    #[module(skip)]
    gain: f64,
}

#[derive(Module)]
struct Net {
    table: nn::Embedding,
    blocks: Vec<Block>,
    #[module(name = "out")]
    head: nn::Linear,
    r#type: Tensor,
    #[module(buffer)]
    steps: Tensor,
}

/// It compiles, though threads could not share it.
#[derive(Module)]
struct Wrapped<M>(M, #[module(skip)] Rc<()>);

impl Net {
    fn new(width: i64) -> Result<Self> {
        let block = |norm| {
            Ok::<_, pontoon_torch::Error>(Block { fc: nn::Linear::new(width, width)?, norm, gain: 2.0 })
        };
        let (table, head) = (nn::Embedding::new(3, width)?, nn::Linear::new(width, 3)?);
        head.tie_weight(&table.weight())?;
        let blocks = vec![block(None)?, block(Some(nn::BatchNorm1d::new(width)?))?];
        Ok(Self {
            table,
            blocks,
            head,
            r#type: torch::ones(&[1])?.requires_grad_()?,
            steps: torch::tensor(0)?,
        })
    }

    fn scores(&self) -> Result<Vec<f32>> {
        let mut x = self.table.forward(torch::arange(3)?)?;
        for Block { fc, norm, gain } in &self.blocks {
            x = fc.forward(x)? * *gain;
            x = norm.as_ref().map_or(Ok(x.share()), |norm| norm.forward(&x))?;
        }
        (self.head.forward(x)? * &self.r#type).to_vec()
    }
}

fn names(named: Vec<(String, Tensor)>) -> String {
    Vec::from_iter(named.into_iter().map(|(name, _)| name)).join(" ")
}

#[test]
fn the_parts_have_pythons_names_and_a_tied_one_is_one_parameter() -> Result<()> {
    let net = Net::new(2)?;
    let blocks = "blocks.0.fc.weight blocks.0.fc.bias blocks.1.fc.weight blocks.1.fc.bias blocks.1.norm.weight blocks.1.norm.bias";
    assert_eq!(names(net.named_parameters()?), format!("table.weight {blocks} out.bias type"));
    assert!(names(net.state_dict()?).ends_with("norm.num_batches_tracked out.weight out.bias type steps"));
    let wrapped = Wrapped(nn::ReLU::new()?, Rc::new(()));
    assert_eq!(
        (wrapped.to_string().as_str(), Rc::strong_count(&wrapped.1)),
        ("Wrapped(\n  (0): torch::nn::ReLU()\n)", 1)
    );
    assert!(
        net.to_string().contains(
            "\n  (blocks): ModuleList(\n    (0): Block(\n      (fc): torch::nn::Linear(in_features=2"
        )
    );
    Ok(())
}

#[test]
fn modes_and_dtypes_reach_every_part() -> Result<()> {
    let net = Net::new(2)?;
    net.eval()?;
    assert!(!net.blocks[1].norm.as_ref().unwrap().is_training());
    net.train()?;
    net.to(torch::kDouble)?;
    assert!(net.head.is_training() && net.head.weight().is_same(&net.table.weight()));
    for (name, tensor) in net.state_dict()? {
        let is_count = name == "steps" || name.ends_with("tracked");
        assert_eq!(tensor.scalar_type(), if is_count { torch::kLong } else { torch::kDouble }, "{name}");
    }
    assert!(net.r#type.requires_grad() && net.to(torch::kLong).is_err());
    Ok(())
}

#[test]
fn a_load_lists_every_fault_and_then_changes_nothing() -> Result<()> {
    let (net, other) = (Net::new(2)?, Net::new(2)?);
    let mut state = other.state_dict()?;
    state.retain(|(name, _)| !["out.weight", "type", "steps"].contains(&name.as_str()));
    state.extend([("steps".into(), torch::ones(&[2])?), ("extra".into(), torch::ones(&[1])?)]);
    let before = floats(&net.table.weight());
    let faults =
        "`steps` has the sizes [2], but the module needs []\n`type` is missing\nthe module has no `extra`";
    assert_eq!(message(net.load_state_dict(&state)), faults);
    assert!(net.load_state_dict_lenient(&state).is_err() && floats(&net.table.weight()) == before);

    state.retain(|(name, _)| name != "steps");
    let unmatched = net.load_state_dict_lenient(&state)?;
    assert_eq!(
        (unmatched.missing, unmatched.unexpected),
        (vec!["type".into(), "steps".into()], vec!["extra".into()])
    );
    assert_eq!(net.scores()?, other.scores()?);
    Ok(())
}

#[test]
fn replicas_agree_and_none_sees_what_another_writes() -> Result<()> {
    let net = Net::new(4)?;
    net.eval()?;
    let (expected, left_behind) = (net.scores()?, net.table.weight());
    let shared = SharedModule::new(net)?;
    no_grad(|| left_behind.zero_())?;
    let serve = || -> Result<()> {
        for _ in 0..20 {
            let mine = shared.replica()?;
            assert!(mine.scores()? == expected && mine.head.weight().is_same(&mine.table.weight()));
            for (_, tensor) in mine.state_dict()? {
                tensor.detach()?.fill_(9)?.resize_(&[1000])?;
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(serve)).into_iter().try_for_each(|it| it.join().unwrap())
    })
}

#[test]
fn layers_made_of_layers_are_replicated_with_their_own_parts() -> Result<()> {
    let (inner, outer, x) = (nn::Sequential::new()?, nn::Sequential::new()?, torch::ones(&[3, 1, 4])?);
    inner.push(nn::TransformerEncoder::new(nn::TransformerEncoderLayer::new(4, 2)?, 2)?)?;
    outer.push(&inner)?;
    assert_eq!(message(inner.push(&outer)), "a module cannot contain itself");
    outer.eval();
    let copy = SharedModule::new(outer.share())?.replica()?;
    assert!(
        copy.forward(&x)?.equal(outer.forward(&x)?)?
            && !copy.parameters()?[0].is_same(&outer.parameters()?[0])
    );

    let weighted = nn::CrossEntropyLoss::new_with().weight(torch::ones(&[2])?).call()?;
    assert!(message(SharedModule::new(weighted)).contains("from its options"));
    Ok(())
}
