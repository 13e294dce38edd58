#![forbid(unsafe_code)]

use case::mill;

fn main() -> case::pontoon::Result<()> {
    let mut count = mill::counter()?;
    count.op_call()?;
    let greeting = mill::greeter("owl")?.op_call("hello")?;
    println!("{} {greeting} {}", mill::divide(7, 2)?.remainder, count.op_call()?);
    let sack = mill::Sack::new()?;
    println!("{} {} {}", sack.measure()?.op_call()?, sack.tag()?.text()?, mill::split(2.5)?.rest);
    Ok(())
}
