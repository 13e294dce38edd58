#![forbid(unsafe_code)]

use case::z3;

fn main() -> case::pontoon::Result<()> {
    let context = z3::context::new()?;
    let terms = vec![context.int_const(c"x")?, context.int_const(c"y")?];
    let (x, y) = (&terms[0], &terms[1]);
    let mut solver = z3::solver::new(&context)?;
    solver.add(&z3::op_eq(&(x + y), &context.int_val(10)?)?)?;
    solver.add(&z3::op_eq(&(x - y), &context.int_val(4)?)?)?;
    println!("{}", u8::from(solver.check()? == z3::sat));

    let model = solver.get_model()?;
    for term in &terms {
        println!("{} = {}", term.to_string()?, model.eval(term)?.to_string()?);
    }
    solver.add(&z3::op_lt(x, y)?)?;
    println!("{}", u8::from(solver.check()? == z3::sat));
    Ok(())
}
