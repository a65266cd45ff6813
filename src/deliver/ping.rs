//! Tells a monitor such as Healthchecks how scheduled jobs went. A ping has no body.

use std::{path::Path, time::Duration};

use anyhow::{Result, ensure};
use reqwest::Method;

use crate::{
    config::Config,
    http::{Client, Repeat, Secret},
};

#[derive(Clone, Copy)]
pub enum Ping {
    Start,
    Success,
    Failure,
}

pub fn url(config: &Config, folder: &Path) -> Result<Option<Secret>> {
    Secret::named(config.ping_url_env.as_deref(), config.ping_url_file.as_deref(), folder)
}

impl Ping {
    /// Does nothing if the settings name no URL.
    pub fn send(self, config: &Config, folder: &Path) -> Result<()> {
        let Some(url) = url(config, folder)? else { return Ok(()) };
        let client = Client::new(url.expose(), std::slice::from_ref(&url), Duration::from_secs(10))?;
        let (path, query) = url.expose().split_at(url.expose().find('?').unwrap_or(url.expose().len()));
        let ending = match self {
            Ping::Start => "/start",
            Ping::Success => "",
            Ping::Failure => "/fail",
        };
        let request = client.request(Method::GET, &format!("{}{ending}{query}", path.trim_end_matches('/')));
        let reply = client.send(request, Repeat::Harmless)?;
        ensure!(reply.is_success(), "it answered {}; check the URL", reply.status);
        Ok(())
    }
}
