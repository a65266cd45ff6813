//! Separates what a mail's sender wrote from the history that they quoted and from their signature.

use crate::text::pattern;

/// The most lines under "Best regards" that are taken for a signature, and the most words in each.
const SIGNATURE: (usize, usize) = (10, 10);

pattern!(
    WROTE,
    r"(?i)(?:\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|napisał|kirjoitti|пишет|написал)",
    r"|写道|<\S+@\S+>).{0,100}[:：]$"
);
pattern!(DATED, r"(?i)^(?:on|am|le|el|il|op|em|den|w dniu|在)\s.*\d|^\S*\s?\d{1,4}[-./ ].*\d:\d\d");
pattern!(
    RULE,
    r"(?i)^(?:-{2,}\s*(?:original|forwarded|ursprüngliche|weitergeleitete|message|mensaje|messaggio|oorspronkelijk|",
    r"исходное|пересылаемое)[^-]{0,40}-{2,}|(?:> )?begin forwarded message:)$"
);
pattern!(FROM, r"(?i)^\*?(?:from|von|de|da|van|från|fra|od|от|发件人)\s?[:：]");
pattern!(
    HEADER,
    r"(?i)^\*?(?:sent|date|to|cc|reply-to|subject|gesendet|datum|an|betreff|envoyé|à|objet|enviado(?: el)?|fecha|para|asunto|",
    r"inviato|data|a|oggetto|verzonden|aan|onderwerp|отправлено|дата|кому|тема|发送时间|收件人|主题)\s?[:：]"
);
pattern!(
    FOOTER,
    r"(?i)^(?:--|sent from my [\w ]{1,30}\.?|get outlook for .{1,60}|von meinem .{1,30} gesendet|envoyé de mon .{1,30}|",
    r"enviado desde mi .{1,30}|to unsubscribe,? e-?mail.*|you received this message because you are subscribed.*|",
    r"\[\[alternative html version deleted\]\]|-+ next part -+)$"
);
pattern!(
    FAREWELL,
    r"(?i)^(?:(?:best|kind|warm|warmest|many|with) )*(?:regards|wishes|best|thanks|thank you|cheers|sincerely|all the best|",
    r"mit freundlichen grüßen|(?:viele|beste) grüße|cordialement|saludos|met vriendelijke groet|с уважением)[,.!]?$"
);

/// Answers between quoted lines are kept. So is the mail that a forward passes on, which may be its only copy.
pub fn own_words(body: &str, is_forward: bool) -> String {
    let lines: Vec<&str> = body.lines().map(str::trim_end).collect();
    let (own, rest) = lines.split_at(history(&lines));
    let mut text = unquoted(own);
    if is_forward {
        // Apple Mail quotes all of it.
        let mark = if rest.iter().take(3).any(|line| line.starts_with('>')) { ">" } else { "" };
        let rest: Vec<&str> = rest.iter().map(|line| line.strip_prefix(mark).unwrap_or(line).trim_start()).collect();
        let is_heading = |line: &&&str| line.is_empty() || [&RULE, &FROM, &HEADER].iter().any(|it| it.is_match(line));
        let passed_on = &rest[rest.iter().take_while(is_heading).count()..];
        text = format!("{text}\n\n{}", unquoted(&passed_on[..history(passed_on)]));
    }
    text.trim().to_owned()
}

/// The line from which everything is an earlier mail, though it is not marked with `>`.
fn history(lines: &[&str]) -> usize {
    let last_quoted = lines.iter().rposition(|line| line.starts_with('>'));
    let starts = |index: usize| {
        let line = lines[index].trim_start();
        let headers = || lines[index + 1..].iter().take(5).filter(|line| HEADER.is_match(line.trim_start())).count();
        let is_unmarked = last_quoted.is_none_or(|quoted| quoted < index);
        RULE.is_match(line)
            || (FROM.is_match(line) && headers() >= 2)
            || (is_unmarked && DATED.is_match(line) && line.contains('@') && attribution(&lines[index..]) > 0)
    };
    (0..lines.len()).find(|&index| starts(index)).unwrap_or(lines.len())
}

/// How many lines "On Monday, Ana wrote:" takes up at the start of these.
fn attribution(lines: &[&str]) -> usize {
    match lines {
        [first, ..] if WROTE.is_match(first) => 1,
        [first, second, ..] if DATED.is_match(first) && WROTE.is_match(&format!("{first} {second}")) => 2,
        _ => 0,
    }
}

fn unquoted(lines: &[&str]) -> String {
    let is_quoted = |line: &&str| line.trim_start().starts_with('>');
    let mut kept: Vec<&str> = Vec::new();
    let mut rest = lines;
    while let [line, ..] = rest
        && !FOOTER.is_match(line.trim_start())
        && !is_list_footer(rest)
    {
        let length = attribution(rest);
        let leads_quote = length > 0 && rest[length..].iter().find(|line| !line.is_empty()).is_some_and(is_quoted);
        let is_spare = line.is_empty() && kept.last().is_none_or(|last| last.is_empty());
        kept.extend((!leads_quote && !is_spare && !is_quoted(line)).then_some(line));
        rest = &rest[if leads_quote { length } else { 1 }..];
    }
    while kept.pop_if(|line| line.chars().all(|c| "-_ ".contains(c))).is_some() {}
    unwrapped(&kept[..farewell(&kept)]).trim().to_owned()
}

/// Joins the lines that a mail program broke in mid-sentence, at 70 to 80 columns.
fn unwrapped(lines: &[&str]) -> String {
    let is_broken = |line: &str, next: &str| {
        let (width, word) = (line.chars().count(), next.split(' ').next().unwrap_or_default());
        let is_full = width <= 80 && width + word.chars().count() >= 68;
        is_full && !line.ends_with(['.', '!', '?', ':']) && word.starts_with(char::is_alphabetic)
    };
    let nexts = lines.iter().skip(1).chain([&""]);
    lines.iter().zip(nexts).flat_map(|(line, next)| [*line, if is_broken(line, next) { " " } else { "\n" }]).collect()
}

fn is_list_footer(lines: &[&str]) -> bool {
    matches!(lines, [rule, name, ..] if rule.starts_with("__________") && name.contains("mailing list"))
}

/// Where "Best regards" and the name and address under it start. A postscript or a sentence there keeps it all.
fn farewell(lines: &[&str]) -> usize {
    let is_card = |line: &&str| {
        let words = line.split_whitespace().count();
        let is_prose = line.split_whitespace().filter(|word| word.chars().all(char::is_lowercase)).count() > 2;
        let is_postscript = line.replace('.', "").to_lowercase().starts_with("ps");
        let is_sentence = line.ends_with('?') || (words > 1 && line.ends_with(['.', '!']) && !line.ends_with("Ltd."));
        words <= SIGNATURE.1 && !is_prose && !is_postscript && !is_sentence
    };
    let is_name = |line: &&&str| line.split_whitespace().take(2).all(|word| !word.starts_with(char::is_lowercase));
    let is_signed = |&index: &usize| {
        let under = &lines[index + 1..];
        let first = under.iter().find(|line| !line.is_empty());
        FAREWELL.is_match(lines[index].trim_start()) && under.iter().all(is_card) && first.iter().all(is_name)
    };
    (lines.len().saturating_sub(SIGNATURE.0 + 1).max(1)..lines.len()).find(is_signed).unwrap_or(lines.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_senders_words_are_left() {
        for (body, own) in [
            ("Approved.\n\nOn Tue, 12 May 2026 at 10:00, Mara Ilic <\nmara@n.example> wrote:\n\n> ok?\n", "Approved."),
            ("Ana wrote:\n> plates?\nSent.\n\n> rig?\nFriday.\n-- \nJon\n", "Sent.\n\nFriday."),
            ("Yes.\n\n________________\nFrom: Mara\nSent: Tuesday\nTo: Jon\n\nCan you?", "Yes."),
            ("Ja.\n\nAm 12.05.2026 um 10:00 schrieb Mara <m@n.example>:\nGeht das?", "Ja."),
            ("Cut attached.\n\nBest regards,\nJon Reyes\nTern Foods | +1 555 0100\n", "Cut attached."),
            ("Done\n\nSent from my iPhone", "Done"),
            ("Thanks!", "Thanks!"),
            ("Hi,\nThanks!\nCan you send v2?", "Hi,\nThanks!\nCan you send v2?"),
            ("Ok.\nCheers,\nJon\nPS v2 Friday", "Ok.\nCheers,\nJon\nPS v2 Friday"),
            ("On 12 May the client wrote:\nmake it blue", "On 12 May the client wrote:\nmake it blue"),
        ] {
            assert_eq!(own_words(body, false), own, "{body}");
        }
    }

    #[test]
    fn a_sentence_that_was_wrapped_is_whole_again_and_a_list_stays_a_list() {
        let full = "We looked at the cut again this morning and would need the new grade by";
        assert_eq!(own_words(&format!("{full}\nFriday\nJon"), false), format!("{full} Friday\nJon"));
        assert_eq!(own_words(&format!("{full}\n- Friday"), false), format!("{full}\n- Friday"));
    }

    #[test]
    fn a_forward_keeps_what_it_passes_on() {
        let body =
            "FYI\n\n---------- Forwarded message ---------\nFrom: Jon\nDate: Tue\nTo: Mara\n\nWe need v2.\n> old";
        assert_eq!(own_words(body, true), "FYI\n\nWe need v2.");
    }
}
