//! A round trip of a message, in the classes that `protoc` generates for C++.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod bindings {
    pontoon::include_bindings!();
}

use bindings::harbour::Manifest;

fn main() -> pontoon::Result<()> {
    let mut manifest = Manifest::new()?;
    manifest.set_ship("Kittiwake")?;
    manifest.set_kind(Manifest::BULK)?;
    for (name, tons) in [("tea", 12), ("salt", 300)] {
        let cargo = manifest.add_cargo()?.expect("protobuf gives the new element");
        cargo.set_name(name)?;
        cargo.set_tons(tons)?;
    }
    let bytes = manifest.SerializeAsString()?;
    println!("{:02x?}", &bytes[..]);

    let mut received = Manifest::new()?;
    assert!(received.ParseFromString(&bytes)?);
    println!("{}, in bulk: {}", received.ship()?, received.kind()? == Manifest::BULK);
    for cargo in received.cargo()? {
        println!("{} tons of {}", cargo.tons()?, cargo.name()?);
    }
    println!("cut short, it parses: {}", received.ParseFromString(&bytes[..5])?);
    Ok(())
}
