//! An action on the site, from the press of its button to the page that follows.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use reqwest::blocking::Client;

use crate::{
    Row,
    daily::{DAYS, Filled, against_month},
};

struct Site {
    process: Child,
    address: String,
    token: String,
}

impl Site {
    fn start(filled: &Filled) -> Result<Site> {
        let mut process = filled.command(&["serve", "--port", "0"]).stdout(Stdio::piped()).spawn()?;
        let line =
            BufReader::new(process.stdout.take().context("no output")?).lines().next().context("no address")??;
        let printed = line.split(' ').find_map(|word| word.split_once("/?token="));
        let (address, token) = printed.map(|(address, token)| (address.into(), token.into())).context("no token")?;
        Ok(Site { process, address, token })
    }

    fn add_note(&self, client: &Client, text: &str) -> Result<Duration> {
        let (start, form) = (Instant::now(), [("text", text), ("kind", "decision"), ("back", "/")]);
        let post = client.post(format!("{}/note", self.address)).bearer_auth(&self.token).form(&form);
        let page = post.send()?.error_for_status()?.text()?;
        ensure!(page.contains("/undo"), "the note was not added");
        Ok(start.elapsed())
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

pub fn actions(old: &Filled, young: &Filled) -> Result<Vec<Row>> {
    #[expect(deprecated, reason = "it is the provider that daybook is built with")]
    let provider = rustls::crypto::ring::default_provider();
    _ = provider.install_default();
    let (client, sites) = (Client::builder().no_proxy().build()?, [Site::start(old)?, Site::start(young)?]);
    let mut times = [Vec::new(), Vec::new()];
    for nth in 0..=DAYS {
        for (site, times) in sites.iter().zip(&mut times) {
            let took = site.add_note(&client, &format!("We go with option {nth}"))?;
            times.extend((nth > 0).then_some(took));
        }
    }
    Ok(vec![against_month("An action on the site", old, times, 3.0, "3 times at most")])
}
