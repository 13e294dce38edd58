//! Lines of Python as a user would guess them in Rust, and where their errors point.

use pontoon_torch::torch::{self, nn, nn::functional as F};
use pontoon_torch::{Result, Tensor};

use crate::{counting, floats};

fn same(ours: Result<Tensor>, longhand: Result<Tensor>) -> bool {
    let (ours, longhand) = (ours.unwrap(), longhand.unwrap());
    ours.scalar_type() == longhand.scalar_type() && ours.equal(longhand).unwrap()
}

#[test]
fn a_plain_name_takes_tensors_and_numbers() -> Result<()> {
    let (x, y) = (counting(&[2, 3])?, counting(&[2, 3])?.flip(&[1])?);
    assert!(
        same(x.gt(&y), x.gt_Tensor(&y))
            && same(x.add(1), x.add_Scalar(1))
            && same(torch::pow(2, &x), torch::pow_Scalar(2, &x))
    );
    assert!(same(x.add_with(1).alpha(2).call(), x.add(2)) && same(x.matmul(y.t()?), x.matmul(&y.t()?)));
    assert_eq!(floats(&torch::r#where(x.gt(3)?, &x, 0.5)?), [0.5, 0.5, 0.5, 0.5, 4.0, 5.0]);
    assert_eq!(floats(&x.clamp_with().min(1).max(3.5).call()?), [1.0, 1.0, 2.0, 3.0, 3.5, 3.5]);
    assert!(
        same(x.clamp_with().max(&y).call(), x.minimum(&y)) && x.clamp_with().min(1).max(&y).call().is_err()
    );
    assert!(
        same(x.sum_dim(1), x.sum_dim(Some(&[1])))
            && same(torch::cat(&[&x, &y]), torch::cat(&[x.share(), y.share()]))
    );
    assert!(
        same(x.to(torch::kLong), x.to_dtype(torch::kLong)) && same(x.to(torch::kCPU)?.to(&x), Ok(x.share()))
    );
    Ok(())
}

#[test]
fn options_are_set_on_the_call() -> Result<()> {
    let x = counting(&[2, 3])?;
    assert_eq!(floats(&F::mse_loss_with(&x, &x + 2).reduction(torch::kSum).call()?), [24.0]);
    assert_eq!(
        torch::ones_with(&[1]).dtype(torch::kInt).device(torch::kCPU).call()?.scalar_type(),
        torch::kInt
    );
    assert_eq!(torch::randint_with(9, &[1]).device(torch::kCPU).call()?.scalar_type(), torch::kLong);
    let mut options = nn::Conv2dOptions::new(1, 1, 3);
    options.set_padding(1).set_stride(2);
    assert_eq!(nn::Conv2d::new_options(options)?.forward(counting(&[1, 1, 4, 4])?)?.sizes(), [1, 1, 2, 2]);
    Ok(())
}

#[test]
fn data_indices_and_operators_read_as_in_python() -> Result<()> {
    let x = torch::tensor([[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]])?;
    assert!(same(Ok(x.share()), counting(&[2, 3])) && torch::tensor([1])?.scalar_type() == torch::kLong);
    assert!(
        torch::tensor(vec![vec![1], vec![]]).is_err()
            && torch::linalg::det(x.at((.., ..2))?)?.item::<f32>()? == -3.0
    );
    assert_eq!(
        [floats(&x.at((1usize, 1..=2))?), floats(&x.at((0, -2..=-1))?), floats(&x.at((0, [2, 0]))?)],
        [[4.0, 5.0], [1.0, 2.0], [2.0, 0.0]]
    );
    let (low, odd) = (x.lt(3)?, (&x % 2).eq(1)?);
    x.set_at(!&low & &odd | x.eq(0)?, -1)?;
    assert_eq!(floats(&(&x * 0.5f32)), [-0.5, 0.5, 1.0, -0.5, 2.0, -0.5]);
    assert_eq!(format!("{} {:?} {:?}", x.scalar_type(), x.dtype()?, x.device()?), "Float float cpu");
    Ok(())
}

#[test]
fn errors_and_panics_name_the_line_of_the_call() -> Result<()> {
    let (x, net) = (counting(&[2, 3])?, nn::Linear::new(1, 1)?);
    let calls: [(u32, Result<()>); 6] = [
        (line!(), x.matmul(&x).map(drop)),
        (line!(), x.sum_dim_with(7).call().map(drop)),
        (line!(), x.to_vec::<i64>().map(drop)),
        (line!(), x.at(9).map(drop)),
        (line!(), net.load_state_dict(&[])),
        (line!(), pontoon_torch::load("absent").map(drop)),
    ];
    for (line, result) in calls {
        let error = result.unwrap_err();
        assert_eq!((error.location().file(), error.location().line()), (file!(), line), "{error}");
    }
    let name = "spelling::errors_and_panics_name_the_line_of_the_call";
    if std::env::var_os("PANICS").is_some() {
        drop(x.t()? + &x * 2);
    }
    let again = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", name])
        .env("PANICS", "1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&again.stdout).contains(&format!("panicked at {}:", file!())));
    Ok(())
}
