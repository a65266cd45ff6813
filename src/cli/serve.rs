use std::net::{IpAddr, SocketAddr, TcpListener};

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::{Context, Status};
use crate::{http::Secret, web};

/// Read and correct the vault in a browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  daybook serve\n  DAYBOOK_TOKEN=$(openssl rand -hex 16) daybook serve --host 0.0.0.0"
)]
pub struct Args {
    /// The port; 0 takes any that is free
    #[arg(long, default_value_t = 4747)]
    port: u16,
    /// The address to listen on; any but this machine's own needs a token
    #[arg(long, visible_alias = "bind", default_value = "127.0.0.1")]
    host: IpAddr,
    /// The environment variable that holds the token
    #[arg(long, value_name = "NAME", default_value = "DAYBOOK_TOKEN")]
    token_env: String,
}

impl Args {
    pub(super) fn run(self, context: &Context) -> Result<Status> {
        context.vault.config()?;
        let token = Secret::named(Some(&self.token_env), None, &context.vault.root).ok().flatten();
        let name = &self.token_env;
        ensure!(
            self.host.is_loopback() || token.is_some(),
            "others could reach {}, so it needs a token; set {name}",
            self.host
        );
        let is_strong = |token: &Secret| {
            token.expose().len() >= 16
                && token.expose().bytes().all(|b| b.is_ascii_graphic() && !b";,\"\\".contains(&b))
        };
        ensure!(token.iter().all(is_strong), "{name} must be at least 16 letters and digits");
        let wanted = SocketAddr::new(self.host, self.port);
        let listener =
            TcpListener::bind(wanted).with_context(|| format!("cannot listen on {wanted}; try another --port"))?;
        let url = format!("http://{}/", listener.local_addr()?);
        let hint = if token.is_some() { "; the page asks for the token" } else { "" };
        context.terminal.print(&if context.json {
            json!({"url": url}).to_string()
        } else {
            format!("Open {url}{hint}. Ctrl-C stops it.")
        })?;
        web::serve(listener, web::Site::new(context.vault.clone(), context.shift, token)?)?;
        Ok(Status::Done)
    }
}
