//! A question in the producer's own words. It is sent by POST, since a language model may be paid to answer it.

use anyhow::Result;
use serde_json::json;

use super::{
    Request, Response, Site,
    render::Frame,
    row::{Line, Rows},
};
use crate::{action::ask::ask, markdown::escape};

pub fn page(site: &Site, request: &Request) -> Result<Response> {
    let (opened, question) = (site.open()?, request.field("q"));
    let answer = question.filter(|_| request.is_post).map(|question| ask(&opened, question)).transpose()?;
    opened.worded(opened.now, |page| {
        let rows = Rows::new(page);
        let statements = answer.iter().flat_map(|answer| &answer.statements);
        let variables = json!({
            "question": question.unwrap_or_default(),
            "statements": statements.map(|one| rows.line(&escape(&one.value), &one.sources)).collect::<Vec<Line>>(),
            "notes": answer.iter().flat_map(|answer| &answer.notes).collect::<Vec<_>>(),
            "by_model": answer.as_ref().is_some_and(|answer| answer.by_model),
        });
        let title = page.say_plainly("site.ask.title", ());
        site.page(request, page.language, Frame { name: "ask", title: &title, nav: "/ask" }, variables)
    })
}
