//! One line of results.

use serde::Serialize;

/// Seconds of the baseline and of Pontoon, taken one after the other.
pub type Round = (f64, f64);

#[derive(Default, Serialize)]
pub struct Row {
    pub name: String,
    /// The median over the rounds.
    pub ratio: f64,
    /// The ratios at the 10th and the 90th percentile.
    spread: [f64; 2],
    limit: f64,
    holds: bool,
    seconds: f64,
    baseline_seconds: f64,
    rounds: usize,
    /// tch's ratio to the same baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tch: Option<f64>,
    /// For a build: whether an installed `pontoon` did the generating.
    #[serde(skip_serializing_if = "Option::is_none")]
    installed_pontoon: Option<bool>,
    /// The stripped size of the program that was built, and of tch's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub program_bytes: Option<[u64; 2]>,
}

impl Row {
    pub fn new(name: &str, rounds: &[Round]) -> Self {
        let percentile = |percent: usize, figure: fn(&Round) -> f64| {
            let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() * percent / 100]
        };
        let [low, ratio, high] = [10, 50, 90].map(|percent| percentile(percent, |round| round.1 / round.0));
        Self {
            name: name.into(),
            ratio,
            spread: [low, high],
            seconds: percentile(50, |round| round.1),
            baseline_seconds: percentile(50, |round| round.0),
            rounds: rounds.len(),
            ..Self::default()
        }
    }

    pub fn built(self, with_installed_pontoon: bool) -> Self {
        Self { installed_pontoon: Some(with_installed_pontoon), ..self }
    }

    pub fn against(self, limit: f64) -> Self {
        Self { limit, holds: self.ratio <= limit, ..self }
    }
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (unit, name) = units.into_iter().find(|(unit, _)| seconds >= *unit).unwrap_or((1e-9, "ns"));
    format!("{:.1} {name}", seconds / unit)
}

pub fn table(rows: &[Row]) -> String {
    let mut text =
        format!("{:<19}{:>11}{:>11}{:>8}{:>13}{:>8}", "", "baseline", "Pontoon", "ratio", "spread", "limit");
    for row in rows {
        let (baseline, ours) = (duration(row.baseline_seconds), duration(row.seconds));
        let spread = format!("{:.2}-{:.2}", row.spread[0], row.spread[1]);
        text += &format!(
            "\n{:<19}{baseline:>11}{ours:>11}{:>8.3}{spread:>13}{:>8}",
            row.name, row.ratio, row.limit
        );
        text += if row.holds { "  holds " } else { "  MISSES" };
        text.extend(row.tch.map(|ratio| format!("  tch {ratio:.2}")));
        text.extend(
            row.installed_pontoon.map(|is| if is { "  installed pontoon" } else { "  no installed pontoon" }),
        );
        text.extend(row.program_bytes.map(|[ours, tch]| format!("  program {ours} bytes, tch's {tch}")));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_the_median_of_each_rounds_own() {
        // The ratio of the medians would be 1.5.
        let row = Row::new("row", &[(1.0, 3.0), (2.0, 2.0), (10.0, 20.0)]).against(1.9);
        assert_eq!((row.ratio, row.spread, row.holds), (2.0, [1.0, 3.0], false));
        assert_eq!((row.baseline_seconds, row.seconds), (2.0, 3.0));
    }
}
