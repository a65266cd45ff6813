//! Calls, Teams, Google Chat, Telegram's HTML, Outlook files and PDFs. All people and chats here are invented.
