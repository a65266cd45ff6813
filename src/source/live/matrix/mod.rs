//! Matrix's client-server API: the timeline of each room that the account has joined. No receipt is sent.

mod event;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{DAY, Inbox, OpenChat, api::Api, text};
use crate::{
    config::SourceSettings,
    http::Secret,
    model::{Id, Message},
    source::json::members,
};
use event::{Room, seconds};

/// For how many seconds it is remembered what an edit or a reaction changed, in case it is withdrawn.
const EDITS_KEPT: i64 = 30 * DAY;
/// An event from a server that lagged is sorted in behind the place that was read to, so this much is read again.
const REREAD: i64 = 2 * DAY;
const ONLY_INVITES: &str =
    r#"{"presence":{"types":[]},"account_data":{"types":[]},"room":{"timeline":{"limit":1},"state":{"types":[]}}}"#;

#[derive(Default, Serialize, Deserialize)]
struct Cursor {
    /// A position in the timeline; without one, its end while seeking and its start after.
    token: Option<String>,
    /// Whether the first moment to read has been found, by going backwards. From there on reading goes forwards, so
    /// that each edit comes after its original.
    is_found: bool,
    /// Nothing before this second is kept.
    floor: i64,
    /// For each edit, its original and its time.
    edits: BTreeMap<String, (String, i64)>,
    /// For each reaction, its message, its sender and its time.
    #[serde(default)]
    reactions: BTreeMap<String, (String, String, i64)>,
}

struct Matrix<'a> {
    api: Api,
    inbox: &'a mut dyn Inbox,
    /// By room ID.
    places: BTreeMap<String, Cursor>,
}

pub fn read(settings: &SourceSettings, token: &Secret, inbox: &mut dyn Inbox) -> Result<()> {
    let api = Api::new(settings, token, "", "/_matrix/client/v3")?;
    let api = api.with("authorization", format!("Bearer {}", token.expose()));
    let mut matrix = Matrix { api, places: inbox.place(), inbox };
    let Some(joined) = matrix.get("joined_rooms", &[])? else {
        bail!("there is no homeserver at `base_url`; copy its address from your Matrix client's settings");
    };
    if matrix.inbox.is_trial() {
        matrix.name_invitations()?;
    }
    if members(&joined["joined_rooms"]).len() == 0 {
        matrix.inbox.advise("its account is in no room; sign in as it and join those that it should read".to_owned());
    }
    let mut rooms = Vec::new();
    for id in members(&joined["joined_rooms"]).map(text) {
        rooms.extend(matrix.get(&format!("rooms/{}/state", encoded(id)), &[])?.map(|state| Room::new(id, &state)));
    }
    let successor = |room: &Room| rooms.iter().find(|other| room.successor.as_ref() == Some(&other.id));
    for room in &rooms {
        if let Some(new) = successor(room) {
            matrix.inbox.succeed(&room.chat(), &new.chat());
        }
    }
    rooms.iter().filter(|room| !room.is_space).try_for_each(|room| matrix.read_room(room, successor(room).is_some()))
}

/// An ID as part of a path.
fn encoded(id: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(id, RESERVED).to_string()
}

impl Matrix<'_> {
    /// `None` if the account may not see it, or there is no such thing.
    fn get(&self, path: &str, query: &[(&str, &str)]) -> Result<Option<Value>> {
        let answer = self.api.get(path, query)?;
        match answer.status {
            200..300 => Ok(Some(answer.body)),
            401 => bail!("the homeserver refuses the token; log in again, and do not log that session out"),
            403 | 404 => Ok(None),
            status => {
                bail!(
                    "the homeserver answers {status}, {}; the next pass tries again",
                    self.api.quote(&answer.body["error"])
                )
            }
        }
    }

    fn name_invitations(&mut self) -> Result<()> {
        let query = [("filter", ONLY_INVITES), ("timeout", "0"), ("set_presence", "offline")];
        let sync = self.get("sync", &query)?.unwrap_or_default();
        for (id, invitation) in sync["rooms"]["invite"].as_object().into_iter().flatten() {
            let name = Room::new(id, &invitation["invite_state"]["events"]).chat().name;
            self.inbox.advise(format!("its account is invited to {name} but has not joined; sign in as it and accept"));
        }
        Ok(())
    }

    fn read_room(&mut self, room: &Room, is_in_successor: bool) -> Result<()> {
        let Some(chat) = self.inbox.open(room.chat())? else { return Ok(()) };
        if room.is_encrypted {
            let cause = format!(
                "{} is end-to-end encrypted, which daybook cannot read; use a room without encryption, or list this \
                 one under `chats` with `ignore: true`",
                chat.name
            );
            self.inbox.trouble(&chat.key, cause);
            return Ok(());
        }
        self.places.entry(room.id.clone()).or_insert(Cursor { floor: chat.start.timestamp(), ..Cursor::default() });
        if self.place(room).is_found && !self.inbox.is_trial() {
            self.read_again(room, &chat)?;
        }
        while !self.read_page(room, &chat)? && !self.inbox.is_trial() {}
        match room.successor.as_ref().filter(|_| !is_in_successor) {
            Some(new) => {
                let cause =
                    format!("{} was replaced by the room {new}; sign in as its account and join that", chat.name);
                self.inbox.trouble(&chat.key, cause);
            }
            None => self.inbox.caught_up(&chat.key),
        }
        Ok(())
    }

    /// Takes what has appeared in the last days before the place that was read to.
    fn read_again(&mut self, room: &Room, chat: &OpenChat) -> Result<()> {
        let from = self.inbox.last_read().unwrap_or(self.inbox.now()).timestamp() - REREAD;
        let (mut token, mut events) = (self.place(room).token.clone(), Vec::new());
        while let Some(at) = token.take() {
            let page = self.page(room, chat, &[("dir", "b"), ("from", &at)])?;
            events.extend(members(&page["chunk"]).cloned());
            let is_far_enough = events.last().is_some_and(|oldest| seconds(oldest) < from);
            token = page["end"].as_str().filter(|end| *end != at && !is_far_enough).map(str::to_owned);
        }
        events.iter().rev().filter(|event| seconds(event) >= from).try_for_each(|event| self.take(room, chat, event))
    }

    fn page(&self, room: &Room, chat: &OpenChat, query: &[(&str, &str)]) -> Result<Value> {
        let page =
            self.get(&format!("rooms/{}/messages", encoded(&room.id)), &[query, &[("limit", "200")]].concat())?;
        page.with_context(|| {
            format!("its account may not read {}; join the room again, or set `ignore: true` for it", chat.name)
        })
    }

    fn place(&mut self, room: &Room) -> &mut Cursor {
        self.places.entry(room.id.clone()).or_default()
    }

    /// Returns whether that was the last.
    fn read_page(&mut self, room: &Room, chat: &OpenChat) -> Result<bool> {
        let (token, is_found) = (self.place(room).token.clone(), self.place(room).is_found);
        let mut query = vec![("dir", if is_found { "f" } else { "b" })];
        query.extend(token.as_deref().map(|token| ("from", token)));
        let page = self.page(room, chat, &query)?;
        let end = page["end"].as_str().map(str::to_owned).filter(|end| Some(end) != token.as_ref());
        let is_last = is_found && end.is_none();
        if is_found {
            members(&page["chunk"]).try_for_each(|event| self.take(room, chat, event))?;
        }
        let (oldest_edit, place) = (self.inbox.now().timestamp() - EDITS_KEPT, self.place(room));
        place.is_found |=
            end.is_none() || members(&page["chunk"]).next_back().is_some_and(|event| seconds(event) < place.floor);
        place.token = if is_last { token } else { end };
        place.edits.retain(|_, (_, at)| *at > oldest_edit);
        place.reactions.retain(|_, (.., at)| *at > oldest_edit);
        self.inbox.save(&self.places)?;
        Ok(is_last)
    }

    /// Taking an event twice changes nothing.
    fn take(&mut self, room: &Room, chat: &OpenChat, event: &Value) -> Result<()> {
        let (own, relation) = (text(&event["event_id"]).to_owned(), &event["content"]["m.relates_to"]);
        let (original, place) = (text(&relation["event_id"]).to_owned(), self.place(room));
        if place.edits.contains_key(&own) || place.reactions.contains_key(&own) {
            return Ok(());
        }
        let message = match text(&event["type"]) {
            "m.room.redaction" => self.redacted(
                room,
                chat,
                event["content"]["redacts"].as_str().unwrap_or(text(&event["redacts"])),
                event,
            )?,
            "m.reaction" if Message::yes(text(&relation["key"])).is_some() => {
                let (mut stored, sender) = (self.inbox.stored(&Id::new(&chat.key, &original))?, text(&event["sender"]));
                if let Some(message) = &mut stored {
                    message.react(text(&relation["key"]), sender, room.name_of(sender));
                    self.place(room).reactions.insert(own, (original, sender.to_owned(), seconds(event)));
                }
                stored
            }
            _ if relation["rel_type"] == "m.replace" => {
                let edited =
                    self.inbox.stored(&Id::new(&chat.key, &original))?.and_then(|old| event::edited(old, event));
                self.place(room).edits.extend(edited.as_ref().map(|_| (own, (original, seconds(event)))));
                edited
            }
            _ if seconds(event) < self.place(room).floor => None,
            _ if self.inbox.stored(&Id::new(&chat.key, &own))?.is_some() => None,
            _ => room.message(event, &chat.key),
        };
        message.map_or(Ok(()), |message| self.inbox.message(message))
    }

    /// What a redaction leaves: a deleted message or, if it takes back an edit or a reaction, the message before that.
    fn redacted(&mut self, room: &Room, chat: &OpenChat, target: &str, event: &Value) -> Result<Option<Message>> {
        if let Some((original, sender, _)) = self.place(room).reactions.remove(target) {
            let mut stored = self.inbox.stored(&Id::new(&chat.key, &original))?;
            if let Some(message) = &mut stored {
                message.reactions.retain(|reaction| reaction.account != sender);
            }
            return Ok(stored);
        }
        let Some((original, _)) = self.place(room).edits.remove(target) else {
            return Ok(self.inbox.stored(&Id::new(&chat.key, target))?.map(Message::deleted));
        };
        let served =
            self.get(&format!("rooms/{}/event/{}", encoded(&room.id), encoded(&original)), &[])?.unwrap_or_default();
        let latest = &served["unsigned"]["m.relations"]["m.replace"];
        let restored =
            room.message(&served, &chat.key).map(|first| event::edited(first.clone(), latest).unwrap_or(first));
        let Message { edition, reactions, .. } = self.inbox.stored(&Id::new(&chat.key, &original))?.unwrap_or_default();
        Ok(restored.map(|message| event::dated(Message { edition, reactions, ..message }, event)))
    }
}
