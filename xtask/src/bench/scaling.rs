//! How the cost of `pontoon bind` grows with the number of declarations.

use super::process::{bind, cost, folder};
use crate::step::Result;

/// Ten declarations of the usual kinds, which refer to each other. `@` stands for a number.
const TEN: &str = "
#define LIMIT_@ @
enum class Mode@ { on, off };
struct Size@ { int width; };
class Shape@ {
public:
    explicit Shape@(Size@ size) : size_(size) {}
    int area(int scale = 1) const { return size_.width * scale; }
    std::string name(Mode@ mode) const { return mode == Mode@::on ? \"on\" : \"off\"; }
private:
    Size@ size_;
};
inline int measure@(const Shape@ &shape) { return shape.area(); }
inline int measure@(Size@ size) { return size.width; }
";

pub fn run() -> Result {
    crate::setup()?;
    std::fs::create_dir_all(folder(""))?;
    println!("{:>12}{:>10}{:>14}{:>10}", "declarations", "CPU s", "ms for each", "peak MB");
    for count in [1_000, 10_000, 100_000] {
        let groups = (0..count / 10).map(|at| TEN.replace('@', &at.to_string()));
        let header = folder("scaling.hpp");
        std::fs::write(&header, "#include <string>\n".to_owned() + &groups.collect::<String>())?;
        let cost = cost(&mut bind(&header)?)?;
        let (each, megabytes) = (cost.seconds * 1e3 / f64::from(count), cost.peak_bytes / 1_000_000);
        println!("{count:>12}{:>10.1}{each:>14.2}{megabytes:>10}", cost.seconds);
    }
    Ok(())
}
