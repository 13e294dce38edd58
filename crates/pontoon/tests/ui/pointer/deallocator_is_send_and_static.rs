use pontoon::Deallocator;

fn tied_to_a_thread<T: 'static>(local: T) {
    Deallocator::closure(move |_| drop(local));
}

fn borrowing(flag: &mut bool) {
    Deallocator::closure(move |_| *flag = true);
}

fn main() {}
