//! What a message says by itself, before its conversation and the ledger are taken into account.

use std::{
    cell::{OnceCell, RefCell},
    sync::{Arc, LazyLock, OnceLock},
};

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use rten_tensor::Tensor;
use sha2::{Digest, Sha256};

use super::{
    chances::Outputs,
    encoded::{Encoded, Fit},
    gist::{self, Gist},
    input::{self, Hints, Input},
    keys::{Key, key},
    names::{ItemName, Named, Names},
    ngrams,
    phrases::{self, Phrases},
    scorer::{most, sigmoid},
    topics::Topics,
    types::Types,
    weights,
};
use crate::{
    encoder::{Encoder, Inputs},
    journal::Studio,
    ledger::EntryRef,
    model::{Audience, Date, Entry, Id, Kind, Message, Side},
    reader::{ReadContext, dates},
    vault::cache::Cache,
};

/// How many messages' features are held before they are dropped, to be made again from the cache as needed.
const ROOM: usize = 2000;
/// How many messages are encoded between writes to the cache.
const STRIDE: usize = 256;
/// The fewest messages that are worth another core.
const SHARE: usize = 16;
/// A message whose words give nothing a better chance than this is chatter: with the encoder, and without.
const CHATTER: f32 = 0.015;
const FAST_CHATTER: f32 = 0.08;

pub struct MessageFeatures {
    pub ngrams: Outputs,
    /// The fast reader has none.
    pub encoded: Option<Encoded>,
    /// From the mean of the two models' logits.
    pub chances: Outputs,
    /// The chance of its likeliest kind.
    pub weight: f32,
    pub gist: Gist,
    pub topics: Topics,
    pub file_topics: Topics,
    pub phrases: Phrases,
    pub file_phrases: Phrases,
    pub named: Named,
    pub types: Types,
    author: Key,
    first_name: Option<Key>,
    due: OnceLock<Option<Date>>,
}

impl MessageFeatures {
    fn new(message: &Message, input: &Input, encoded: Option<Encoded>, names: &Names) -> MessageFeatures {
        let (phrases, file_phrases) =
            (Phrases::of(&input.plain), Phrases::of(&input::ends(&message.files.join(" , "))));
        let ngrams = ngrams::logits(input);
        let other = encoded.as_ref().map_or(ngrams, |encoded| encoded.logits);
        let logits: Outputs = std::array::from_fn(|output| f32::midpoint(ngrams[output], other[output]));
        let chances = logits.map(sigmoid);
        MessageFeatures {
            weight: most(Kind::ALL.map(|kind| chances[kind as usize])),
            gist: Gist::of(input.tokens.iter().map(|&token| (token, 1.0))),
            topics: Topics::of(&[&phrases.pieces, &file_phrases.pieces]),
            file_topics: Topics::of(&[&file_phrases.pieces]),
            named: names.find([&phrases, &file_phrases]),
            types: Types::new(&phrases, &file_phrases),
            author: key(&message.author),
            first_name: message.author.split(' ').next().and_then(|name| phrases::key(&phrases::pieces(name))),
            due: OnceLock::new(),
            phrases,
            file_phrases,
            chances,
            ngrams,
            encoded,
        }
    }

    /// The better text model's.
    pub fn best_logits(&self) -> Outputs {
        self.encoded.as_ref().map_or(self.ngrams, |encoded| encoded.logits)
    }

    /// Whether its words alone show that it is not worth a closer look.
    pub fn is_chatter(&self) -> bool {
        most(self.chances) < if self.encoded.is_some() { CHATTER } else { FAST_CHATTER }
    }

    pub fn due(&self, message: &Message, day_first: bool) -> Option<Date> {
        *self.due.get_or_init(|| dates::due(&input::ends(&message.text), message.at.naive_local(), day_first))
    }

    pub fn signs(&self) -> [f32; 2] {
        self.encoded.as_ref().map_or([0.0; 2], |encoded| encoded.signs)
    }

    pub fn fit(&self, earlier: &MessageFeatures) -> Fit {
        self.encoded.as_ref().zip(earlier.encoded.as_ref()).map(|(own, other)| own.fit(other)).unwrap_or_default()
    }

    /// How likely they are to be about one item, from -1 to 1.
    pub fn shares_topic(&self, other: Option<&Encoded>) -> f32 {
        self.encoded.as_ref().zip(other).map_or(0.0, |(own, other)| own.shares_topic(other))
    }

    /// Whether or not the settings list them.
    pub fn names_author_of(&self, other: &MessageFeatures) -> bool {
        self.named.people.contains(&other.author) || other.first_name.is_some_and(|name| self.phrases.has(name))
    }

    /// How alike their topics are, from -1 to 1.
    pub fn resembles(&self, other: &MessageFeatures) -> f32 {
        self.gist.likeness(&other.gist)
    }
}

/// Makes each message's features once.
pub struct MessageFeatureCache {
    uses_encoder: bool,
    /// Not loaded until the cache lacks something.
    encoder: OnceCell<Encoder>,
    names: OnceCell<Names>,
    known: RefCell<HashMap<Id, Arc<MessageFeatures>>>,
    items: RefCell<HashMap<Key, Option<Arc<Encoded>>>>,
}

impl MessageFeatureCache {
    pub fn new(uses_encoder: bool) -> MessageFeatureCache {
        MessageFeatureCache {
            uses_encoder,
            encoder: OnceCell::new(),
            names: OnceCell::new(),
            known: RefCell::default(),
            items: RefCell::default(),
        }
    }

    pub fn names(&self, read_context: &ReadContext) -> &Names {
        self.names.get_or_init(|| Names::new(&read_context.studio.config))
    }

    /// Gets these ready, all at once.
    pub fn prepare<'m>(&self, messages: impl Iterator<Item = &'m Message>, read_context: &ReadContext) -> Result<()> {
        let (mut seen, mut new) = (HashSet::default(), Vec::new());
        for message in messages.filter(|message| seen.insert(&message.id)) {
            if !self.known.borrow().contains_key(&message.id) {
                new.push(message);
            }
        }
        if self.known.borrow().len() > ROOM {
            self.known.borrow_mut().retain(|id, _| seen.contains(id));
        }
        new.chunks(STRIDE).try_for_each(|some| self.make(some, read_context))
    }

    pub fn of(&self, message: &Message, read_context: &ReadContext) -> Result<Arc<MessageFeatures>> {
        if let Some(message_features) = self.known.borrow().get(&message.id) {
            return Ok(message_features.clone());
        }
        self.make(&[message], read_context)?;
        Ok(self.known.borrow()[&message.id].clone())
    }

    /// Gets ready the features of entries' messages, or of their quotations where the archive does not have them.
    pub fn prepare_entries(&self, entries: &[&EntryRef], read_context: &ReadContext) -> Result<()> {
        let mut messages = Vec::new();
        for entry in entries.iter().filter(|entry| !self.known.borrow().contains_key(&entry.id)) {
            messages.push(read_context.past.message(&entry.id)?.unwrap_or_else(|| {
                let Entry { id, author, text, files, .. } = Entry::clone(entry);
                Arc::new(Message { id, author, text, files, ..Message::default() })
            }));
        }
        self.make(&messages.iter().map(|message| &**message).collect::<Vec<_>>(), read_context)
    }

    pub fn of_entry(&self, entry: &EntryRef, read_context: &ReadContext) -> Result<Arc<MessageFeatures>> {
        self.prepare_entries(&[entry], read_context)?;
        Ok(self.known.borrow()[&entry.id].clone())
    }

    /// What the encoder makes of an item's names.
    pub fn of_item(&self, item: &ItemName, read_context: &ReadContext) -> Result<Option<Arc<Encoded>>> {
        if self.uses_encoder && !self.items.borrow().contains_key(&item.key) {
            let output = self.encode(&[Input::new(&item.description, &[], Hints::default())], read_context.cache)?;
            self.items.borrow_mut().insert(item.key, Encoded::new(&output[0]).map(Arc::new));
        }
        Ok(self.items.borrow().get(&item.key).cloned().flatten())
    }

    fn make(&self, messages: &[&Message], read_context: &ReadContext) -> Result<()> {
        if messages.is_empty() {
            return Ok(());
        }
        let (names, day_first) = (self.names(read_context), read_context.studio.config.day_first());
        let hints: Vec<Hints> = messages.iter().map(|message| hints(message, names, read_context.studio)).collect();
        let input = |(message, hints): (&&Message, Hints)| Input::new(&message.text, &message.files, hints);
        let inputs: Vec<Input> = messages.par_iter().zip(hints).with_min_len(SHARE).map(input).collect();
        let outputs = if self.uses_encoder { self.encode(&inputs, read_context.cache)? } else { Vec::new() };
        let describe = |(at, input): (usize, Input)| {
            let features =
                MessageFeatures::new(messages[at], &input, outputs.get(at).and_then(|one| Encoded::new(one)), names);
            // The date is found now and kept, since here the work is shared out among the cores.
            if messages.len() > SHARE && !features.is_chatter() {
                features.due(messages[at], day_first);
            }
            (messages[at].id.clone(), Arc::new(features))
        };
        let made: Vec<_> = inputs.into_par_iter().enumerate().with_min_len(SHARE).map(describe).collect();
        self.known.borrow_mut().extend(made);
        Ok(())
    }

    pub fn encode(&self, inputs: &[Input], cache: &Cache) -> Result<Vec<Vec<f32>>> {
        static EDITION: LazyLock<Vec<u8>> = LazyLock::new(|| Sha256::digest(weights::encoder())[..8].to_vec());
        let questions: Vec<String> =
            inputs.iter().map(|input| format!("encoder {:?} {:?} {:?}", *EDITION, input.tokens, input.hints)).collect();
        let floats = |bytes: Vec<u8>| bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let mut outputs: Vec<Vec<f32>> =
            questions.iter().map(|q| cache.get(q).map(floats).unwrap_or_default()).collect();
        let missing: Vec<usize> = (0..inputs.len()).filter(|&index| outputs[index].is_empty()).collect();
        if missing.is_empty() {
            return Ok(outputs);
        }
        let fresh = self.encoder()?.run(missing.iter().map(|&index| tensors(&inputs[index])).collect())?;
        let mut answers = Vec::new();
        for (index, output) in missing.into_iter().zip(fresh) {
            answers.push((&questions[index], output.iter().flat_map(|value| value.to_le_bytes()).collect()));
            outputs[index] = output;
        }
        cache.put(&answers);
        Ok(outputs)
    }

    fn encoder(&self) -> Result<&Encoder> {
        match self.encoder.get() {
            Some(encoder) => Ok(encoder),
            None => Encoder::load(weights::encoder()).map(|encoder| self.encoder.get_or_init(|| encoder)),
        }
    }
}

fn tensors(Input { tokens, hints, .. }: &Input) -> Inputs {
    vec![
        ("words", Tensor::from_data(&[tokens.len(), gist::WIDTH], gist::vectors(tokens)).into()),
        ("hints", Tensor::from_data(&[1, hints.len()], hints.map(f32::from).to_vec()).into()),
    ]
}

fn hints(message: &Message, names: &Names, studio: &Studio) -> Hints {
    let side = names.side(key(&message.author));
    let audience = studio.chat_settings(message.id.chat()).map(|chat| chat.audience);
    [
        side == Side::Client,
        side == Side::Vendor,
        audience == Some(Audience::Client),
        audience == Some(Audience::Vendor),
        message.reply_to.is_some(),
        !message.files.is_empty(),
    ]
}
