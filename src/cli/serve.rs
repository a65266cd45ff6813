use std::net::{IpAddr, SocketAddr, TcpListener};

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::{Context, Status};
use crate::{
    http::Secret,
    text::hex,
    vault::{Private, Vault},
    web,
};

/// Run the day in a browser, from the first import on
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daybook serve\n  DAYBOOK_TOKEN=$(openssl rand -hex 16) daybook serve --host 0.0.0.0"
)]
pub struct Args {
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 4747)]
    port: u16,
    /// The address to listen on
    #[arg(long, visible_alias = "bind", default_value = "127.0.0.1")]
    host: IpAddr,
    /// The environment variable with a token to use instead of the vault's own
    #[arg(long, value_name = "NAME", default_value = "DAYBOOK_TOKEN")]
    token_env: String,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        if context.vault.exists() {
            context.vault.config()?;
        }
        let given = Secret::named(Some(&self.token_env), None, &context.vault.root).ok().flatten();
        let is_given = given.is_some();
        let token = given.map_or_else(|| own_token(&context.vault), Ok)?;
        let place =
            if is_given { self.token_env } else { context.vault.private(Private::ServeToken).display().to_string() };
        ensure!(is_strong(token.expose()), "{place} must be at least 16 letters and digits");

        let wanted = SocketAddr::new(self.host, self.port);
        let listener =
            TcpListener::bind(wanted).with_context(|| format!("cannot listen on {wanted}; try another --port"))?;
        let mut url = format!("http://{}/", listener.local_addr()?);
        // A token from the environment is a service's, whose output goes to a log.
        if !is_given {
            url += &format!("?token={}", web::encode(token.expose()));
        }
        let hint = if is_given { "and give it the token" } else { "to sign in" };
        context.terminal.print(&if context.json {
            json!({"url": url}).to_string()
        } else {
            format!("Open {url} {hint}. Ctrl-C stops it.")
        })?;
        web::serve(listener, web::Site::new(context.vault.clone(), context.shift, token))?;
        Ok(Status::Done)
    }
}

/// It is kept, so that a restart signs nobody out. In a vault that cannot be written to, it lasts for this run.
fn own_token(vault: &Vault) -> Result<Secret> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).ok().context("the system gives no random numbers; set DAYBOOK_TOKEN")?;
    let new = hex(random);
    Ok(Secret::new(vault.keep_secret(Private::ServeToken, &new).unwrap_or(new)))
}

/// It also has to fit in a cookie.
fn is_strong(token: &str) -> bool {
    token.len() >= 16 && token.bytes().all(|b| b.is_ascii_graphic() && !b";,\"\\".contains(&b))
}
