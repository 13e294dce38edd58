use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

fn main() {
    // SAFETY: each pointer is to a live value, and `gate_init` fills the whole gate.
    unsafe {
        let mut gate: case::gate = std::mem::zeroed();
        case::gate_init(&mut gate, 3);
        println!("size {} lane {} shut {}", size_of_val(&gate), gate.lane(), case::gate_pass(&mut gate) as i32);
        gate.open().store(true, SeqCst);
        println!("open {}", case::gate_pass(&mut gate) as i32);
        (*case::gate_counter(&mut gate)).fetch_add(10, SeqCst);
        println!("passed {} made {}", gate.passed().load(SeqCst), case::gates_made.load(SeqCst));
        println!("bump {}", case::counter_bump(&mut AtomicI32::new(41)));
    }
}
