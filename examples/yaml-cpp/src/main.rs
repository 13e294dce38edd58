//! Reads YAML through yaml-cpp's `as<T>`, and gets its exceptions as `Result`s.

mod bindings {
    pontoon::include_bindings!();
}

use std::collections::BTreeMap;

use bindings::YAML;
use pontoon::BString;

const SERVICE: &str = "
name: ferry
public: true
load: 0.75
ports: [80, 443]
stops: [pier, island]
fares: {adult: 9, child: 4}
";

fn main() -> pontoon::Result<()> {
    let service = YAML::Load(SERVICE)?;
    println!("name   {}", service.get("name")?.r#as::<BString>()?);
    println!("public {}", service.get("public")?.r#as::<bool>()?);
    println!("load   {}", service.get("load")?.r#as::<f64>()?);
    println!("port   {}", service.get("ports")?.get(1)?.r#as::<i32>()?);
    println!("stops  {:?}", service.get("stops")?.r#as::<Vec<BString>>()?);
    println!("fares  {:?}", service.get("fares")?.r#as::<BTreeMap<BString, i32>>()?);

    if let Err(error) = service.get("name")?.r#as::<i32>() {
        println!("{error}");
    }
    if let Err(error) = YAML::Load("stops:\n  - pier\n  - [island") {
        let parse_error = error.exception().and_then(|thrown| thrown.downcast_ref::<YAML::ParserException>());
        println!("{:?}", parse_error.map(|it| it.msg()));
    }
    Ok(())
}
