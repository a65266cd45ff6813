//! A message reduced to the words that can hold a date.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// Code, attachments, links, handles, paths and file names, all of which are full of things that look like dates.
static NOT_PROSE: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"```[[:ascii:]]*?```|`[ -_a-~]+`",
        r"\[file:[ -\\^-~]*\]",
        r"\b(?:[a-z]+://|www\.)[!-~]*[\w/]",
        r"\B[@#][\w-]+",
        r"\B/[\w.-]+/[\w./-]*\w",
        r"[\w/@-]+\.(?:[a-z]{2,4}|[a-z]{1,2}\d[a-z]?)\b",
    ];
    pattern(&kinds.join("|"))
});

/// Where one clause gives way to the next. A conjunction belongs to the clause that it opens.
static CLAUSE_BREAK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[,;:] |[()]| - |\b(?P<conjunction>so|but|because|cause|cos|otherwise|or else|though|although
          |unless|if|once|assuming|while|which|and then|(?:and|or|as|since|when|before|after|until) (?:i|we|you|u
          |he|she|they|it|that|there)|and (?:the|on))\b",
    )
});

static SENTENCE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.!?]+(?: |$)|\n"));

/// How far context reaches either side of a phrase, in bytes. It keeps the work linear in a pasted wall of dates.
const REACH: usize = 240;

/// Lower-case ASCII with single spaces, so that patterns stay simple and any offset is safe to slice at.
pub struct Prose {
    pub text: String,
    /// Where each byte came from in the message, and last the message's length.
    origins: Vec<usize>,
}

/// The words around a phrase.
pub struct Context<'a> {
    /// Its clause, up to the phrase.
    pub before: &'a str,
    /// Its clause, from the end of the phrase.
    pub after: &'a str,
    /// Its sentence, from the end of the phrase and with the closing mark.
    pub rest: &'a str,
    pub clause: &'a str,
    pub sentence: &'a str,
}

impl Prose {
    pub fn new(message: &str) -> Self {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (at, letter) in message.char_indices().map(|(at, letter)| (at, fold(letter))) {
            if letter != ' ' || !text.ends_with(' ') {
                text.push(letter);
                origins.push(at);
            }
        }
        origins.push(message.len());
        let text = NOT_PROSE.replace_all(&text, |found: &regex::Captures| "_".repeat(found[0].len())).into_owned();
        Self { text, origins }
    }

    /// The same span in the message.
    pub fn source(&self, span: Range<usize>) -> Range<usize> {
        self.origins[span.start]..self.origins[span.end]
    }

    pub fn around(&self, span: &Range<usize>) -> Context<'_> {
        let head = &self.text[span.start.saturating_sub(REACH)..span.start];
        let head = &head[SENTENCE_END.find_iter(head).last().map_or(0, |end| end.end())..];
        let rest = &self.text[span.end..self.text.len().min(span.end + REACH)];
        let rest = &rest[..SENTENCE_END.find(rest).map_or(rest.len(), |end| end.end())];

        let opening = CLAUSE_BREAK.captures_iter(head).last();
        let before =
            &head[opening.map_or(0, |at| at.name("conjunction").map_or(at.get_match().end(), |c| c.start()))..];
        let after = &rest[..CLAUSE_BREAK.find(rest).map_or(rest.len(), |next| next.start())];

        let widened = |left: &str, right: &str| self.text[span.start - left.len()..span.end + right.len()].trim();
        Context { before, after, rest, clause: widened(before, after), sentence: widened(head, rest) }
    }
}

fn fold(letter: char) -> char {
    match letter {
        '\n' => '\n',
        '‘' | '’' => '\'',
        '–' | '—' => '-',
        '→' => '>',
        // Chat's bold and a doubled space alike only separate words.
        '*' => ' ',
        _ if letter.is_ascii_graphic() => letter.to_ascii_lowercase(),
        // Still a letter, so that "Monção" does not end after "mon".
        _ if letter.is_alphanumeric() => '_',
        _ => ' ',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_files_and_code_are_blanked() {
        for text in
            ["https://x.example/2026-03-09", "friday.mov", "[file: cut 9 March]", "`sleep until friday`", "@tue"]
        {
            assert_eq!(Prose::new(text).text, "_".repeat(text.len()));
        }
    }

    #[test]
    fn context_stops_at_clauses_and_sentences() {
        let prose = Prose::new("Hi. It’s late, so I need it Friday please, thanks! Bye");
        let start = prose.text.find("friday").unwrap();
        let context = prose.around(&(start..start + 6));
        assert_eq!((context.before, context.after), ("so i need it ", " please"));
        assert_eq!(context.sentence, "it's late, so i need it friday please, thanks!");
    }
}
