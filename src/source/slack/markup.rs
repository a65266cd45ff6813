//! Slack's markup for mentions and links, turned into the words that a reader of the chat saw.

use regex::{Captures, regex};

use super::record::Workspace;
use crate::{clock::Zone, source::parts};

impl Workspace {
    pub fn plain(&self, written: &str, zone: Option<&Zone>) -> String {
        let special = regex!(r"<([@#!]|[a-z][a-z0-9+.-]*:)([^<>|]*)(?:\|([^<>]*))?>");
        let text = special.replace_all(written, |found: &Captures| {
            let (sign, id) = (&found[1], &found[2]);
            let label = found.get(3).map(|label| label.as_str()).filter(|label| !label.is_empty());
            match (sign, label) {
                ("@", _) => format!("@{}", self.users.get(id).map(String::as_str).or(label).unwrap_or(id)),
                ("#", _) => format!("#{}", self.channels.get(id).map(String::as_str).or(label).unwrap_or(id)),
                ("!", None) => match id.split('^').collect::<Vec<_>>()[..] {
                    ["subteam", ..] => "@group".to_owned(),
                    ["date", seconds, ..] => parts::moment(seconds, true, zone).unwrap_or_default(),
                    _ => format!("@{id}"),
                },
                ("!" | "mailto:" | "tel:", Some(label)) => label.to_owned(),
                (_, Some(label)) if !format!("{sign}{id}").contains(label) => format!("{label} ({sign}{id})"),
                _ => format!("{sign}{id}"),
            }
        });
        text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mentions_and_links_read_as_they_did_in_slack() {
        let workspace = Workspace {
            users: [("U1".into(), "Mara Ilic".into())].into(),
            channels: [("C1".into(), "harbor".into())].into(),
            ..Workspace::default()
        };
        for (written, read) in [
            ("<@U1> and <@U9|jon>, see <#C1|>", "@Mara Ilic and @jon, see #harbor"),
            ("<!subteam^S1> by <!date^1778656440^{date}>", "@group by 13 May 2026 07:14"),
            ("<!channel> <!subteam^S1|@comp>", "@channel @comp"),
            ("<https://a.example/x?a=1&amp;b=2|the cut>", "the cut (https://a.example/x?a=1&b=2)"),
            ("<https://a.example|a.example> <mailto:m@a.example|m@a.example>", "https://a.example m@a.example"),
            ("1 &lt; 2 &amp;lt; <b>", "1 < 2 &lt; <b>"),
        ] {
            assert_eq!(workspace.plain(written, None), read);
        }
    }
}
