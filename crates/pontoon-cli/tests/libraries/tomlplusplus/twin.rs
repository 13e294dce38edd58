#![forbid(unsafe_code)]

use case::toml;

fn main() -> case::pontoon::Result<()> {
    let mut table = toml::parse("[library]\nname = 'toml++'\nauthors = ['Mark']\n[dependencies]\ncpp = 17\n")?;
    let name = table.op_index("library").op_index("name").value_or("")?;
    let cpp = table.op_index("dependencies").op_index("cpp").value::<i64>()?;
    println!("{name} {}", cpp.unwrap());
    table.insert_or_assign("answer", 42)?;
    println!("{table}");
    Ok(())
}
