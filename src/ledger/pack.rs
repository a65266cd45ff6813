//! Entries and ledgers as bytes that are quick to read back, for a cache that only the same program reads.
//!
//! Serde cannot say that many parts of a ledger hold one entry. Here such an entry is a place in a list.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use chrono::{DateTime, Datelike, FixedOffset};
use foldhash::HashMap;

use super::{Dated, Deadline, Extra, ExtraState, Index, ItemLog, ItemState, Shared, Showing, Thread, item::Rounds};
use crate::model::{Act, Audience, By, Change, Correction, Date, Entry, Field, Id, Kind, Money, Revised, Time};

pub trait Pack: Sized {
    fn pack(&self, out: &mut Packer);
    /// `None` if the bytes are not what [`Pack::pack`] wrote.
    fn unpack(from: &mut Unpacker) -> Option<Self>;
}

pub struct Packer {
    pub bytes: Vec<u8>,
    places: HashMap<*const Entry, usize>,
}

pub struct Unpacker<'a> {
    pub bytes: &'a [u8],
    /// Equal to those that the packer was given.
    pub entries: &'a [Shared],
}

impl Packer {
    /// Any of `entries` is packed as its place there.
    pub fn new(entries: &[Shared]) -> Packer {
        Packer { bytes: Vec::new(), places: entries.iter().map(Arc::as_ptr).zip(0..).collect() }
    }

    pub fn slice(&mut self, bytes: &[u8]) {
        bytes.len().pack(self);
        self.bytes.extend(bytes);
    }
}

impl<'a> Unpacker<'a> {
    pub fn take<T: Pack>(&mut self) -> Option<T> {
        T::unpack(self)
    }

    pub fn slice(&mut self) -> Option<&'a [u8]> {
        let length: usize = self.take()?;
        self.bytes.split_off(..length)
    }

    fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.slice()?).ok()
    }
}

/// Implements [`Pack`]. A field or a variant that is left out does not compile.
macro_rules! pack {
    ($type:ty, |$it:ident, $out:ident| $pack:expr, |$from:ident| $unpack:expr) => {
        impl $crate::ledger::pack::Pack for $type {
            #[inline]
            fn pack(&self, $out: &mut $crate::ledger::pack::Packer) {
                let $it = self;
                $pack;
            }
            #[inline]
            fn unpack($from: &mut $crate::ledger::pack::Unpacker) -> Option<Self> {
                $unpack
            }
        }
    };
    (struct $type:ident { $($field:ident),* }) => {
        pack!($type, |it, out| { $(it.$field.pack(out);)* }, |from| Some($type { $($field: from.take()?),* }));
    };
    (enum $type:ident { $($number:literal: $variant:ident $(($value:ident))?),* }) => {
        pack!(
            $type,
            |it, out| match it {
                $($type::$variant $(($value))? => { out.bytes.push($number); $($value.pack(out);)? })*
            },
            |from| match from.bytes.split_off_first()? {
                $($number => { $(let $value = from.take()?;)? Some($type::$variant $(($value))?) })*
                _ => None,
            }
        );
    };
}
pub(crate) use pack;

// Seven bits to a byte, the lowest first. The top bit says that more follow.
pack!(
    u64,
    |number, out| {
        let mut rest = *number;
        while rest >= 0x80 {
            out.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.bytes.push(rest as u8)
    },
    |from| {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = from.bytes.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if *byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
);
pack!(usize, |number, out| (*number as u64).pack(out), |from| from.take::<u64>()?.try_into().ok());
pack!(i64, |number, out| number.cast_unsigned().pack(out), |from| from.take().map(u64::cast_signed));
pack!(i32, |number, out| i64::from(*number).pack(out), |from| from.take::<i64>()?.try_into().ok());
pack!(bool, |flag, out| out.bytes.push((*flag).into()), |from| Some(*from.bytes.split_off_first()? == 1));
pack!(String, |text, out| out.slice(text.as_bytes()), |from| from.text().map(str::to_owned));
pack!(Box<str>, |text, out| out.slice(text.as_bytes()), |from| from.text().map(Box::from));
pack!(Id, |id, out| out.slice(id.as_str().as_bytes()), |from| from.text().map(Id::from));
pack!(Kind, |kind, out| (*kind as usize).pack(out), |from| Kind::ALL.get(from.take::<usize>()?).copied());
pack!(Field, |field, out| (*field as usize).pack(out), |from| <Field as strum::VariantArray>::VARIANTS
    .get(from.take::<usize>()?)
    .copied());
pack!(Date, |day, out| day.num_days_from_ce().pack(out), |from| Date::from_num_days_from_ce_opt(from.take()?));
pack!(
    Time,
    |at, out| (at.timestamp(), (at.timestamp_subsec_nanos() as i32, at.offset().local_minus_utc())).pack(out),
    |from| {
        let (seconds, (nanoseconds, offset)): (i64, (i32, i32)) = from.take()?;
        Some(DateTime::from_timestamp(seconds, nanoseconds as u32)?.with_timezone(&FixedOffset::east_opt(offset)?))
    }
);
pack!(
    Shared,
    |entry, out| {
        let place = out.places.get(&Arc::as_ptr(entry)).copied();
        place.pack(out);
        if place.is_none() {
            Entry::pack(entry, out);
        }
    },
    |from| match from.take::<Option<usize>>()? {
        Some(place) => from.entries.get(place).cloned(),
        None => from.take().map(Arc::new),
    }
);

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, out: &mut Packer) {
        self.is_some().pack(out);
        self.iter().for_each(|value| value.pack(out));
    }

    fn unpack(from: &mut Unpacker) -> Option<Self> {
        if from.take()? { from.take().map(Some) } else { Some(None) }
    }
}

impl<A: Pack, B: Pack> Pack for (A, B) {
    fn pack(&self, out: &mut Packer) {
        self.0.pack(out);
        self.1.pack(out);
    }

    fn unpack(from: &mut Unpacker) -> Option<Self> {
        Some((from.take()?, from.take()?))
    }
}

impl<T: Pack> Pack for Vec<T> {
    fn pack(&self, out: &mut Packer) {
        self.len().pack(out);
        self.iter().for_each(|member| member.pack(out));
    }

    fn unpack(from: &mut Unpacker) -> Option<Self> {
        let length = from.take().filter(|&length| length <= from.bytes.len())?;
        let mut members = Vec::with_capacity(length);
        for _ in 0..length {
            members.push(from.take()?);
        }
        Some(members)
    }
}

impl<T: Pack + Ord> Pack for BTreeSet<T> {
    fn pack(&self, out: &mut Packer) {
        self.len().pack(out);
        self.iter().for_each(|member| member.pack(out));
    }

    fn unpack(from: &mut Unpacker) -> Option<Self> {
        from.take::<Vec<T>>().map(BTreeSet::from_iter)
    }
}

impl<K: Pack + Ord, V: Pack> Pack for BTreeMap<K, V> {
    fn pack(&self, out: &mut Packer) {
        self.len().pack(out);
        for (key, value) in self {
            key.pack(out);
            value.pack(out);
        }
    }

    fn unpack(from: &mut Unpacker) -> Option<Self> {
        from.take::<Vec<(K, V)>>().map(BTreeMap::from_iter)
    }
}

pack!(struct Entry {
    id, at, chat, author, project, kinds, item, due, to, closes, repeats, text, url, by, sure, files, answers, amount,
    summary, state, item_type, revised, reworded, audience
});
pack!(struct Money { cents, currency });
pack!(enum By { 0: Given, 1: Tag, 2: Builtin, 3: Llm, 4: Hand });
pack!(enum Revised { 0: Edited, 1: Deleted });
pack!(enum Audience { 0: Internal, 1: Client, 2: Vendor });
pack!(struct Correction { id, at, author, target, act, text });
pack!(enum Act { 0: Fix(changes), 1: Move(day), 2: Strike, 3: Snooze(day), 4: Skip(day), 5: Release, 6: Forget });
pack!(struct Change { field, from, to });

pack!(struct Thread { chain, kinds, due, closed_by, last_word, touched });
pack!(struct Deadline { dates, stated, ended_by, sent_back, thread });
pack!(struct Dated { date, entry });
pack!(struct ItemLog { briefed, rounds, client_rounds, dates, state, state_since, shown, version, approvals, ball, item_type });
pack!(struct Rounds { notes, shown });
pack!(enum ItemState { 0: InProgress, 1: InReview, 2: ChangesAsked, 3: Approved, 4: Delivered, 5: Dropped, 6: Typed(word) });
pack!(struct Showing { entry, version, last_word });
pack!(struct Extra { story, state, since, quote, amount, topics });
pack!(enum ExtraState { 0: Asked, 1: Quoted, 2: Approved, 3: Declined, 4: Absorbed });
pack!(struct Index { unclosed, recent, lapsed, swept, lifted, stating, ended, sent_back, undecided, last_about });
