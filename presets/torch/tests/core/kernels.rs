//! What libtorch's kernels take on trust. The checks are in its dispatcher, so layers and backward passes get them too.

use pontoon_torch::torch::{self, nn};
use pontoon_torch::{Result, Tensor, at, c10};

use crate::{counting, floats, message};

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let error = message(result.map(drop));
    assert!(error.contains(cause), "{error}");
}

fn longs(values: &[i64]) -> Tensor {
    Tensor::from_slice(values).unwrap()
}

fn variable(sizes: &[i64]) -> Result<Tensor> {
    counting(sizes)?.requires_grad_()
}

#[test]
fn arithmetic_that_the_processor_traps_on_is_refused() -> Result<()> {
    let truncated = |left: &Tensor, right: i64| at::div_rounding_mode(left, &longs(&[right]), "trunc");
    assert_refused(truncated(&longs(&[7, i64::MIN]), -1), "divided by -1");
    assert_eq!(truncated(&longs(&[7, i64::MIN]), -2)?.to_vec::<i64>()?, [-3, 1 << 62]);
    assert_refused(longs(&[i64::MIN]).lcm(&longs(&[5])), "overflows");
    assert_refused(at::repeat_interleave(&longs(&[i64::MAX, i64::MAX, 4])), "overflows");
    assert_refused(at::replication_pad2d(&counting(&[1, 2, 2])?, &[i64::MAX; 4]), "too large");
    Ok(())
}

#[test]
fn what_would_never_return_is_refused() -> Result<()> {
    assert_refused(torch::eye(2)?.matrix_power(i64::MIN), "negated");
    assert_refused(at::binomial(&torch::full(&[1], f64::NAN)?, &torch::full(&[1], 0.5)?), "NaN");
    Ok(())
}

#[test]
fn linear_algebra_checks_what_lapack_does_not() -> Result<()> {
    assert_refused(at::linalg_eigvals(&torch::full(&[5, 5], f64::NAN)?), "no NaN");
    let (square, none) = (torch::eye(3)?, torch::ones(&[3, 0])?);
    assert_refused(at::linalg_lstsq_with(&square, &none).driver("gelss").call(), "right-hand side");
    assert_refused(at::lu_unpack(&square, &Tensor::from_slice::<i32>(&[])?), "one pivot");
    Ok(())
}

#[test]
fn a_bag_covers_every_index_that_gets_a_gradient() -> Result<()> {
    let (weight, indices) = (variable(&[4, 1])?, longs(&[1, 2, 3]));
    let bags = |offsets: &[i64]| {
        at::embedding_bag_with(&weight, &indices, &longs(offsets)).include_last_offset(true).call()
    };
    assert_refused(bags(&[0, 2]), "the last offset");
    assert_refused(bags(&[0]), "no bag");
    assert_refused(bags(&[0, 2, 1, 3]), "decrease");
    assert_refused(at::embedding_bag_with(&weight, &indices, &longs(&[0])).mode(3).call(), "the mode");
    assert_eq!(floats(&bags(&[0, 2, 3])?.0), [3.0, 3.0]);
    Ok(())
}

#[test]
fn a_backward_pass_stays_inside_its_input() -> Result<()> {
    let image = variable(&[1, 1, 16, 1])?;
    let pooled = at::max_pool2d_with(&image, &[1, 2]).padding(&[0, 1]).dilation(&[1, 2]).call()?;
    assert_refused(pooled.sum()?.backward(), "only padding");

    const BORDER: i64 = 1;
    let sample =
        |at: f64| at::grid_sampler(&image, &torch::full(&[1, 1, 1, 2], at)?, 0, BORDER, false)?.backward();
    assert_refused(sample(f64::NAN), "not finite");
    sample(-1.0)?;

    let strided = at::conv2d_with(&image, &counting(&[1, 1, 1, 1])?).stride(&[1, 1 << 16]).call()?;
    assert_refused(strided.sum()?.backward(), "at most 4096");

    let no_points = variable(&[0, 3])?;
    at::pdist(&no_points)?.sum()?.backward()?;
    assert_eq!(no_points.grad()?.sizes(), [0, 3]);
    Ok(())
}

#[test]
fn a_recurrent_layer_checks_its_weights_in_every_mode() -> Result<()> {
    let (layer, input) = (nn::LSTM::new(2, 3)?, counting(&[4, 1, 2])?);
    assert_eq!(layer.forward(&input)?.0.sizes(), [4, 1, 3]);
    pontoon_torch::no_grad(|| layer.parameters()?[0].t_().map(drop))?;
    assert_refused(layer.forward(&input), "the weights");
    let _mode = c10::InferenceMode::new();
    assert_refused(layer.forward(&counting(&[4, 1, 2])?), "the weights");
    Ok(())
}

#[test]
fn an_output_can_have_any_strides_and_be_an_input() -> Result<()> {
    let image = counting(&[1, 2, 2, 2])?;
    let mut transposed = torch::zeros(&[1, 2, 2, 2])?.transpose(1, 3)?;
    at::adaptive_avg_pool3d_out(&mut transposed, &image, &[2, 2, 2])?;
    assert_eq!((floats(&transposed), transposed.is_contiguous()?), (floats(&image), false));

    let mut one_element = torch::zeros(&[])?.expand(&[1, 2, 9, 9])?;
    assert_refused(
        at::reflection_pad2d_out(&mut one_element, &counting(&[1, 2, 7, 7])?, &[1; 4]),
        "more than one element",
    );

    let square = counting(&[2, 2])?;
    at::mm_out(&mut square.share(), &square, &square)?;
    assert_eq!(floats(&square), [2.0, 3.0, 6.0, 11.0]);

    let (half, mut loss) = (torch::full(&[3], 0.5)?, torch::zeros(&[])?);
    at::binary_cross_entropy_out(&mut loss, &half, &half)?;
    assert!((loss.item::<f32>()? - 2f32.ln()).abs() < 1e-6);
    Ok(())
}

#[test]
fn a_tensor_gets_no_more_elements_than_it_has_memory() -> Result<()> {
    let expanded = torch::zeros(&[])?.expand(&[50, 50])?;
    let dense = expanded.resize_with_(&[50, 50]).memory_format(Some(c10::MemoryFormat::Contiguous)).call();
    assert!(dense.unwrap_err().to_string().contains("can_be_resized"));
    assert!(torch::eye(1)?.to_sparse_csr()?.resize_(&[2, 2, 2]).is_err());

    let image = counting(&[1, 1, 4, 4])?;
    let quantized = at::quantize_per_tensor(&image, 1.0, 0, torch::kQUInt8)?;
    assert_refused(quantized.view_dtype(torch::kFloat), "quantized");
    let stretch =
        |image, scale| at::upsample_bilinear2d_with(image, &[8, 8], false).scales_h(Some(scale)).call();
    assert_refused(stretch(&image, 1e-30), "its scale");
    assert_refused(stretch(&quantized, 0.5), "its scale");
    stretch(&quantized, 2.0).map(drop)
}
