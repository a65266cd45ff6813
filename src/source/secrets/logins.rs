//! Passwords that stand beside a user's name: "log in with bev / Zq83kfjw", and a table's column of them.

use std::ops::Range;

use super::value::{Value, is_among};
use crate::text::pattern;

/// How many words after "log in" may be the password.
const REACH: usize = 10;

pub fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    pattern!(LOGIN, r"(?i-u:\b(?:log[ -]?(?:ins?|on)|sign[ -]?in|cred(?:ential)?s|user(?:name)?|account|s?ftp|u/p)\b)");
    for found in LOGIN.find_iter(text) {
        let is_signing_in = !is_among(found.as_str(), "user account ftp sftp");
        secrets.extend(after_user(text, found.end(), is_signing_in));
    }
    if text.contains('|') {
        in_tables(text, secrets);
    }
}

/// Only after a word for signing in does "with" lead to a password.
fn after_user(text: &str, start: usize, is_signing_in: bool) -> Option<Range<usize>> {
    let (mut end, mut previous) = (start, "");
    let near = &text[start..text.floor_char_boundary(start + 200)];
    for piece in near.split_inclusive([' ', '\n']).take(REACH) {
        let (at, word) = (end, piece.trim_end());
        end += piece.len();
        let is_paired = matches!(previous, "/" | "//" | "|");
        // "bev/Zq83kfjw" and "bev:Zq83kfjw", but no path and no URL.
        let joint = word.find(['/', ':']).filter(|&joint| joint > 0 && !word[joint + 1..].contains('/'));
        let value = Value::at(text, at + joint.filter(|_| !is_paired).map_or(0, |joint| joint + 1));
        let is_password = |value: &Value| match () {
            _ if value.is_stand_in() || value.is_expression() || value.text.contains('/') => false,
            _ if is_paired => value.is_jumble(6) && !value.is_work() && !value.is_everyday(),
            _ => (joint.is_some() || (is_signing_in && is_among(previous, "with and using"))) && value.is_strong(),
        };
        if let Some(value) = value.filter(is_password) {
            return Some(value.place);
        }
        if word.ends_with(['.', '?']) {
            break;
        }
        previous = word;
    }
    None
}

fn in_tables(text: &str, secrets: &mut Vec<Range<usize>>) {
    let is_rule = |line: &str| line.contains("--") && line.chars().all(|c| "|-: \r\n".contains(c));
    let (mut end, mut previous, mut column) = (0, "", None);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        if !line.contains('|') {
            column = None;
        } else if is_rule(line) {
            let is_heading =
                |cell: &str| is_among(cell.trim_matches([' ', '*', '\r', '\n']), "password pw pwd passcode");
            column = previous.split('|').position(is_heading);
        } else if let Some((column, cell)) = column.and_then(|column| Some((column, line.split('|').nth(column)?))) {
            let before: usize = line.split('|').take(column).map(|cell| cell.len() + 1).sum();
            let value = Value::at(text, start + before + cell.len() - cell.trim_start().len());
            let is_password = |value: &Value| value.is_odd() && !value.is_stand_in() && !value.is_everyday();
            let cell_end = start + before + cell.len();
            let value = value.filter(|value| value.place.start < cell_end).filter(is_password);
            secrets.extend(value.map(|value| value.place.start..value.place.end.min(cell_end)));
        }
        previous = line;
    }
}
