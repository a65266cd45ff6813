//! Calls, Teams, Google Chat, Telegram's HTML, Outlook files and PDFs. All people and chats here are invented.

mod call;
mod google_chat;
mod outlook;
mod pdf;
mod teams;
mod telegram_html;
mod unread;

use crate::support::{Ran, Studio};

impl Studio {
    /// Saves files in a folder, and imports that.
    fn take_folder(&self, folder: &str, files: &[(&str, &[u8])], options: &[&str]) -> Ran {
        files.iter().for_each(|(name, content)| _ = self.export(&format!("{folder}/{name}"), content));
        self.run(&[&["import", folder], options].concat())
    }

    /// Each message as `author: text [file]`, without the notices.
    #[track_caller]
    fn talk(&self) -> Vec<String> {
        let line = |message: &serde_json::Value| {
            let files =
                message["files"].as_array().unwrap().iter().map(|file| format!(" [{}]", file.as_str().unwrap()));
            let (author, text) = (message["author"].as_str().unwrap(), message["text"].as_str().unwrap());
            format!("{author}: {text}{}", files.collect::<String>())
        };
        self.list(&["messages"]).iter().filter(|message| message["notice"] == false).map(line).collect()
    }

    /// The messages as the archive has them, with their reactions and their files' text, oldest first.
    fn archived(&self) -> Vec<serde_json::Value> {
        let archive = rusqlite::Connection::open(self.vault.join(".daybook/archive.sqlite")).unwrap();
        let mut query = archive.prepare("SELECT body FROM messages ORDER BY at, id").unwrap();
        let bodies = query.query_map([], |row| row.get::<_, String>(0)).unwrap();
        bodies.map(|body| serde_json::from_str(&body.unwrap()).unwrap()).collect()
    }
}
