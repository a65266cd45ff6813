//! A week's summary.

use anyhow::{Result, ensure};

use super::{
    OpenedVault,
    prose::{Author, Genre, with_opening},
};
use crate::{
    markdown::with_ids,
    model::{Date, add_days},
    report::{Page, week},
};

/// With the opening that is kept for it, if there is one.
pub fn write(opened: &OpenedVault, monday: Date) -> Result<String> {
    write_by(&mut Author::quiet(&opened.files), opened, monday)
}

pub(super) fn write_by(author: &mut Author, opened: &OpenedVault, monday: Date) -> Result<String> {
    ensure!(monday <= opened.today(), "the week of {monday} has not begun");
    let (templates, end) = (opened.templates(None)?, opened.studio.config.zone.end_of(add_days(monday, 6)));
    opened.worded(end.min(opened.now), |page| Ok(open(author, page, monday, &week::write(&templates, page, monday)?)))
}

/// Gives the summary's text its opening.
pub(super) fn open(author: &mut Author, page: &Page, monday: Date, text: &str) -> String {
    let opening = author.opening(page, Genre::Week, || week::cited(page, monday));
    with_opening(text, &Vec::from_iter(opening.iter().map(|line| with_ids(line))))
}
