//! What `pontoon bind --used-by` costs for a small job in a large library.

use std::fs;

use super::process::{command, cost, folder, remove};
use crate::step::{Result, workspace};

const JOBS: [&str; 3] = ["libraries/eigen", "jobs/json", "libraries/opencv"];
const PACKAGES: [&str; 4] =
    ["libeigen3-dev", "nlohmann-json3-dev", "libopencv-imgcodecs-dev", "libopencv-imgproc-dev"];
const MOST_SECONDS: f64 = 60.0;
const MOST_MEGABYTES: u64 = 1500;

const MANIFEST: &str =
    "[package]\nname = 'job'\nedition = '2024'\n[workspace]\n[dependencies]\ncase = { path = 'case' }\n";

pub fn run() -> Result {
    crate::setup::libclang()?;
    crate::apt::install(&PACKAGES)?;
    println!("{:<20}{:>8}{:>10}", "job", "CPU s", "peak MB");
    for job in JOBS {
        let (case, user) = (workspace().join("crates/pontoon-cli/tests").join(job), folder("job"));
        remove(&user)?;
        fs::create_dir_all(user.join("src"))?;
        fs::write(user.join("Cargo.toml"), MANIFEST)?;
        fs::copy(case.join("twin.rs"), user.join("src/main.rs"))?;
        let arguments = fs::read_to_string(case.join("bind.txt"))?.replace("{crate}", ".").replace('\'', "");
        let mut bind = command()?;
        bind.args(["bind", "--name", "case", "--out", "case"]).args(arguments.split_whitespace());
        let cost = cost(bind.current_dir(&user).env_remove("CARGO_TARGET_DIR"))?;
        let megabytes = cost.peak_bytes / 1_000_000;
        let holds = cost.seconds < MOST_SECONDS && megabytes < MOST_MEGABYTES;
        println!("{job:<20}{:>8.1}{megabytes:>10}  {}", cost.seconds, if holds { "holds" } else { "MISSES" });
    }
    Ok(())
}
