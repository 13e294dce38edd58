//! The parts of a `shared` object, which Rust cannot borrow. `ui/` has the writes that must not compile.

use pontoon::Result;
use pontoon_fixtures::shared_parts::scene::*;

#[test]
fn what_cpp_could_write_to_is_read_through_a_snapshot() -> Result<()> {
    let node = Node::new()?;
    // SAFETY: nothing else uses the node while either reference lives.
    unsafe { (node.style_mut().widen(3)?, node.hover_mut()?.widen(5)?) };
    assert_eq!((node.style().width()?, node.hover()?.width()?), (4, 6));
    assert_eq!((node.position().y, node.anchor()?.x, node.pivot().map(|pivot| pivot.x)), (2, 8, Some(3)));
    assert_eq!(node.margins(), [3, 4]);
    assert_eq!(node.label(), "root");
    assert_eq!(Vec::from_iter(node.layers()), [1, 2]);
    assert_eq!(Vec::from_iter(&node.layers()), [&1, &2]);
    Ok(())
}

#[test]
fn a_snapshot_gives_up_its_copy() -> Result<()> {
    let mut node = Node::new()?;
    let mut style = node.style().into_inner();
    style.widen(2)?;
    assert_eq!(node.style().width()?, 1);
    assert_eq!(node.set_style(style).style().width()?, 3);
    Ok(())
}

#[test]
fn a_handle_and_what_is_const_in_cpp_come_as_they_are() -> Result<()> {
    let node = Node::new()?;
    let (texture, centre): (pontoon::Owned<Texture>, Point) = (node.texture(), node.centre()?);
    texture.paint(7)?;
    assert_eq!((node.texture().shade()?, centre.x), (7, 8));
    Ok(())
}

#[test]
fn what_a_copy_cannot_stand_for_is_lent() -> Result<()> {
    let node = Node::new()?;
    // SAFETY: nothing else changes the node while these live.
    let (shape, frames, widget): (&Shape, &Counter, &Widget) =
        unsafe { (node.shape()?, node.frames(), node.widget()) };
    assert_eq!((shape.corners()?, frames.bump()?), (4, 1));
    widget.clear()?;
    // SAFETY: as above.
    let (frames, widget) = unsafe { (node.frames(), node.widget()) };
    assert_eq!((frames.bump()?, widget.sizes()?), (2, vec![]));
    Ok(())
}

#[test]
fn a_base_and_a_derived_class_lend_nothing_that_the_shared_one_frees() -> Result<()> {
    let light = Light::new()?;
    let (items, rays, origin) = (light.items()?, light.rays()?, light.as_Placed().origin());
    light.grow()?;
    assert_eq!((items, rays, origin.x), (vec![1, 2, 3], vec![1, 2, 3], 5));
    assert_eq!(light.as_Placed().origin().x, 6);
    Ok(())
}

#[test]
fn a_plain_base_that_changes_under_a_borrow_is_read_by_accessors() -> Result<()> {
    let counter = Counter::new()?;
    let tally = counter.as_Tally();
    counter.bump()?;
    assert_eq!(tally.count(), 1);
    Ok(())
}

#[test]
fn an_exclusive_borrow_still_reaches_a_relative_and_its_fields() -> Result<()> {
    let mut light = Light::new()?;
    light.direction_mut().x = 4;
    light.shrink()?.shrink()?;
    assert_eq!((light.direction().x, light.items()?), (4, vec![1]));
    Ok(())
}
