// error[E0505]
#![forbid(unsafe_code)]

fn main() -> case::pontoon::Result<()> {
    let context = case::z3::context::new()?;
    let term = context.int_const(c"x")?.simplify()?;
    drop(context);
    drop(term);
    Ok(())
}
