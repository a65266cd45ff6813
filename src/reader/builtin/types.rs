//! The signs in a message of what type of item it is about.

use std::sync::LazyLock;

use super::{
    keys::Keys,
    phrases::{self, Phrases},
};
use crate::config::ItemType;

/// A type, its files' endings, and its words.
const SIGNS: [(ItemType, &str, &str); 4] = [
    (ItemType::Video, "mov mp mxf gif", "shot cut edit comp anim animation grade mix film playblast"),
    (
        ItemType::Model,
        "fbx obj glb usd abc blend step ma mb",
        "model turntable rig mesh sculpt texture lookdev cad poly groom",
    ),
    (ItemType::Image, "png jpg jpeg tif psd ai svg exr", "still frame sketch concept art retouch design illustration"),
    (ItemType::Document, "pdf docx xlsx pptx txt md", "script draft copy page deck board doc word"),
];

/// For each type: a file's ending, a word of the text, a word of a file's name.
pub struct Types([[bool; 3]; SIGNS.len()]);

impl Types {
    pub fn new(text: &Phrases, files: &Phrases) -> Types {
        static KEYS: LazyLock<[[Keys; 2]; SIGNS.len()]> = LazyLock::new(|| {
            let keys = |words: &str| Keys::new(phrases::pieces(words).iter().map(|piece| piece.key).collect());
            SIGNS.map(|(_, endings, words)| [keys(endings), keys(words)])
        });
        let has = |text: &Phrases, keys: &Keys| text.pieces.iter().any(|piece| keys.has(piece.key));
        Types(KEYS.each_ref().map(|[endings, words]| [has(files, endings), has(text, words), has(files, words)]))
    }

    pub fn of(&self, r#type: ItemType) -> [bool; 3] {
        SIGNS.iter().position(|(listed, ..)| *listed == r#type).map_or([false; 3], |at| self.0[at])
    }
}
