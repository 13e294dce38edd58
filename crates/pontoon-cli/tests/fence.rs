//! The `malloc` of an audit's harness. Its other files are here for rustfmt and clippy.

#[path = "../src/audit/harness"]
#[allow(dead_code)]
mod harness {
    pub mod arguments;
    pub mod fence;
    pub mod server;
}

use std::hint::black_box;

type Deed = unsafe fn(*mut u8);

/// The signal that ends a process which does this with a block of 40 bytes, or 0.
fn signal_after(is_before: bool, deed: Deed) -> i32 {
    let mut status = 0;
    // SAFETY: only the child misuses memory, and it ends at once.
    unsafe {
        if libc::fork() == 0 {
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            harness::fence::raise(is_before);
            deed(black_box(libc::malloc(40).cast()));
            libc::_exit(0);
        }
        libc::wait(&mut status);
    }
    libc::WTERMSIG(status) + libc::WEXITSTATUS(status)
}

#[test]
fn each_misuse_of_a_block_ends_the_process() {
    // SAFETY: the first is sound, and the others are meant to be caught.
    let deeds: [(bool, Deed, i32); 6] = unsafe {
        [
            (
                false,
                |block| {
                    block.write_bytes(7, 40);
                    let grown = libc::realloc(block.cast(), 9000);
                    assert!(
                        grown.cast::<u8>().add(39).read() == 7 && libc::malloc_usable_size(grown) == 9000
                    );
                    libc::free(grown);
                },
                0,
            ),
            (false, |block| _ = block.add(48).read_volatile(), libc::SIGSEGV),
            (true, |block| _ = block.sub(1).read_volatile(), libc::SIGSEGV),
            (
                false,
                |block| {
                    block.add(40).write_volatile(0);
                    libc::free(block.cast())
                },
                libc::SIGABRT,
            ),
            (
                false,
                |block| {
                    libc::free(block.cast());
                    block.read_volatile();
                },
                libc::SIGSEGV,
            ),
            (
                false,
                |block| {
                    libc::free(block.cast());
                    libc::free(black_box(block).cast())
                },
                libc::SIGABRT,
            ),
        ]
    };
    assert_eq!(
        deeds.map(|(is_before, deed, _)| signal_after(is_before, deed)),
        deeds.map(|(.., signal)| signal)
    );
}
