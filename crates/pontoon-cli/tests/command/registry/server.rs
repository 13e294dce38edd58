//! A registry on loopback that cargo can publish to. It starts with the crates that the workspace depends on.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tiny_http::{Method, Response, Server};

/// The most that the public registry takes.
const LARGEST_CRATE: usize = 10 << 20;

#[derive(Default)]
struct Registry {
    /// A line for each version, by the crate's name in lower case.
    index: HashMap<String, String>,
    /// By `NAME/VERSION`.
    files: HashMap<String, Vec<u8>>,
}

/// Serves until the tests end, and returns its address. `packages` are those of `cargo metadata`.
pub fn serve(packages: &[Value]) -> String {
    let mut registry = Registry::default();
    packages.iter().filter(|it| it["source"].is_string()).for_each(|it| registry.add_downloaded(it));
    let server = Server::http("127.0.0.1:0").unwrap();
    let address = format!("http://{}", server.server_addr());
    let settings = json!({ "dl": format!("{address}/files/{{crate}}/{{version}}"), "api": address });
    std::thread::spawn(move || {
        for mut request in server.incoming_requests() {
            let mut body = Vec::new();
            request.as_reader().read_to_end(&mut body).unwrap();
            let answer = match (request.method(), request.url()) {
                (Method::Put, _) => Some(registry.publish(&body).to_string().into()),
                (_, "/index/config.json") => Some(settings.to_string().into()),
                (_, path) => registry.get(path),
            };
            let status = if answer.is_some() { 200 } else { 404 };
            _ = request.respond(Response::from_data(answer.unwrap_or_default()).with_status_code(status));
        }
    });
    address
}

impl Registry {
    fn get(&self, path: &str) -> Option<Vec<u8>> {
        match path.strip_prefix("/files/") {
            Some(release) => self.files.get(release).cloned(),
            None => Some(self.index.get(path.rsplit('/').next()?)?.clone().into()),
        }
    }

    fn add_downloaded(&mut self, package: &Value) {
        let unpacked = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        let file = unpacked.to_str().unwrap().replace("/registry/src/", "/registry/cache/") + ".crate";
        let dependencies = listed(&package["dependencies"], ["rename", "req", "uses_default_features"]);
        self.add(package, &package["version"], dependencies, fs::read(file).unwrap());
    }

    /// The body is a description and then the file, each after its length.
    fn publish(&mut self, body: &[u8]) -> Value {
        let (length, rest) = body.split_first_chunk().unwrap();
        let (description, rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
        let (package, file): (Value, _) = (serde_json::from_slice(description).unwrap(), &rest[4..]);
        if file.len() > LARGEST_CRATE || package["description"].is_null() || package["license"].is_null() {
            return json!({ "errors": [{ "detail": "it is too large, or lacks a description or a licence" }] });
        }
        let dependencies =
            listed(&package["deps"], ["explicit_name_in_toml", "version_req", "default_features"]);
        self.add(&package, &package["vers"], dependencies, file.to_vec());
        json!({})
    }

    fn add(&mut self, package: &Value, version: &Value, dependencies: Vec<Value>, file: Vec<u8>) {
        let entry = json!({
            "name": package["name"], "vers": version, "deps": dependencies, "links": package["links"],
            "features": {}, "features2": package["features"], "v": 2, "yanked": false,
            "cksum": format!("{:x}", Sha256::digest(&file)),
        });
        let name = package["name"].as_str().unwrap();
        *self.index.entry(name.to_lowercase()).or_default() += &format!("{entry}\n");
        self.files.insert(format!("{name}/{}", version.as_str().unwrap()), file);
    }
}

/// Dependencies as the index has them. Cargo spells three of their keys in another way each time.
fn listed(dependencies: &Value, [renamed, versions, has_defaults]: [&str; 3]) -> Vec<Value> {
    let entry = |it: &Value| {
        let (name, package) =
            if it[renamed].is_null() { (&it["name"], None) } else { (&it[renamed], Some(&it["name"])) };
        json!({
            "name": name, "package": package,
            "req": it[versions], "features": it["features"], "default_features": it[has_defaults],
            "optional": it["optional"], "target": it["target"], "kind": it["kind"],
        })
    };
    dependencies.as_array().unwrap().iter().map(entry).collect()
}
