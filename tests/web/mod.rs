//! `serve`, asked over HTTP and in a real browser, and the files made for other programs.

mod browser;
mod day;
mod files;
mod forms;
mod pages;

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
};

use crate::support::Studio;

pub struct Server {
    process: Child,
    /// The address and port.
    pub host: String,
    /// As it was printed.
    pub address: String,
}

pub struct Page {
    pub status: u16,
    /// The headers, then the body.
    pub text: String,
}

impl Server {
    pub fn start(studio: &Studio) -> Server {
        let mut process = studio.command(&["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split(' ').nth(1).unwrap().to_owned();
        // Its clock runs on, so the commands that look at what it did must stand later.
        studio.skip_minutes(30);
        Server { host: address.split('/').nth(2).unwrap().to_owned(), address, process }
    }

    pub fn token(&self) -> &str {
        self.address.split_once("?token=").unwrap().1
    }

    pub fn ask(&self, path: &str, headers: &[&str], form: Option<&str>) -> Page {
        self.ask_without_token(path, &[headers, &[&format!("Authorization: Bearer {}", self.token())]].concat(), form)
    }

    /// Sends the path and the headers just as they are given.
    pub fn ask_without_token(&self, path: &str, headers: &[&str], form: Option<&str>) -> Page {
        let own = format!("Host: {}", self.host);
        let host = (!headers.iter().any(|header| header.starts_with("Host:"))).then_some(&*own);
        let headers: String = headers.iter().copied().chain(host).map(|header| format!("{header}\r\n")).collect();
        let (method, body) = form.map_or(("GET", ""), |form| ("POST", form));
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(
            stream,
            "{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Page { status: text[9..12].parse().unwrap(), text }
    }

    /// Sends a form that must be taken, and returns the page that follows.
    #[track_caller]
    pub fn post(&self, path: &str, form: &str) -> String {
        let page = self.ask(path, &[], Some(form));
        assert_eq!(page.status, 303, "{path}: {}", page.text);
        self.get(between(&page.text, "location: ", "\r"))
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> String {
        let page = self.ask(path, &[], None);
        assert_eq!(page.status, 200, "{path}: {}", page.text);
        page.text
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

#[track_caller]
fn between<'t>(text: &'t str, start: &str, end: &str) -> &'t str {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("{start:?} is not in:\n{text}"));
    rest.split(end).next().unwrap()
}
