//! A web service on loopback that answers as a test tells it to, and remembers what it was asked.

use std::{
    sync::{Arc, Mutex},
    thread::JoinHandle,
};

use serde_json::Value;
use tiny_http::{Header, Response, Server};

pub struct Double {
    /// With no slash at its end.
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
    server: Arc<Server>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub method: String,
    /// The path and the query.
    pub url: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
}

impl Double {
    pub fn start(mut answer: impl FnMut(&Asked) -> Answer + Send + 'static) -> Double {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let asked = Arc::new(Mutex::new(Vec::new()));
        let (listener, record) = (server.clone(), asked.clone());
        let thread = std::thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let headers = request
                    .headers()
                    .iter()
                    .map(|h| (h.field.to_string().to_lowercase(), h.value.to_string()))
                    .collect();
                let body = std::io::read_to_string(request.as_reader()).unwrap_or_default();
                let one = Asked { method: request.method().to_string(), url: request.url().to_owned(), headers, body };
                let Answer { status, headers, body } = answer(&one);
                record.lock().unwrap().push(one);
                let headers = headers.into_iter().map(|(name, value)| Header::from_bytes(name, value).unwrap());
                _ = request
                    .respond(headers.fold(Response::from_string(body).with_status_code(status), Response::with_header));
            }
        });
        Double { url: format!("http://{}", server.server_addr()), asked, server, thread: Some(thread) }
    }

    pub fn asked(&self) -> Vec<Asked> {
        self.asked.lock().unwrap().clone()
    }
}

impl Drop for Double {
    fn drop(&mut self) {
        self.server.unblock();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Asked {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

impl Answer {
    pub fn json(status: u16, body: Value) -> Answer {
        Answer { status, headers: vec![("content-type", "application/json".to_owned())], body: body.to_string() }
    }
}
