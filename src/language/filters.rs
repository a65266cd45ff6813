//! The filters that phrases, templates and pages share: daybook's own, and those that a language defines.

use std::sync::{Arc, Weak};

use tera::{Context, Error, Kwargs, State, Tera, TeraResult, Value};

use super::{Language, Phrases, target};
use crate::{
    markdown::{escape, quote, unescape},
    model::{
        Date,
        words::{capital, sentences, shorten},
    },
    text::escape_markup,
};

/// The variable that counts the phrases that are inside one another.
pub const DEPTH: &str = "__depth";

type Filter = dyn Fn(&Phrases, &Value, &Kwargs, &State) -> TeraResult<String> + Send + Sync;

impl Language {
    /// An empty Tera with the language's filters. They give Markdown, or else HTML.
    pub fn tera(&self, for_html: bool) -> Tera {
        let mut tera = Tera::new();
        let mut add = |name: &str, filter: Box<Filter>| {
            let phrases: Weak<Phrases> = Arc::downgrade(&self.0);
            tera.register_filter(name.to_owned(), move |value: &Value, arguments: Kwargs, state: &State| {
                let phrases = phrases.upgrade().ok_or_else(|| Error::message("the language is no longer loaded"))?;
                let text = filter(&phrases, value, &arguments, state)?;
                let text = if for_html { escape_markup(&unescape(&text)).replace('"', "&quot;") } else { text };
                TeraResult::Ok(Value::safe_string(&text))
            });
        };
        add("say", Box::new(say));
        add("plural", Box::new(plural));
        add("date", Box::new(date));
        add("number", Box::new(|phrases, cents, _, _| Ok(phrases.locale.number(cents.as_u64().unwrap_or_default()))));
        add("count", Box::new(count));
        add("time", Box::new(time));
        add("excerpt", Box::new(excerpt));
        add("markdown", Box::new(|_, value, _, _| Ok(as_markdown(value))));
        add("capital", Box::new(|_, value, _, _| Ok(capital(&as_markdown(value)))));
        add(
            "target",
            Box::new(|_, file, _, state| Ok(target(of_page(state, "depth")?, file.as_str().unwrap_or_default()))),
        );
        for key in self.0.sources.keys() {
            if let Some(name) = key.strip_prefix("filters.") {
                let key = key.clone();
                add(
                    name,
                    Box::new(move |phrases, value, arguments, state| nested(phrases, &key, value, arguments, state)),
                );
            }
        }
        tera
    }
}

fn as_markdown(value: &Value) -> String {
    if value.is_safe() { value.to_string() } else { escape(&value.to_string()) }
}

fn of_page(state: &State, field: &str) -> TeraResult<Option<usize>> {
    let page = state.get::<Value>("page")?.unwrap_or_else(Value::none);
    Ok(page.get_from_path(field).and_then(Value::as_u64).map(|number| number as usize))
}

/// Renders a phrase from inside a template, with the filter's arguments as its variables.
fn nested(phrases: &Phrases, key: &str, value: &Value, arguments: &Kwargs, state: &State) -> TeraResult<String> {
    let mut context = Context::new();
    for (name, argument) in arguments.iter() {
        context.insert_value(name.to_string(), argument.clone());
    }
    let page = state.get::<Value>("page")?.unwrap_or_else(Value::none);
    let depth = state.get::<u64>(DEPTH)?.unwrap_or(0);
    phrases.render(key, value.clone(), context, page, depth)
}

/// `"journal.plan" | say` is that phrase. `fact | say(under="fact")` is the one there for a name, or for a value's kind.
fn say(phrases: &Phrases, value: &Value, arguments: &Kwargs, state: &State) -> TeraResult<String> {
    let name = value.as_str().or_else(|| value.get_from_path("kind")?.as_str()).unwrap_or_default();
    let Some(group) = arguments.get::<&str>("under")? else { return nested(phrases, name, value, arguments, state) };
    let key = format!("{group}.{name}");
    if phrases.sources.contains_key(&key) { nested(phrases, &key, value, arguments, state) } else { Ok(escape(name)) }
}

/// `n | plural(one="day", other="days")`, by the categories that the language has.
fn plural(phrases: &Phrases, number: &Value, forms: &Kwargs, _: &State) -> TeraResult<String> {
    let number = number.as_i64().ok_or_else(|| Error::message("`plural` takes a whole number"))?;
    let form = forms.get::<&Value>(phrases.locale.plural_category(number))?;
    form.map_or_else(|| forms.must_get::<&Value>("other"), Ok).map(as_markdown)
}

/// Hundredths as a quantity, which unlike a price has no zero at the end of its decimals.
fn count(phrases: &Phrases, hundredths: &Value, _: &Kwargs, _: &State) -> TeraResult<String> {
    let hundredths = hundredths.as_u64().unwrap_or_default();
    let number = phrases.locale.number(hundredths);
    Ok(if hundredths.is_multiple_of(100) { number } else { number.trim_end_matches('0').to_owned() })
}

/// The hours and minutes of a moment in RFC 3339.
fn time(_: &Phrases, moment: &Value, _: &Kwargs, _: &State) -> TeraResult<String> {
    Ok(moment.as_str().and_then(|moment| moment.get(11..16)).unwrap_or_default().to_owned())
}

/// Of a date or a moment.
fn date(phrases: &Phrases, value: &Value, arguments: &Kwargs, _: &State) -> TeraResult<String> {
    let day = value.as_str().and_then(|text| text.split('T').next()?.parse::<Date>().ok());
    let day = day.ok_or_else(|| {
        Error::message("`date` was given no date; put it inside `{% if … %}` where one can be missing")
    })?;
    let format = arguments.must_get::<&str>("format")?;
    phrases
        .locale
        .format(day, format)
        .ok_or_else(|| Error::message(format!("`{format}` is not a format such as `%-d %b`")))
}

/// An entry's words, cut to fit a line unless `whole`. What was typed by hand is nobody's quotation, so it gets no
/// quotation marks. They are the same in every language, because `forget` looks for them.
fn excerpt(_: &Phrases, said: &Value, arguments: &Kwargs, state: &State) -> TeraResult<String> {
    let is_whole = arguments.get::<bool>("whole")?.unwrap_or(false);
    if let Some(summary) = said.get_from_path("summary").and_then(Value::as_str).filter(|_| !is_whole) {
        return Ok(escape(summary));
    }
    let most = of_page(state, "room")?.filter(|_| !is_whole).unwrap_or(usize::MAX);
    let text =
        shorten(&to_the_point(said.get_from_path("text").and_then(Value::as_str).unwrap_or_default(), most), most);
    Ok(if text.is_empty() {
        let files = said.get_from_path("files").and_then(Value::as_array).unwrap_or_default();
        escape(&files.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "))
    } else if said.get_from_path("is_typed").is_some_and(Value::is_truthy) {
        escape(text.trim_matches(['“', '”']))
    } else {
        quote(&text)
    })
}

/// Where a question would be cut off, the sentences that lead up to it go instead.
fn to_the_point(text: &str, most: usize) -> String {
    let all = sentences(text);
    let Some(question) = all.iter().position(|sentence| sentence.ends_with('?')) else { return text.to_owned() };
    let fits = |start: &usize| all[*start..=question].join(" ").chars().count() < most;
    match (0..=question).find(fits).filter(|&start| all[start..=question].concat().len() > most / 2) {
        Some(0) | None => text.to_owned(),
        Some(start) => format!("…{}", all[start..].join(" ")),
    }
}
