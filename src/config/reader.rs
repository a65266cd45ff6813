//! The settings under `reader`.

use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::load::is_variable_name;

/// Which reader labels messages. One flat struct serves every type, because errors inside a tagged enum lose their line.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReaderSettings {
    pub r#type: ReaderType,
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub key_env: Option<String>,
    pub key_file: Option<String>,
    /// A program and its arguments.
    pub run: Option<Vec<String>>,
    /// A coding agent's program, in the place of `run`.
    pub preset: Option<Preset>,
    /// How hard the model is to think, in the service's own word for it.
    pub effort: Option<String>,
    daily_tokens: Option<u64>,
    timeout_seconds: Option<u32>,
    context_tokens: Option<u32>,
    /// Whether the service is told to hold its answer to a JSON schema.
    schema: Option<bool>,
    limit_field: Option<LimitField>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ReaderType {
    #[default]
    Builtin,
    Fast,
    OpenAi,
    Anthropic,
    Command,
}

/// Each is named after its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Preset {
    Claude,
    Codex,
    Gemini,
}

/// What an OpenAI-compatible service calls the limit on an answer's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LimitField {
    MaxTokens,
    MaxCompletionTokens,
}

impl ReaderType {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Preset {
    pub fn program(self) -> &'static str {
        self.into()
    }
}

impl ReaderSettings {
    /// The least that holds the instructions, a few messages and the answer.
    pub const LEAST_CONTEXT: usize = 4096;

    /// Whether it is a language model.
    pub fn is_model(&self) -> bool {
        !matches!(self.r#type, ReaderType::Builtin | ReaderType::Fast)
    }

    pub fn daily_tokens(&self) -> u64 {
        self.daily_tokens.unwrap_or(1_000_000)
    }

    pub fn timeout(&self) -> std::time::Duration {
        std::time::Duration::from_secs(self.timeout_seconds.unwrap_or(300).into())
    }

    /// Ollama cuts a prompt that is too long without saying so, so on its port the default is its own.
    pub fn context_tokens(&self) -> usize {
        let is_ollama = self.url().is_some_and(|url| url.port() == Some(11434));
        let is_hosted = self.base_url.is_none() && self.run.is_none();
        match self.context_tokens {
            Some(tokens) => tokens as usize,
            None if is_ollama => Self::LEAST_CONTEXT,
            None if is_hosted => 64_000,
            None => 16_384,
        }
    }

    pub fn sends_schema(&self) -> bool {
        self.schema.unwrap_or(true)
    }

    /// OpenAI's reasoning models refuse the older name, and Ollama ignores the newer.
    pub fn limit_field(&self) -> LimitField {
        let serves_openai = |host: &str| [".openai.com", ".openai.azure.com"].iter().any(|end| host.ends_with(end));
        let is_openai = self.url().is_none_or(|url| url.domain().is_some_and(serves_openai));
        self.limit_field.unwrap_or(if is_openai { LimitField::MaxCompletionTokens } else { LimitField::MaxTokens })
    }

    pub fn url(&self) -> Option<Url> {
        Url::parse(self.base_url.as_ref()?).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
    }

    /// The key at fault and what is wrong with it. No fault repeats a value, which may be a misplaced secret.
    pub(super) fn fault(&self) -> Option<(&'static str, String)> {
        self.stray_key().or_else(|| self.bad_value()).or_else(|| self.missing_key())
    }

    fn stray_key(&self) -> Option<(&'static str, String)> {
        use ReaderType::{Anthropic, Command, OpenAi};
        let (services, models) = (&[OpenAi, Anthropic][..], &[OpenAi, Anthropic, Command][..]);
        let keys = [
            ("base_url", self.base_url.is_some(), services),
            ("model", self.model.is_some(), models),
            ("key_env", self.key_env.is_some(), services),
            ("key_file", self.key_file.is_some(), services),
            ("run", self.run.is_some(), &[Command]),
            ("preset", self.preset.is_some(), &[Command]),
            ("effort", self.effort.is_some(), models),
            ("daily_tokens", self.daily_tokens.is_some(), models),
            ("timeout_seconds", self.timeout_seconds.is_some(), models),
            ("context_tokens", self.context_tokens.is_some(), models),
            ("schema", self.schema.is_some(), services),
            ("limit_field", self.limit_field.is_some(), &[OpenAi]),
        ];
        let (key, _, types) = keys.into_iter().find(|(_, is_set, types)| *is_set && !types.contains(&self.r#type))?;
        let (own, types) = (self.r#type.name(), types.iter().map(|one| one.name()).collect::<Vec<_>>().join(" or "));
        Some((key, format!("the {own} reader has no use for `{key}`; remove it, or set `type` to {types}")))
    }

    fn bad_value(&self) -> Option<(&'static str, String)> {
        // Some services' keys are letters, digits and underscores too, but long and in mixed case.
        let is_key = |name: &String| name.len() > 30 && name.bytes().any(|b| b.is_ascii_lowercase());
        first_fault([
            (
                "base_url",
                self.base_url.is_some() && self.url().is_none(),
                "`base_url` is not a URL; write one such as http://localhost:11434",
            ),
            (
                "base_url",
                self.url().is_some_and(|url| !url.username().is_empty() || url.password().is_some()),
                "`base_url` holds a login, and this file goes into git; name the key with `key_env` or `key_file`",
            ),
            (
                "key_env",
                self.key_env.as_ref().is_some_and(|name| !is_variable_name(name) || is_key(name)),
                "`key_env` takes the name of an environment variable, such as MODEL_KEY, and never the key itself",
            ),
            ("key_file", self.key_env.is_some() && self.key_file.is_some(), "`key_env` is set too; keep one of them"),
            ("preset", self.preset.is_some() && self.run.is_some(), "`run` is set too; keep one of them"),
            (
                "effort",
                self.effort
                    .as_ref()
                    .is_some_and(|word| word.is_empty() || !word.bytes().all(|b| b.is_ascii_lowercase())),
                "`effort` takes one word in small letters, such as low, medium or high",
            ),
            (
                "effort",
                self.effort.is_some() && (self.run.is_some() || self.preset == Some(Preset::Gemini)),
                "this program cannot be given an `effort`; remove it",
            ),
            ("timeout_seconds", self.timeout_seconds == Some(0), "`timeout_seconds` is 0; write 1 or more"),
            (
                "context_tokens",
                self.context_tokens() < Self::LEAST_CONTEXT,
                "`context_tokens` is too small to hold a question and its answer; write 4096 or more",
            ),
        ])
    }

    fn missing_key(&self) -> Option<(&'static str, String)> {
        let is_service = matches!(self.r#type, ReaderType::OpenAi | ReaderType::Anthropic);
        let is_blank = |text: Option<&String>| text.is_none_or(|text| text.trim().is_empty());
        first_fault([
            (
                "type",
                self.r#type == ReaderType::Command
                    && self.preset.is_none()
                    && is_blank(self.run.iter().flatten().next()),
                "the command reader needs `run`: the program and its arguments, such as [ollama, run, qwen3]; \
                 or `preset`: claude, codex or gemini",
            ),
            (
                "type",
                is_service && is_blank(self.model.as_ref()),
                "the reader needs `model`: the name that the service knows the model by",
            ),
            (
                "type",
                is_service && self.base_url.is_none() && self.key_env.is_none() && self.key_file.is_none(),
                "the reader needs a key; name it with `key_env` or `key_file`, or set `base_url` to your own server",
            ),
        ])
    }
}

fn first_fault<const N: usize>(checks: [(&'static str, bool, &str); N]) -> Option<(&'static str, String)> {
    checks.into_iter().find(|(_, is_wrong, _)| *is_wrong).map(|(key, _, cause)| (key, cause.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn defaults_suit_the_service() {
        let defaults = |base_url: Option<&str>| {
            let settings = ReaderSettings { base_url: base_url.map(str::to_owned), ..ReaderSettings::default() };
            (settings.limit_field(), settings.context_tokens())
        };
        assert_eq!(defaults(None), (LimitField::MaxCompletionTokens, 64_000));
        assert_eq!(defaults(Some("https://studio.openai.azure.com")), (LimitField::MaxCompletionTokens, 16_384));
        assert_eq!(defaults(Some("https://api.openai.com/v1")), (LimitField::MaxCompletionTokens, 16_384));
        assert_eq!(defaults(Some("http://localhost:11434")), (LimitField::MaxTokens, 4096));
        assert_eq!(defaults(Some("http://localhost:8080")), (LimitField::MaxTokens, 16_384));
    }
}
