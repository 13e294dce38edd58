//! `peer-bindgen HEADER OUTPUT`: bindgen with its default options.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [header, output] = <[String; 2]>::try_from(Vec::from_iter(std::env::args().skip(1)))
        .map_err(|_| "usage: peer-bindgen HEADER OUTPUT")?;
    Ok(bindgen::builder().header(header).generate()?.write_to_file(output)?)
}
