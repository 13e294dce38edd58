//! Prints the outline of an XML file, from an `XMLVisitor` written in Rust.

mod bindings {
    pontoon::include_bindings!();
}

use std::cell::Cell;
use std::error::Error;
use std::ffi::{CStr, CString};

use bindings::tinyxml2::{
    XML_SUCCESS, XMLAttribute, XMLDocument, XMLElement, XMLText, XMLVisitor, XMLVisitorImpl,
    XMLVisitorSubclass,
};

#[derive(Default)]
struct Outline {
    depth: Cell<usize>,
    elements: Cell<usize>,
}

impl Outline {
    fn print(&self, line: &str) {
        println!("{}{line}", "  ".repeat(self.depth.get()));
    }
}

impl XMLVisitorImpl for Outline {
    fn VisitEnter_XMLElement(
        &self,
        _: &mut XMLVisitorSubclass,
        element: &XMLElement,
        first: Option<&XMLAttribute>,
    ) -> bool {
        let attributes = std::iter::successors(first, |attribute| attribute.Next());
        let attributes: String =
            attributes.map(|it| format!(" {}={}", text(it.Name()), text(it.Value()))).collect();
        self.print(&format!("{}{attributes}", text(element.Name())));
        self.depth.update(|depth| depth + 1);
        self.elements.update(|count| count + 1);
        true
    }

    fn VisitExit_XMLElement(&self, _: &mut XMLVisitorSubclass, _: &XMLElement) -> bool {
        self.depth.update(|depth| depth - 1);
        true
    }

    fn Visit_XMLText(&self, _: &mut XMLVisitorSubclass, content: &XMLText) -> bool {
        self.print(&format!("{:?}", text(content.Value())));
        true
    }
}

fn text(from_cpp: Option<&CStr>) -> String {
    from_cpp.unwrap_or_default().to_string_lossy().into_owned()
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/menu.xml").into());
    let mut document = XMLDocument::new()?;
    if document.LoadFile(&CString::new(path)?)? != XML_SUCCESS {
        return Err(text(document.ErrorStr()).into());
    }

    let mut outline = XMLVisitor::implement(Outline::default())?;
    document.Accept(&mut outline)?;
    println!("{} elements", outline.implementation().elements.get());
    Ok(())
}
