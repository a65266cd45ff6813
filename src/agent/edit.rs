//! Changes to a file that a person also writes in. Every other byte stays as it is.

use anyhow::{Result, bail};

use crate::{
    markdown::{Document, Front},
    model::words::shorten,
};

/// The lines around the part of a file that daybook manages.
pub struct Block {
    begin: &'static str,
    end: &'static str,
}

pub const IN_MARKDOWN: Block = Block { begin: "<!-- daybook:begin -->", end: "<!-- daybook:end -->" };
pub const IN_RULES: Block = Block { begin: "# daybook:begin", end: "# daybook:end" };

impl Block {
    /// The file with this text in its block, which is added at the end if need be.
    pub fn put(&self, file: &[u8], text: &str) -> Result<Vec<u8>> {
        let eol = line_end(&String::from_utf8_lossy(file));
        let block = format!("{}\n{}\n{}\n", self.begin, text.trim_end(), self.end).replace('\n', eol);
        let lines: Vec<&[u8]> = file.split_inclusive(|&byte| byte == b'\n').collect();
        let places = |marker: &str| -> Vec<usize> {
            let is_it =
                |at: &usize| String::from_utf8_lossy(lines[*at]).trim_start_matches('\u{feff}').trim_end() == marker;
            (0..lines.len()).filter(is_it).collect()
        };
        match (&places(self.begin)[..], &places(self.end)[..]) {
            ([], []) => {
                let gap = if file.is_empty() { 0 } else { 1 + usize::from(!file.ends_with(b"\n")) };
                Ok([file, eol.repeat(gap).as_bytes(), block.as_bytes()].concat())
            }
            (&[begin], &[end]) if begin < end => {
                let inside = format!("{}\n", text.trim_end()).replace('\n', eol);
                Ok([&lines[..=begin].concat()[..], inside.as_bytes(), &lines[end..].concat()].concat())
            }
            _ => bail!("it needs one `{}` and then one `{}`; restore them, or delete the block", self.begin, self.end),
        }
    }
}

/// The line end that most of a text's lines have.
pub fn line_end(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" }
}

/// The text with its front matter changed.
pub fn with_front(text: &str, change: impl FnOnce(&mut Front)) -> String {
    let Document { front: old, lines, .. } = Document::parse(text);
    let mut front = old.clone();
    change(&mut front);
    if front == old {
        return text.to_owned();
    }
    let raw: Vec<&str> = text.split_inclusive('\n').collect();
    let head = ["---"].into_iter().chain(front.lines()).chain(["---"]).flat_map(|line| [line, line_end(text)]);
    head.chain(raw[raw.len() - lines.len()..].iter().copied()).collect()
}

pub(super) fn one_line(text: &str) -> String {
    shorten(&printable(text), usize::MAX)
}

/// Without the characters that a terminal would obey, or that would make git take the file for binary.
pub(super) fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !"\n\t".contains(c), " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_added_once_and_changes_only_within_its_markers() {
        let put = |file: &[u8], text| IN_RULES.put(file, text).unwrap();
        let first = put(b"caf\xe9\r\nno end", "a");
        assert_eq!(first, b"caf\xe9\r\nno end\r\n\r\n# daybook:begin\r\na\r\n# daybook:end\r\n");
        assert_eq!(put(&first, "a"), first);
        assert_eq!(put(b"# daybook:begin\nold\n# daybook:end\nmine", "b"), b"# daybook:begin\nb\n# daybook:end\nmine");
        assert!(IN_RULES.put(b"# daybook:begin\nmine", "b").is_err());
    }

    #[test]
    fn a_change_of_front_matter_keeps_comments_and_the_body() {
        let set = |text| with_front(text, |front| front.set("status", "stale"));
        assert_eq!(
            set("---\n# mine\nstatus: active\nx:  1\n---\na\r\nb"),
            "---\n# mine\nstatus: stale\nx:  1\n---\na\r\nb"
        );
        assert_eq!(set("a\r\n"), "---\r\nstatus: stale\r\n---\r\na\r\n");
    }
}
