//! What a package's inputs have to be like. Its compiled code takes that on trust, and its source, which it also holds, says it.

use std::io::Read;
use std::path::Path;

use crate::c10::ScalarType;
use crate::files::dtypes;
use crate::{Result, Tensor, at, failure};

/// The least and the greatest size of a dimension.
type Bounds = (i64, i64);

/// An input and one of its dimensions.
type Place = (usize, usize);

#[derive(Debug)]
enum Size {
    /// Any inside its bounds.
    Free,
    /// A factor times the size at one of these places, plus an offset. The code never looks at this one.
    Follows(Vec<(Place, i64, i64)>),
}

#[derive(Debug)]
struct Dimension {
    bounds: Bounds,
    size: Size,
    stride: Option<i64>,
}

#[derive(Debug)]
struct Input {
    dtype: ScalarType,
    device: i64,
    dimensions: Vec<Dimension>,
}

#[derive(Debug)]
pub struct Inputs(Vec<Input>);

/// The number that `text` starts with.
fn leading(text: &str) -> Option<i64> {
    text[..text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len())].parse().ok()
}

fn after<'t>(text: &'t str, mark: &str) -> Option<&'t str> {
    Some(text.split_once(mark)?.1)
}

impl Inputs {
    pub fn read(path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        let (mut archive, mut source) = (zip::ZipArchive::new(std::fs::File::open(path)?)?, String::new());
        let name = archive
            .file_names()
            .find(|name| name.contains("aotinductor/model/") && name.ends_with(".wrapper.cpp"));
        let name = name
            .ok_or("the package lacks the source of its model, which tells what the inputs are like")?
            .to_owned();
        archive.by_name(&name)?.read_to_string(&mut source)?;
        let unknown = "the package does not say what its inputs are like in a way that this version knows";
        let (checks, run) = source.split_once("void AOTInductorModel::run_impl(").ok_or(unknown)?;
        let checks = Vec::from_iter(checks.split("static void check_input_").skip(1));
        if after(run, "raii_handles(input_handles, ")
            .and_then(leading)
            .is_some_and(|count| count != checks.len() as i64)
        {
            return Err(unknown.into());
        }
        let (mut inputs, mut symbols) = (Vec::new(), Vec::new());
        for (at, check) in checks.into_iter().enumerate() {
            let (name, mut input) = Input::parse(check).ok_or(unknown)?;
            for (axis, dimension) in
                input.dimensions.iter_mut().enumerate().filter(|(_, it)| it.bounds.0 < it.bounds.1)
            {
                if run.contains(&format!(" = {name}_size[{axis}];")) {
                    symbols.push(((at, axis), dimension.bounds));
                    continue;
                }
                let leaders = leaders(&symbols, dimension.bounds);
                if leaders.is_empty() {
                    return Err(format!("nothing tells what dimension {axis} of input {at} follows; export its `Dim` with a `max`").into());
                }
                dimension.size = Size::Follows(leaders);
            }
            inputs.push(input);
        }
        Ok(Self(inputs))
    }

    /// The tensors to run the model on.
    pub fn check(&self, given: &[Tensor]) -> Result<Vec<Tensor>> {
        if given.len() != self.0.len() {
            return Err(failure(format!("the model takes {} inputs, not {}", self.0.len(), given.len())));
        }
        let checked = |(at, (input, tensor)): (usize, (&Input, &Tensor))| match input.misfit(tensor, given)? {
            Some(misfit) => Err(failure(format!("input {at} {misfit}"))),
            None => input.padded(tensor, given),
        };
        self.0.iter().zip(given).enumerate().map(checked).collect()
    }
}

/// The source names a size only where it first stands. A later one has the same bounds, or those of a multiple of it.
fn leaders(symbols: &[(Place, Bounds)], (least, most): Bounds) -> Vec<(Place, i64, i64)> {
    let same = Vec::from_iter(
        symbols.iter().filter(|(_, bounds)| *bounds == (least, most)).map(|&(place, _)| (place, 1, 0)),
    );
    let scaled = |&(place, (low, high)): &(Place, Bounds)| {
        let factor = (most - least) / (high - low);
        (most < i64::MAX && factor * (high - low) == most - least)
            .then(|| (place, factor, least - factor * low))
    };
    if same.is_empty() { symbols.iter().filter_map(scaled).collect() } else { same }
}

impl Dimension {
    /// The sizes that the code may take it to have. The inputs before it have been checked.
    fn expected<'a>(&'a self, given: &'a [Tensor]) -> impl Iterator<Item = i64> + 'a {
        let leaders = if let Size::Follows(leaders) = &self.size { &leaders[..] } else { &[] };
        leaders.iter().map(|&((input, axis), factor, offset)| given[input].sizes()[axis] * factor + offset)
    }
}

impl Input {
    /// From one `check_input` function, with the input's name there.
    fn parse(check: &str) -> Option<(&str, Self)> {
        let name = after(check, "ConstantHandle ")?.split(' ').next()?;
        let dtype = dtypes::named(after(check, "_expected_dtype = aoti_torch_dtype_")?.split('(').next()?)?;
        let (device, mut dimensions) =
            (after(check, "_expected_device_type = ").and_then(leading)?, Vec::new());
        for test in check.lines().filter_map(|line| line.trim().strip_prefix("if (")) {
            let Some(axis) = after(test, "_size[").or(after(test, "_stride[")).and_then(leading) else {
                continue;
            };
            let free = || Dimension { bounds: (0, i64::MAX), size: Size::Free, stride: None };
            dimensions.resize_with(dimensions.len().max(axis.min(64) as usize + 1), free);
            let dimension = dimensions.get_mut(axis as usize)?;
            match (leading(test), after(test, "] < "), after(test, "] > ")) {
                (Some(stride), ..) if test.contains("_stride[") => dimension.stride = Some(stride),
                (Some(size), ..) => dimension.bounds = (size, size),
                (_, Some(least), _) => dimension.bounds.0 = leading(least)?,
                (_, _, most) => dimension.bounds.1 = leading(most?).unwrap_or(i64::MAX),
            }
        }
        Some((name, Self { dtype, device, dimensions }))
    }

    fn misfit(&self, tensor: &Tensor, given: &[Tensor]) -> Result<Option<String>> {
        if !tensor.defined()
            || tensor.is_nested()?
            || tensor.layout()? != at::kStrided
            || tensor.is_conj()?
            || tensor.is_neg()?
        {
            return Ok(Some("is no plain, dense tensor".to_owned()));
        }
        let (sizes, strides) = (tensor.sizes(), tensor.strides()?);
        if tensor.scalar_type() != self.dtype || i64::from(tensor.device()?.r#type().to_raw()) != self.device
        {
            return Ok(Some(format!(
                "is {} on {}, and the model was exported for {} or another device",
                tensor.scalar_type(),
                tensor.device()?,
                self.dtype
            )));
        }
        if sizes.len() != self.dimensions.len() {
            return Ok(Some(format!("has {} dimensions, not {}", sizes.len(), self.dimensions.len())));
        }
        for (axis, (dimension, &size)) in self.dimensions.iter().zip(sizes.iter()).enumerate() {
            let ((least, most), expected) = (dimension.bounds, Vec::from_iter(dimension.expected(given)));
            if size < least || size > most {
                return Ok(Some(format!(
                    "has the size {size} in dimension {axis}, which is not from {least} to {most}"
                )));
            }
            if !expected.is_empty() && !expected.contains(&size) {
                return Ok(Some(format!(
                    "has the size {size} in dimension {axis}, where the other inputs need {}",
                    expected[0]
                )));
            }
        }
        let wanted = self.strides(&sizes);
        let differs = (0..sizes.len()).any(|axis| sizes[axis] > 1 && strides[axis] != wanted[axis]);
        Ok(differs.then(|| format!("has the strides {strides:?}, not {wanted:?}")))
    }

    /// Those that are fixed, and around them the others with no gap, the last dimension innermost.
    fn strides(&self, sizes: &[i64]) -> Vec<i64> {
        let fixed =
            self.dimensions.iter().zip(sizes).filter_map(|(it, size)| Some(it.stride?.saturating_mul(*size)));
        let (mut next, mut strides) = (fixed.max().unwrap_or(1), vec![0; sizes.len()]);
        for (axis, dimension) in self.dimensions.iter().enumerate().rev() {
            strides[axis] = dimension.stride.unwrap_or(next);
            next = if dimension.stride.is_some() { next } else { next.saturating_mul(sizes[axis]) };
        }
        strides
    }

    /// Where a size could follow several others, the tensor gets the memory for the greatest of them.
    fn padded(&self, tensor: &Tensor, given: &[Tensor]) -> Result<Tensor> {
        let sizes = tensor.sizes();
        let room = Vec::from_iter(
            self.dimensions
                .iter()
                .zip(sizes.iter())
                .map(|(it, &size)| it.expected(given).fold(size, i64::max)),
        );
        if room[..] == sizes[..] {
            return Ok(tensor.share());
        }
        let memory =
            at::empty_strided_with(&room, &self.strides(&room)).options(tensor.options()?).call()?.zero_()?;
        crate::no_grad(|| memory.as_strided(&sizes, &self.strides(&sizes))?.copy_(tensor))
    }
}
