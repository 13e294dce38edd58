use pontoon_fixtures::strings_with_nul_and_views::telegram::*;

use crate::transcript::bit;

fn show(what: &str, text: &[u8]) {
    let spell =
        |&byte| if matches!(byte, 32..127) { char::from(byte).into() } else { format!("<{byte:02x}>") };
    say!("{what} {} [{}]", text.len(), text.iter().map(spell).collect::<String>());
}

fn main() -> pontoon::Result<()> {
    let mut text = preamble()?;
    show("preamble", &text);
    show("reversed", &reversed(&text)?);
    append_stop(&mut text)?;
    show("appended", &text);
    say!("nuls {}", count_nuls(&text)?);
    show("word", first_word("a\0b rest")?);
    show("longer", &longer("soon", "arriving on the evening train")?);
    show("nothing", nothing()?);
    let form = Form::new("hold the ferry")?;
    show("middle", form.middle(5, 3)?);
    say!("signed {}", bit(form.sender()?.is_some()));
    let units: Vec<_> = widen(preamble()?)?.iter().map(|unit| format!("{unit:04x}")).collect();
    say!("wide {}", units.join(" "));
    Ok(())
}

twin!();
