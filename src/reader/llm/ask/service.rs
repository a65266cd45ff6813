//! The two web protocols: OpenAI's chat completions, which local servers speak too, and Anthropic's messages.

use std::path::Path;

use anyhow::{Context, Result};
use reqwest::{Method, Url, blocking::RequestBuilder};
use serde_json::{Value, json};

use super::{Failure, FailureKind, Outcome, Question, Schema};
use crate::{
    config::{LimitField, ReaderSettings, ReaderType},
    http::{Client, Repeat, Reply, Secret, Unanswered},
    model::words::{has_any, shorten},
};

pub struct Service {
    client: Client,
    url: String,
    key: Option<Secret>,
}

/// A successful reply, whichever protocol it came by.
struct Completion<'r> {
    text: String,
    stop: Option<&'r str>,
    tokens: Option<u64>,
}

impl Service {
    pub fn new(settings: &ReaderSettings, folder: &Path) -> Result<Service> {
        let place =
            settings.key_env.as_ref().map_or("reader.key_file".to_owned(), |name| format!("the variable {name}"));
        let key = Secret::named(settings.key_env.as_deref(), settings.key_file.as_deref(), folder)
            .with_context(|| format!("the language model's key is missing from {place}"))?;
        let (home, path) = match settings.r#type {
            ReaderType::Anthropic => ("https://api.anthropic.com", "/messages"),
            _ => ("https://api.openai.com", "/chat/completions"),
        };
        let url = endpoint(Url::parse(settings.base_url.as_deref().unwrap_or(home))?, path);
        Ok(Service { client: Client::new(&url, key.as_slice(), settings.timeout())?, url, key })
    }

    pub fn ask(&self, settings: &ReaderSettings, question: &Question) -> Outcome {
        let is_anthropic = settings.r#type == ReaderType::Anthropic;
        let question = &Question { schema: question.schema.filter(|_| settings.sends_schema()), ..*question };
        let request = if is_anthropic { self.anthropic(settings, question) } else { self.openai(settings, question) };
        let body = match self.client.send(request, Repeat::Harmless) {
            Ok(reply) if reply.is_success() => reply.json(),
            Ok(reply) => return Outcome::free(self.refusal(&reply)),
            Err(silence) => return unanswered(&silence),
        };
        let Some(Completion { text, stop, tokens }) = (if is_anthropic { message(&body) } else { choice(&body) })
        else {
            let why = "the language model's reply does not follow its protocol; check reader.type and reader.base_url";
            return Outcome { text: Err(Failure { detail: self.said(&body), ..Failure::new(why) }), tokens: None };
        };
        let text = match stop {
            None | Some("stop" | "end_turn") => Ok(text),
            Some("length" | "max_tokens" | "model_length" | "model_context_window_exceeded") => Err(cut_off()),
            Some("schema_enforcement_failed") => Err(Failure { kind: FailureKind::OffSchema, ..Failure::not_json() }),
            Some(_) => Err(Failure::new("the language model declined to answer")),
        };
        Outcome { text, tokens }
    }

    fn openai(&self, settings: &ReaderSettings, question: &Question) -> RequestBuilder {
        let mut body = json!({
            "model": settings.model,
            "messages": [{"role": "system", "content": question.instructions}, {"role": "user", "content": question.input}],
        });
        let limit = match settings.limit_field() {
            LimitField::MaxTokens => "max_tokens",
            LimitField::MaxCompletionTokens => "max_completion_tokens",
        };
        body[limit] = question.longest_answer.into();
        if let Some(effort) = &settings.effort {
            body["reasoning_effort"] = json!(effort);
        }
        let mut body = ordered(&body);
        if let Some(schema) = question.schema {
            body["response_format"] =
                ordered(&json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true}}));
            body["response_format"]["json_schema"]["schema"] =
                if self.is_azure() { without_bounds(schema) } else { schema.clone() };
        }
        let request = self.client.request(Method::POST, &self.url).json(&body);
        match &self.key {
            Some(key) if self.is_azure() => request.header("api-key", key.expose()),
            Some(key) => request.bearer_auth(key.expose()),
            None => request,
        }
    }

    fn is_azure(&self) -> bool {
        self.url.contains(".azure.com/") || self.url.contains("/openai/deployments/")
    }

    fn anthropic(&self, settings: &ReaderSettings, question: &Question) -> RequestBuilder {
        let mut body = ordered(&json!({
            "model": settings.model,
            "max_tokens": question.longest_answer,
            "system": [{"type": "text", "text": question.instructions, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": question.input}],
        }));
        if let Some(schema) = question.schema {
            body["output_config"] = ordered(&json!({"format": {"type": "json_schema"}}));
            body["output_config"]["format"]["schema"] = without_bounds(schema);
        }
        if let Some(effort) = &settings.effort {
            body["output_config"]["effort"] = effort.as_str().into();
        }
        let request =
            self.client.request(Method::POST, &self.url).header("anthropic-version", "2023-06-01").json(&body);
        self.key.iter().fold(request, |request, key| request.header("x-api-key", key.expose()))
    }

    fn refusal(&self, reply: &Reply) -> Failure {
        const OVERFLOWS: [&str; 4] = ["context length", "context size", "context window", "prompt is too long"];
        let (status, body) = (reply.status, reply.json());
        let says = |phrases: &[&str]| status == 400 && has_any(&error_in(&body).to_string(), phrases);
        if says(&["could not finish the message"]) {
            return cut_off();
        }
        let is_overflow = status == 413 || says(&OVERFLOWS);
        let what = match status {
            _ if is_overflow => "found the question too long; give the model a context of 4096 tokens or more",
            401 | 403 => "refused the key; check that it is valid",
            402 => "wants payment; check the account",
            404 => "was not found; check reader.model and reader.base_url",
            429 => "is over its rate limit or quota",
            408 | 500.. => "is down or overloaded",
            _ => "refused the request; check the reader's settings",
        };
        Failure {
            kind: if is_overflow { FailureKind::QuestionTooLong } else { FailureKind::Final },
            why: format!("the language model (HTTP {status}) {what}"),
            // A service that refuses a key may repeat a part of it.
            detail: self.said(&body).filter(|_| !matches!(status, 401 | 403)),
        }
    }

    fn said(&self, body: &Value) -> Option<String> {
        let message = error_in(body)["message"].as_str().or(error_in(body).as_str())?;
        Some(shorten(&self.client.redact(message), 300))
    }
}

/// Gemini puts its error in a list.
fn error_in(body: &Value) -> &Value {
    &body.get(0).unwrap_or(body)["error"]
}

/// The limit on an answer covers the model's thinking too.
fn cut_off() -> Failure {
    let why = "the language model's answer was cut off; raise reader.context_tokens, or set reader.effort to low";
    Failure { kind: FailureKind::AnswerCutOff, ..Failure::new(why) }
}

/// People give a service's address with its version, without it, or whole.
fn endpoint(mut url: Url, path: &str) -> String {
    let base = url.path().trim_end_matches('/').to_owned();
    if base.ends_with(path) {
        url.set_path(&base);
        return url.into();
    }
    let is_version =
        |part: &str| part.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    url.set_path(&format!("{base}{}{path}", if base.split('/').any(is_version) { "" } else { "/v1" }));
    url.into()
}

fn unanswered(silence: &Unanswered) -> Outcome {
    let (why, tokens) = match silence.may_have_arrived {
        true => ("the language model did not answer; if it is slow, raise reader.timeout_seconds", None),
        false => ("the language model could not be reached", Some(0)),
    };
    Outcome { text: Err(Failure { detail: Some(silence.to_string()), ..Failure::new(why) }), tokens }
}

fn choice(body: &Value) -> Option<Completion<'_>> {
    let choice = body["choices"].get(0)?;
    let is_refusal = choice["message"]["refusal"].as_str().is_some_and(|words| !words.is_empty());
    Some(Completion {
        text: text_in(&choice["message"]["content"]),
        stop: if is_refusal { Some("refusal") } else { choice["finish_reason"].as_str() },
        tokens: total(&body["usage"], &["total_tokens"])
            .or(total(&body["usage"], &["prompt_tokens", "completion_tokens"])),
    })
}

fn message(body: &Value) -> Option<Completion<'_>> {
    const COUNTS: [&str; 4] =
        ["input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
    let text = body["content"].is_array().then(|| text_in(&body["content"]))?;
    Some(Completion { text, stop: body["stop_reason"].as_str(), tokens: total(&body["usage"], &COUNTS) })
}

/// Content is a string or a list of parts. The answer is the last run of text: what stands before the model's thinking is
/// a try that it gave up.
fn text_in(content: &Value) -> String {
    let Some(parts) = content.as_array() else { return content.as_str().unwrap_or_default().to_owned() };
    let last = parts.split(|part| part["type"] != "text").rfind(|run| !run.is_empty()).unwrap_or_default();
    last.iter().filter_map(|part| part["text"].as_str()).collect()
}

/// A server that does not count reports nothing, or zeroes.
fn total(usage: &Value, fields: &[&str]) -> Option<u64> {
    Some(fields.iter().filter_map(|&field| usage[field].as_u64()).fold(0, u64::saturating_add)).filter(|&sum| sum > 0)
}

/// The same value, in the type that can hold a schema.
fn ordered(value: &Value) -> Schema {
    serde_yaml::to_value(value).unwrap_or_default()
}

/// Anthropic and Azure refuse a schema that limits lengths.
fn without_bounds(schema: &Schema) -> Schema {
    let Some(fields) = schema.as_mapping() else { return schema.clone() };
    let kept = fields.iter().filter(|(key, _)| !matches!(key.as_str(), Some("maxItems" | "maxLength")));
    Schema::Mapping(kept.map(|(key, value)| (key.clone(), without_bounds(value))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_taken_in_any_of_its_forms() {
        for (given, meant) in [
            ("", "/v1/chat/completions"),
            ("/v1/", "/v1/chat/completions"),
            ("/v1/chat/completions", "/v1/chat/completions"),
            ("/openai/deployments/d/chat/completions?v=1", "/openai/deployments/d/chat/completions?v=1"),
            ("/vendor", "/vendor/v1/chat/completions"),
            ("/v1beta/openai?tier=2", "/v1beta/openai/chat/completions?tier=2"),
        ] {
            let url = Url::parse(&format!("http://models.example{given}")).unwrap();
            assert_eq!(endpoint(url, "/chat/completions"), format!("http://models.example{meant}"));
        }
    }
}
