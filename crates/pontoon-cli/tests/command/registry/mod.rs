//! Pontoon as users get it: published to a registry, and installed from there outside the checkout.

mod server;
mod tutorial;

use std::process::Command;
use std::{env, fs};

use serde_json::Value;

use crate::project::{Project, assert_mentions, succeed, workspace};

/// Each comes after those that it depends on.
const PUBLISHED: [&str; 11] = [
    "pontoon",
    "pontoon-shim",
    "pontoon-host",
    "pontoon-gen",
    "pontoon-build",
    "pontoon-cli",
    "pontoon-cuda",
    "pontoon-nccl",
    "pontoon-opencv",
    "pontoon-torch-derive",
    "pontoon-torch",
];

/// Someone whose cargo knows only the local registry.
struct User {
    project: Project,
}

impl User {
    fn of_a_new_registry() -> Self {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--all-features", "--format-version=1"]).current_dir(workspace());
        let metadata: Value = serde_json::from_str(&succeed(&mut cargo)).unwrap();
        let packages = metadata["packages"].as_array().unwrap();
        let public = packages.iter().filter(|it| it["source"].is_null() && it["publish"].is_null());
        assert_eq!(public.count(), PUBLISHED.len());

        let settings = format!(
            "source.crates-io.replace-with = 'local'\nregistry.default = 'local'\nhttp.multiplexing = false\n\
             registries.local = {{ index = 'sparse+{}/index/', token = 'any' }}\n",
            server::serve(packages)
        );
        let user = Self { project: Project::with(&[("home/config.toml", &settings)]) };
        for name in PUBLISHED {
            let publish = format!(
                "cargo publish --no-verify --allow-dirty --target-dir \"$CARGO_HOME/packed\" -p {name}"
            );
            succeed(user.shell(&publish).current_dir(workspace()));
        }
        user
    }

    fn shell(&self, line: &str) -> Command {
        let (home, mut shell) = (self.project.path("home"), self.project.command("sh", "-c"));
        let path = format!("{}:{}", home.join("bin").display(), env::var("PATH").unwrap());
        shell.arg(line).env("PATH", path).env("CARGO_HOME", home).env_remove("CARGO_TARGET_DIR");
        // Optimising the command would take minutes more.
        shell.envs([("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"), ("CARGO_PROFILE_DEV_DEBUG", "false")]);
        shell.env("CARGO_INCREMENTAL", "0").env("XDG_DATA_HOME", self.project.path("data"));
        shell
    }
}

#[test]
#[ignore = "builds the command again, which takes minutes: `cargo xtask matrix registry` runs it"]
fn the_tutorial_leads_to_a_crate_that_others_can_add() {
    let user = User::of_a_new_registry();
    tutorial::follow(&user);
    assert_mentions(&user.project.read("menu/pugixml/Cargo.toml"), &["pontoon = { version = \"="]);

    let main = r#"fn main() -> pontoon::Result<()> {
        let mut document = pugixml::pugi::xml_document::new()?;
        document.load_string(c"<tea cups='3'/>")?;
        print!("{}", document.child(c"tea")?.attribute(c"cups")?.as_int()?);
        Ok(())
    }"#;
    succeed(&mut user.shell("cargo new other && cd other && cargo add pugixml pontoon"));
    user.project.write("other/src/main.rs", main);
    assert_eq!(succeed(&mut user.shell("cd other && LIBCLANG_PATH=absent cargo run")), "3");
}

#[test]
#[ignore = "generates libtorch again, which takes minutes: `cargo xtask matrix registry` runs it"]
fn the_presets_can_be_added() {
    let user = User::of_a_new_registry();
    succeed(&mut user.shell("cargo new app && cd app && cargo add pontoon-torch pontoon-nccl"));
    succeed(&mut user.shell("cd app && cargo add pontoon-opencv --no-default-features"));
    user.project.write("app/src/main.rs", include_str!("../../programs/tensors.rs"));
    let others = r#"fn main() {
        let row = pontoon_opencv::Mat::from_slice(1, 2, &[3u8, 4]).unwrap();
        print!("{} {}", row.at::<u8>(0, 1).unwrap(), pontoon_nccl::version().unwrap() > 20000);
    }"#;
    user.project.write("app/src/bin/others.rs", others);
    assert_eq!(succeed(&mut user.shell("cd app && cargo run --bin app")), "12, with the CUDA back end\n");
    assert_eq!(succeed(&mut user.shell("cd app && cargo run --bin others")), "4 true");

    succeed(&mut user.shell("cd app && DOCS_RS=1 cargo doc --no-deps --offline -p pontoon-torch"));
    assert!(fs::exists(user.project.path("app/target/doc/pontoon_torch/model/trait.Module.html")).unwrap());
}
