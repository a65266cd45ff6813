//! What stands where a secret may stand, and what it looks like.

use std::ops::Range;

use super::MASK;
use crate::text::pattern;

/// Nothing further is looked at, so that a long text takes linear time.
const LONGEST: usize = 2048;
/// The escaped one is in JSON that a string holds.
const QUOTES: [(&str, &str); 8] =
    [("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("`", "`"), ("“", "”"), ("‘", "’"), ("«", "»"), ("„", "“")];

/// A word or a quoted string that may be a secret.
pub struct Value<'t> {
    pub text: &'t str,
    pub place: Range<usize>,
    pub is_quoted: bool,
    /// All that follows it.
    pub after: &'t str,
}

impl<'t> Value<'t> {
    /// The quoted string or the word at `start`, without the punctuation and emphasis around it.
    pub fn at(all: &'t str, start: usize) -> Option<Value<'t>> {
        let whole = &all[start..all.floor_char_boundary(start + LONGEST)];
        let marked = first_word(whole).trim_end_matches(['.', ',', ';', ':', '?', '!', ')']);
        let is_emphasis = |mark: &&str| marked.strip_prefix(*mark).is_some_and(|rest| rest.ends_with(*mark));
        let emphasis = ["**", "__", "||", "*", "_"].into_iter().find(is_emphasis);
        let start = start + emphasis.map_or(0, str::len);
        let rest = &whole[emphasis.map_or(0, str::len)..];
        let found = |start: usize, text: &'t str, is_quoted| {
            let end = start + text.len();
            (!text.is_empty()).then(|| Value { text, place: start..end, is_quoted, after: &all[end..] })
        };
        let quote = QUOTES.iter().find(|(open, _)| rest.starts_with(open));
        let opening = quote.map_or(0, |(open, _)| open.len());
        let rest = &rest[opening..];
        let quoted = quote.and_then(|(_, close)| rest.split_once(close)).filter(|(inner, _)| !inner.contains('\n'));
        if let Some((inner, _)) = quoted {
            return found(start + opening, inner, true).filter(|_| !inner.starts_with([' ', ',', ')']));
        }
        let mut word = first_word(rest);
        word = emphasis.and_then(|mark| word.rsplit_once(mark)).map_or(word, |(inner, _)| inner);
        for end in ["\\n", "\\\"", "\"", "`", "”", "</", "，", "。"] {
            word = word.split(end).next().unwrap_or_default();
        }
        word = word.trim_end_matches(['.', ',', ';', ':', '?', '\'', '’', '…']);
        for (open, close) in [('(', ')'), ('{', '}'), ('[', ']')] {
            if !word.contains(open) {
                word = word.trim_end_matches(close);
            }
        }
        found(start + opening, word, false)
    }

    /// Whether it only stands for a secret: a variable, a placeholder, or the place where one is kept.
    pub fn is_stand_in(&self) -> bool {
        pattern!(
            STAND_IN,
            r"^(?:\$[{(]|\$[A-Z_][A-Z0-9_]*(?:$|/)|\$[a-z_:]+$|\$[0-9]$|\{\{|#?\{[A-Za-z_.]*\}|%[A-Za-z_]+%$|%[s(]",
            r"|<[A-Za-z_ -]+(?:>|$)|[\[(][A-Za-z_ -]+(?:[\])]|$)|[*xX•.…_-]+$|--?[a-z-]+$|![A-Za-z]+$|[@#][A-Za-z._-]+$",
            r"|[a-z][a-z0-9+]*://|[~.]{1,2}/|/(?:[a-z]+|Users|Volumes)(?:/|$)|[A-Z]:\\",
            r"|(?i-u:your[_ -]|(?:1password|lastpass|bitwarden|keepass(?:xc)?|nordpass)$))"
        );
        self.text.starts_with(&MASK[..MASK.len() - 1]) || STAND_IN.is_match(self.text)
    }

    /// Whether it is a call, an index, a field or a type.
    pub fn is_expression(&self) -> bool {
        pattern!(
            EXPRESSION,
            r"^[&*(\[]*(?:[A-Za-z_][A-Za-z0-9_]*(?:\??\.|::|->))*(?:[A-Za-z_]+|[a-z0-9]+_[a-z0-9_]+|b64[a-z]+|sha[0-9]+|uuid4)",
            r"(?:!?[(\[](?:$|[^0-9]|[0-9]+[)\]])|<[A-Za-z&\[(])",
            r"|^[&*]*[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+(?:[0-9]_[A-Za-z_]+)?)+!?$",
            r"|^&(?:'[a-z]+|\[u8\]|[A-Za-z_]+)\|?$",
            r"|^(?i-u:str|string|secretstr|secretstring|bytes|text|varchar|char|int|number|bool|boolean|any|object",
            r"|none|null|nil|undefined|true|false|await|new|[iu](?:8|16|32|64))$"
        );
        !self.is_quoted && EXPRESSION.is_match(self.text)
    }

    /// Whether it is spelt as a variable is: `next_token`, `userPassword`, `API_KEY`, `AccessToken`.
    pub fn is_identifier(&self) -> bool {
        pattern!(
            IDENTIFIER,
            r"^_*(?:[a-z]+[0-9]?(?:_[a-z]+[0-9]?)+|[A-Z]+[0-9]?(?:_[A-Z]+[0-9]?)+",
            r"|[A-Za-z]*(?:[Pp]ass(?:word|wd)?|[Pp]wd?|[Tt]oken|[Ss]ecret|[Kk]ey|Hash|Type|Str|String|Field|Input|Value))$"
        );
        IDENTIFIER.is_match(self.text)
    }

    /// Whether it is a date, a time, a measure, a version, a file or a mail address.
    pub fn is_everyday(&self) -> bool {
        pattern!(
            EVERYDAY,
            r"(?i-u)^(?:[0-9]{1,4}(?:[-/.:x][0-9]{1,4})+[a-z]{0,2}|[0-9]{1,4}(?:st|nd|rd|th|am|pm|fps|px|[kmgt]b|p|k|%)",
            r"|[0-9]+\+?-[a-z-]+|v[0-9][0-9.]*|[a-z0-9._+-]+@[a-z0-9.-]+\.[a-z]{2,}",
            r"|[a-z0-9_./-]+\.(?:[a-z]{2,4}|mp[34]|blend|example)",
            r"|(?:oauth|sha|aes|base|utf|argon|pbkdf|fido|office|wpa|ipv|[hr]s)-?[0-9]+[a-z]{0,2})$"
        );
        EVERYDAY.is_match(self.text)
    }

    /// Whether it is named as shots, tickets and versions are: `sh010`, `PB-12`, `boat_comp_v2`.
    pub fn is_work(&self) -> bool {
        pattern!(
            WORK,
            r"^(?:(?i-u:s[chq]|seq|shot|scene|ep|reel|take|round|rev|build)[_-]?[0-9]+|[A-Z]+-[0-9]+$)",
            r"|[_-][vV][0-9]+(?:$|[_.-])|^[a-z]+(?:[_-][a-z]+)*[_-][0-9]{1,3}$"
        );
        WORK.is_match(self.text)
    }

    /// Whether no language would spell a word so.
    pub fn is_odd(&self) -> bool {
        let inner = self.text.trim_end_matches('!');
        let has_sign = inner.contains(|c: char| c.is_ascii_digit() || "!#$%&*+=?@^~".contains(c));
        let is_mixed = inner.chars().zip(inner.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        self.text.chars().count() >= 4 && !self.text.contains(' ') && (has_sign || is_mixed)
    }

    /// Whether it is at least so long, and has letters and digits.
    pub fn is_jumble(&self, least: usize) -> bool {
        let has = |class: fn(&u8) -> bool| self.text.as_bytes().iter().any(class);
        self.text.len() >= least && !self.text.contains(' ') && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)
    }

    /// Whether it would pass for a password with hardly a word to say so.
    pub fn is_strong(&self) -> bool {
        let is_mixed = self.text.contains(char::is_uppercase) && self.text.contains(char::is_lowercase);
        let is_varied = is_mixed || self.text.contains(['!', '#', '$', '@', '%', '&', '*']);
        self.is_jumble(8) && is_varied && !self.is_work() && !self.is_everyday() && !self.is_expression()
    }

    /// Whether its sentence or its line has no more words.
    pub fn ends_clause(&self) -> bool {
        let next = self.after.trim_start_matches([' ', '\t', '*']).chars().next();
        next.is_none_or(|next| !next.is_alphanumeric() && !"/:?=".contains(next))
    }
}

pub fn first_word(text: &str) -> &str {
    text.split(char::is_whitespace).next().unwrap_or_default()
}

/// Whether a list of words that spaces part has this one, in any case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}
