//! The lines that a mail program puts above an earlier mail: a block of headers, or "On Monday, Ana wrote:".

use crate::text::pattern;

/// The most lines in a block of headers, whose lists of recipients wrap.
const TALLEST: usize = 30;

pattern!(
    WROTE,
    r"(?i)(?:\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|napisał|kirjoitti|пишет|написал)",
    r"|写道|<\S+@\S+>).{0,100}[:：]$"
);
pattern!(DATED, r"(?i)^(?:on|am|le|el|il|op|em|den|w dniu|在)\s.*\d|^\S*\s?\d{1,4}[-./ ].*\d:\d\d");
pattern!(CLOCK, r"\d{2,4}.*\b\d\d?[:.]\d\d\b|\b\d\d?[:.]\d\d\b.*\d{4}");
pattern!(RULE, r"^(?:-{2,}\s*[^-\s][^-]{2,50}-{2,}|_{10,}|-{10,})$");
pattern!(
    ORIGINAL,
    r"(?i)^-{2,}\s*(?:original|forwarded|ursprüngliche|oorspronkelijk|исходное|\w+ (?:original|d'origine))"
);
// Yahoo runs the rule and all the headers together.
pattern!(ONE_LINE, r"^-{3,}[^-]{3,50}-{3,}\s*[\w ]{2,15}[:：](.*@.*)");
pattern!(
    FORWARDED,
    r"(?i)forwarded|weitergeleitet|transféré|transmis|réexpédié|reenviad|encaminhad|inoltrat|doorgestuurd|vidarebefordr|",
    r"videresend|välitetty|edelleenlähetetty|przekaz|przesłan|p[rř]epos|továbbított|redirecț|proslijeđ|İleti|пересыл|",
    r"пересил|переслан|переадрес|перенаправ|転送|转发|轉寄|전달"
);
pattern!(HEADER, r"^\*?(\p{L}[\p{L}\p{M} -]{0,19}?)\s?[:：]\*?(.*)$");
pattern!(
    FROM,
    r"(?i)^(?:from|von|de|de la|da|van|från|fra|od|nadawca|mittente|expeditorul|feladó|lähettäjä|saatja|šalje|kimden|",
    r"gönderen|от|отправитель|від|від кого|από|מאת|من|发件人|寄件者|差出人|보낸 ?사람)$"
);

/// What stands above one earlier mail.
pub struct Heading {
    /// How many lines it takes up.
    pub length: usize,
    pub author: Option<String>,
    /// Whether it says that the mail under it is forwarded.
    pub is_forward: bool,
    /// Whether it is a sentence, which may stand above each of several quotations.
    pub is_attribution: bool,
}

/// The heading that starts with the first of these lines, quoted or not.
pub fn at(lines: &[&str]) -> Option<Heading> {
    let first = unmarked(lines.first()?);
    if !first.contains([':', '：', '-', '_', '<', '@']) && !DATED.is_match(first) {
        return None;
    }
    let is_forward = FORWARDED.is_match(first);
    if let Some(found) = ONE_LINE.captures(first) {
        return Some(Heading { length: 1, author: name(&found[1]), is_forward, is_attribution: false });
    }
    let is_announcement = is_forward && first.ends_with([':', '：']) && first.split_whitespace().count() <= 5;
    if is_announcement || RULE.is_match(first) {
        let gap = 1 + lines[1..].iter().take(3).take_while(|line| unmarked(line).is_empty()).count();
        return match headers(&lines[gap..], true) {
            Some(block) => Some(Heading { length: gap + block.length, is_forward, ..block }),
            None if ORIGINAL.is_match(first) || first.eq_ignore_ascii_case("Begin forwarded message:") => {
                Some(Heading { length: 1, author: None, is_forward, is_attribution: false })
            }
            None => None,
        };
    }
    headers(lines, false).or_else(|| attribution(lines))
}

/// Whether a line is an attribution, or the start of one that wrapping has broken.
pub fn is_attribution(line: &str) -> bool {
    pattern!(STAMPED, r"^[^.!?]*\d{4}[^!?]*\d:\d\d[^!?]*(?:\p{Lu}\p{L}+ \p{Lu}\p{L}+|@)");
    DATED.is_match(line) && STAMPED.is_match(line)
}

fn unmarked(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c.is_whitespace()).trim_end()
}

/// Told by its shape, so that its language need not be known. A brief's "Client: …", "Due: …" is no such block.
fn headers(lines: &[&str], is_announced: bool) -> Option<Heading> {
    let (mut fields, mut length): (Vec<(&str, String)>, usize) = (Vec::new(), 0);
    for line in lines.iter().take(TALLEST).map(|line| unmarked(line)) {
        match (HEADER.captures(line).map(|found| found.extract()), fields.last_mut()) {
            (Some((_, [label, value])), _) if !value.starts_with("//") => fields.push((label, value.trim().to_owned())),
            (_, Some((_, value))) if line.contains('@') || value.ends_with([';', ',', '<']) => value.push_str(line),
            _ => break,
        }
        length += 1;
    }
    let from = fields.iter().find(|(label, _)| FROM.is_match(label));
    let addressed = || fields.iter().filter(|(_, value)| value.contains('@'));
    // A commit's author and committer have a time each.
    let has_clock = fields.iter().filter(|(_, value)| CLOCK.is_match(value)).count() == 1;
    let is_whole = has_clock && fields.len() >= 4;
    let is_block = match from {
        Some(_) if is_announced => fields.len() >= 2,
        Some(from) if fields[0] == *from => is_whole || (fields.len() >= 3 && from.1.contains('@')),
        // GMX puts the date first.
        Some(from) => is_whole && fields[1] == *from && CLOCK.is_match(&fields[0].1),
        None => {
            is_whole
                && (fields[0].1.contains('@') && fields[0].1.ends_with(['>', ']'])
                    || is_announced && addressed().count() >= 2)
        }
    };
    let author = from.or(addressed().next()).and_then(|(_, value)| name(value));
    is_block.then_some(Heading { length, author, is_forward: false, is_attribution: false })
}

fn attribution(lines: &[&str]) -> Option<Heading> {
    let says = |line: &str| WROTE.is_match(line) || (line.ends_with(':') && line.contains('@') && CLOCK.is_match(line));
    let first = unmarked(lines.first()?);
    let (length, whole) = match lines.get(1) {
        _ if says(first) => (1, first.to_owned()),
        Some(second) if DATED.is_match(first) && !first.ends_with(['.', '!', '?']) => {
            let second = unmarked(second);
            (2, Some(format!("{first} {second}")).filter(|whole| says(whole) && !DATED.is_match(second))?)
        }
        _ => return None,
    };
    let next = lines[length..].iter().take(5).find(|line| !line.trim().is_empty());
    let leads_quote = next.is_some_and(|line| line.trim_start().starts_with('>'));
    // "On 12 May the client wrote:" above plain lines is someone's own sentence.
    let is_generated = whole.contains('@') && (CLOCK.is_match(&whole) || DATED.is_match(&whole));
    (leads_quote || is_generated).then(|| Heading {
        length,
        author: writer(&whole),
        is_forward: false,
        is_attribution: true,
    })
}

/// In a header such as `Ana Ruiz <ana@studio.example>`.
fn name(value: &str) -> Option<String> {
    let (before, after) = value.split_once(['<', '[']).unwrap_or((value, ""));
    let address = after.split(['>', ']', '<']).next().unwrap_or_default().trim_start_matches("mailto:");
    [before, address]
        .into_iter()
        .map(|name| name.trim_matches(['"', '\'', '*', ' ']))
        .find(|name| !name.is_empty())
        .map(str::to_owned)
}

/// In an attribution: the capitalised words before the address, else the address.
fn writer(attribution: &str) -> Option<String> {
    pattern!(
        NAMED,
        r#"(?:\b[AP]M\b,? )?["„«]? ?((?:\p{Lu}[\p{L}'.-]* ?){1,4})["”»]? ?[(<]+[^\s@]+@|([\w.+-]+@[\w.-]+)"#
    );
    let found = NAMED.captures(attribution)?;
    found.get(1).or(found.get(2)).map(|name| name.as_str().trim().to_owned())
}
