//! The numbers and texts that calls are given.

use fastrand::Rng;
use pontoon_gen::calls::Ty;

/// None leads out of the current folder, or names another machine.
const TEXTS: [&str; 4] = ["a", "file.txt", "12", "key=value, another"];
const ODD_TEXTS: [&str; 7] = ["", " ", "%s%s%s%s%n", "é€", "-1", "<a>{[(\"", "127.0.0.1"];
const LONG_TEXT: usize = 300;

const INTEGERS: [i128; 8] = [0, 1, 1, 2, 2, 3, 3, 4];
const ODD_INTEGERS: [i128; 10] = [0, 0, 0, -1, -1, -2, -7, 5, 16, 64];
const HUGE_INTEGERS: [i128; 6] = [1000, 1 << 16, (1 << 31) - 1, -(1 << 31), 1 << 40, 1 << 62];

const FLOATS: [&str; 7] = ["0.0", "0.1", "0.5", "0.5", "1.0", "2.0", "3.0"];
const ODD_FLOATS: [&str; 10] = ["0.0", "-1.0", "-0.5", "1e-30", "1e9", "1e30", "-1e30", "NaN", "inf", "-inf"];

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A value of a primitive type. One that `is_odd` is at an edge.
pub fn number(rng: &mut Rng, ty: &str, is_odd: bool) -> String {
    let bits = ty[1..].parse::<u32>().unwrap_or(usize::BITS).min(64);
    let range = match &ty[..1] {
        "b" => return rng.bool().to_string(),
        "f" => return pick(rng, if is_odd { &ODD_FLOATS } else { &FLOATS }).to_owned(),
        "u" => 0..=(1i128 << bits) - 1,
        _ => -(1i128 << (bits - 1))..=(1 << (bits - 1)) - 1,
    };
    loop {
        let number = match rng.u8(..10) {
            _ if !is_odd => pick(rng, &INTEGERS),
            0 => pick(rng, &[*range.start(), *range.end()]),
            1..4 => pick(rng, &HUGE_INTEGERS),
            _ => pick(rng, &ODD_INTEGERS),
        };
        if range.contains(&number) {
            return number.to_string();
        }
    }
}

/// The value of that type which is least likely to be the cause of anything.
pub fn plain_number(ty: &str) -> &'static str {
    match &ty[..1] {
        "b" => "false",
        "f" => "1.0",
        _ => "1",
    }
}

/// That of a list. One of numbers may be a buffer, which is of use only when it is long.
pub fn length(rng: &mut Rng, element: &Ty, is_odd: bool) -> usize {
    let is_long = matches!(element, Ty::Number(_)) && rng.u8(..100) < if is_odd { 25 } else { 5 };
    pick(
        rng,
        if is_long {
            &[9, 17, 65, 300]
        } else if is_odd {
            &[0, 0, 4, 7]
        } else {
            &[1, 2, 2, 3]
        },
    )
}

pub const PLAIN_TEXT: &str = TEXTS[0];

pub fn text(rng: &mut Rng, is_odd: bool) -> String {
    match is_odd {
        true if rng.u8(..5) == 0 => "x".repeat(LONG_TEXT),
        true => pick(rng, &ODD_TEXTS).to_owned(),
        false => pick(rng, &TEXTS).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_is_of_its_type_and_the_edges_come() {
        let mut rng = Rng::with_seed(1);
        let mut many = |ty| Vec::from_iter((0..500).map(|at| number(&mut rng, ty, at % 2 == 0)));
        let bytes = Vec::from_iter(many("i8").iter().map(|it| it.parse::<i8>().unwrap()));
        assert!([i8::MIN, -1, 0, i8::MAX].iter().all(|edge| bytes.contains(edge)));
        assert!(many("usize").iter().map(|it| it.parse::<usize>().unwrap()).max() == Some(usize::MAX));
        assert!(many("f32").iter().filter(|it| it.parse::<f32>().unwrap().is_nan()).count() > 0);
    }

    #[test]
    fn no_text_is_a_path_outside_the_folder() {
        assert!(
            TEXTS.iter().chain(&ODD_TEXTS).all(|text| !text.contains(['/', '~']) && !text.contains(".."))
        );
    }
}
