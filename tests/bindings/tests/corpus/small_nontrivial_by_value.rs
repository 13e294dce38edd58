use pontoon_fixtures::small_nontrivial_by_value::cloak::*;

fn main() -> pontoon::Result<()> {
    say!("made {} {} {}", peg_for(11)?.number, tag_for(22)?.number, stub_for(33)?.number());
    {
        let first = issue(2)?;
        let second = first.next(5)?;
        say!("tickets {} {} outstanding {}", first.number()?, second.number()?, Ticket::outstanding()?);
        let code = redeem(peg_for(1)?, second.clone(), tag_for(3)?, stub_for(4)?)?;
        say!("code {code} outstanding {}", Ticket::outstanding()?);
    }
    say!("outstanding {}", Ticket::outstanding()?);
    Ok(())
}

twin!();
