//! Undoes a formatter's wrapping, so that each of daybook's lines is one line again.

use foldhash::HashMap;

use super::{Document, Line, cited, gist, list_item, own_id, table, task};

/// No line of daybook's has more words.
const MOST_WORDS: usize = 600;

/// The lines that daybook has seen in a file, by their gist.
struct Known<'a> {
    lines: HashMap<String, &'a Line>,
    /// The gist of the line under each, which a formatter may have pulled up into it.
    next: HashMap<String, String>,
}

impl Document {
    /// Joins what was wrapped, and gives a line that only a formatter changed the text that it has in `renderings`.
    pub fn reflow(&mut self, renderings: &[&Document]) {
        let known = Known::of(renderings);
        let mut rest: Vec<Line> = std::mem::take(&mut self.lines).into_iter().rev().collect();
        while let Some(first) = rest.pop() {
            if first.is_blank() || table::is_row(&first.text) {
                self.lines.push(first);
            } else if let Some(text) = known.text_of(&first.text) {
                self.lines.push(Line { text, ..first });
            } else if let Some(text) = rest.last().and_then(|under| known.heading(&first.text, &under.text)) {
                rest.pop();
                self.lines.push(Line { text, ..first });
            } else {
                let length = rest.iter().rev().take(MOST_WORDS).take_while(|line| known.may_continue(line)).count();
                let mut run = vec![first];
                run.extend(rest.drain(rest.len() - length..).rev());
                self.lines.push(known.take_line(&mut run));
                rest.extend(run.into_iter().rev());
            }
        }
    }
}

impl<'a> Known<'a> {
    fn of(renderings: &[&'a Document]) -> Known<'a> {
        let mut known = Known { lines: HashMap::default(), next: HashMap::default() };
        for rendering in renderings {
            let gists: Vec<String> = rendering.lines.iter().map(|line| gist(&line.text)).collect();
            known.next.extend(gists.windows(2).map(|pair| (pair[0].clone(), pair[1].clone())));
            known.lines.extend(gists.into_iter().zip(&rendering.lines).filter(|(gist, _)| !gist.is_empty()));
        }
        known
    }

    /// A typed line keeps whatever form its writer gave it.
    fn text_of(&self, text: &str) -> Option<String> {
        self.lines.get(&gist(text)).map(|known| if known.typed { text } else { &known.text }.to_owned())
    }

    /// A heading that is now underlined instead.
    fn heading(&self, title: &str, under: &str) -> Option<String> {
        let is_rule_of = |mark| !under.trim().is_empty() && under.trim().chars().all(|c| c == mark);
        let (_, hashes) = [('=', "#"), ('-', "##")].into_iter().find(|(mark, _)| is_rule_of(*mark))?;
        self.text_of(&format!("{hashes} {title}"))
    }

    fn may_continue(&self, line: &Line) -> bool {
        let starts_block = list_item(&line.text).is_some() || line.text.starts_with("##") || table::is_row(&line.text);
        !line.is_blank() && !starts_block && !self.lines.contains_key(&gist(&line.text))
    }

    /// Takes the first line out of a paragraph, with as much of the following ones as belongs to it.
    fn take_line(&self, run: &mut Vec<Line>) -> Line {
        let is_quoted = run[0].text.starts_with('>');
        let parts: Vec<&str> = (run.iter().enumerate())
            .map(|(nth, line)| match nth {
                0 => line.text.trim_end(),
                _ if is_quoted => line.text.trim_start_matches('>').trim(),
                _ => line.text.trim(),
            })
            .collect();
        let joined = |length: usize| parts[..length].join(" ");
        let whole = (2..=run.len()).rev().find_map(|length| Some((length, self.text_of(&joined(length))?)));
        let edited = || (1..=run.len()).map(|length| (length, joined(length))).find(|(_, text)| is_complete(text));

        let (length, text) = if let Some(whole) = whole {
            whole
        } else if let Some((text, tail)) = self.split(&joined(run.len()), run.len() > 1) {
            let last = run.pop().unwrap_or_default();
            let indent = if list_item(&text).is_some() { "  " } else { "" };
            *run = vec![Line { text: format!("{indent}{tail}"), ..last }];
            return Line::from(text);
        } else {
            edited().filter(|(length, _)| *length > 1).unwrap_or_else(|| (1, run[0].text.clone()))
        };
        let last = run.drain(..length).next_back().unwrap_or_default();
        Line { text, ..last }
    }

    /// A rendered line, and what a formatter has joined to its end.
    fn split<'t>(&self, text: &'t str, is_wrapped: bool) -> Option<(String, &'t str)> {
        text.match_indices(' ').take(MOST_WORDS).find_map(|(at, _)| {
            let (head, tail) = (gist(&text[..at]), text[at..].trim());
            let known = self.lines.get(&head).filter(|known| !known.typed)?;
            let was_next = self.next.get(&head).is_some_and(|next| !next.is_empty() && gist(tail).starts_with(next));
            (was_next || (is_wrapped && is_complete(&known.text))).then(|| (known.text.clone(), tail))
        })
    }
}

/// Whether a text is an entry up to its ID, or a task up to its source.
fn is_complete(text: &str) -> bool {
    own_id(&text.replace("~~", "")).is_some() || (task(text).is_some() && !cited(text).is_empty())
}
