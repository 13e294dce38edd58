//! A least-squares fit in Eigen: the height of a thrown ball, as a parabola in time.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod bindings {
    pontoon::include_bindings!();
}

use bindings::Eigen::{MatrixXd, VectorXd};

/// Seconds and metres.
const MEASURED: [(f64, f64); 6] =
    [(0.0, 1.52), (0.4, 5.49), (0.8, 7.99), (1.2, 8.81), (1.6, 8.17), (2.0, 5.86)];

fn main() -> pontoon::Result<()> {
    let rows = MEASURED.len() as i32;
    let (mut powers, mut heights) = (MatrixXd::from((rows, 3)), VectorXd::from(rows));
    for (row, (time, height)) in (0..).zip(MEASURED) {
        for power in 0..3 {
            powers[(row, power)] = time.powi(power as i32);
        }
        heights[row] = height;
    }

    let fit = VectorXd::from(powers.colPivHouseholderQr()?.solve(&heights)?);
    println!("thrown from {:.2} m at {:.2} m/s", fit[0], fit[1]);
    println!("gravity {:.2} m/s²", -2.0 * fit[2]);
    println!("residual {:.4} m", (&(&powers * &fit) - &heights).norm()?);
    Ok(())
}
