//! What follows a message's time: the sender, their words, and the phrases that WhatsApp adds in the phone's language.

use crate::text::pattern;

/// An iPhone puts this before the words that it writes itself.
const GENERATED: char = '\u{200e}';

pattern!(
    EDITED,
    r"(?i)\s*\u{200e}?<[^<>\n]{0,40}(?:edited|bearbeitet|editó|editad|modifi|bewerkt|изменен|düzenlen|diedit)[^<>\n]{0,20}>$"
);
pattern!(
    DELETED,
    r"(?i)^(?:this message was deleted(?: by admin.*)?|you deleted this message(?: as admin)?|diese nachricht wurde gelöscht|",
    r"du hast diese nachricht gelöscht|se eliminó este mensaje|eliminaste este mensaje|ce message a été supprimé|",
    r"vous avez supprimé ce message|mensagem apagada|você apagou esta mensagem|questo messaggio è stato eliminato|",
    r"hai eliminato questo messaggio|dit bericht is verwijderd|je hebt dit bericht verwijderd|данное сообщение удалено|",
    r"вы удалили данное сообщение)\.?$"
);
pattern!(ATTACHED, r"<[^<>:\n]{1,24}:\s([^<>\n/]+\.[A-Za-z0-9]{1,8})>");
pattern!(
    ATTACHED_ANDROID,
    r"(?i)^(?:(.+) \((?:file attached|datei angehängt|archivo adjunto|fichier joint|arquivo anexado|file allegato|",
    r"bestand bijgevoegd|файл добавлен)\)|([A-Z]{3}-[0-9]{8}-WA[0-9]+\.[a-z0-9]+) \([^()\n]+\))(?:\n|$)"
);
pattern!(
    OMITTED,
    r"(?i)^<[^<>\n]{0,20}(?:m[eéí]d[iy]|omitted|медиа|媒体|媒體|メディア|미디어|الوسائط)[^<>\n]{0,30}>(?:\n|$)|",
    r"(?:\u{200e}(?:\w+ ){1,3}|^(?:image|video|audio|sticker|gif|document|bild) )",
    r"(?:omitted|weggelassen|omitid[oa]|absente?|omise?|omess[oa]|ocultad[oa]|weggelaten|отсутствует)$"
);
pattern!(PAGES, r"^(.+\.[A-Za-z0-9]{1,8}) • [0-9]+ [^\n]{1,12}$");
pattern!(
    EVENT,
    r"(?i)\b(?:added|removed|left|joined|changed|created|pinned|turned o|admin|encrypted|security code|is a contact|",
    r"(?:voice|video|group) call|hinzugefügt|entfernt|verlassen|geändert|erstellt|verschlüsselt|\w*anruf|añadi|cambi|",
    r"llamada|cifrad|ajouté|retiré|appel|chiffré|adicion|criptograf|aggiunt|chiamata|toegevoegd|добавил|звонок)"
);
pattern!(MENTION, r"@\u{2068}[^\u{2069}]*\u{2069}|@\+?[0-9]{7,}");

#[derive(Debug, Default, PartialEq)]
pub struct Body {
    /// Android's notices have none.
    pub sender: Option<String>,
    pub text: String,
    pub has_media: bool,
    /// Unknown if the chat was exported without media.
    pub file: Option<String>,
    pub is_edited: bool,
    pub is_deleted: bool,
    /// Whether it starts as an iPhone's own words do.
    pub is_generated: bool,
    /// The text without what differs between two phones: the names in mentions, and spacing.
    pub essence: String,
}

/// Invisible signs that give the text's direction, and stray byte-order marks.
pub fn is_mark(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn visible(text: &str) -> String {
    text.replace(is_mark, "").trim().to_owned()
}

impl Body {
    pub fn parse(written: &str) -> Body {
        let Some((sender, said)) = sender(written) else { return Body { text: visible(written), ..Body::default() } };
        let (is_edited, said) = EDITED.find(said).map_or((false, said), |mark| (true, &said[..mark.start()]));
        let (text, media) = media(said);
        let is_deleted = DELETED.is_match(&text);
        Body {
            sender: Some(sender),
            essence: visible(&MENTION.replace_all(said, "@")).split_whitespace().collect::<Vec<_>>().join(" "),
            text: if is_deleted { String::new() } else { text },
            is_generated: said.starts_with(GENERATED) && media.is_none() && !is_deleted,
            has_media: media.is_some(),
            file: media.flatten(),
            is_edited,
            is_deleted,
        }
    }

    /// Whether an iPhone's own words tell of an event, and not of a poll or a place that the sender shared.
    pub fn is_event(&self) -> bool {
        !self.text.contains('\n')
            && (EVENT.is_match(&self.text) || self.sender.as_ref().is_some_and(|name| self.text.contains(name)))
    }
}

/// The sender and the rest. A notice may hold a colon too, inside the quoted name of a group.
fn sender(written: &str) -> Option<(String, &str)> {
    let first = written.lines().next()?;
    let colon = first.find(": ").or_else(|| first.find(':'))?;
    let name = visible(&first[..colon]);
    let name = name.trim_start_matches('~').split_whitespace().collect::<Vec<_>>().join(" ");
    let is_name =
        (1..=100).contains(&name.chars().count()) && name.matches(['"', '“', '”', '„', '«', '»']).count() % 2 == 0;
    is_name.then(|| (name, written[colon + 1..].trim()))
}

/// The caption, and whether there is a file, with its name if that is given.
fn media(said: &str) -> (String, Option<Option<String>>) {
    let plain = visible(said);
    let without = |text: &str, part: regex::Match| visible(&[&text[..part.start()], &text[part.end()..]].concat());
    let (caption, file) = if let Some(found) = ATTACHED.captures(&plain).or_else(|| ATTACHED_ANDROID.captures(&plain)) {
        (without(&plain, found.get_match()), found.get(1).or(found.get(2)).map(|name| name.as_str().trim().to_owned()))
    } else if let Some((text, found)) = [said, &plain].into_iter().find_map(|text| Some((text, OMITTED.find(text)?))) {
        (without(text, found), None)
    } else {
        return (plain, None);
    };
    // In place of a document's caption stands its name, and on an iPhone its length.
    match PAGES.captures(&caption) {
        Some(document) => (String::new(), Some(file.or(Some(document[1].to_owned())))),
        None if file.as_ref() == Some(&caption) => (String::new(), Some(file)),
        None => (caption, Some(file)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_parted_from_their_captions() {
        for (written, text, file) in [
            ("Ana: v2 \u{200e}<attached: 0001-cut.mp4>", "v2", Some("0001-cut.mp4")),
            ("Ana: brief.pdf • \u{200e}2 pages \u{200e}<Anhang: 0002-brief.pdf>", "", Some("0002-brief.pdf")),
            ("Ana: brief.pdf • \u{200e}2 pages \u{200e}document omitted", "", Some("brief.pdf")),
            ("Ana: \u{200e}cut v2.mp4 (Datei angehängt)\nfinal", "final", Some("cut v2.mp4")),
            ("Ana: IMG-20260513-WA0001.jpg (tiedosto liitetty)", "", Some("IMG-20260513-WA0001.jpg")),
            ("Ana: <Medien ausgeschlossen>", "", None),
            ("Ana: look \u{200e}image omitted", "look", None),
        ] {
            let body = Body::parse(written);
            assert_eq!((body.has_media, &*body.text, body.file.as_deref()), (true, text, file), "{written}");
        }
        for said in ["see cut.mov (final version)", "the logo was omitted", "<b>"] {
            let body = Body::parse(&format!("Ana: {said}"));
            assert_eq!((body.has_media, &*body.text), (false, said));
        }
    }

    #[test]
    fn a_colon_does_not_make_a_notice_a_message() {
        for (written, sender) in [
            ("Ana changed the group name to \"Harbor: crew\"", None),
            ("Ana \"Boss\" Ruiz : a: b", Some("Ana \"Boss\" Ruiz")),
            ("~\u{202f}Li:", Some("Li")),
        ] {
            assert_eq!(Body::parse(written).sender.as_deref(), sender);
        }
    }
}
