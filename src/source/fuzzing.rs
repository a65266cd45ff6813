//! Reads any bytes as an export, whether or not they would be told as one.

use std::collections::HashSet;

use anyhow::Result;
use chrono::NaiveDateTime;

use super::{
    Account, Chat, Export, Files, Sink,
    call::Call,
    discord::Discord,
    google_chat::GoogleChat,
    json::Document,
    mail::{self, Mbox},
    outlook::Outlook,
    slack::Dump,
    teams::Teams,
    telegram::Telegram,
    telegram_html::TelegramHtml,
    whatsapp::{self, WhatsApp},
};
use crate::{
    clock::Zone,
    config::DateOrder,
    model::{Id, Message, Money},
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

/// The first line is the file's name.
pub fn call(data: &[u8]) {
    let Ok(text) = str::from_utf8(data) else { return };
    let (name, content) = text.split_once('\n').unwrap_or(("", text));
    let call = Call { files: Files::in_memory(&name.replace('\0', ""), content), name: String::new() };
    let mut bin = Bin::default();
    if call.read(&mut bin).is_ok() {
        assert_eq!(bin.ids.iter().collect::<HashSet<_>>().len(), bin.ids.len());
        bin.check_ids();
    }
}

pub fn teams(data: &[u8]) {
    Bin::fill(&Teams { files: Files::in_memory("page.json", data), names: vec![String::new()] }).check_ids();
}

pub fn google_chat(data: &[u8]) {
    Bin::fill(&GoogleChat { files: Files::in_memory("messages.json", data), names: vec![String::new()] }).check_ids();
}

pub fn telegram_html(data: &[u8]) {
    Bin::fill(&TelegramHtml::new(Files::in_memory("messages.html", data), vec![String::new()]));
}

pub fn outlook(data: &[u8]) {
    Bin::fill(&Outlook { files: Files::in_memory("mail.msg", data), names: vec![String::new()] }).check_ids();
}

pub fn pdf(data: &[u8]) {
    let total = super::pdf::from_bytes("quote.pdf", data).and_then(|read| read.total);
    assert!(total.is_none_or(|total| Money::parse(&total).is_some()));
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

    fn call_start(&self) -> Option<NaiveDateTime> {
        "2026-05-13T14:00:00".parse().ok()
    }

    fn dates(&self) -> Option<DateOrder> {
        Some(DateOrder::DayFirst)
    }
}
