//! How the cost of `pontoon bind` grows with its headers.

use std::fs::{self, DirEntry};
use std::ops::Range;
use std::path::Path;

use super::process::{bind, cost, folder, remove};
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

/// Ten times the size may give this many times the code, the time and the memory.
const MOST_GROWTH: f64 = 15.0;

/// A header of some size, and the preset's line for it.
type Shape = fn(usize) -> (String, String);

const KINDS: [(&str, Shape, &[usize]); 5] = [
    ("declarations", declarations, &[1_000, 10_000, 100_000]),
    ("depth", depth, &[20, 200]),
    ("overloads", overloads, &[50, 500]),
    ("defaults", defaults, &[20, 200]),
    ("instantiations", instantiations, &[50, 500]),
];

fn repeated(text: &str, numbers: Range<usize>) -> String {
    numbers
        .map(|at| text.replace('@', &at.to_string()).replace('^', &at.saturating_sub(1).to_string()))
        .collect()
}

fn declarations(count: usize) -> (String, String) {
    (repeated(TEN, 0..count / 10), String::new())
}

fn depth(count: usize) -> (String, String) {
    let class = "struct C@ : C^ { int id() const override { return @; } virtual int own@() { return n@; } int n@; };\n";
    (
        "struct C0 { virtual ~C0() {} virtual int id() const { return 0; } };\n".to_owned()
            + &repeated(class, 1..count),
        String::new(),
    )
}

fn overloads(count: usize) -> (String, String) {
    (
        repeated("struct T@ { int n; };\ninline int weigh(const T@ &it) { return it.n; }\n", 0..count),
        String::new(),
    )
}

fn defaults(count: usize) -> (String, String) {
    let function =
        format!("inline int sum#(int first{}) {{ return first; }}\n", repeated(", int p@ = @", 0..count));
    ((0..10).map(|at| function.replace('#', &at.to_string())).collect(), String::new())
}

fn instantiations(count: usize) -> (String, String) {
    let header = "template <int N> struct Box { int get() const { return N; } std::string name; };\n";
    (header.to_owned(), format!("instantiate = [{}]", repeated("'Box<@>', ", 0..count)))
}

/// The bytes of Rust and C++ in the crate.
fn code_size(folder: &Path) -> Result<u64> {
    let size = |entry: std::io::Result<DirEntry>| match entry?.path() {
        path if path.is_dir() => code_size(&path),
        path if path.extension().is_some_and(|it| it == "rs" || it == "cpp") => Ok(path.metadata()?.len()),
        _ => Ok(0),
    };
    folder.read_dir()?.map(size).sum()
}

/// With no `names`, of every kind.
pub fn run(names: &[String]) -> Result {
    if let Some(unknown) = names.iter().find(|name| KINDS.iter().all(|kind| kind.0 != *name)) {
        return Err(
            format!("there is no kind `{unknown}`. The kinds: {}", KINDS.map(|it| it.0).join(", ")).into()
        );
    }
    crate::setup::libclang()?;
    let mut table = format!("{:<15}{:>8}{:>10}{:>8}{:>9}", "", "size", "code kB", "CPU s", "peak MB");
    for (name, shape, sizes) in
        KINDS.iter().filter(|kind| names.is_empty() || names.iter().any(|it| it == kind.0))
    {
        let mut last = None;
        for size in *sizes {
            let figures @ [code, seconds, peak] = measure(shape(*size))?;
            table += &format!("\n{name:<15}{size:>8}{:>10.0}{seconds:>8.1}{:>9.0}", code / 1e3, peak / 1e6);
            if let Some(last) = last.replace(figures) {
                let growth: [f64; 3] = std::array::from_fn(|at| figures[at] / last[at]);
                let verdict = if growth.iter().all(|it| *it <= MOST_GROWTH) { "holds" } else { "MISSES" };
                table += &format!("  times {growth:.1?}: {verdict}");
            }
        }
    }
    println!("{table}");
    Ok(())
}

/// The size of the code, the CPU seconds and the peak memory.
fn measure((header, rule): (String, String)) -> Result<[f64; 3]> {
    let sources = folder("scaling");
    remove(&sources)?;
    fs::create_dir_all(&sources)?;
    fs::write(sources.join("scaling.hpp"), format!("#include <string>\n{header}"))?;
    fs::write(sources.join("pontoon.toml"), format!("version = 1\nname = 'scaling'\n{rule}"))?;
    let cost = cost(bind(&sources.join("scaling.hpp"))?.arg("--preset").arg(sources))?;
    Ok([code_size(&folder("bound"))? as f64, cost.seconds, cost.peak_bytes as f64])
}
