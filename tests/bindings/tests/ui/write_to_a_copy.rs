use pontoon_fixtures::shared_parts::scene::{Light, WidgetSubclass};

fn write(light: &Light) -> pontoon::Result<()> {
    light.style().widen(1)?;
    light.hover()?.widen(1)?;
    light.anchor()?.x = 1;
    light.position().x = 1;
    light.layers().push(3);
    light.margins()[0] = 5;
    light.pivot().unwrap().x = 1;
    light.label().push(b'!');
    light.direction().x = 1;
    light.as_Placed().origin().x = 1;
    Ok(())
}

fn lend(widget: &WidgetSubclass) {
    _ = widget.style();
}

fn main() {
    _ = (write, lend);
}
