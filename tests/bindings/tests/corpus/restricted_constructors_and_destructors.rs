use pontoon_fixtures::restricted_constructors_and_destructors::vault::*;

fn main() -> pontoon::Result<()> {
    let open = || Registry::instance()?.adjust(0);
    let drawer = Drawer::open(1234)?.unwrap();
    let lock: &Lockable = &drawer;
    say!("code {} open {}", lock.code()?, open()?);
    {
        let first = Drawer::share(77)?.unwrap();
        let second = first.clone();
        drop(first);
        say!("code {} open {}", second.code()?, open()?);
    }
    say!("open {}", open()?);
    drop(drawer);
    say!("open {}", open()?);
    say!("digits {} keyhole {}", Rules::digits()?, keyhole()?.twice()?);
    Ok(())
}

twin!();
