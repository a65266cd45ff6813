//! Reads any bytes as an export, whether or not they would be told as one.

use std::collections::HashSet;

use anyhow::Result;

use super::{
    Account, Chat, Export, Files, Sink,
    discord::Discord,
    json::Document,
    mail::{self, Mbox},
    slack::Dump,
    telegram::Telegram,
    whatsapp::{self, WhatsApp},
};
use crate::{
    clock::Zone,
    config::DateOrder,
    model::{Id, Message},
};

#[derive(Default)]
struct Bin {
    chats: HashSet<String>,
    ids: Vec<Id>,
}

pub fn whatsapp(data: &[u8]) {
    whatsapp::is_chat(data);
    let bin = Bin::fill(&WhatsApp::open(&Files::in_memory("_chat.txt", data), "").expect("memory can be read"));
    assert_eq!(bin.ids.iter().collect::<HashSet<_>>().len(), bin.ids.len());
    bin.check_ids();
}

pub fn mbox(data: &[u8]) {
    let _ = (mail::is_mbox(data), mail::is_letter(data));
    Bin::fill(&Mbox { files: Files::in_memory("mbox", data), name: String::new() }).check_ids();
}

pub fn json(data: &[u8]) {
    let document = || Document { files: Files::in_memory("json", data), name: String::new() };
    document().start();
    Bin::fill(&Telegram(document()));
    Bin::fill(&Discord { document: document(), is_thread: false });
    Bin::fill(&Dump(document()));
}

impl Bin {
    fn fill(export: &dyn Export) -> Bin {
        let mut bin = Bin::default();
        export.read(&mut bin).expect("damage is reported, and stops nothing");
        bin
    }

    fn check_ids(&self) {
        for id in &self.ids {
            assert!(Id::parse(id.as_str()).is_some() && self.chats.contains(id.chat()), "{id}");
        }
    }
}

impl Sink for Bin {
    fn chat(&mut self, chat: Chat) -> Result<String> {
        let key = format!("{}:{}", chat.platform, chat.id.unwrap_or(chat.name));
        self.chats.insert(key.clone());
        Ok(key)
    }

    fn account(&mut self, _: Account) {}

    fn message(&mut self, message: Message) -> Result<()> {
        self.ids.push(message.id);
        Ok(())
    }

    fn damage(&mut self, _: String, _: String) {}

    fn zone(&self) -> Option<&Zone> {
        None
    }

    fn dates(&self) -> Option<DateOrder> {
        Some(DateOrder::DayFirst)
    }
}
