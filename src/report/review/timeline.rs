//! The review as a picture: a lane for each item, marks for what was shown and judged, bars for blockers, and dates.

use std::fmt::Write;

use chrono::{Datelike, Timelike, Weekday};

use crate::{
    ledger::assess::review::Review,
    model::{Date, Entry, Kind, Time, add_days, days_between, words::shorten},
    report::{Page, html::escape},
    text::escape_markup,
};

const WIDTH: f64 = 1000.0;
/// The room for the lanes' names, and the height of a lane.
const NAMES: f64 = 180.0;
const LANE: f64 = 34.0;
/// Each mark's kind and the path of its shape. They differ in shape too, so that they read in print.
const MARKS: [(Kind, &str); 3] = [
    (Kind::Delivery, "m0 -5l5 9h-10z"),
    (Kind::Revision, "m0 -5l5 5l-5 5l-5 -5z"),
    (Kind::Approval, "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0"),
];

struct Canvas {
    svg: String,
    first: Date,
    days: i64,
}

impl Canvas {
    fn x(&self, day: Date, part: f64) -> f64 {
        NAMES
            + (WIDTH - NAMES - 10.0)
                * ((days_between(self.first, day) as f64 + part) / self.days as f64).clamp(0.0, 1.0)
    }

    fn x_at(&self, at: Time) -> f64 {
        self.x(at.date_naive(), f64::from(at.num_seconds_from_midnight()) / 86_400.0)
    }

    fn path(&mut self, class: &str, (x, y): (f64, f64), shape: &str, title: &str) {
        _ = write!(
            self.svg,
            r#"<path class="{class}" d="M{x:.1} {y:.1}{shape}"><title>{}</title></path>"#,
            escape(title)
        );
    }

    fn text(&mut self, class: &str, (x, y): (f64, f64), text: &str) {
        _ = write!(self.svg, r#"<text class="{class}" x="{x:.1}" y="{y:.1}">{}</text>"#, escape(text));
    }

    fn bar(&mut self, (from, to): (f64, f64), y: f64, title: &str) {
        let length = (to - from).max(3.0);
        self.path("blocker", (from, y - 9.0), &format!("h{length:.1}v18h-{length:.1}z"), title);
    }

    /// A line for each Monday, or for fewer where the weeks are many.
    fn axis(&mut self, page: &Page, height: f64) {
        let mondays = self.first.iter_days().take(self.days as usize).filter(|day| day.weekday() == Weekday::Mon);
        for day in mondays.step_by(self.days as usize / 90 + 1) {
            let x = self.x(day, 0.0);
            self.path("grid", (x, 18.0), &format!("V{height}"), "");
            self.text(
                "axis",
                (x.min(WIDTH - 60.0), 12.0),
                &page.say_plainly(if self.days > 300 { "review.timeline.month" } else { "review.timeline.week" }, day),
            );
        }
    }

    fn legend(&mut self, page: &Page, y: f64) {
        let at = |nth: u8| NAMES + 120.0 * f64::from(nth);
        (0..).zip(MARKS).for_each(|(nth, (kind, shape))| self.path(kind.name(), (at(nth), y), shape, ""));
        self.bar((at(3) - 12.0, at(3) + 6.0), y, "");
        self.path("date", (at(4), y - 9.0), "v18", "");
        self.path("date missed", (at(5), y - 9.0), "v18", "");
        self.path("move", (at(6) - 16.0, y), "h22", "");
        let kinds = MARKS.map(|(kind, _)| page.language.name("kind", kind.name()));
        let others = ["stopped", "due", "missed", "moved"].map(|name| page.language.name("review.timeline", name));
        (0..)
            .zip(kinds.into_iter().chain(others))
            .for_each(|(nth, name)| self.text("axis", (at(nth) + 12.0, y + 4.0), name));
    }
}

/// An SVG element, or nothing if there is nothing to render.
pub fn timeline(page: &Page, review: &Review) -> String {
    let (entries, milestones) = (review.chronology(), review.milestones());
    let (Some(first), Some(last)) = (entries.first(), entries.last()) else { return String::new() };
    let mut lanes: Vec<Option<&str>> = review.items().into_iter().map(|(id, _)| Some(id)).collect();
    lanes.extend((lanes.is_empty() || review.blockers().any(|blocker| blocker.item().is_none())).then_some(None));
    let dates = review.deadlines().map(|deadline| deadline.current().date);
    let end = dates.filter(|&due| due <= add_days(page.view.today, 45)).fold(last.day(), Date::max);

    let mut canvas = Canvas { svg: String::new(), first: first.day(), days: days_between(first.day(), end) + 2 };
    let height = 18.0 + LANE * lanes.len() as f64;
    canvas.axis(page, height);
    for (nth, item) in lanes.into_iter().enumerate() {
        lane(&mut canvas, page, review, item, 18.0 + LANE * (nth as f64 + 0.55), &milestones);
    }
    canvas.legend(page, height + 22.0);
    let about = escape_markup(&page.say_plainly("review.timeline.about", ())).replace('"', "&quot;");
    format!(r#"<svg viewBox="0 0 {WIDTH} {}" role="img" aria-label="{about}">{}</svg>"#, height + 40.0, canvas.svg)
}

fn lane(canvas: &mut Canvas, page: &Page, review: &Review, item: Option<&str>, y: f64, milestones: &[&Entry]) {
    let view = page.view;
    let said = |entry: &Entry| page.say_plainly("review.timeline.said", view.said(entry));
    let name = view
        .item_name(Some(&review.project.id), item)
        .unwrap_or_else(|| page.say_plainly("review.timeline.no_item", ()));
    canvas.path("grid", (0.0, y + LANE * 0.45), &format!("H{WIDTH}"), "");
    canvas.text("", (0.0, y + 4.0), &shorten(&name, 26));
    for blocker in review.blockers().filter(|blocker| blocker.item() == item && blocker.is_sure()) {
        let Some(stopped) = blocker.stopped() else { continue };
        let end = blocker
            .end
            .as_ref()
            .filter(|end| end.day() == end.entry.day())
            .map_or(canvas.x(view.waited_until(blocker), 1.0), |end| canvas.x_at(end.entry.at));
        canvas.bar((canvas.x_at(stopped.at), end), y, &said(stopped));
    }
    for deadline in review.deadlines().filter(|deadline| deadline.item() == item && deadline.is_sure()) {
        for (old, new) in deadline.moves() {
            let (from, to) = (canvas.x(old.date, 1.0), canvas.x(new.date, 1.0));
            let arc = format!("Q{:.1} {:.1} {to:.1} {:.1}", (from + to) / 2.0, y - 22.0, y - 11.0);
            canvas.path("move", (from, y - 11.0), &arc, &said(&new.entry));
        }
        for step in view.steps(deadline) {
            let class = if step.is_missed { "date missed" } else { "date" };
            let title = page.say_plainly("review.timeline.due_on", step.date);
            canvas.path(class, (canvas.x(step.date, 1.0), y - 11.0), "v22", &title);
        }
    }
    let is_in_lane = |entry: &Entry| match item {
        Some(item) => entry.is_about(item),
        None => entry.item.is_none(),
    };
    for entry in milestones.iter().filter(|entry| is_in_lane(entry)) {
        // Each kind keeps to its own height, so that a delivery and its notes on one day do not hide each other.
        for ((kind, shape), lift) in MARKS.iter().zip([-5.0, 5.0, 5.0]).filter(|((kind, _), _)| entry.is(*kind)) {
            canvas.path(kind.name(), (canvas.x_at(entry.at), y + lift), shape, &said(entry));
        }
    }
}
