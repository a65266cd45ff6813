//! A webhook on loopback that a test can take down and bring back.

use std::sync::{
    Arc,
    atomic::{AtomicU16, Ordering},
};

use serde_json::json;

use super::{
    SETTINGS, Studio,
    double::{Answer, Double},
};

pub struct Hook {
    pub double: Double,
    status: Arc<AtomicU16>,
    /// Each post that it accepted: the last part of its path, and its text.
    taken: Arc<std::sync::Mutex<Vec<(String, String)>>>,
}

impl Hook {
    pub fn start() -> Hook {
        let (status, taken) = (Arc::new(AtomicU16::new(200)), Arc::new(std::sync::Mutex::new(Vec::new())));
        let (answer, record) = (status.clone(), taken.clone());
        let double = Double::start(move |asked| {
            let (status, name) = (answer.load(Ordering::SeqCst), asked.url.rsplit('/').next().unwrap().to_owned());
            let text = asked.json()["text"].as_str().filter(|_| status == 200).map(str::to_owned);
            record.lock().unwrap().extend(text.map(|text| (name, text)));
            Answer::json(status, json!({}))
        });
        Hook { double, status, taken }
    }

    /// A studio with [`SETTINGS`], then `more`, then these webhook outputs: a name each, and its further keys.
    pub fn studio(&self, more: &str, outputs: &[(&str, &str)]) -> Studio {
        let line =
            |(name, keys): &(&str, &str)| format!("  - {{name: {name}, type: webhook, url_env: URL_{name}, {keys}}}\n");
        let studio = Studio::with_settings(&format!(
            "{SETTINGS}{more}\noutputs:\n{}",
            outputs.iter().map(line).collect::<String>()
        ));
        outputs.iter().for_each(|(name, _)| self.connect(&studio, name));
        studio
    }

    pub fn connect(&self, studio: &Studio, output: &str) {
        studio.set_env(&format!("URL_{output}"), &format!("{}/s3cret/{output}", self.double.url));
    }

    pub fn answer_with(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    /// The texts that an output has had.
    pub fn posts(&self, output: &str) -> Vec<String> {
        self.taken.lock().unwrap().iter().filter(|(name, _)| name == output).map(|(_, text)| text.clone()).collect()
    }

    #[track_caller]
    pub fn only_post(&self, output: &str) -> String {
        let posts = self.posts(output);
        assert_eq!(posts.len(), 1, "{posts:#?}");
        posts[0].clone()
    }
}
