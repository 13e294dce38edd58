use pontoon_fixtures::packed_and_over_aligned::*;

macro_rules! layouts {
    ($($record:ty),*) => {$(
        say!("{} size {} align {}", stringify!($record), size_of::<$record>(), align_of::<$record>());
    )*};
}

fn main() {
    layouts!(crc_word, wire_frame, wire_ack, wire_rate, hot_counter);

    let mut f = frame_make(70000, 5000000000);
    say!("version {} crc {} length {}", f.version(), f.crc().bits, f.length());
    f.set_crc(*crc_word::default().set_bits(11));
    say!("digest {}", frame_digest(f));

    let acks = [(1, 1000, 2), (3, 20000, 4), (5, 300000, 6)].map(|(code, sequence, window)| {
        *wire_ack::default().set_code(code).set_sequence(sequence).set_window(window)
    });
    say!("acks {}", ack_sum(&acks));
    say!("rate {:.1}", rate_per_minute(*wire_rate::default().set_unit(1).set_per_second(2.5)));

    let mut c = *hot_counter::default().set_owner(7).set_hits(100);
    say!("aligned {} hits {}", counter_bump(&mut c), c.hits);
}

twin!();
