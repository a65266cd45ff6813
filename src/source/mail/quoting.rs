//! Separates what a mail's sender wrote or passed on from the history that they quoted.

use super::{
    heading::{self, Heading},
    signature,
};
use crate::{model::Quoted, source::parts, text::pattern};

/// How many mails within one forward are each given their author. The rest is kept as it is.
const DEEPEST: usize = 20;

/// What a mail's subject and headers say that it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reply,
    Forward,
    /// It starts a conversation, so no other mail has what it quotes.
    Opening,
}

/// A mail's body, parted by who wrote it.
pub struct Words {
    pub own: String,
    /// The mail that a reply answers, as the reply has it: perhaps with answers typed into it.
    pub quoted: Option<Quoted>,
}

/// Answers between quoted lines are kept. So is all that a forward passes on, which may be its only copy.
pub fn split(body: &str, role: Role) -> Words {
    let body = body.replace('\u{feff}', "").replace('\u{a0}', " ");
    let lines: Vec<&str> = body.lines().collect();
    let first = first_heading(&lines);
    if role == Role::Forward && first.is_none() {
        // What it passes on may stand anywhere, also under the signature.
        return Words {
            own: unwrapped(&body.lines().map(str::trim_end).collect::<Vec<_>>()).trim().to_owned(),
            quoted: None,
        };
    }
    if role != Role::Reply || first.as_ref().is_some_and(|(_, heading)| heading.is_forward) {
        return Words { own: with_forwards(lines), quoted: None };
    }
    let (own, earlier) = top_level(&lines);
    let mut text = top_level(&without_overflow(earlier)).0;
    // A quoted signature's mark has lost its space.
    text.truncate(text.iter().rposition(|line| line.trim() == "--").unwrap_or(text.len()));
    let text = tidy(without_notices(&text));
    let author = first.and_then(|(_, heading)| heading.author);
    Words { own: tidy(own), quoted: (!text.is_empty()).then_some(Quoted { author, text }) }
}

fn first_heading(lines: &[&str]) -> Option<(usize, Heading)> {
    (0..lines.len()).find_map(|index| Some((index, heading::at(&lines[index..])?)))
}

fn is_quoted(line: &str) -> bool {
    line.trim_start().starts_with('>')
}

/// Without one `>`.
fn unquoted(line: &str) -> &str {
    line.trim_start().strip_prefix('>').map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
}

/// The sender's own lines, and those of earlier mail, marked with `>` or not.
fn top_level<'l>(lines: &[&'l str]) -> (Vec<&'l str>, Vec<&'l str>) {
    let last_quoted = lines.iter().rposition(|line| is_quoted(line));
    let (mut own, mut earlier, mut index) = (Vec::new(), Vec::new(), 0);
    while let Some(&line) = lines.get(index) {
        let heading = if is_quoted(line) && !earlier.is_empty() { None } else { heading::at(&lines[index..]) };
        match heading {
            Some(heading) if is_quoted(line) || (heading.is_attribution && last_quoted > Some(index)) => {
                index += heading.length;
                continue;
            }
            Some(heading) => {
                earlier.extend(&lines[index + heading.length..]);
                break;
            }
            None if is_quoted(line) => earlier.push(unquoted(line)),
            None => own.push(line),
        }
        index += 1;
    }
    (own, earlier)
}

/// Quoting makes lines longer, and the words that then wrap get fewer marks than the line that they belong to.
fn without_overflow(mut lines: Vec<&str>) -> Vec<&str> {
    let mut follows_quote = false;
    lines.retain(|line| {
        follows_quote = is_quoted(line) || (follows_quote && !line.trim().is_empty());
        is_quoted(line) || !follows_quote
    });
    lines
}

/// The comment, and under it each mail with its author.
fn with_forwards(mut lines: Vec<&str>) -> String {
    let (mut text, mut author) = (None::<String>, None::<String>);
    for depth in 0.. {
        let next = first_heading(&lines).filter(|_| depth < DEEPEST);
        let words = tidy(lines[..next.as_ref().map_or(lines.len(), |(start, _)| *start)].to_vec());
        text = Some(match text {
            Some(above) if words.is_empty() => above,
            Some(above) => parts::with_forward(&above, author.as_deref(), &words),
            None => words,
        });
        let Some((start, heading)) = next else { break };
        lines.drain(..start + heading.length);
        if lines.iter().find(|line| !line.trim().is_empty()).is_some_and(|line| is_quoted(line)) {
            lines = lines.into_iter().map(unquoted).collect();
        }
        // Outlook for Mac indents it.
        lines = lines.into_iter().map(str::trim_start).collect();
        author = heading.author;
    }
    text.unwrap_or_default()
}

/// Without the paragraphs that a mail server added to the earlier mail on its way, which nobody typed into it.
fn without_notices<'l>(lines: &[&'l str]) -> Vec<&'l str> {
    pattern!(
        NOTICE,
        r"(?i)^\W*(?:caution|warning|external|you don.t often get)\b.*\b(?:e-?mail|sender)|",
        r"intended (?:recipient|solely|only)|originated (?:from )?outside"
    );
    let paragraphs = lines.split_inclusive(|line| line.trim().is_empty());
    paragraphs.filter(|lines| !NOTICE.is_match(&lines.join(" "))).flatten().copied().collect()
}

/// Without a signature, spare empty lines, or breaks in mid-sentence.
fn tidy(lines: Vec<&str>) -> String {
    let mut lines: Vec<&str> = signature::cut(lines).into_iter().map(str::trim_end).collect();
    lines.dedup_by(|line, above| line.is_empty() && above.is_empty());
    unwrapped(&lines).trim().to_owned()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_senders_words_are_left() {
        for (body, own) in [
            ("Approved.\n\nOn Tue, 12 May 2026 at 10:00, Mara Ilic <\nmara@n.example> wrote:\n\n> ok?\n", "Approved."),
            ("Ana wrote: \n> plates?\nSent.\n\n> rig?\nFriday.\n-- \nJon\n", "Sent.\n\nFriday."),
            ("Yes.\n\n________________\nFrom: Mara\nSent: Tuesday\nTo: Jon\n\nCan you?", "Yes."),
            ("Ja.\n\nAm 12.05.2026 um 10:00 schrieb Mara <m@n.example>:\nGeht das?", "Ja."),
            ("Cut attached.\n\nBest regards,\nJon Reyes\nTern Foods | +1 555 0100\n", "Cut attached."),
            ("Done\n\nSent from my iPhone", "Done"),
            ("Thanks!", "Thanks!"),
            ("Hi Mara,\n\nThanks!\n\nApproved.\n\nJon", "Hi Mara,\n\nThanks!\n\nApproved.\n\nJon"),
            ("Approved.\nThanks,\nJon.", "Approved."),
            ("Hi,\nThanks!\nApproved\nJon", "Hi,\nThanks!\nApproved\nJon"),
            ("Hi,\nThanks,\nYes.\nBest,\nJon", "Hi,\nThanks,\nYes."),
            ("Approved\nThanks!\nFred\nTern Foods", "Approved"),
            (
                "Ok.\n\nGesendet: 12. Mai 2026 um 09:30\nVon: Mara <m@n.example>\nAn: Jon\nBetreff: Cut\nGeht das?",
                "Ok.",
            ),
            ("Ok.\n--\nJon Reyes\nTern Foods", "Ok."),
            ("Ok.\n--\nScene 050 by Friday", "Ok.\n--\nScene 050 by Friday"),
            ("Sent from my iPhone\n> ok?\nYes.", "Yes."),
            ("Ya.\n\nDari: Mara <m@n.example>\nTanggal: 12 Mei 2026 10.00\nKepada: Jon\nSubjek: Cut\n\nOk?", "Ya."),
            ("From: Delft\nTo: Paris\nDate: 12 May", "From: Delft\nTo: Paris\nDate: 12 May"),
            ("Hi,\nThanks!\nCan you send v2?", "Hi,\nThanks!\nCan you send v2?"),
            ("Ok.\nCheers,\nJon\nPS v2 Friday", "Ok.\nCheers,\nJon\nPS v2 Friday"),
            ("On 12 May the client wrote:\nmake it blue", "On 12 May the client wrote:\nmake it blue"),
        ] {
            assert_eq!(split(body, Role::Reply).own, own, "{body}");
        }
    }

    #[test]
    fn a_sentence_that_was_wrapped_is_whole_again_and_a_list_stays_a_list() {
        let full = "We looked at the cut again this morning and would need the new grade by";
        assert_eq!(split(&format!("{full}\nFriday\nJon"), Role::Reply).own, format!("{full} Friday\nJon"));
        assert_eq!(split(&format!("{full}\n- Friday"), Role::Reply).own, format!("{full}\n- Friday"));
    }

    #[test]
    fn a_forward_keeps_what_it_passes_on() {
        let body =
            "FYI\n\n---------- Forwarded message ---------\nFrom: Jon\nDate: Tue\nTo: Mara\n\nWe need v2.\n> old";
        assert_eq!(split("FYI\n-- \nMara\n\nWe need v2.", Role::Forward).own, "FYI\n--\nMara\n\nWe need v2.");
        assert_eq!(split(body, Role::Forward).own, "FYI\n\nForwarded from Jon: We need v2.\n> old");
    }
}
