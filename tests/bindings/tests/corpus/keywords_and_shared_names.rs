use pontoon_fixtures::keywords_and_shared_names as c;

fn main() {
    let r = c::rule {
        r#match: 1,
        match_: 2,
        self_: 3,
        Self_: 4,
        crate_: 5,
        super_: 6,
        r#gen: 7,
        r#async: 8,
        u8: 9,
        __: 1,
    };
    say!("rule {}", c::self_(&r));
    let (ok, g) = c::gauge();
    say!("gauge {ok} {}", g.reading);
    say!("shade {} {} {}", c::shade(c::None), c::shade(c::Some), c::shade(c::Ok));
    say!("worth {:.1}", c::token_worth(c::struct_token { letter: b'e' as _ }, 1.5));
    say!("loops {} {}", c::r#loop(9, 2), c::loop_(3));
    // SAFETY: nothing writes the variable.
    let global = unsafe { c::r#ref };
    say!("len {} ref {global} limit {}", c::drop(c::String { len: 5 }).len, c::LIMIT_SOFT);
}

twin!();
