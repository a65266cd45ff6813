//! How the parts of a message read as text, the same on every platform.

/// The parts that say something, each on lines of its own.
pub fn lines(parts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    joined(parts, "\n")
}

/// A table's row, on one line.
pub fn row(cells: impl IntoIterator<Item = String>) -> String {
    let cells: Vec<String> = cells.into_iter().map(|cell| cell.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    cells.join(" | ").trim_end_matches([' ', '|']).to_owned()
}

/// A card's field.
pub fn field(name: &str, value: &str) -> String {
    joined([name.trim_end_matches(':'), value], ": ")
}

/// What someone passed on, under their own comment. The author shares its line, so that a quotation names them.
pub fn with_forward(comment: &str, author: Option<&str>, words: &str) -> String {
    let from = author.map_or("Forwarded".to_owned(), |author| format!("Forwarded from {author}"));
    joined([comment, &field(&from, words)], "\n\n")
}

fn joined(parts: impl IntoIterator<Item = impl AsRef<str>>, gap: &str) -> String {
    let mut whole = String::new();
    for part in parts {
        let part = part.as_ref().trim();
        if !part.is_empty() {
            whole.extend([if whole.is_empty() { "" } else { gap }, part]);
        }
    }
    whole
}
