use pontoon_torch::{Result, Tensor, at, backtrace, torch};

use crate::{counting, message};

#[test]
fn a_bad_shape_dtype_or_index_is_one_line() -> Result<()> {
    let matrix = counting(&[2, 3])?;
    let shape = message(matrix.matmul(&matrix));
    assert!(shape.ends_with("shapes cannot be multiplied (2x3 and 2x3)") && !shape.contains('\n'), "{shape}");
    assert_eq!(message(matrix.at(5)), "index 5 is out of bounds for dimension 0 with size 2");
    let dtype = message(matrix.mm(&matrix.t()?.to_dtype(torch::kDouble)?));
    assert!(dtype.contains("same dtype") && !dtype.contains('\n'), "{dtype}");
    assert_eq!(matrix.at(5).unwrap_err().exception().unwrap().type_name(), "c10::IndexError");
    assert!(at::add(&matrix, &Tensor::new()).is_err());
    Ok(())
}

#[test]
fn the_backtrace_comes_on_request() -> Result<()> {
    let trace = backtrace(&counting(&[2])?.view(&[3]).unwrap_err()).unwrap();
    assert!(trace.starts_with("shape '[3]' is invalid") && trace.contains("frame #0"), "{trace}");
    Ok(())
}

#[test]
#[should_panic(expected = "must match the size")]
fn an_operator_panics_with_the_message() {
    let _ = counting(&[2]).unwrap() + counting(&[3]).unwrap();
}

#[test]
fn a_resize_that_fails_leaves_nothing_to_read_out_of_bounds() -> Result<()> {
    const HUGE: i64 = 1 << 58;
    let attempts: [fn(&mut Tensor) -> Result<Tensor>; 5] = [
        |it| it.resize_(&[HUGE]),
        |it| it.resize_(&[1 << 40, 1 << 40]),
        |it| it.resize_as_(&torch::ones(&[1])?.expand(&[HUGE])?),
        |it| at::zeros_out(it, &[HUGE]),
        |it| at::neg_out(it, &torch::ones(&[1])?.expand(&[HUGE])?),
    ];
    for attempt in attempts {
        let mut tensor = counting(&[2])?;
        assert!(attempt(&mut tensor).is_err());
        assert_eq!(tensor.to_vec::<f32>()?, [0.0, 1.0]);
    }
    let adopted = Tensor::from_pointer(pontoon::Pointer::<u8>::new(4)?, &[2, 2])?;
    assert!(message(adopted.resize_(&[100])).contains("not resizable"));
    assert_eq!(adopted.sizes(), [4]);

    let untouched = counting(&[2, 3])?.t()?;
    assert!(untouched.add_(&counting(&[5])?).is_err());
    assert_eq!(untouched.sizes(), [3, 2]);
    Ok(())
}
