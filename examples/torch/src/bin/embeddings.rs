//! Embeds sentences with all-MiniLM-L6-v2. `python/embeddings.py FOLDER` exports the model.

use std::path::Path;
use std::process::ExitCode;

use pontoon_torch::PackagedModel;
use pontoon_torch_examples::{Result, distance, read, run};

fn embed(folder: &Path) -> Result {
    let model = PackagedModel::load(folder.join("model.pt2"))?;
    let [tokens, mask, theirs] =
        read(&folder.join("sentences.safetensors"), ["tokens", "mask", "embeddings"])?;
    let embeddings = &model.run(&[tokens, mask])?[0];

    let sentences = std::fs::read_to_string(folder.join("sentences.txt"))?;
    let likeness = embeddings.mv(&embeddings.at(0)?)?.to_vec::<f32>()?;
    println!("likeness to the first sentence");
    for (sentence, cosine) in sentences.lines().zip(likeness) {
        println!("{cosine:7.3}  {sentence}");
    }
    println!("the embeddings differ from Python's by at most: {:e}", distance(embeddings, &theirs)?);
    Ok(())
}

fn main() -> ExitCode {
    run(embed)
}
