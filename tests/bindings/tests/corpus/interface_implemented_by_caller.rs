use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use pontoon::{BStr, BString, Owned, Result};
use pontoon_fixtures::interface_implemented_by_caller::quiz::*;

struct Contestant {
    is_bold: bool,
    seat: i32,
    answers: AtomicI32,
}

impl PlayerImpl for Contestant {
    fn name(&self, _: &PlayerSubclass) -> BString {
        if self.is_bold { "bold" } else { "careful" }.into()
    }

    fn answer(&self, _: &mut PlayerSubclass, number: i32) -> i32 {
        self.answers.fetch_add(1, Relaxed);
        number * number
    }

    fn answer_word(&self, _: &mut PlayerSubclass, word: &BStr, sure: &mut bool) -> i32 {
        self.answers.fetch_add(1, Relaxed);
        *sure = true;
        word.len() as i32
    }

    fn bonus(&self, base: &mut PlayerSubclass, streak: i32) -> i32 {
        base.bonus(streak).unwrap() + if self.is_bold { 100 } else { 0 }
    }

    fn wager(&self, _: &mut PlayerSubclass) -> i32 {
        self.answers.load(Relaxed) * 10
    }
}

impl Drop for Contestant {
    fn drop(&mut self) {
        say!("seat {} leaves after {:?} answers", self.seat, self.answers);
    }
}

fn player(seat: i32, is_bold: bool) -> Result<Owned<Player>> {
    Ok(Player::implement(Contestant { is_bold, seat, answers: 0.into() }, seat)?.upcast())
}

fn main() -> Result<()> {
    let mut host = Host::new()?;
    host.admit(player(1, false)?)?;
    say!("{}", host.play()?);
    host.admit(player(2, true)?)?;
    say!("{}", host.play()?);
    host.dismiss()?;
    say!("{}", host.play()?);
    Ok(())
}

twin!();
