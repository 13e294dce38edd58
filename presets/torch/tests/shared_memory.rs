//! What replicas and loading cost in memory. It has a process of its own.

use std::sync::Barrier;

use pontoon_torch::torch::{self, nn};
use pontoon_torch::{Module, Result, SharedModule, load, no_grad, save};

#[derive(Module)]
struct Net {
    table: nn::Embedding,
    layers: Vec<nn::Linear>,
}

/// By how many megabytes the process is larger at its peak during `work`.
fn growth(work: impl FnOnce()) -> i64 {
    let read = |key: &str| -> i64 {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        status.split_once(key).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    // This resets the peak.
    std::fs::write("/proc/self/clear_refs", "5").unwrap();
    let before = read("VmRSS:");
    work();
    (read("VmHWM:") - before) / 1024
}

#[test]
fn four_threads_share_200_mb_of_weights_and_a_load_has_them_once() -> Result<()> {
    let layers = (0..2).map(|_| nn::Linear::new(4096, 4096)).collect::<Result<_>>()?;
    let (net, file) =
        (Net { table: nn::Embedding::new(4608, 4096)?, layers }, tempfile::NamedTempFile::new().unwrap());
    let answer = |net: &Net| {
        no_grad(|| {
            net.layers
                .iter()
                .try_fold(net.table.forward(torch::arange(2)?)?, |x, layer| layer.forward(x))?
                .to_vec::<f32>()
        })
    };
    let expected = answer(&net)?;
    save(&file, &net.state_dict()?)?;
    let loading = growth(|| drop(load(&file).unwrap()));

    let all_alive = Barrier::new(4);
    let serving = growth(|| {
        let shared = SharedModule::new(net).unwrap();
        let serve = || {
            let mine = shared.replica().unwrap();
            let ours = answer(&mine).unwrap();
            all_alive.wait();
            assert!(ours.iter().zip(&expected).all(|(ours, expected)| (ours - expected).abs() < 1e-4));
        };
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(serve)));
    });
    println!("loading took {loading} MB, and serving {serving} MB");
    assert!(loading < 215 && serving < 25);
    Ok(())
}
