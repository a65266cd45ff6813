//! The model that gives a text its meaning, downloaded on request or taken from a folder.

use std::{
    env,
    path::{Path, PathBuf},
};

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

/// A model on Hugging Face.
pub struct Published {
    owner: &'static str,
    name: &'static str,
    commit: &'static str,
    /// Each file's path there, and its SHA-256.
    files: [(&'static str, &'static str); 2],
}

pub const SMALL: Published = Published {
    owner: "Xenova",
    name: "all-MiniLM-L6-v2",
    commit: "751bff37182d3f1213fa05d7196b954e230abad9",
    files: [
        ("vocab.txt", "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
        ("onnx/model_quantized.onnx", "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"),
    ],
};

/// It finds more, and is too slow for a studio's thousands of messages, so only a brief's notes go through it.
pub const LARGE: Published = Published {
    owner: "sentence-transformers",
    name: "all-mpnet-base-v2",
    commit: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    files: [
        ("vocab.txt", "dbd90cb94e2247bd4d4ccaecbf616d2290e66691d7d5e5bb81f063c2d0649ada"),
        (MPNET, "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658"),
    ],
};

const MPNET: &str = "model.safetensors";
/// Where the weights may be in a folder.
const WEIGHTS: [&str; 5] =
    ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx", MPNET];

pub struct Model {
    encoder: Encoder,
    vocabulary: Vocabulary,
    /// Vectors from another model cannot be compared with this one's.
    pub name: String,
    pub is_large: bool,
}

/// What a text means, as vectors of length 1.
pub struct Embedding {
    pub whole: Vec<f32>,
    /// One for each token, as it is meant here.
    pub words: Vec<Vec<f32>>,
}

impl Published {
    /// The folder that a download goes to, shared by all of a user's vaults.
    fn folder(&self) -> Option<PathBuf> {
        let named = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
            .into_iter()
            .filter_map(env::var_os)
            .find(|folder| !folder.is_empty())
            .map(PathBuf::from);
        Some(named.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("daybook").join(self.name))
    }

    /// Returns the folder. `progress` is told the bytes so far and in all. A file that is there and right is not fetched again.
    pub fn download(&self, progress: &dyn Fn(u64, u64)) -> Result<PathBuf> {
        let Published { owner, name, commit, files } = self;
        let folder = self.folder().context("there is no home folder to keep the model in; set XDG_CACHE_HOME")?;
        let hub = env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
        for (file, checksum) in files {
            let is_right = |bytes: &[u8]| text::digest(bytes, 64) == *checksum;
            if !atomic::read(&folder.join(file))?.is_some_and(|bytes| is_right(&bytes)) {
                let url = format!("{}/{owner}/{name}/resolve/{commit}/{file}", hub.trim_end_matches('/'));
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
}

impl Model {
    /// A stored vector's numbers are bytes, at this many to 1. Few of a unit vector's exceed a quarter.
    pub const SCALE: f32 = 500.0;

    /// From the folder that `DAYBOOK_MODEL` or the settings name, else the first of these that was downloaded.
    pub fn find(vault: &Vault, config: &Config, wanted: &[Published]) -> Result<Option<Model>> {
        let weights_in = |folder: &Path| WEIGHTS.into_iter().find(|file| folder.join(file).is_file());
        let named = env::var_os("DAYBOOK_MODEL")
            .map(PathBuf::from)
            .or(config.search_model.as_ref().map(|folder| vault.path(folder)));
        let downloaded = || wanted.iter().filter_map(Published::folder).find(|folder| weights_in(folder).is_some());
        let Some(folder) = named.or_else(downloaded) else { return Ok(None) };
        let file = weights_in(&folder).with_context(|| {
            format!("{} has no model; it needs vocab.txt and one of {}", folder.display(), WEIGHTS.join(", "))
        })?;
        let (path, is_large) = (folder.join(file), file == MPNET);
        let flag = if is_large { " --large" } else { "" };
        let cannot = || format!("cannot use {}; run `daybook search --download-model{flag}`", path.display());
        let weights = std::fs::read(&path).with_context(cannot)?;
        let middle = weights.len() / 2;
        let name = format!("{} {:x?}", weights.len(), &Sha256::digest(&weights[middle..][..middle.min(4096)])[..8]);
        let vocabulary = Vocabulary::new(&text::read(&folder.join("vocab.txt"))?);
        let encoder = if is_large { Encoder::load_mpnet(weights) } else { Encoder::load_any(weights) };
        Ok(Some(Model { encoder: encoder.with_context(cannot)?, vocabulary, name, is_large }))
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
