//! Finds the language models that this machine can reach, and says what using one would send and cost.

use std::{env, net::IpAddr, time::Duration};

use anyhow::Result;
use reqwest::Url;
use serde::Serialize;
use serde_yaml::{Mapping, Value};
use strum::VariantArray;
use thousands::Separable;

use crate::{
    agent::transcript::price,
    config::{Config, Preset, ReaderSettings, ReaderType},
    http::Client,
    model::words::count,
};

/// Each service's type of reader, the variable that holds its key, and the model to start with.
const SERVICES: [(ReaderType, &str, &str); 2] = [
    (ReaderType::Anthropic, "ANTHROPIC_API_KEY", "claude-sonnet-5-5"),
    (ReaderType::OpenAi, "OPENAI_API_KEY", "gpt-6.1-terra"),
];
/// Each local server's name, the variable by which it is told where to listen, and its usual port.
const SERVERS: [(&str, &str, u16); 2] = [("ollama", "OLLAMA_HOST", 11434), ("llama", "LLAMA_ARG_PORT", 8080)];
const MODELS_OF_A_SERVER: usize = 3;
const PATIENCE: Duration = Duration::from_secs(2);

/// The tokens in and out that a message costs, with its share of the instructions and the open threads.
pub const TO_READ: Tokens = Tokens { input: 425, output: 50 };
pub const TO_PROPOSE: Tokens = Tokens { input: 50, output: 5 };

#[derive(Clone, Copy)]
pub struct Tokens {
    input: u64,
    output: u64,
}

/// A language model that this machine can reach.
#[derive(Serialize)]
pub struct Found {
    /// What `--model` takes.
    pub name: String,
    pub about: String,
    /// The value of `reader` in the settings.
    pub reader: Value,
}

/// All of them, or those with this name. Only a server on this machine is spoken to, and only for its list of models.
pub fn find(name: Option<&str>) -> Vec<Found> {
    let is_wanted = |own: &str| name.is_none_or(|name| name.split(':').next() == Some(own));
    let mut found = Vec::new();
    for (reader, variable, model) in SERVICES.into_iter().filter(|(reader, ..)| is_wanted(reader.name())) {
        if env::var(variable).is_ok_and(|key| !key.trim().is_empty()) {
            let model = name.and_then(|name| name.split_once(':')).map_or(model, |(_, chosen)| chosen);
            let keys = [("type", reader.name()), ("model", model), ("key_env", variable)];
            found.push(Found::new(reader.name(), format!("{model}, with the key in {variable}"), keys));
        }
    }
    for program in
        Preset::VARIANTS.iter().map(|preset| preset.program()).filter(|name| is_wanted(name) && is_installed(name))
    {
        let about = format!("the {program} program, signed in as you, with its tools off");
        found.push(Found::new(program, about, [("type", "command"), ("preset", program)]));
    }
    for (server, variable, port) in SERVERS.into_iter().filter(|(server, ..)| is_wanted(server)) {
        let Some(url) = on_this_machine(&env::var(variable).unwrap_or_default(), port) else { continue };
        let chosen = name.and_then(|name| name.split_once(':')).map(|(_, chosen)| chosen);
        let models = models_at(&url).into_iter().filter(|model| chosen.is_none_or(|chosen| chosen == model));
        found.extend(models.take(MODELS_OF_A_SERVER).map(|model| {
            let keys = [("type", "openai"), ("base_url", &url), ("model", &model)];
            Found::new(&format!("{server}:{model}"), format!("on this machine, at {url}"), keys)
        }));
    }
    found
}

impl Found {
    fn new<const N: usize>(name: &str, about: String, keys: [(&str, &str); N]) -> Found {
        let reader = Mapping::from_iter(keys.map(|(key, value)| (key.into(), value.into())));
        Found { name: name.to_owned(), about, reader: reader.into() }
    }

    pub fn settings(&self) -> Result<ReaderSettings> {
        Ok(serde_yaml::from_value(self.reader.clone())?)
    }
}

fn is_installed(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&file).is_file())
}

/// The address for a port, a host, both or neither, unless that is another machine's.
fn on_this_machine(setting: &str, usual_port: u16) -> Option<String> {
    let address = setting.trim().trim_start_matches("http://");
    let address = match address.trim_start_matches(':').parse::<u16>() {
        Ok(port) => format!("127.0.0.1:{port}"),
        Err(_) if address.is_empty() => "127.0.0.1".to_owned(),
        // A server that listens everywhere listens here too.
        Err(_) => address.replacen("0.0.0.0", "127.0.0.1", 1),
    };
    let url = Url::parse(&format!("http://{address}")).ok().filter(is_loopback)?;
    Some(format!("http://{}:{}", url.host_str()?, url.port().unwrap_or(usual_port)))
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Those that write text, and do so here: Ollama also lists models that it runs in its cloud.
fn models_at(url: &str) -> Vec<String> {
    let listing = || {
        let client = Client::new(url, &[], PATIENCE).ok()?;
        client.request(reqwest::Method::GET, &format!("{url}/v1/models")).send().ok()?.json::<serde_json::Value>().ok()
    };
    let listing = listing().unwrap_or_default();
    let names = listing["data"].as_array().into_iter().flatten().filter_map(|model| model["id"].as_str());
    names.filter(|name| !name.contains("embed") && !name.ends_with("cloud")).map(str::to_owned).collect()
}

/// Who gets the text.
pub fn destination(reader: &ReaderSettings) -> String {
    match (reader.url(), reader.preset, reader.r#type) {
        (Some(url), ..) if is_loopback(&url) => format!("the server on this machine, at {}", url.authority()),
        (Some(url), ..) => url.authority().to_owned(),
        (_, Some(Preset::Claude), _) => "Anthropic, through the claude program".to_owned(),
        (_, Some(Preset::Codex), _) => "OpenAI, through the codex program".to_owned(),
        (_, Some(Preset::Gemini), _) => "Google, through the gemini program".to_owned(),
        (.., ReaderType::Anthropic) => "Anthropic (api.anthropic.com)".to_owned(),
        (.., ReaderType::OpenAi) => "OpenAI (api.openai.com)".to_owned(),
        _ => "the program that `reader.run` names".to_owned(),
    }
}

/// Such as "550 messages: about 250,000 tokens, or $0.72".
pub fn cost(reader: &ReaderSettings, config: &Config, messages: u64, each: &[Tokens]) -> String {
    let input: u64 = each.iter().map(|tokens| tokens.input * messages).sum();
    let output: u64 = each.iter().map(|tokens| tokens.output * messages).sum();
    let price = reader.model.as_deref().and_then(|model| price::of(model, config));
    let money = match price {
        _ if reader.url().as_ref().is_some_and(is_loopback) => "and no money".to_owned(),
        _ if reader.preset.is_some() => "from your plan with that program".to_owned(),
        Some(price) => {
            format!("or ${:.2}", ((input as f64 * price.input + output as f64 * price.output) / 1e6).max(0.01))
        }
        None => "at a price that is not known".to_owned(),
    };
    let tokens = (input + output).next_multiple_of(1000);
    let mut text = format!("{}: about {} tokens, {money}", count(messages, "message"), tokens.separate_with_commas());
    if tokens > reader.daily_tokens() {
        text += &format!(
            "; it stops at {} tokens a day, and the built-in reader reads the rest",
            reader.daily_tokens().separate_with_commas()
        );
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machine_is_looked_at() {
        for (setting, url) in [
            ("", Some("http://127.0.0.1:7")),
            ("9000", Some("http://127.0.0.1:9000")),
            ("0.0.0.0", Some("http://127.0.0.1:7")),
            ("http://localhost:81/", Some("http://localhost:81")),
            ("[::1]:81", Some("http://[::1]:81")),
            ("gpu.example:81", None),
            ("https://gpu.example", None),
            ("localhost@gpu.example", None),
        ] {
            assert_eq!(on_this_machine(setting, 7).as_deref(), url, "{setting}");
        }
    }
}
