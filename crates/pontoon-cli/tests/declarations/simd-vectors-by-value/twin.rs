use case::*;

fn main() {
    println!("wrapped {:.1}", quad_first(quad_splat(2.0), 0.5));
    println!("view {:.1}", quad_count().f()[3]);
    let b = body_at(1.0);
    // SAFETY: it points at a body.
    println!("body {} {} {:.1}", size_of_val(&b), align_of::<body>(), unsafe { body_moment(&b) });
    let mut v = quad_add(quad_ramp(1.0), b.place);
    // SAFETY: it points at a vector.
    unsafe { quad_double(&mut v) };
    println!("sum {:.1}", quad_sum(v));
    let swapped = lanes_swap([1, 2].into());
    println!("swap {} {}", swapped.0[0], swapped.0[1]);
}
