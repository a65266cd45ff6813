//! The five short files in `context/` that say who the user is and what is going on.

use anyhow::Result;

use super::{Memory, edit::with_front, note::broken_front};
use crate::{
    markdown::Document,
    model::{Date, Diagnostic},
    text::{self, pattern},
    vault::{Vault, layout::CONTEXT},
};

const STAMP: &str = "last-reviewed";

pub struct Topic {
    pub name: &'static str,
    title: &'static str,
    pub summary: &'static str,
    /// Each heading of the empty file, with what belongs under it.
    sections: &'static [(&'static str, &'static str)],
}

pub const TOPICS: [Topic; 5] = [
    Topic {
        name: "about",
        title: "About",
        summary: "Who the user is, and how they like to work",
        sections: &[
            ("Identity", "Name, role, and what they know well."),
            ("Preferences", "Tone, tools, and what never to do."),
        ],
    },
    Topic {
        name: "now",
        title: "Now",
        summary: "What matters this week",
        sections: &[("Priorities", "A few lines, with dates as YYYY-MM-DD."), ("Waiting on", "Who owes what.")],
    },
    Topic {
        name: "work",
        title: "Work",
        summary: "The team, and how work gets done",
        sections: &[("People", "Who decides what."), ("Conventions", "How changes are reviewed and released.")],
    },
    Topic {
        name: "projects",
        title: "Projects",
        summary: "Each project's aim and state",
        sections: &[("Active", "One line each: its aim, its state and where it lives.")],
    },
    Topic {
        name: "systems",
        title: "Systems",
        summary: "The tools, services and environments in use",
        sections: &[
            ("Commands", "How to build, test and deploy."),
            ("Services", "What runs where. Name secrets, never paste them."),
        ],
    },
];

/// One of the files, as it stands.
pub struct Page {
    pub topic: &'static Topic,
    pub path: String,
    pub text: String,
    pub document: Document,
}

/// A line that says something: no heading, comment or blank.
pub struct Statement {
    pub line: usize,
    pub text: String,
    /// The heading that it stands under.
    pub under: String,
    pub is_code: bool,
}

impl Topic {
    pub fn path(&self) -> String {
        format!("{CONTEXT}/CTX-{}.md", self.name)
    }

    pub fn empty_file(&self) -> String {
        let sections: String =
            self.sections.iter().map(|(title, hint)| format!("\n## {title}\n\n<!-- {hint} -->\n")).collect();
        format!("---\nsummary: {}\n---\n\n# {}\n{sections}", self.summary, self.title)
    }

    /// `None` if the file is missing.
    pub fn page(&'static self, memory: &Memory) -> Result<Option<Page>> {
        let path = self.path();
        Ok(memory.read(&path)?.map(|text| Page { topic: self, document: Document::parse(&text), path, text }))
    }
}

/// The files that can be read, and what is wrong with any.
pub fn pages(memory: &Memory) -> (Vec<Page>, Vec<Diagnostic>) {
    let (mut pages, mut faults) = (Vec::new(), Vec::new());
    for topic in &TOPICS {
        match topic.page(memory) {
            Ok(page) => pages.extend(page),
            Err(error) => faults.push(unread(&topic.path(), &error)),
        }
    }
    faults.extend(pages.iter().filter_map(Page::fault));
    (pages, faults)
}

/// An error in reading a file, as a fault of that file.
pub fn unread(path: &str, error: &anyhow::Error) -> Diagnostic {
    let told = error.root_cause().to_string();
    let (cause, hint) = told.split_once("; ").unwrap_or((&told, "check its permissions"));
    Diagnostic::new(path, 1, cause, hint)
}

impl Page {
    pub fn fault(&self) -> Option<Diagnostic> {
        let yaml = self.document.front.yaml();
        if yaml.is_empty() && self.document.lines.first().is_some_and(|line| line.text.trim_end() == "---") {
            return Some(Diagnostic::new(&self.path, 1, "the front matter has no end", "close it with a `---` line"));
        }
        crate::yaml::from_str::<Option<serde_yaml::Mapping>>(&yaml).err().map(|error| broken_front(&self.path, &error))
    }

    pub fn statements(&self) -> Vec<Statement> {
        pattern!(COMMENT, r"(?s)<!--.*?-->");
        let body: String = self.document.lines.iter().flat_map(|line| [&line.text, "\n"]).collect();
        let body = COMMENT.replace_all(&body, |found: &regex::Captures| "\n".repeat(found[0].matches('\n').count()));
        let (mut under, mut in_code, mut found) = ("", false, Vec::new());
        for (index, text) in body.lines().map(str::trim_end).enumerate().filter(|(_, text)| !text.is_empty()) {
            let is_code = in_code || text.starts_with("```");
            in_code ^= text.starts_with("```");
            match heading(text).filter(|_| !is_code) {
                Some((level, title)) => under = if level == 1 { "" } else { title },
                None => {
                    let line = self.document.line_number(index);
                    found.push(Statement { line, text: text.to_owned(), under: under.to_owned(), is_code });
                }
            }
        }
        found
    }

    /// Whether a statement is about who someone is or what they prefer.
    pub fn is_lasting(&self, statement: &Statement) -> bool {
        let under = statement.under.to_lowercase();
        self.topic.name == "about" || under.contains("identity") || under.contains("preference")
    }
}

/// A heading's level and title.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let title = line.trim_start_matches('#');
    (title.len() < line.len() && title.starts_with(' ')).then(|| (line.len() - title.len(), title.trim()))
}

/// Writes today's date in each file whose front matter is sound, and returns their paths.
pub fn stamp(memory: &Memory) -> Result<Vec<String>> {
    let (writer, mut stamped) = (memory.writer()?, Vec::new());
    for page in pages(memory).0.into_iter().filter(|page| page.fault().is_none()) {
        writer.edit(&page.path, |text| with_front(text, |front| front.set(STAMP, memory.today())))?;
        stamped.push(page.path);
    }
    Ok(stamped)
}

/// The day of the last review. A status line asks at every turn, so this reads five small files and never fails.
pub fn last_reviewed(vault: &Vault) -> Option<Date> {
    let stamp = |topic: &Topic| {
        let file = Some(vault.path(&topic.path())).filter(|file| file.is_file())?;
        Document::parse(&text::read(&file).ok()?).front.text(STAMP)?.get(..10)?.parse().ok()
    };
    TOPICS.iter().filter_map(stamp).max()
}
