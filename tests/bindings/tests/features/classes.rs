use pontoon::{BString, Owned, Result};
use pontoon_fixtures::classes::shop::*;

use crate::support::{panic_of, thrown};

#[test]
fn converting_constructors_widen_parameters() -> Result<()> {
    let name = Name::new("Ada")?;
    assert_eq!([greet(&name)?, greet("Bo")?, greet(7)?], ["hello Ada", "hello Bo", "hello #7"]);
    assert_eq!([consume(name)?, consume("Bo")?, consume(7)?], ["Ada", "Bo", "#7"]);
    assert_eq!([with_tax(100)?, with_tax(2.0)?, with_tax(Price::new(10)?)?], [110, 220, 11]);
    assert_eq!(panic_of(|| Owned::<Name>::from(-1)), "std::range_error: negative");
    Ok(())
}

#[test]
fn operators_and_display() -> Result<()> {
    let (mut a, b) = (Name::new("a")?, Name::new("b")?);
    assert!(a < b && a != b && a == a.clone() && b >= a);
    assert_eq!((&a + &b).to_string(), "<ab>");
    a += &b;
    assert_eq!(format!("{a:>6} {}", Price::new(5)?), "  <ab> 5c");
    Ok(())
}

#[test]
fn indexing_and_iterating() -> Result<()> {
    let mut basket = Owned::<Basket>::default();
    assert_eq!(basket.iter().next(), None);
    (1..=3).try_for_each(|item| basket.add(item))?;
    basket[0] = 5;
    basket.iter_mut().for_each(|item| *item *= 2);
    assert_eq!((&basket).into_iter().copied().collect::<Vec<_>>(), [10, 4, 6]);
    assert!(panic_of(|| basket[3]).starts_with("std::out_of_range"));
    Ok(())
}

#[test]
fn a_range_may_make_its_elements_and_throw() -> Result<()> {
    assert_eq!(Countdown::new(3)?.iter().collect::<Vec<_>>(), ["3", "2", "1"]);
    let countdown = Countdown::new(14)?;
    let mut steps = countdown.iter();
    assert_eq!(steps.next().unwrap(), "14");
    assert_eq!(panic_of(|| steps.next()), "std::runtime_error: unlucky");
    assert_eq!(steps.next(), None);
    Ok(())
}

#[test]
fn a_virtual_base_is_one_object() -> Result<()> {
    let mut copier = Copier::new()?;
    copier.as_Printer_mut().set_serial(8);
    assert_eq!((copier.as_Scanner().serial(), copier.dpi(), copier.as_Printer().pages()), (8, 300, 20));
    assert_eq!(kind_of(&copier)?, "copier");

    let device: Owned<Device> = copier.upcast();
    assert_eq!(device.downcast_ref::<Printer>().unwrap().pages(), 20);
    assert_eq!(device.downcast::<Scanner>().unwrap().dpi(), 300);
    assert!(Scanner::new()?.as_Device().downcast_ref::<Printer>().is_none());
    Ok(())
}

#[test]
fn rust_overrides_a_method_of_a_virtual_base() -> Result<()> {
    struct Colour;
    impl CopierImpl for Colour {
        fn kind(&self, base: &CopierSubclass) -> BString {
            format!("colour {}", base.kind().unwrap()).into()
        }
    }
    let copier = Copier::implement(Colour)?;
    assert_eq!(kind_of(&copier)?, "colour copier");
    Ok(())
}

#[test]
fn using_declarations_bring_names_in() -> Result<()> {
    let mut till = Till::new(10)?;
    assert_eq!((till.add(1)?, till.add_times(2, 3)?, till.peek()?), (11, 17, 17));
    assert_eq!((opening_hour()?, closing_hour()?, Sign::default().watts), (9, 17, 5));
    Ok(())
}

#[test]
fn a_class_allocates_its_own_objects() -> Result<()> {
    let made = [Pooled::new(false)?, make_pooled()?];
    let copy = made[0].clone();
    assert_eq!(thrown(Pooled::new(true)), "std::runtime_error: no");
    assert_eq!((Pooled::taken(), Pooled::given()), (4, 1));
    drop((made, copy));
    assert_eq!(Pooled::given(), 4);
    assert_eq!(StackOnly::new(3)?.depth()?, 3);
    Ok(())
}

#[test]
fn objects_stay_aligned_and_in_place() -> Result<()> {
    let aligned = (0..8).map(|_| Aligned::new()).collect::<Result<Vec<_>>>()?;
    assert!(aligned.iter().all(|object| object.misalignment() == 0));
    let (mut a, mut b) = (Anchor::new()?, pass(Anchor::new()?)?);
    std::mem::swap(&mut a, &mut b);
    assert!(a.is_in_place() && b.is_in_place());
    Ok(())
}

#[test]
fn a_throwing_destructor_panics() -> Result<()> {
    let grumpy = Grumpy::new()?;
    assert_eq!(panic_of(|| drop(grumpy)), "std::logic_error: not yet");
    Ok(())
}

#[test]
fn a_function_template_is_one_generic_function() -> Result<()> {
    assert_eq!((twice(4)?, twice(0.25)?, twice(BString::from("ab"))?), (8, 0.5, "abab".into()));
    let mut tag = Tag::new()?;
    tag.set_text("2.5");
    assert_eq!((tag.r#as::<i32>()?, tag.r#as::<f32>()?), (2, 2.5));
    Ok(())
}

#[test]
fn class_templates_as_bases_and_through_aliases() -> Result<()> {
    assert_eq!((Warehouse::new()?.more(1 << 40)?, Stock_short::new().more(-3)?), (1 << 40, -3));
    Ok(())
}

#[test]
fn globals_of_class_type_and_per_thread() {
    assert_eq!(motto(), "open late");
    // SAFETY: no other test uses these variables, and no view outlives a change.
    unsafe {
        lucky_numbers_mut().push(11);
        assert_eq!(lucky_numbers(), [3, 7, 11]);
        set_visitors(2);
        assert_eq!((visitors(), std::thread::spawn(|| visitors()).join().unwrap()), (2, 0));
    }
}
