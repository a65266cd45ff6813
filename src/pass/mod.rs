//! The one pipeline that every writing command shares: take in hand edits, do the command's work, read what is new,
//! render, and make one commit.

mod absorb;
mod dormant;
mod forget;
mod manual_edits;
mod outgoing;
mod poll;
mod read;
mod rehearsal;
mod rejoin;
mod render;
mod trackers;
mod undo;
mod upgrade;
mod weigh;

pub use forget::Erased;
pub use manual_edits::{ManualEdits, PastDate};
pub use poll::try_source;
pub use rehearsal::rehearse;

pub use crate::model::Reporter;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::{
    config::Config,
    import::{Choices, Importer, Intake},
    journal::{self, Files, Journals, Snapshot, Stage, Studio},
    markdown::Document,
    model::{Date, Time, words::count},
    report::Templates,
    source::Export,
    vault::{
        Store, Vault,
        archive::{self, Archive},
        cache::Cache,
        layout::SCHEDULES,
        shortcuts::Mark,
    },
};
use outgoing::Outgoing;

/// How often a pass starts again for a file that was saved under it, before it leaves the file to the next.
const TRIES: usize = 3;

/// Where and when a command runs.
#[derive(Clone, Copy)]
pub struct RunContext<'a> {
    pub vault: &'a Vault,
    pub now: Time,
    pub reporter: &'a dyn Reporter,
}

/// What a pass renders beside today and the journals whose lines have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Nothing more.
    Change,
    /// The same, but with nothing new and no hand edit, only what the command itself renders.
    Report,
    /// The days that were missed.
    Run(Stage),
    /// The same, but with nothing new from the live sources, nothing at all.
    Poll,
    /// Every day that the new messages bear on; with none, nothing at all.
    Import,
    /// Every day.
    Rebuild { reread: bool },
}

/// The vault in memory, locked, between taking in the hand edits and the commit.
pub struct Pass<'a> {
    context: RunContext<'a>,
    /// In the studio's zone, in whole seconds.
    now: Time,
    studio: Studio,
    templates: Templates,
    files: Files,
    journals: Journals,
    archive: Archive,
    cache: Cache,
    store: &'a Store,
    changes: Changes,
    /// How far the journals had each chat when the pass began.
    read_to: BTreeMap<String, Time>,
    /// The names that the chats had when the entries were given theirs.
    chats_mark: Mark,
    /// Files beside `memory/` to write, by path.
    beside: BTreeMap<String, String>,
}

/// What a pass has done so far, which decides what it renders and what its commit says.
#[derive(Default)]
struct Changes {
    /// The days whose lines or counts have changed.
    days: BTreeSet<Date>,
    /// The first day that newly read messages bear on.
    news_from: Option<Date>,
    new_entries: usize,
    /// What was done by hand, without anyone's words.
    by_hand: Vec<String>,
    /// Whether a file was edited or deleted.
    has_edits: bool,
    /// Whether another pass was joined to the last one, or undone.
    has_joined: bool,
    has_read: bool,
    /// Whether the live sources gave a message, or changed what the directory says.
    has_polled_news: bool,
    /// Whether a live source was down or gave damaged records.
    is_partial: bool,
}

impl Changes {
    fn news(&mut self, day: Date) {
        self.days.insert(day);
        self.news_from = Some(self.news_from.map_or(day, |from| from.min(day)));
    }
}

/// What a command's work returned, and what its pass did.
pub struct Outcome<T> {
    pub value: T,
    pub totals: Totals,
}

#[derive(Clone, Copy)]
pub struct Totals {
    pub new_entries: usize,
    pub hand_edits: usize,
    pub files_written: usize,
    /// The day of the latest journal that was written.
    pub latest: Option<Date>,
    /// Whether something was reported that makes the command done only in part.
    pub is_partial: bool,
}

/// Runs `work` within a pass. `subject` starts the commit's message. The vault's settings need not exist yet.
pub fn run<T>(
    context: RunContext,
    scope: Scope,
    subject: &str,
    mut work: impl FnMut(&mut Pass) -> Result<T>,
) -> Result<Outcome<T>> {
    let RunContext { vault, reporter, .. } = context;
    // Mistakes in the settings and templates are found before anything is written.
    let config = settings(vault)?;
    Templates::load(vault, &config.language)?;
    let now = config.zone.local(context.now);
    let store = Store::open(vault, || reporter.warn("another daybook is writing to this vault; waiting for it"))?;
    if store.git.head()?.is_some() && store.git.branch()?.is_none() {
        reporter.warn("no branch is checked out in the vault, so this pass is on a detached HEAD; run `git switch main`, and the next pass brings its lines along");
    }
    let sync = |result: Result<()>| {
        result.inspect_err(|cause| reporter.warn(&format!("not synced with the remote: {cause:#}"))).is_ok()
    };
    let mut is_synced = true;
    if let Some(remote) = &config.remote {
        store.commit_theirs(now)?;
        is_synced = sync(store.git.pull(remote, now));
    }
    let unaccepted = vault.unaccepted_notice().filter(|_| scope != Scope::Poll).inspect(|notice| reporter.warn(notice));

    let mut attempt = || {
        let mut pass = Pass::start(context, &store)?;
        if matches!(scope, Scope::Run(_) | Scope::Poll) {
            pass.poll(scope)?;
        }
        anyhow::Ok((work(&mut pass)?, pass.finish(scope, subject)?))
    };
    let mut result = attempt();
    let is_damaged = result.as_ref().is_err_and(archive::is_damage);
    if is_damaged {
        let aside = archive::set_aside(vault)?;
        reporter.warn(&format!("the archive was damaged and is now {}; the journals are whole, and importing your exports again refills it", aside.display()));
        result = attempt();
    }
    let (value, (totals, mut all_placed)) = result.map_err(archive::explain)?;
    for _ in 0..TRIES {
        if all_placed {
            break;
        }
        let scope = if scope == Scope::Import { Scope::Change } else { scope };
        all_placed = Pass::start(context, &store)?.finish(scope, "Take in an edit that was saved during a pass")?.1;
    }
    if let Some(remote) = config.remote.as_ref().filter(|_| is_synced) {
        is_synced = sync(store.git.push(remote));
    }
    let is_partial = totals.is_partial || is_damaged || !is_synced || unaccepted.is_some();
    Ok(Outcome { value, totals: Totals { is_partial, ..totals } })
}

fn settings(vault: &Vault) -> Result<Config> {
    if vault.exists() || vault.has_notes() { vault.config() } else { Ok(Config::default()) }
}

impl<'a> Pass<'a> {
    fn start(context: RunContext<'a>, store: &'a Store) -> Result<Pass<'a>> {
        let mut pass = Pass::load(context, store)?;
        pass.catch_up_on_forgetting()?;
        pass.changes.has_edits = pass.files.to_write().next().is_some();
        pass.upgrade()?;
        Ok(pass)
    }

    /// Takes in what git and people have done since the last pass, and deletes nothing.
    fn load(context: RunContext<'a>, store: &'a Store) -> Result<Pass<'a>> {
        let snapshot = Snapshot::take(context.vault, Some(&store.git))?;
        let files = Files::load(snapshot, Some(&store.git))?;
        let mut studio = files.studio(settings(context.vault)?);
        let read_to = studio.directory().chats.iter().map(|chat| (chat.key.clone(), chat.read_to)).collect();
        let is_clone = files.days().next().is_some() && !archive::exists(context.vault);
        let hand_numbers = context.vault.hand_numbers(is_clone)?;
        let archive = Archive::open(context.vault, &studio.config.zone, true)?;
        archive.chats()?.iter().for_each(|chat| studio.learn_chat(chat));
        let mut journals = files.journals_by_shortcut(&studio, context.vault);
        journals.hand_numbers = hand_numbers;
        let mut pass = Pass {
            now: studio.config.zone.local(chrono::SubsecRound::trunc_subsecs(context.now, 0)),
            templates: Templates::load(context.vault, &studio.config.language)?,
            cache: Cache::new(context.vault),
            changes: Changes::default(),
            beside: BTreeMap::new(),
            chats_mark: studio.chats_mark(),
            context,
            studio,
            files,
            journals,
            archive,
            store,
            read_to,
        };
        let history = std::mem::take(&mut pass.files.snapshot.history);
        pass.rejoin(&history.sides, &history.reverts)?;
        pass.absorb(history.is_straight())?;
        pass.restore_typed(&history.sides);
        if history.is_rewritten || !history.is_straight() {
            pass.find_uncounted()?;
        }
        pass.changes.has_joined = !history.is_straight();
        Ok(pass)
    }

    pub fn context(&self) -> RunContext<'a> {
        self.context
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn studio(&self) -> &Studio {
        &self.studio
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn journals(&self) -> &Journals {
        &self.journals
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    pub fn take_in(&mut self, exports: &[Box<dyn Export>], choices: Choices) -> Result<Intake> {
        let RunContext { vault, reporter, .. } = self.context;
        let mut intake = Intake::default();
        let mut importer =
            Importer::new(&mut intake, &mut self.studio, &self.archive, self.now, reporter, &self.journals);
        importer.choices = choices;
        importer.is_new = !vault.exists();
        self.archive.all_or_nothing(|| exports.iter().try_for_each(|export| importer.import(&**export)))?;
        for (_, why) in self.studio.doubted_chats().filter(|(key, _)| intake.survey.chats.contains_key(*key)) {
            reporter.warn(&why);
        }
        Ok(intake)
    }

    /// Counts a message that the archive does not have towards its chat's day.
    pub fn count_message(&mut self, day: Date, chat: &str) {
        self.journals.tallies.entry(day).or_default().entry(chat.to_owned()).or_default().messages += 1;
    }

    /// Writes a document under `memory/`, in the pass's commit.
    pub fn put(&mut self, path: &str, document: Document) {
        self.files.put(path, document);
    }

    /// Writes the vault's first `daybook.yaml`, and goes on under it.
    pub fn start_with(&mut self, settings: &str) -> Result<()> {
        if !self.context.vault.path(SCHEDULES).exists() {
            self.store.create(&format!("{SCHEDULES}/default.yaml"), include_str!("../../schedules/default.yaml"))?;
        }
        self.store.create(crate::config::FILE, settings)?;
        *self = Pass::start(self.context, self.store)?;
        Ok(())
    }

    /// Writes a file of daybook's own beside `memory/`, in the pass's commit.
    pub fn put_beside(&mut self, path: &str, text: String) {
        if let Ok(old) = crate::text::read(&self.context.vault.path(path)) {
            self.files.snapshot.disk.insert(path.to_owned(), old);
        }
        self.beside.insert(path.to_owned(), text);
    }

    pub fn manual_edits(&mut self) -> ManualEdits<'_> {
        ManualEdits::new(&mut self.journals, &mut self.changes, &self.studio, self.now)
    }

    /// Also returns whether every file went in.
    fn finish(mut self, scope: Scope, subject: &str) -> Result<(Totals, bool)> {
        self.read(scope == Scope::Rebuild { reread: true })?;
        let Changes { news_from, days, has_edits, has_polled_news, .. } = &self.changes;
        let has_news = news_from.is_some() || !days.is_empty() || *has_edits || *has_polled_news;
        let mut outgoing = Outgoing::new(self.store, &self.files);
        if has_news || !matches!(scope, Scope::Import | Scope::Poll | Scope::Report) {
            self.weigh(scope)?;
            self.render(scope, &mut outgoing)?;
            outgoing.add(&self.files.snapshot, std::mem::take(&mut self.beside))?;
        }

        self.context.reporter.progress("Writing", 0, 0);
        outgoing.take_rest(&mut self.files)?;
        let files_written = outgoing.paths.len();
        let latest = outgoing.paths.iter().filter_map(|path| journal::day_of(path)).max();
        self.store.commit_theirs(self.now)?;
        let all_placed =
            self.store.commit(outgoing.paths, &self.message(subject), self.now, self.changes.has_joined)?;
        self.store.git.remember_last_pass(self.context.vault)?;
        self.archive.mark_read()?;
        self.list_forgotten()?;
        let (new_entries, hand_edits) = (self.changes.new_entries, self.changes.by_hand.len());
        Ok((Totals { new_entries, hand_edits, files_written, latest, is_partial: self.changes.is_partial }, all_placed))
    }

    fn message(&self, subject: &str) -> String {
        let Changes { new_entries, by_hand, .. } = &self.changes;
        let counts = [(*new_entries, "new entry"), (by_hand.len(), "hand edit")].into_iter().filter(|(n, _)| *n > 0);
        let counts: String = counts.map(|(n, noun)| format!(", {}", count(n, noun))).collect();
        let body: String = by_hand.iter().map(|done| format!("\n{}", done.replace(char::is_control, " "))).collect();
        format!("{subject}, {}{counts}\n{body}", self.now.format("%a %-d %b %Y")).trim_end().to_owned()
    }
}
