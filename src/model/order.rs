//! Things in order of time.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::RangeInclusive,
};

use super::{Date, Id, Time};

/// Puts messages or entries in the one order that the reader, the ledger and a fresh clone all agree on.
///
/// Within a chat, things from the same second stay as they came. Between chats, where a journal cannot show which was
/// first, the lower message key goes first. What was done by hand follows the messages that it may refer to.
pub fn in_order<T>(mut things: Vec<T>, of: impl Fn(&T) -> (Time, &Id)) -> Vec<T> {
    things.sort_by_key(|thing| of(thing).0);
    let mut ordered = Vec::with_capacity(things.len());
    let mut things = things.into_iter().peekable();
    while let Some(first) = things.next() {
        let at = of(&first).0;
        if things.peek().is_none_or(|next| of(next).0 != at) {
            ordered.push(first);
            continue;
        }
        let mut chats: BTreeMap<String, VecDeque<T>> = BTreeMap::new();
        for thing in std::iter::once(first).chain(std::iter::from_fn(|| things.next_if(|next| of(next).0 == at))) {
            chats.entry(of(&thing).1.chat().to_owned()).or_default().push_back(thing);
        }
        let rank = |id: &Id| (id.is_hand(), id.key().len(), id.key().to_owned());
        while let Some(chat) =
            chats.values_mut().filter(|chat| !chat.is_empty()).min_by_key(|chat| rank(of(&chat[0]).1))
        {
            ordered.extend(chat.pop_front());
        }
    }
    ordered
}

/// Of things that are in order, those on some days.
pub fn on_days<T>(things: &[T], days: RangeInclusive<Date>, day: impl Fn(&T) -> Date) -> &[T] {
    let later = &things[things.partition_point(|thing| day(thing) < *days.start())..];
    &later[..later.partition_point(|thing| day(thing) <= *days.end())]
}
