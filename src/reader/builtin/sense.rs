//! What a message says by itself, before its conversation and the ledger are taken into account.

use std::{
    cell::{OnceCell, RefCell},
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::LazyLock,
};

use anyhow::Result;
use rten_tensor::Tensor;
use sha2::{Digest, Sha256};

use super::{
    gist::{self, Gist},
    input::{self, Input},
    ngrams,
    phrases::Phrases,
    scorer::sigmoid,
    topics::Topics,
    weights,
};
use crate::{
    encoder::{Encoder, Inputs, dot, unit},
    model::{Entry, Id, Kind, Message},
    reader::Scene,
    vault::cache::Cache,
};

/// One for each kind, then whether the message closes something, then whether it repeats something.
pub const OUTPUTS: usize = Kind::ALL.len() + 2;
pub type Outputs = [f32; OUTPUTS];

/// How many messages' senses are held before they are dropped, to be made again from the cache as needed.
const ROOM: usize = 8000;
/// How many messages are encoded between writes to the cache.
const STRIDE: usize = 256;

pub struct Sense {
    pub ngrams: Outputs,
    /// The fast reader has none.
    pub encoded: Option<Encoded>,
    /// The mean of the two models' logits, and the same as chances.
    pub logits: Outputs,
    pub chances: Outputs,
    pub gist: Gist,
    pub topics: Topics,
    pub file_topics: Topics,
    pub phrases: Phrases,
    pub file_phrases: Phrases,
}

pub struct Encoded {
    pub logits: Outputs,
    /// Lies near the `key` of a message that this one closes or repeats.
    query: Vec<f32>,
    key: Vec<f32>,
}

impl Encoded {
    fn new(output: &[f32]) -> Option<Encoded> {
        let (logits, vectors) = output.split_first_chunk()?;
        let (query, key) = vectors.split_at(vectors.len() / 2);
        Some(Encoded { logits: *logits, query: unit(query), key: unit(key) })
    }
}

impl Sense {
    fn new(message: &Message, input: &Input, encoded: Option<Encoded>) -> Sense {
        let (text, files) = (input::plain(&input::ends(&message.text)), input::ends(&message.files.join(" , ")));
        let ngrams = ngrams::logits(input);
        let other = encoded.as_ref().map_or(ngrams, |encoded| encoded.logits);
        let logits: Outputs = std::array::from_fn(|output| f32::midpoint(ngrams[output], other[output]));
        Sense {
            logits,
            chances: logits.map(sigmoid),
            gist: Gist::of(input.tokens.iter().map(|&token| (token, 1.0))),
            topics: Topics::of(&format!("{text} {files}")),
            file_topics: Topics::of(&files),
            phrases: Phrases::of(&text),
            file_phrases: Phrases::of(&files),
            ngrams,
            encoded,
        }
    }

    /// The chance of its likeliest kind.
    pub fn weight(&self) -> f32 {
        Kind::ALL.into_iter().map(|kind| self.chances[kind as usize]).fold(0.0, f32::max)
    }

    /// How well it would follow on from an earlier message, from -1 to 1.
    pub fn follows(&self, earlier: &Sense) -> f32 {
        self.encoded.as_ref().zip(earlier.encoded.as_ref()).map_or(0.0, |(own, other)| dot(&own.query, &other.key))
    }

    /// How alike their topics are, from -1 to 1.
    pub fn resembles(&self, other: &Sense) -> f32 {
        self.gist.likeness(&other.gist)
    }
}

/// Makes each message's sense once.
pub struct Senses {
    uses_encoder: bool,
    /// Not loaded until the cache lacks something.
    encoder: OnceCell<Encoder>,
    known: RefCell<HashMap<Id, Rc<Sense>>>,
}

impl Senses {
    pub fn new(uses_encoder: bool) -> Senses {
        Senses { uses_encoder, encoder: OnceCell::new(), known: RefCell::default() }
    }

    /// Gets these ready, all at once.
    pub fn prepare<'m>(&self, messages: impl Iterator<Item = &'m Message>, scene: &Scene) -> Result<()> {
        if self.known.borrow().len() > ROOM {
            self.known.borrow_mut().clear();
        }
        let mut seen = HashSet::new();
        let is_new = |message: &&'m Message| !self.known.borrow().contains_key(&message.id) && seen.insert(&message.id);
        messages.filter(is_new).collect::<Vec<_>>().chunks(STRIDE).try_for_each(|some| self.learn(some, scene))
    }

    pub fn of(&self, message: &Message, scene: &Scene) -> Result<Rc<Sense>> {
        if !self.known.borrow().contains_key(&message.id) {
            self.learn(&[message], scene)?;
        }
        Ok(self.known.borrow()[&message.id].clone())
    }

    /// The sense of an entry's message, or of its quotation where the archive does not have the message.
    pub fn of_entry(&self, entry: &Entry, scene: &Scene) -> Result<Rc<Sense>> {
        if let Some(sense) = self.known.borrow().get(&entry.id) {
            return Ok(sense.clone());
        }
        if let Some(turn) = scene.past.recall(&entry.id)? {
            return self.of(&turn.message, scene);
        }
        let Entry { id, author, text, files, .. } = entry.clone();
        self.of(&Message { id, author, text, files, ..Message::default() }, scene)
    }

    fn learn(&self, messages: &[&Message], scene: &Scene) -> Result<()> {
        let inputs: Vec<Input> = messages.iter().map(|message| Input::of(message, scene.studio)).collect();
        let outputs = if self.uses_encoder { self.encode(&inputs, scene.cache)? } else { Vec::new() };
        for (index, (message, input)) in messages.iter().zip(&inputs).enumerate() {
            let sense = Sense::new(message, input, outputs.get(index).and_then(|output| Encoded::new(output)));
            self.known.borrow_mut().insert(message.id.clone(), Rc::new(sense));
        }
        Ok(())
    }

    pub fn encode(&self, inputs: &[Input], cache: &Cache) -> Result<Vec<Vec<f32>>> {
        static EDITION: LazyLock<Vec<u8>> = LazyLock::new(|| Sha256::digest(weights::encoder())[..8].to_vec());
        let questions: Vec<String> = inputs.iter().map(|input| format!("encoder {:?} {input:?}", *EDITION)).collect();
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

fn tensors(Input { tokens, hints }: &Input) -> Inputs {
    vec![
        ("words", Tensor::from_data(&[tokens.len(), gist::WIDTH], gist::vectors(tokens)).into()),
        ("hints", Tensor::from_data(&[1, hints.len()], hints.map(f32::from).to_vec()).into()),
    ]
}
