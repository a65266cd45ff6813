//! Doubles of the services that cannot be run here. Each keeps to its service's published contract.

pub mod discord;
pub mod slack;
pub mod telegram;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use crate::support::double::{Answer, Asked, Double};

pub type Query = HashMap<String, String>;

pub trait Service: Send + 'static {
    fn answer(&mut self, path: &str, query: &Query, asked: &Asked) -> Answer;
}

/// A service on loopback whose state a test can change between passes.
pub struct Fake<S> {
    pub double: Double,
    state: Arc<Mutex<S>>,
}

impl<S: Service> Fake<S> {
    pub fn start(service: S) -> Fake<S> {
        let state = Arc::new(Mutex::new(service));
        let shared = state.clone();
        let double = Double::start(move |asked| {
            let url = reqwest::Url::parse(&format!("http://127.0.0.1{}", asked.url)).unwrap();
            shared.lock().unwrap().answer(url.path(), &url.query_pairs().into_owned().collect(), asked)
        });
        Fake { double, state }
    }

    pub fn state(&self) -> MutexGuard<'_, S> {
        self.state.lock().unwrap()
    }

    /// How many requests had this in their address.
    pub fn count(&self, part: &str) -> usize {
        self.double.asked().iter().filter(|asked| asked.url.contains(part)).count()
    }
}
