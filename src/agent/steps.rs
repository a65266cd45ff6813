//! The next steps and blockers of conversations and snapshots that are still open.

use super::{
    Note,
    transcript::{block::Point, summary::SummaryPart},
};

/// What a snapshot lists as done and as next.
pub fn of_snapshot(note: &Note) -> Vec<Point> {
    Point::all(note.body.lines(), |heading| match heading.trim_start_matches('#').trim() {
        "Done" => Some(SummaryPart::Did),
        "Next" => Some(SummaryPart::Next),
        _ => None,
    })
}

/// Takes reports from the newest, each with its project. A step is closed once it is ticked, or a later report in its
/// project did all that it says. One that a later report names again is listed there.
pub fn open<'p, T: Copy>(reports: impl Iterator<Item = (T, &'p str, &'p [Point])>) -> Vec<(T, &'p Point)> {
    let (mut open, mut later) = (Vec::new(), Vec::<(&str, &Point)>::new());
    for (report, project, points) in reports {
        let is_open = |step: &&Point| !later.iter().any(|(own, other)| *own == project && closes(other, step));
        let steps = points.iter().filter(|point| point.section >= SummaryPart::Blockers && !point.is_ticked);
        open.extend(steps.filter(is_open).map(|step| (report, step)));
        later.extend(points.iter().map(|point| (project, point)));
    }
    open
}

pub fn closes(later: &Point, step: &Point) -> bool {
    let counts = later.section == SummaryPart::Did || later.section == step.section;
    counts && (later.text == step.text || later.gist.settles(&step.gist))
}
