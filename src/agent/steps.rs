//! The next steps of conversations and snapshots that are still open.

use super::{
    Note,
    transcript::{block::Point, likeness::Gist, summary::SummaryPart},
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
/// project did it. One that a later report names again is listed there.
pub fn open<'p, T: Copy>(reports: impl Iterator<Item = (T, &'p str, &'p [Point])>) -> Vec<(T, &'p Point)> {
    let (mut open, mut later) = (Vec::new(), Vec::<(&str, &Point, Gist)>::new());
    for (report, project, points) in reports {
        let known = later.len();
        for point in points.iter().filter(|point| matches!(point.section, SummaryPart::Did | SummaryPart::Next)) {
            let gist = Gist::of(&point.text);
            let takes_it_up = |(own, other, theirs): &(&str, &Point, Gist)| {
                *own == project && (other.text == point.text || theirs.is_about(&gist) || gist.repeats(theirs))
            };
            if point.section == SummaryPart::Next && !point.is_ticked && !later[..known].iter().any(takes_it_up) {
                open.push((report, point));
            }
            later.push((project, point, gist));
        }
    }
    open
}
