//! Whether a message speaks of a draft or of the finished thing.

use crate::{
    config::{Config, Named},
    model::{
        Entry, Kind, WorkStage,
        words::{has_any, list, sayer},
    },
    text::pattern,
};

const DRAFT: &str = "draft, drafts, wip, work in progress, rough, roughs, first pass, first cut, first look, first version, \
    first assembly, early look, sneak peek, preview, blocking, blockout, block out, greybox, grey box, animatic, previs, \
    previz, offline, style frames, styleframes, sketch, sketches, mockup, mock up, wireframe, wireframes, placeholder, \
    placeholders, temp, ungraded, unmixed, untextured, playblast, not final, not the final, not finished, not yet final, \
    still rendering, still in progress, not ready yet, not done yet, test frame, test render";
const FINAL: &str = "final, finals, finished, master, masters, deliverables, print ready";
/// What makes an approval one of a step on the way.
const STEP: &str = "lock, locked, picture, so far, keep going, carry on, direction, for animation, to the mix, to colour, \
    to color, to render, and render";

pub fn find(entry: &Entry, text: &str, config: &Config) -> Option<WorkStage> {
    pattern!(
        FINAL_TO_COME,
        r"(?i)\b(finals?|masters?|finished \w+)( \w+){0,2} (to (follow|come)|(will |should )?(follows?|comes?)\b|is coming)"
    );
    if ![Kind::Delivery, Kind::Approval, Kind::Deadline].iter().any(|&kind| entry.is(kind)) {
        return None;
    }
    // An item that is called "Animatic" or "Final film" is no draft or final by its name alone.
    let item = entry.item.as_deref().and_then(|id| config.item(entry.project.as_deref(), id));
    let names: Vec<&str> = item.iter().flat_map(|item| item.spellings()).collect();
    if names.iter().any(|name| has_any(name, &list(DRAFT))) {
        return None;
    }
    let mut wording = format!("{text} {}", entry.files.join(" ")).to_lowercase();
    for name in names.iter().filter(|name| !entry.is(Kind::Deadline) && has_any(name, &list(FINAL))) {
        wording = wording.replace(&name.to_lowercase(), " ");
    }
    // Finished artwork is shown on a mockup, and a date for someone's preview is one for the finished work.
    wording = wording.replace("on a mock", " ");
    if entry.is(Kind::Deadline) {
        wording = wording.replace("preview", " ");
    }
    let says = sayer(&wording);
    let (is_draft, is_final) = (says(&list(DRAFT)), says(&list(FINAL)));
    if entry.is(Kind::Delivery) {
        let is_draft = is_draft || FINAL_TO_COME.is_match(text);
        return if is_draft { Some(WorkStage::Draft) } else { is_final.then_some(WorkStage::Final) };
    }
    let is_step = if entry.is(Kind::Deadline) { says(&["picture lock", "be locked"]) } else { says(&list(STEP)) };
    if is_final { Some(WorkStage::Final) } else { (is_draft || is_step).then_some(WorkStage::Draft) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_told_from_the_final() {
        let (draft, done) = (Some(WorkStage::Draft), Some(WorkStage::Final));
        for (kind, text, stage) in [
            (Kind::Delivery, "Here is the logo, final to follow", draft),
            (Kind::Delivery, "A rough cut with temp music", draft),
            (Kind::Delivery, "The master is on your portal", done),
            (Kind::Delivery, "Logo attached", None),
            (Kind::Delivery, "The label, also on a mockup", None),
            (Kind::Deadline, "First cut by Friday", draft),
            (Kind::Deadline, "The finished film, not a draft, is due on Friday", done),
            (Kind::Approval, "Happy with that, lock it", draft),
            (Kind::Request, "Could I see a draft?", None),
        ] {
            assert_eq!(
                find(&Entry { kinds: vec![kind], ..Entry::default() }, text, &Config::default()),
                stage,
                "{text}"
            );
        }
    }
}
