use pontoon_fixtures::multiple_inheritance_and_covariance::stage::*;

use crate::transcript::bit;

fn main() -> pontoon::Result<()> {
    let mut spot = Spotlight::new(5)?;
    spot.as_Motor_mut().speed_up(10)?;
    let (labelled, lamp, motor) = (spot.as_Labelled(), spot.as_Lamp(), spot.as_Motor());
    say!("ids {} {} watts {} rpm {}", labelled.id()?, lamp.id()?, lamp.watts()?, motor.rpm()?);
    say!("argument {} null {}", rpm_or_zero(Some(spot.as_ref()))?, rpm_or_zero(None)?);

    let twin = spot.duplicate()?.unwrap();
    let as_motor = motor.duplicate()?.unwrap();
    say!("copies {} {} live {}", twin.beam()?, as_motor.rpm()?, Spotlight::live()?);
    let down = as_motor.downcast_ref::<Spotlight>().unwrap();
    say!("down {} across {}", down.beam()?, down.as_Lamp().watts()?);
    let other = Motor::new()?.duplicate()?.unwrap();
    say!("plain is a spotlight {}", bit(other.downcast::<Spotlight>().is_ok()));
    drop((twin, as_motor));
    say!("live {}", Spotlight::live()?);
    Ok(())
}

twin!();
