//! Where a mail's own words end, and its signature or a list's footer starts.

use crate::text::pattern;

/// The most lines that are taken for a signature.
const MOST_LINES: usize = 10;
/// The most words in each of them.
const MOST_WORDS: usize = 10;

pattern!(
    DEVICE,
    r"(?i)^(?:sent from my [\w ]{1,30}\.?|get outlook for .{1,60}|von meinem .{1,30} gesendet|envoyé de mon .{1,30}|",
    r"enviado desde mi .{1,30}|\[\[alternative html version deleted\]\])$"
);
pattern!(
    FOOTER,
    r"(?i)^(?:to unsubscribe,? e-?mail.*|you received this message because you are subscribed.*|-+ next part -+)$"
);
pattern!(
    FAREWELL,
    r"(?i)^(?:(?:best|kind|warm|warmest|many|with) )*(?:regards|wishes|best|thanks|thank you|cheers|sincerely|all the best|",
    r"mit freundlichen grüßen|(?:viele|beste) grüße|cordialement|saludos|met vriendelijke groet|с уважением)[,.!]?$"
);

/// The lines above it. `-- ` is a mail program's mark for a signature, while people type `--` between their points.
pub fn cut(mut lines: Vec<&str>) -> Vec<&str> {
    lines.retain(|line| !DEVICE.is_match(line.trim()));
    let is_footer = |&index: &usize| FOOTER.is_match(lines[index].trim()) || is_list_footer(&lines[index..]);
    lines.truncate((0..lines.len()).find(is_footer).unwrap_or(lines.len()));
    let last_postscript = lines.iter().rposition(|line| is_postscript(line));
    let is_marked = |&index: &usize| lines[index] == "-- " && last_postscript < Some(index);
    lines.truncate((0..lines.len()).find(is_marked).unwrap_or(lines.len()));
    for is_mark in [|line: &str| line == "--", |line: &str| FAREWELL.is_match(line)] {
        while lines.pop_if(|line| line.trim().chars().all(|c| "-_".contains(c))).is_some() {}
        let is_signed = |&index: &usize| {
            let (mark, below) = (lines[index].trim(), &lines[index + 1..]);
            is_mark(mark) && is_card(below) && !is_followed_by_answer(mark, below)
        };
        let first = lines.len().saturating_sub(MOST_LINES + 1).max(1);
        lines.truncate((first..lines.len()).find(is_signed).unwrap_or(lines.len()));
    }
    lines
}

fn is_list_footer(lines: &[&str]) -> bool {
    matches!(lines, [rule, name, ..] if rule.starts_with("__________") && name.contains("mailing list"))
}

fn is_postscript(line: &str) -> bool {
    pattern!(POSTSCRIPT, r"(?i)^\s*p\.? ?s\b");
    POSTSCRIPT.is_match(line)
}

/// Whether an answer of one word comes next: a usual one, or any that ends a sentence, unless it follows a comma as in
/// "Thanks," and "Jon." A name that looks like one, such as Alfred, is kept, which costs less than a lost approval.
fn is_followed_by_answer(mark: &str, below: &[&str]) -> bool {
    pattern!(
        USUAL,
        r"(?i)^(?:[a-z]{3,}ed|yes|yep|no|nope|ok|okay|sure|fine|good|great|perfect|correct|done|sent|paid|lgtm|",
        r"ja|nein|nee|freigegeben|einverstanden|akkoord|oui|non|validé|d.accord|sí|vale|aprobad[oa]|",
        r"да|нет|ок|принято|согласовано|утверждено)[,.!]*$"
    );
    pattern!(SENTENCE, r"^\p{L}{2,}[.!]+$");
    let next = below.iter().map(|line| line.trim()).find(|line| !line.is_empty());
    next.is_some_and(|line| USUAL.is_match(line) || (SENTENCE.is_match(line) && !mark.ends_with(',')))
}

/// Whether these are a name and an address, with no sentence among them.
fn is_card(lines: &[&str]) -> bool {
    let fits = |line: &str| {
        let words = line.split_whitespace().count();
        let is_prose = line.split_whitespace().filter(|word| word.chars().all(char::is_lowercase)).count() > 2;
        let is_sentence = line.ends_with('?') || (words > 1 && line.ends_with(['.', '!']) && !line.ends_with("Ltd."));
        words <= MOST_WORDS && !is_prose && !is_postscript(line) && !is_sentence
    };
    let is_name = |line: &str| {
        line.split_whitespace()
            .take(2)
            .all(|word| !word.starts_with(char::is_lowercase) && !word.contains(char::is_numeric))
    };
    let mut written = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    written.clone().all(fits) && written.next().is_none_or(is_name)
}
