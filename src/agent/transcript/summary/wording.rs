//! Cuts an agent's Markdown into statements, and tells from each one's heading or wording what it is.

use super::SummaryPart;
use crate::{
    markdown::plain,
    model::words::{sentences, topics},
    text::pattern,
};

pattern!(ITEM, r"^(\s*)(?:[-*+•]|\d{1,2}[.)])\s+(?:\[ \]\s+)?(.*)");
pattern!(LABELLED, r"^([A-Za-z'’ ]{3,30}):\s+(\S.*)");
pattern!(NONE, r"(?i)^(?:none|nothing|n/a|no (?:\w+ )?(?:blockers?|decisions?|next steps?))\b");

pattern!(
    DID_LABEL,
    r"(?i)^(?:here(?:'s| is| are) )?(?:a |the )?(?:did|done|completed|fix(?:es|ed)?|summary(?: of .*)?|what (?:i|was) \w+",
    r"|what changed|(?:key )?changes(?: made)?)$"
);
pattern!(
    FINDING_LABEL,
    r"(?i)^(?:the )?(?:(?:root )?cause|findings?|dead ends?|what (?:didn't|did not) work|gotchas?)$"
);
pattern!(CONSTRAINT_LABEL, r"(?i)^(?:constraints?|rules?)$");
pattern!(DECISION_LABEL, r"(?i)^(?:key |design |final )?(?:decisions?(?: made)?|decided|agreed)$");
pattern!(
    BLOCKER_LABEL,
    r"(?i)^(?:open |current |remaining |one )?(?:blockers?|blocked(?: on| by)?|waiting (?:on|for))$"
);
pattern!(
    NEXT_LABEL,
    r"(?i)^(?:(?:suggested |recommended |natural |possible )?next(?: steps?| up)?|to[ -]?dos?|follow[ -]?ups?",
    r"|remaining(?: work| tasks| steps)?|(?:still|left) to do|what(?:'s| is) (?:left|next)|still failing|known issues?)$"
);

pattern!(
    DID,
    r"(?i)^(?:(?:i|we)(?:'ve| have)? (?:also |now |just |successfully )*|also |successfully )?",
    r"(?:add|creat|fix|implement|updat|remov|renam|refactor|replac|mov|chang|delet|extract|migrat|upgrad|bump|merg|push",
    r"|committ|revert|convert|simplifi|document|configur|install|deploy|resolv|introduc|switch|wir|port|restor|correct",
    r"|enabl|disabl|reduc|patch|rework|dropp|clean|address|consolidat|rebas|finish|complet|open|improv|extend|hook)ed ",
    r"|^(?:i|we)(?:'ve| have)? (?:also )?(?:wrote|written|rewrote|rewritten|built|made|split|set up|found|traced) ",
    r"|^(?:wrote|rewrote|built|made|split|set up) "
);
pattern!(
    FINDING,
    r"(?i)\b(?:the (?:root |real |actual )?(?:cause|culprit)\b.* (?:is|was)|the (?:real )?(?:issue|problem|bug) (?:was|is that)",
    r"|caused by|turn(?:s|ed) out|(?:fail(?:s|ed)|br(?:eaks|oke)|happen(?:s|ed)|crash(?:es|ed)) because|dead end",
    r"|tried .*\b(?:but|however|reverted)|(?:didn't|did not|doesn't|does not) (?:work|help|fix)|made no difference)\b"
);
pattern!(
    CONSTRAINT,
    r"(?i)(?:^|[,;:] )(?:(?:please|and|but|also|just),? )*(?:never|always|don't (?:ever )?(?:use|add|touch|change|edit|commit|push",
    r"|modify|remove|delete|break|upgrade|rename|run)|do not|no new|avoid) |\bmust(?:n't)?\b|\b(?:has|have) to (?:stay|keep|remain)\b",
    r"|\bfrom now on\b|\bwe (?:can't|cannot|don't|never|always) (?:use|add|change|upgrade|break)\b"
);
pattern!(
    FAILING,
    r"(?i)\b(?:still (?:fail(?:s|ing)?|broken|red|crash(?:es)?|flaky)|remains? (?:broken|failing|open))\b"
);
pattern!(REFUSAL, r"(?i)^no[,.!]? +(?:we|you) (?:can't|cannot|mustn't|don't) ");
pattern!(OUTCOME, r"(?i)\b(?:is|are) now\b|\w now \w+s\b|\b(?:has|have) been \w+ed\b|^now (?:the|it|both|all) ");
pattern!(
    DECISION,
    r"(?i)\b(?:(?:i|we)(?:'ve| have)? (?:decided|chose|chosen|opted|settled on|went with|agreed (?:to|on|that))",
    r"|(?:let's|lets|we'll|we will|i'll|we're|i'm) (?:go|going|stick|sticking) with|the decision (?:is|was))\b",
    r"|^(?:let's |we'll |we will |we |i'll |please )?(?:use|switch(?:ed)? to) .* (?:instead of|rather than) ",
    r"|^(?:i|we)(?:'ve| have)? switched (?:\w+ ){0,4}to |^use \S+$",
    r"|^(?:decided|chose|going with|went with|opted|settled on) ",
    r"|\b(?:let's|lets|we'll|we will) (?:use|keep|switch to|store) .* (?:instead|rather than|because|not)\b"
);
pattern!(
    BLOCKER,
    r"(?i)\b(?:(?:i'm|i am|we're|we are|still|remains?|now) (?:blocked|stuck)|blocked (?:on|until)|is blocked by",
    r"|(?:the|one|a|only|remaining) blocker (?:is|remains)",
    r"|(?:can't|cannot|unable to) (?:proceed|continue|finish|go (?:on|further))",
    r"|(?:i|we)(?: still)?(?: can't| cannot| couldn't| could not| wasn't able to| (?:was|am|are) unable to|'m unable to)",
    r" (?:run|test|verify|deploy|push|access|install|build|connect|reach|complete|publish|apply)",
    r"|(?:i|we) (?:can't|cannot) \w+ .* until|(?:i'm|we're|we are|still) waiting (?:on|for))\b|^(?:blocked|stuck) (?:on|by)\b"
);
pattern!(
    NEXT,
    r"(?i)\b(?:next steps? (?:is|are|would be)|still needs? to|still to do|remains? to be|left to do",
    r"|you(?:'ll| will)(?: also| still)? need to|as a follow-up|what remains is|(?:haven't|have not|not) yet (?:been )?\w+ed)\b",
    r"|^next,? (?:we|you|i)(?:'ll| will| should| need| can)\b"
);
// It asks, supposes or denies.
pattern!(
    HEDGE,
    r"(?i)\?$|^(?:if|when|unless|should|once|suppose)\b|\b(?:no longer|not|isn't|aren't) (?:blocked|stuck)\b"
);
pattern!(
    SETTLED,
    r"(?i)\b(?:unblocked|no longer|resolved|now (?:works?|pass(?:es)?)|(?:works?|pass(?:es)?) now|succeeded)\b"
);
pattern!(FILLER, r"(?i)^(?:done|perfect|great|ok(?:ay)?|all set|good|yes)\s*[-–—:,]\s+");

pattern!(DOUBT, r"(?i)\b(?:if|perhaps|maybe|might|whether|would)\b");
pattern!(OWN_WORK, r"(?i)^(?:i|we)\b");
// It leads into a list, or is one of several choices.
pattern!(UNFINISHED, r"(?i)(?:\?|\b(?:or|which|that|the following(?: \w+)?|as follows)[:.]?)$");

/// Stems that name no subject: "I found the bug" and "let's go with option 1" mean nothing outside their conversation.
const VAGUE: &str = "add address approach bug chang commit committ creat fix found issu lin option origin pass problem \
    push remov resolv successfully test updat";

/// A sentence as plain text.
pub struct Statement {
    pub text: String,
    pub section: Option<SummaryPart>,
    pub ground: Ground,
}

/// Why a statement is taken for what it is, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    /// "I added …", which is how an agent sums up before it lists the details.
    OwnWork,
    Label,
    Wording,
    /// "… is now …".
    Outcome,
}

impl Statement {
    fn new(text: &str, label: Option<SummaryPart>, is_agents: bool) -> Statement {
        let (section, ground) = match label.or_else(|| by_wording(text, is_agents)) {
            Some(SummaryPart::Did) if OWN_WORK.is_match(text) => (Some(SummaryPart::Did), Ground::OwnWork),
            Some(section) => (Some(section), if label.is_some() { Ground::Label } else { Ground::Wording }),
            None => ((OUTCOME.is_match(text) && !HEDGE.is_match(text)).then_some(SummaryPart::Did), Ground::Outcome),
        };
        Statement { text: text.to_owned(), section, ground }
    }

    /// Whether it says something when it is read alone.
    pub fn stands_alone(&self) -> bool {
        let is_subject = |stem: &&String| !VAGUE.split_whitespace().any(|vague| vague == *stem);
        let is_named = self.ground == Ground::Label && self.section != Some(SummaryPart::Did);
        let is_whole = (is_named && !self.text.ends_with('?')) || !UNFINISHED.is_match(&self.text);
        let least = if is_named || matches!(self.section, Some(SummaryPart::Decisions | SummaryPart::Constraints)) {
            1
        } else {
            2
        };
        is_whole && !says_none(&self.text) && topics(&self.text).iter().filter(is_subject).count() >= least
    }

    pub fn says_settled(&self) -> bool {
        SETTLED.is_match(&self.text) && !HEDGE.is_match(&self.text) && self.section != Some(SummaryPart::Blockers)
    }
}

pub fn says_failing(text: &str) -> bool {
    FAILING.is_match(text)
}

pub fn says_none(text: &str) -> bool {
    NONE.is_match(text) && text.split_whitespace().count() <= 6
}

fn by_label(label: &str) -> Option<SummaryPart> {
    let label = label.trim_matches(|c: char| !c.is_alphanumeric());
    let labels = [&DID_LABEL, &FINDING_LABEL, &CONSTRAINT_LABEL, &DECISION_LABEL, &BLOCKER_LABEL, &NEXT_LABEL];
    SummaryPart::ALL.into_iter().zip(labels).find(|(_, pattern)| pattern.is_match(label)).map(|(section, _)| section)
}

fn by_wording(sentence: &str, is_agents: bool) -> Option<SummaryPart> {
    if !is_agents && REFUSAL.is_match(sentence) {
        return Some(SummaryPart::Constraints);
    }
    let cues = [
        (SummaryPart::Blockers, &BLOCKER),
        (SummaryPart::Decisions, &DECISION),
        if is_agents { (SummaryPart::Findings, &FINDING) } else { (SummaryPart::Constraints, &CONSTRAINT) },
        (SummaryPart::Next, &FAILING),
        (SummaryPart::Did, &DID),
        (SummaryPart::Next, &NEXT),
    ];
    let found = cues.into_iter().find(|(_, cue)| cue.is_match(sentence));
    let is_hedged =
        |section| HEDGE.is_match(sentence) || (section == SummaryPart::Blockers && DOUBT.is_match(sentence));
    found.map(|(section, _)| section).filter(|&section| !is_hedged(section))
}

/// Tables and quotations are left out. A heading holds for the list or the paragraph under it.
pub fn statements(markdown: &str, is_agents: bool) -> Vec<Statement> {
    let (mut all, mut heading, mut has_body) = (Vec::new(), None, false);
    for line in markdown.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(['|', '>'])) {
        let item = ITEM.captures(line);
        let is_nested = item.as_ref().is_some_and(|item| !item[1].is_empty());
        let raw = item.as_ref().map_or(line.trim(), |item| item.get(2).map_or("", |rest| rest.as_str()));
        let text = plain(raw.trim_start_matches('#')).replace('’', "'");
        let text = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_ascii_punctuation());
        if item.is_none() {
            let is_title = raw.starts_with('#') || (raw.starts_with("**") && raw.trim_end_matches(':').ends_with("**"));
            let label =
                sentences(text).last().and_then(|last| by_label(last)).filter(|_| is_title || text.ends_with(':'));
            let continues = !has_body && !is_title && !text.ends_with(':');
            (heading, has_body) = (label.or(heading.filter(|_| continues)), false);
            if is_title && !LABELLED.is_match(text) {
                continue;
            }
        }
        let (under, text) = (heading.filter(|_| !is_nested && !text.ends_with(':')), FILLER.replace(text, ""));
        has_body |= under.is_some();
        for (nth, sentence) in sentences(&text).into_iter().enumerate() {
            let labelled =
                LABELLED.captures(sentence).and_then(|found| Some((by_label(&found[1])?, found[2].to_owned())));
            all.push(match labelled {
                Some((section, text)) => Statement::new(&text, Some(section), is_agents),
                None => Statement::new(sentence, under.filter(|_| nth == 0), is_agents),
            });
        }
    }
    all
}
