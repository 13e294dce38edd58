use pontoon_fixtures::bit_vectors_and_nested_containers::cinema::*;

use crate::transcript::bit;

fn main() -> pontoon::Result<()> {
    let mut row = every_third(70)?;
    say!("seats {} taken {} last {} {}", row.len(), taken(&row)?, bit(row[68]), bit(row[69]));
    invert(&mut row)?;
    row[69] = true;
    say!("taken {}", taken(&row)?);

    let mut rows = staircase(4)?;
    rows[1].push(5);
    let totals: Vec<_> = row_totals(&rows)?.iter().map(i32::to_string).collect();
    say!("first row {} totals {}", rows[0].len(), totals.join(" "));
    for (price, area) in prices()? {
        say!("{price} {area}");
    }

    let mut hall = Hall::new()?;
    hall.plan()?.push(every_third(4)?);
    hall.plan()?.push(vec![false; 3]);
    hall.plan()?[1].set(2, true);
    hall.showings_mut().insert("sun".into(), vec!["western".into(), "cartoon".into()]);
    hall.showings_mut().entry("mon".into()).or_default();
    say!("booked {} programme {}", hall.booked()?, hall.programme()?);
    Ok(())
}

twin!();
