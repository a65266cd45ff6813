//! The model that gives a text its meaning: all-MiniLM-L6-v2, downloaded on request or taken from a folder.

use std::{env, path::PathBuf};

use anyhow::{Context, Result, ensure};
use rten_tensor::Tensor;
use sha2::{Digest, Sha256};

use crate::{
    atomic,
    config::Config,
    encoder::{Encoder, Inputs, Vocabulary, unit},
    http, text,
    vault::Vault,
};

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const COMMIT: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
/// Each file's path there, and its SHA-256.
const FILES: [(&str, &str); 2] = [
    ("vocab.txt", "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
    ("onnx/model_quantized.onnx", "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
];
/// Where the weights may be in a folder.
const WEIGHTS: [&str; 4] = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

pub struct Model {
    encoder: Encoder,
    vocabulary: Vocabulary,
    /// Vectors from another model cannot be compared with this one's.
    pub name: String,
}

/// What a text means, as vectors of length 1.
pub struct Embedding {
    pub whole: Vec<f32>,
    /// One for each token, as it is meant here.
    pub words: Vec<Vec<f32>>,
}

/// The folder that a download goes to, shared by all of a user's vaults.
fn own_folder() -> Option<PathBuf> {
    let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .into_iter()
        .filter_map(env::var_os)
        .find(|folder| !folder.is_empty())
        .map(PathBuf::from);
    Some(named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("daybook/all-MiniLM-L6-v2"))
}

/// Returns the folder. `progress` is told the bytes so far and in all. A file that is there and right is not fetched again.
pub fn download(progress: &dyn Fn(u64, u64)) -> Result<PathBuf> {
    let folder = own_folder().context("there is no home folder to keep the model in; set XDG_CACHE_HOME")?;
    let hub = env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
    for (file, checksum) in FILES {
        let is_right = |bytes: &[u8]| text::digest(bytes, 64) == checksum;
        if !atomic::read(&folder.join(file))?.is_some_and(|bytes| is_right(&bytes)) {
            let url = format!("{}/{REPOSITORY}/resolve/{COMMIT}/{file}", hub.trim_end_matches('/'));
            let hint = "put the model in a folder and name that in `search_model`";
            let bytes = http::download(&url, progress)
                .with_context(|| format!("cannot download {url}; try again, or {hint}"))?;
            ensure!(
                is_right(&bytes),
                "{url} does not have the expected checksum, so it was not kept; try again, or {hint}"
            );
            atomic::replace(&folder.join(file), &bytes, &folder.join(format!("{}.part", std::process::id())))?;
        }
    }
    Ok(folder)
}

impl Model {
    /// A stored vector's numbers are bytes, at this many to 1. Few of a unit vector's 384 exceed a quarter.
    pub const SCALE: f32 = 500.0;

    /// From the folder that `DAYBOOK_MODEL` or the settings name, else the downloaded one if there is one.
    pub fn find(vault: &Vault, config: &Config) -> Result<Option<Model>> {
        let named = env::var_os("DAYBOOK_MODEL")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
            .or(config.search_model.as_ref().map(|folder| vault.path(folder)));
        let Some(folder) = named.clone().or_else(own_folder) else { return Ok(None) };
        let Some(weights) = WEIGHTS.iter().map(|file| folder.join(file)).find(|path| path.is_file()) else {
            ensure!(
                named.is_none(),
                "{} has no model; it needs vocab.txt and one of {}",
                folder.display(),
                WEIGHTS.join(", ")
            );
            return Ok(None);
        };
        let cannot = || format!("cannot use {}; run `daybook search --download-model`", weights.display());
        let onnx = std::fs::read(&weights).with_context(cannot)?;
        let name = format!(
            "{} {:x?}",
            onnx.len(),
            &Sha256::digest(&onnx[onnx.len() / 2..][..(onnx.len() / 2).min(4096)])[..8]
        );
        let vocabulary = Vocabulary::new(&text::read(&folder.join("vocab.txt"))?);
        Ok(Some(Model { encoder: Encoder::load_any(onnx).with_context(cannot)?, vocabulary, name }))
    }

    /// Whether its vocabulary has any of the words whole, which is one token between the two that mark the ends.
    pub fn knows_a_word(&self, text: &str) -> bool {
        crate::model::words::split(text).iter().any(|word| self.vocabulary.tokens(word, 2, 0).len() == 3)
    }

    pub fn embeddings(&self, texts: &[&str]) -> Result<Vec<Embedding>> {
        let tokens: Vec<Vec<i32>> = texts
            .iter()
            .map(|text| self.vocabulary.tokens(text, 96, 32).into_iter().map(|t| t as i32).collect())
            .collect();
        let inputs = |tokens: &Vec<i32>| -> Inputs {
            let row = |values: Vec<i32>| Tensor::from_data(&[1, tokens.len()], values).into();
            vec![
                ("input_ids", row(tokens.clone())),
                ("attention_mask", row(vec![1; tokens.len()])),
                ("token_type_ids", row(vec![0; tokens.len()])),
            ]
        };
        let pool = |(states, tokens): (Vec<f32>, &Vec<i32>)| {
            let width = (states.len() / tokens.len().max(1)).max(1);
            let sum: Vec<f32> = (0..width).map(|at| states.iter().skip(at).step_by(width).sum()).collect();
            // The first and the last token only mark the ends.
            let words = states.chunks(width).skip(1).take(tokens.len().saturating_sub(2));
            Embedding { whole: unit(&sum), words: words.map(unit).collect() }
        };
        Ok(self.encoder.run(tokens.iter().map(inputs).collect())?.into_iter().zip(&tokens).map(pool).collect())
    }
}
