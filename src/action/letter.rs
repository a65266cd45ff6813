//! Which output may get what, and what a letter says when it goes.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use chrono::{TimeDelta, Timelike};

use super::{OpenedVault, find_project, prose::Author, update};
use crate::{
    agent::retro::Retro,
    config::{ALL_OUTPUTS, Config, Output},
    deliver::{
        Post, fingerprint,
        outbox::{OutputQueue, Topic},
    },
    journal::Stage,
    language::Style,
    ledger::{Replay, View, assess::Assessment},
    model::{Date, Entry, Span, Time, add_days, words::nearest},
    pass::RunContext,
    report::{
        Page, Templates, alert,
        digest::{Digest, Told},
        week,
    },
    vault::Vault,
};

/// What is older than this is left to the digest.
const ALERTS_WITHIN: TimeDelta = TimeDelta::hours(24);

/// Writes letters from the vault as it stood when it was opened.
pub struct Writer {
    pub opened: OpenedVault,
}

/// A letter that is ready to go.
pub struct Draft {
    pub post: Post,
    /// What the output will have been told, once it has gone.
    pub told: Told,
    /// The marks of the alarms that need no alert once it has gone.
    pub settles: Vec<String>,
    /// For the log: the chats that a client's update drew on.
    pub drew_on: Vec<String>,
}

pub fn week_of(day: Date) -> Topic {
    Topic::Week(Span::week_of(day).first())
}

/// The outputs with these names. `all` is those of the studio's own that take the topic, and never a client's.
pub fn outputs<'c>(config: &'c Config, names: &[String], topic: &Topic) -> Result<Vec<&'c Output>> {
    for name in names.iter().filter(|name| *name != ALL_OUTPUTS) {
        may_get(find_output(config, name)?, topic)?;
    }
    let is_in_all = |output: &Output| {
        names.iter().any(|name| name == ALL_OUTPUTS) && !output.is_for_client() && may_get(output, topic).is_ok()
    };
    Ok(config.outputs.iter().filter(|output| names.contains(&output.name) || is_in_all(output)).collect())
}

pub fn find_output<'c>(config: &'c Config, name: &str) -> Result<&'c Output> {
    ensure!(!config.awaits_output(name), "the output `{name}` came through git; accept it with `daybook accept`");
    config.outputs.iter().find(|output| output.name == name).with_context(|| {
        let near = nearest(name, config.outputs.iter().map(|output| output.name.as_str()));
        let hint =
            near.map_or("list it under `outputs` in daybook.yaml".to_owned(), |near| format!("did you mean `{near}`?"));
        format!("there is no output `{name}`; {hint}")
    })
}

/// Fails, with the reason, for a topic that the output must not get.
pub fn may_get(output: &Output, topic: &Topic) -> Result<()> {
    let (name, what) = (&output.name, topic.name());
    match topic {
        Topic::Update(project) => {
            ensure!(
                output.takes(Some(project)),
                "`{name}` takes only {}, so it cannot get the {what}",
                output.projects.join(", ")
            );
        }
        _ if output.is_for_client() => {
            bail!("`{name}` is a client's output, and the {what} is internal; send it to one of your own")
        }
        Topic::Retro(_) if !output.projects.is_empty() => {
            bail!("`{name}` takes only {}, so it cannot get the {what}", output.projects.join(", "))
        }
        _ => {}
    }
    let is_for_all = matches!(topic, Topic::Week(_) | Topic::Update(_) | Topic::Retro(_));
    ensure!(
        !is_for_all || output.person.is_none(),
        "`{name}` takes only one person's items, so it cannot get the {what}"
    );
    Ok(())
}

impl Writer {
    pub fn open(vault: &Vault, now: Time) -> Result<Writer> {
        Ok(Writer { opened: OpenedVault::open(vault, now)? })
    }

    /// `None` if the output has been told all that it would say.
    pub fn write(&self, output: &Output, topic: &Topic, queue: &OutputQueue) -> Result<Option<Draft>> {
        self.write_by(&mut Author::quiet(&self.opened.files), output, topic, queue)
    }

    /// The same, with the prose written if need be, and kept.
    pub fn write_with_prose(
        &self,
        context: RunContext,
        output: &Output,
        topic: &Topic,
        queue: &OutputQueue,
    ) -> Result<Option<Draft>> {
        let OpenedVault { vault, studio, files, now, .. } = &self.opened;
        let mut author = Author::asking(vault, &studio.config, files, *now);
        let draft = self.write_by(&mut author, output, topic, queue);
        author.finish().keep(context).iter().for_each(|note| context.reporter.warn(note));
        draft
    }

    fn write_by(
        &self,
        author: &mut Author,
        output: &Output,
        topic: &Topic,
        queue: &OutputQueue,
    ) -> Result<Option<Draft>> {
        may_get(output, topic)?;
        let (opened, last) = (&self.opened, queue.told.get(&topic.name()));
        let language = output.language.as_deref();
        let draft = match topic {
            Topic::Digest => self.digest(Some(output), last)?,
            Topic::Alert => return self.alert(output, queue),
            Topic::Week(monday) => {
                let templates = opened.templates(language)?;
                let end = opened.studio.config.zone.end_of(add_days(*monday, 6));
                self.narrowed(&output.projects, end.min(opened.now), &templates, |page| {
                    let lists = week::write(&templates, page, *monday)?;
                    let post = Post::parse(&super::week::open(author, page, *monday, &lists));
                    anyhow::Ok(Draft { post, ..self.whole(&lists) })
                })?
            }
            Topic::Retro(span) => self.whole(
                &Retro::of(&opened.vault, &opened.studio.config, *span)?.text(&opened.templates(language)?, false)?,
            ),
            Topic::Update(project) => {
                let project = find_project(&opened.studio.config, project)?;
                // A draft is in the client's language, whoever gets it.
                let templates =
                    opened.templates(language.filter(|_| output.is_for_client()).or(project.language.as_deref()))?;
                let update::Written { mut text, lists, drew_on, .. } =
                    update::write_by(author, opened, &templates, project, None)?;
                if !output.is_for_client() {
                    let warning = opened.templates(language)?.language.say(
                        "update.draft",
                        ().into(),
                        &Style::outside(opened.today()),
                    );
                    text = format!("{warning}\n\n{text}");
                }
                // Other words for the same facts are no news.
                Draft { post: Post::parse(&text), drew_on, ..self.whole(&lists) }
            }
        };
        Ok(last.is_none_or(|last| !last.covers(&draft.told)).then_some(draft))
    }

    /// With no output, of everything.
    pub fn digest(&self, output: Option<&Output>, last: Option<&Told>) -> Result<Draft> {
        let (opened, person) = (&self.opened, output.and_then(|output| output.person.as_deref()));
        let templates = opened.templates(output.and_then(|output| output.language.as_deref()))?;
        self.narrowed(output.map_or(&[], |output| &output.projects), opened.now, &templates, |page| {
            // Before noon, only a clock that was ahead has had today's evening.
            let is_evening =
                opened.journals.stages.get(&opened.today()) == Some(&Stage::Evening) && opened.now.hour() >= 12;
            let (assessment, notices) = (&Assessment::of(page.view), &opened.notices(&page.view, None));
            let (text, told) = Digest { assessment, person, last, is_evening, notices }.write(&templates, page)?;
            let settles = assessment.alarms(person).into_iter().map(|alarm| alarm.key).collect();
            Ok(Draft { post: Post::parse(&text), told, settles, drew_on: Vec::new() })
        })
    }

    fn alert(&self, output: &Output, queue: &OutputQueue) -> Result<Option<Draft>> {
        let now = self.opened.now;
        let Some(since) = queue.watched_since.filter(|_| output.alerts) else { return Ok(None) };
        let templates = self.opened.templates(output.language.as_deref())?;
        self.narrowed(&output.projects, now, &templates, |page| {
            let mut alarms = Assessment::of(page.view).alarms(output.person.as_deref());
            alarms
                .retain(|alarm| alarm.at >= since.max(now - ALERTS_WITHIN) && !queue.settled.contains_key(&alarm.key));
            if alarms.is_empty() {
                return Ok(None);
            }
            let draft = self.whole(&alert::write(&templates, page, &alarms)?);
            Ok(Some(Draft { settles: alarms.into_iter().map(|alarm| alarm.key).collect(), ..draft }))
        })
    }

    /// A post in which any change is news.
    fn whole(&self, text: &str) -> Draft {
        let told = Told { day: self.opened.today(), standing: [fingerprint(text)].into(), ..Told::default() };
        Draft { post: Post::parse(text), told, settles: Vec::new(), drew_on: Vec::new() }
    }

    /// Looks at a ledger of only these projects, or of all if none is named.
    fn narrowed<T>(
        &self,
        projects: &[String],
        moment: Time,
        templates: &Templates,
        look: impl FnOnce(&Page) -> T,
    ) -> T {
        let OpenedVault { journals, studio, .. } = &self.opened;
        if projects.is_empty() {
            return self.opened.as_at(moment, |view| look(&Page::outside(view, &templates.language)));
        }
        let is_taken = |project: Option<&str>| projects.iter().any(|taken| Some(taken.as_str()) == project);
        let whole = journals.ledger(studio, moment);
        let mut config = studio.config.clone();
        config.projects.retain(|project| is_taken(Some(&project.id)));
        let mut coverage = journals.coverage(studio);
        coverage.chats.retain(|_, chat| chat.project.is_none() || is_taken(chat.project.as_deref()));
        // An entry from elsewhere still ends what it closes.
        let kept = whole.entries.iter().filter_map(|entry| {
            let Entry { id, at, closes, .. } = &**entry;
            match is_taken(entry.project.as_deref().or_else(|| whole.thread(id)?.project())) {
                true => Some(entry.clone()),
                false if closes.is_empty() => None,
                false => Some(Arc::new(Entry { id: id.clone(), at: *at, closes: closes.clone(), ..Entry::default() })),
            }
        });
        let ledger = Replay::new(&config, kept.collect(), journals.corrections.clone()).finish(moment);
        look(&Page::outside(View::new(&ledger, &coverage, moment), &templates.language))
    }
}
