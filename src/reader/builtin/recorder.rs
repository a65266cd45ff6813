//! While training: the folder that the weights come from, and the questions that the scorers have been asked.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use serde_json::json;

use super::features::Features;
use crate::model::Id;

pub static FOLDER: OnceLock<PathBuf> = OnceLock::new();
pub static RECORDING: Mutex<Recording> = Mutex::new(Recording { questions: Vec::new(), values: Vec::new() });

pub struct Recording {
    pub questions: Vec<serde_json::Value>,
    pub values: Vec<u8>,
}

/// A file that has not been made yet is empty.
pub fn weights(file: &str) -> Vec<u8> {
    fs::read(FOLDER.get().map_or(Path::new("weights"), PathBuf::as_path).join(file)).unwrap_or_default()
}

/// Whether a job is under way, and so has recorded the question.
pub fn record(scorer: &str, message: &Id, shared: &Features, options: &[(&str, Features)]) -> bool {
    let Some(mut recording) = FOLDER.get().and_then(|_| RECORDING.lock().ok()) else { return false };
    let is_first = !recording.questions.iter().any(|earlier| earlier["scorer"] == scorer);
    let names = is_first.then(|| [&shared.names, &options[0].1.names]);
    let keys: Vec<&str> = options.iter().map(|(key, _)| *key).collect();
    recording.questions.push(json!({"scorer": scorer, "message": message, "options": keys, "names": names}));
    let values = shared.values.iter().chain(options.iter().flat_map(|(_, features)| &features.values));
    recording.values.extend(values.flat_map(|value| value.to_le_bytes()));
    true
}
