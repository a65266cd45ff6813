//! Secrets that follow a name for one, in a sentence, a setting, a flag or a document.

use std::ops::Range;

use super::value::{Value, first_word, is_among};
use crate::text::pattern;

pattern!(
    NAME,
    r"(?i-u:pass(?:words?|wd|wort| ?phrase|code)?|pwd?|p/w|pword|pswd?|psk|kennwort|wachtwoord|mot de passe|mdp|senha",
    r"|secret|token|key|credentials?|auth(?:orization)?|pin|otp|cvv|code|(?:locked|protected|encrypted) with)",
    r"|[Cc]ontraseña|[Пп]ароль|[Hh]asło|[Ll]ösenord|密码|密碼|パスワード|비밀번호"
);
// All that may stand between a name and its value. The group that matches is the kind of link.
pattern!(
    LINK,
    r#"^(?:[\\"'`*_\]]*(?: \([^()\n]+\))?"#,
    r#"(?:(?<equals>(?:: *&?[A-Za-z']+(?: str)?)?[ \t]*(?::=|=>|\?=|=)[ \t]*)"#,
    r#"|(?<colon>(?:,?[ \t\r\n]+[\\"']*value[\\"']*|,[\\"']+value[\\"']*)?[ \t]*[:：])"#,
    r"|(?<tag>>)",
    r#"|(?<dash> +(?:-{1,2}|–|—|-+>|→|\|) |[ \t]*\r?\n|, *))"#,
    r"|(?: (?i-u:for|to|on|of|from|voor|du|de) [^\n:,;!?]+?)??",
    r"(?:(?<told>(?: (?i-u:is|is now|now|here|again|below|follows))?:)",
    r"|(?<is>(?:['’]s| (?i-u:is|was|will be|should be|remains|ist|lautet|est|es))(?: (?i-u:now|still|just|set to))? )",
    r"|(?<to>(?: has been| was| is| got)? (?:changed|reset|set|updated) to | to )",
    r"|(?<aside> [-–—=] ))",
    r"|(?<space>[ \t]+))",
    r"(?:[*_]+[ \t\r\n]|[ \t])*(?:[|>]-?\r?\n|\r?\n)?[ \t\r\n]*(?:```[a-z]*\r?\n|``)?"
);

/// How far before a name, and after it, its context is looked for.
const NEAR: usize = 100;
/// What people say of a password, and what starts a remark on one.
const ORDINARY: &str = "a an the this that these those it its it's i i'm i'll i've we we'll you he she they my our your his her \
    their mine ours yours theirs no not none nothing yes ok okay in on at by to for from with via as of and or but if so too \
    also still now just only always never here there below above inside elsewhere out up off gone is are was has have will \
    can can't could should must may do does don't did please pls see ask check use try click call enter type get let what \
    which who where when why how same usual old new other another different wrong right correct incorrect invalid valid bad \
    good fine weak strong long short easy hard simple secure insecure safe unsafe secret private public empty blank unknown \
    optional mandatory necessary sent set reset unset lost forgotten hidden broken known shown given written kept ready done \
    tbd tbc todo n/a na again today tomorrow later soon due dead stale useless enough sensitive case-sensitive lowercase \
    uppercase temporary random default standard identical obvious visible available important unchanged saved shared \
    stored needed required expired changed attached included updated removed rejected accepted refused rotated revoked \
    protected encrypted hashed disabled enabled locked blocked leaked compromised outdated provided denied failed fixed \
    annoying confusing changing expiring missing coming pending working failing following error field login user username password email";
/// With these, "pass" is a step of work or a ticket.
const NO_PASSWORD: &str = "by com sur over under tres last nord kee render first second third final next this each every one two \
    multi single low high band all beauty shadow depth light lighting comp anim color colour test tests should must will did \
    is can current main full 1";
/// With these, it is a password.
const HAS_PASSWORD: &str =
    "ftp sftp wifi wi-fi vpn admin root db database zip vimeo link server login account mail email smtp";
/// With these, a key is a secret.
const HAS_KEY: &str = "api access secret private licence license signing encryption master account auth app client stream \
    product activation recovery deploy subscription shared session";
const HAS_PIN: &str = "pin door gate alarm access entry lock security verification 2fa mfa otp recovery backup login";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Password,
    Token,
    Pin,
    /// A word that mostly names something else, so that only a telling value is a secret.
    Pass,
    Key,
}

/// How a value is tied to its name, the firmest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Link {
    /// `NAME=value` in a shell, a flag or an element.
    Syntax,
    Equals,
    Colon,
    /// "is", "changed to".
    Verb,
    /// A dash, a space.
    Loose,
}

struct Name<'t> {
    /// The word for a secret, in lower case.
    word: String,
    /// The identifier that holds the word, such as `--db-password`.
    whole: &'t str,
    /// What the identifier has before the word, and after it.
    prefix: &'t str,
    suffix: &'t str,
    /// The text before the identifier.
    before: &'t str,
    end: usize,
}

pub fn has_name(text: &str) -> bool {
    NAME.is_match(text)
}

pub fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    for found in NAME.find_iter(text) {
        let is_masked = secrets.last().is_some_and(|last| last.contains(&found.start()));
        if !is_masked {
            secrets.extend(Name::at(text, found.range()).and_then(|name| name.secret(text)));
        }
    }
}

impl<'t> Name<'t> {
    fn at(text: &'t str, word: Range<usize>) -> Option<Name<'t>> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let ahead = &text[word.end..text.floor_char_boundary(word.end + NEAR)];
        let suffix = ahead[..ahead.len() - ahead.trim_start_matches(is_part).len()].trim_end_matches('_');
        if suffix.starts_with(char::is_alphabetic) {
            return None;
        }
        let behind = &text[text.ceil_char_boundary(word.start.saturating_sub(NEAR))..word.start];
        let before = behind.trim_end_matches(|c| is_part(c) || c == '-');
        let (prefix, end) = (&behind[before.len()..], word.end + suffix.len());
        let whole = &text[word.start - prefix.len()..end];
        Some(Name { word: text[word].to_lowercase(), whole, prefix, suffix, before, end })
    }

    /// What it is a key or a password of: the `db` of `DB_PASS`, the `api` of "API key".
    fn qualifier(&self) -> &str {
        let words = if self.prefix.contains(char::is_alphanumeric) { self.prefix } else { self.before };
        let last = words.trim_end_matches([' ', '_', '-']).rsplit(|c: char| !c.is_alphanumeric()).next();
        let last = last.unwrap_or_default();
        let hump = last.rfind(|c: char| c.is_ascii_uppercase()).filter(|_| last.ends_with(char::is_lowercase));
        &last[hump.unwrap_or(0)..]
    }

    /// Whether a user's name comes just before it.
    fn follows_user(&self) -> bool {
        pattern!(USER, r"(?i-u:\b(?:user(?:name)?|login|e-?mail|account))[*:= ]+[^ \n]+[ \t\r\n,;/|*-]+(?:and )?$");
        USER.is_match(self.before)
    }

    fn starts_line(&self) -> bool {
        self.prefix.is_empty() && (self.before.is_empty() || self.before.ends_with('\n'))
    }

    fn is_flag(&self) -> bool {
        self.whole.starts_with('-')
    }

    fn is_variable(&self) -> bool {
        !self.whole.contains(char::is_lowercase) && self.whole.is_ascii()
    }

    fn kind(&self) -> Option<Kind> {
        const NOT_THE_SECRET: &str =
            "file path dir url uri name id type length len count field hint label endpoint ttl";
        let (qualifier, is_joined) = (self.qualifier(), self.prefix.contains(char::is_alphanumeric));
        // "monkey" and "bypass" are words of their own.
        let is_word_end = self.prefix.ends_with(char::is_lowercase) && !self.whole.contains(char::is_uppercase);
        let kind = match self.word.as_str() {
            _ if self.prefix == "1" || self.suffix.split('_').any(|part| is_among(part, NOT_THE_SECRET)) => {
                return None;
            }
            "pass" if is_among(qualifier, HAS_PASSWORD) || self.follows_user() || self.is_flag() => Kind::Password,
            "pass" if is_joined && !is_word_end && !is_among(qualifier, NO_PASSWORD) => Kind::Password,
            "pass" | "passwords" => Kind::Pass,
            "key" if is_among(qualifier, HAS_KEY) => Kind::Token,
            "secret" | "token" if is_among(qualifier, "top trade open design") => return None,
            "secret" | "token" => Kind::Token,
            "key" | "auth" | "authorization" | "credential" | "credentials" => Kind::Key,
            "code" if !is_among(qualifier, HAS_PIN) => return None,
            "pin" | "otp" | "cvv" | "pw" | "mdp" | "psk" if is_word_end => return None,
            "pin" | "otp" | "cvv" | "code" => Kind::Pin,
            _ => Kind::Password,
        };
        let is_numbered = !self.suffix.contains(char::is_alphabetic);
        Some(if is_numbered || kind == Kind::Key { kind } else { Kind::Pass })
    }

    fn secret(&self, text: &str) -> Option<Range<usize>> {
        pattern!(CHANGED, r"(?i-u:\b(?:chang|reset|set|updat|switch))[^.\n]*$");
        let kind = self.kind()?;
        let ahead = &text[self.end..text.floor_char_boundary(self.end + NEAR)];
        let found = LINK.captures(ahead).filter(|_| !ahead.starts_with("::"))?;
        let has = |group: &str| found.name(group).is_some();
        let is_element = has("tag") && self.before.ends_with('<') && ahead.contains("</");
        let mut link = match () {
            _ if has("tag") && !is_element => return None,
            _ if is_element || (self.is_flag() && matches!(&found[0], " " | "=")) => Link::Syntax,
            _ if &found[0] == "=" && self.is_variable() => Link::Syntax,
            _ if has("equals") => Link::Equals,
            _ if has("colon") || has("told") => Link::Colon,
            _ if has("dash") && found[0].contains(['-', '–', '—']) && self.starts_line() => Link::Colon,
            _ if has("is") => Link::Verb,
            _ if has("to") && (CHANGED.is_match(&found[0]) || CHANGED.is_match(self.before)) => Link::Verb,
            _ if has("space") && self.follows_user() => Link::Verb,
            _ => Link::Loose,
        };
        let value = Value::at(text, self.end + found[0].len())?;
        // What is on the next line may well be the next setting.
        if found[0].contains('\n') && !found[0].contains("value") {
            let is_alone = value.after.lines().next().is_none_or(|rest| rest.trim().is_empty());
            if has("equals") || value.after.trim_start_matches(['"', '\'']).starts_with(':') {
                return None;
            }
            link = if is_alone { link } else { Link::Loose };
        }
        if value.is_stand_in() || value.is_expression() || value.text.starts_with(['=', '>']) {
            return None;
        }
        let is_listed = found[0].contains(',') && !has("colon");
        let is_secret = match kind {
            _ if is_listed => self.is_variable() && value.is_quoted && value.is_strong(),
            Kind::Password => is_password(self, link, &value),
            Kind::Token => is_token(self, link, &value),
            Kind::Pin => is_pin(self, link, &value),
            Kind::Pass => is_pass(self, link, &value),
            Kind::Key => link < Link::Loose && is_key(&value),
        };
        let fills_line = is_secret && kind == Kind::Password && link == Link::Colon && self.starts_line();
        let has_words = !value.is_quoted && (self.word.ends_with("phrase") || fills_line);
        let more = if has_words { more_words(value.after) } else { 0 };
        (is_secret || (more > 0 && link <= Link::Verb && !is_among(value.text, "the a in on not")))
            .then_some(value.place.start..value.place.end + more)
    }
}

fn is_password(name: &Name, link: Link, value: &Value) -> bool {
    let is_ordinary = is_among(value.text.trim_end_matches('!'), ORDINARY) || value.text.ends_with("'s");
    if link == Link::Syntax {
        return !name.is_flag() || (!is_ordinary && value.text.len() > 2);
    }
    if value.is_quoted {
        let is_sentence = value.text.contains(' ') && value.text.split(' ').any(|word| is_among(word, ORDINARY));
        let is_label = value.text.eq_ignore_ascii_case(&name.word) || (value.is_identifier() && link > Link::Colon);
        return !is_label && !is_sentence && (link < Link::Loose || value.is_odd() || name.is_variable());
    }
    if value.is_identifier() {
        pattern!(VARIABLE, r"(?i-u:pass|pw|str|hash|field|input|value|type)");
        let is_code = VARIABLE.is_match(value.text) || value.after.starts_with([',', ';', ')', '}']);
        return matches!(link, Link::Colon | Link::Verb) && !is_code && value.ends_clause();
    }
    if link > Link::Colon && value.is_everyday() {
        return false;
    }
    if value.is_odd() {
        return link < Link::Loose || (value.text.contains(|c: char| !c.is_alphabetic()) && !value.is_work());
    }
    if is_ordinary || value.text.chars().count() < 3 || !value.text.starts_with(char::is_alphanumeric) {
        return false;
    }
    let next = first_word(value.after.trim_start_matches(' '));
    let is_last = value.ends_clause() || is_among(next, "and then but if user username link thanks btw");
    match link {
        // An argument or a statement, where the word is a variable.
        Link::Equals => {
            is_last && !(value.after.starts_with([')', ',', ';']) && name.whole.starts_with(char::is_lowercase))
        }
        Link::Colon => is_last || (name.qualifier().is_empty() && next != "/"),
        Link::Verb => is_last && !value.text.ends_with("ed") && !value.text.ends_with("ble") && name.word != "pass",
        Link::Syntax | Link::Loose => false,
    }
}

fn is_token(name: &Name, link: Link, value: &Value) -> bool {
    if link == Link::Syntax && !name.is_flag() {
        return value.text.len() >= 4;
    }
    if value.is_identifier() || value.is_everyday() || value.is_work() || value.text.contains(' ') {
        return false;
    }
    let is_specific = name.whole.len() > name.word.len() || name.word != "token";
    match link {
        Link::Loose => value.is_jumble(12) || value.is_strong(),
        Link::Equals | Link::Colon if value.is_quoted && is_specific => value.text.len() >= 5,
        _ => value.text.len() >= 8 && (value.is_odd() || value.text.len() >= 24),
    }
}

fn is_pin(name: &Name, link: Link, value: &Value) -> bool {
    let digits = value.text.bytes().filter(u8::is_ascii_digit).count();
    let is_number = value.text.bytes().all(|byte| byte.is_ascii_digit() || b"#*".contains(&byte));
    let least = if name.word == "cvv" { 3 } else { 4 };
    (link < Link::Loose || name.whole != "pin") && ((is_number && digits >= least) || value.is_strong())
}

fn is_pass(name: &Name, link: Link, value: &Value) -> bool {
    // As `go test` reports one.
    if name.whole == "PASS" && value.text.starts_with("Test") {
        return false;
    }
    let is_label = name.qualifier().is_empty() || name.is_variable();
    if is_label && link <= Link::Colon {
        return value.is_jumble(6) && !value.is_work() && !value.is_everyday() && !value.is_identifier();
    }
    value.is_strong() && !value.text.contains('_') && !is_among(name.qualifier(), NO_PASSWORD)
}

/// A key of a table or a cache is made of words. A secret one has a long run of letters and digits.
fn is_key(value: &Value) -> bool {
    let is_run = |run: &str| run.len() >= 12 && run.contains(|c: char| c.is_ascii_digit());
    let is_serial = value.text.split('-').count() >= 4 && !value.text.contains(char::is_lowercase);
    value.is_jumble(16)
        && !value.is_everyday()
        && (is_serial || value.text.split(['_', '-', '.', '/', ':']).any(is_run))
}

/// The length of the further words of a passphrase, if they are several and make no sentence.
fn more_words(after: &str) -> usize {
    let clause = after.split(|c: char| !c.is_alphanumeric() && c != ' ').next().unwrap_or_default().trim_end();
    let is_phrase = clause.split_whitespace().count() >= 2 && !clause.split(' ').any(|word| is_among(word, ORDINARY));
    if is_phrase { clause.len() } else { 0 }
}
