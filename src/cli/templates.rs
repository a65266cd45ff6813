use anyhow::{Context as _, Result};
use serde_json::json;

use super::{Context, Status};
use crate::{
    atomic, language,
    report::templates::EMBEDDED,
    vault::layout::{LANGUAGES, TEMPLATES},
};

/// Copy daybook's templates and its words into the vault, to change them there
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  daybook templates\n  daybook templates journal\n  daybook templates es")]
pub struct Args {
    /// One template, such as `journal`, or one language, such as `es` [default: every template, and the studio's language]
    name: Option<String>,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        let (vault, config) = (&context.vault, context.vault.config()?);
        let templates =
            EMBEDDED.map(|(file, text)| (file.trim_end_matches(".md"), format!("{TEMPLATES}/{file}"), text));
        let languages = language::SHIPPED.map(|(code, text)| (code, format!("{}/{code}.yaml", LANGUAGES), text));
        let all = || templates.iter().chain(&languages);
        let chosen: Vec<_> = match &self.name {
            Some(typed) => {
                let found = all()
                    .find(|(name, path, _)| name == typed || path.ends_with(&format!("/{typed}")) || path == typed);
                let names = || all().map(|(name, ..)| *name).collect::<Vec<_>>().join(", ");
                vec![found.with_context(|| {
                    format!(
                        "daybook has no template `{typed}`, only {}; for a language, {}",
                        names(),
                        language::hint_for(typed)
                    )
                })?]
            }
            None => templates.iter().chain(languages.iter().filter(|(code, ..)| *code == config.language)).collect(),
        };

        let (mut written, mut kept) = (Vec::new(), Vec::new());
        for (_, path, text) in chosen {
            if vault.path(path).exists() {
                kept.push(path);
            } else {
                atomic::create(&vault.path(path), text.as_bytes())?;
                written.push(path);
            }
        }
        context.print(&json!({"written": written, "kept": kept}), || {
            let written = written.iter().map(|path| format!("Wrote {path}\n"));
            let kept = kept.iter().map(|path| format!("Kept your own {path}\n"));
            written.chain(kept).collect::<String>() + "After changing one, run `daybook rebuild`."
        })
    }
}
