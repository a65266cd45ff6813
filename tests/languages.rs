//! The studio's language, its own wording, and the facts that its templates get.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{
    passes::{WEEK, week},
    snapshots::demo,
    support::{Log, SETTINGS, Studio, assert_has, assert_lacks, hook::Hook, keys, line_with},
    web::Server,
};

const FRIDAY: &str = "memory/2026-05-08.md";
const DEADLINES: &str = "memory/harbor/deadlines.md";
const OPEN: &str = "memory/_all/open.md";
const OVERVIEW: &str = "memory/harbor/overview.md";

fn week_in(language: &str) -> Studio {
    let studio = Studio::with_settings(&format!("{SETTINGS}language: {language}\n"));
    studio.at("8 19:00").import(&Log::parse(WEEK));
    studio
}

fn memory(studio: &Studio) -> BTreeMap<String, String> {
    studio.files().into_iter().filter(|(path, _)| path.starts_with("memory/")).collect()
}

/// Types into one cell of the row that cites a message.
fn type_in(studio: &Studio, path: &str, message: &str, column: usize, words: &str) {
    let row = line_with(&studio.read(path), message).to_owned();
    let mut cells: Vec<&str> = row.split('|').collect();
    cells[column + 1] = words;
    studio.edit(path, &row, &cells.join("|"));
}

#[test]
fn the_demo_in_each_language() {
    for language in ["es", "ru"] {
        let studio = demo(&format!("language: {language}"), "20 18:30");
        studio.ok(&["incident", "harbor", "--item", "sc040"]);
        let files = ["2026-05-13", "harbor/overview", "harbor/deadlines", "harbor/incidents/2026-05-20-sc040"];
        let mut documents = files.map(|name| studio.read(&format!("memory/{name}.md"))).to_vec();
        documents.extend([studio.ok(&["update", "harbor"]), studio.ok(&["handoff", "harbor"])]);
        insta::assert_snapshot!(language, documents.join("\n"));
        studio.ok(&["check"]);
    }
}

#[test]
fn changing_the_language_changes_no_entry_and_moves_nothing_typed() {
    let studio = week();
    studio.edit(OVERVIEW, "_Yours to write: who does what, here and at the client._", "Tom lights.");
    studio.edit(DEADLINES, "| Source |\n| --- |", "| Source | Why |\n| --- | --- |");
    studio.edit(DEADLINES, "client/1\") |", "client/1\") | the launch |");
    studio.edit(FRIDAY, "## 5. For tomorrow\n\n", "## 5. For tomorrow\n\n- [ ] Call Jon\n");
    studio.ok(&["rebuild"]);
    let (entries, in_english, settings) = (studio.list(&["entries"]), memory(&studio), studio.read("daybook.yaml"));

    for (language, team, header) in [("es", "Equipo", "| Fuente | Why |"), ("ru", "Команда", "| Источник | Why |")]
    {
        studio.write("daybook.yaml", format!("{settings}language: {language}\n"));
        for words in [&["run", "update"][..], &["rebuild"], &["check"]] {
            let ran = studio.run(words);
            assert_eq!((ran.status, ran.err.as_str()), (0, ""), "{}", ran.out);
        }
        assert_eq!(studio.list(&["entries"]), entries);
        assert_has(&studio.read(OVERVIEW), &[&format!("## {team}\n\nTom lights.\n")]);
        assert_has(&studio.read(DEADLINES), &[header, "client/1\") | the launch |"]);
        assert_has(&studio.section(8, 5), &["- [ ] Call Jon"]);
        assert_has(&studio.ok(&["handoff"]), &["Tom lights."]);
    }
    studio.write("daybook.yaml", settings);
    studio.ok(&["rebuild"]);
    assert_eq!(memory(&studio), in_english);
}

#[test]
fn hand_edits_work_in_each_language() {
    let typed =
        [("es", "mar 19 may", "Hecho", "bloqueo", "aprobada"), ("ru", "19 мая", "Готово", "блокер", "утверждено")];
    for (language, date, done, kind, approved) in typed {
        let studio = week_in(language);
        type_in(&studio, DEADLINES, "client/1", 1, date);
        type_in(&studio, OPEN, "client/2", 2, kind);
        type_in(&studio, "memory/harbor/models.md", "team/3", 1, approved);
        studio.edit("memory/2026-05-06.md", "is green", "is blue");
        assert_eq!(studio.run(&["run", "update"]).err, "", "{language}");
        assert_eq!(studio.entry("1")["due"], "2026-05-19");
        assert_eq!(studio.entry("2")["kinds"], json!(["blocker"]));
        assert_eq!(studio.entry("3")["text"], "The boat is blue");
        assert_eq!(studio.json(&["incident", "harbor", "--item", "boat"])["items"][0]["state"], "approved");

        type_in(&studio, OPEN, "client/2", 0, done);
        let task = line_with(&studio.section(8, 5), "client/1").to_owned();
        studio.edit(FRIDAY, &task, &task.replace("[ ]", "[x]"));
        assert_eq!(studio.run(&["run", "update"]).err, "", "{language}");
        assert_eq!(keys(&studio.list(&["open"])), [""; 0]);
        studio.ok(&["incident", "harbor", "--format", "csv"]);
    }
}

#[test]
fn a_client_can_have_a_language_of_its_own() {
    let hook = Hook::start();
    let outputs = [("team", ""), ("tern", "audience: client, projects: [harbor], language: ru")];
    let studio = hook.studio("", &outputs);
    studio.edit("daybook.yaml", "    client: Tern Foods\n", "    client: Tern Foods\n    language: es\n");
    studio.at("8 19:00").import(&Log::parse(WEEK));
    studio.ok(&["update", "harbor", "--send", "tern,team"]);
    assert_has(&hook.only_post("tern"), &["Что нам нужно от вас"]);
    assert_has(&hook.only_post("team"), &["The client has not been sent this", "Lo que necesitamos"]);
    assert_has(&studio.ok(&["update", "harbor"]), &["Lo que necesitamos"]);
    studio.ok(&["incident", "harbor", "--audience", "client"]);
    assert_has(&studio.read("memory/harbor/incidents/2026-05-08-client.md"), &["## En resumen"]);
    assert_has(&studio.read(FRIDAY), &["## 4. Problems"]);
}

#[test]
fn the_site_is_in_the_language() {
    let studio = week_in("ru");
    let server = Server::start(&studio);
    let pages = [
        ("/memory/2026-05-08.md", "<strong class=\"tag waiting\">Ждём</strong>"),
        ("/calendar", "<h1>Май 2026</h1>"),
        ("/projects", "требует внимания"),
        ("/open", "Без ответа"),
        ("/reviews", "Для клиента"),
        ("/search", "<option value=\"request\">запрос</option>"),
        ("/form?do=close&id=client/2", "Чем закончилось"),
        ("/review?project=harbor", "<h2>Ход работ</h2>"),
    ];
    for (address, words) in pages {
        assert_has(&server.get(address), &["<html lang=\"ru\">", words]);
    }
}

#[test]
fn a_new_language_is_one_file_and_english_fills_its_gaps() {
    let studio = week();
    studio.edit("daybook.yaml", "owner: mara", "owner: mara\nlanguage: pl");
    assert_has(&studio.fails(&["rebuild"]), &["no language `pl`", "templates/languages/pl.yaml"]);
    let polish = "locale: pl_PL\njournal: {problems: Problemy, problmes: x}\nfilters:\n  days: \"{{ value }} {{ value | plural(one='dzień', few='doby', other='dni') }}\"\n";
    studio.write("templates/languages/pl.yaml", polish);
    studio.ok(&["rebuild"]);
    assert_has(
        &studio.read(FRIDAY),
        &["# piątek 8 maja 2026", "## 4. Problemy", "## 3. Status", "owes the plates: 4 doby"],
    );
    assert_has(&studio.run(&["check"]).out, &["pl.yaml", "no phrase `journal.problmes`"]);
    assert_has(&studio.cloned().ok(&["problems"]), &["4 doby"]);
}

#[test]
fn a_broken_phrase_is_named_and_nothing_is_written() {
    let studio = week();
    let before = memory(&studio);
    let broken = [
        ("fact: {asked: '{{ said.who '}", "fact.asked"),
        ("fact: {asked: '{{ nobody.who }}'}", "nobody"),
        ("filters: {days: '{{ value | days }}'}", "uses itself"),
        ("filters: {day: \"{{ value | date(format='%Q') }}\"}", "`%Q` is not a format"),
        ("locale: Klingon", "not a locale"),
        ("fact: {asked: [a]}", "`fact.asked` is neither"),
        ("fact:\n  asked: {{ said.who }}: x", "needs quotes"),
    ];
    for (phrases, cause) in broken {
        studio.write("templates/languages/en.yaml", phrases);
        assert_has(&studio.fails(&["rebuild"]), &["en.yaml", cause]);
        assert_eq!(memory(&studio), before);
    }
}

#[test]
fn copied_templates_change_nothing_until_they_are_changed() {
    let studio = week();
    let before = memory(&studio);
    assert_eq!(studio.json(&["templates", "journal"])["written"], json!(["templates/journal.md"]));
    assert_eq!(studio.json(&["templates"])["kept"], json!(["templates/journal.md"]));
    assert_has(&studio.fails(&["templates", "jurnal"]), &["journal, tracker", "es, ru"]);
    studio.ok(&["rebuild"]);
    assert_eq!(memory(&studio), before);

    studio.edit("templates/languages/en.yaml", " owes {{ said | wanted }}: {{", " has kept us waiting {{");
    studio.edit("templates/journal.md", "{{ \"journal.problems\" | say }}", "Fires");
    studio.ok(&["rebuild"]);
    assert_has(&studio.read(FRIDAY), &["## 4. Fires\n\n- **Waiting** · Harbor: Jon Reyes has kept us waiting 4 days"]);
    studio.ok(&["check"]);
}

#[test]
fn a_template_gets_typed_facts() {
    let studio = week();
    studio.ok(&["templates", "journal"]);
    let problems =
        "{% for one in facts.problems %}- {{ one.kind }}: {{ one.who.name }} since {{ one.since | day }}\n{% endfor %}";
    let tasks = "{% for task in facts.tomorrow %}- {{ task.action.kind }} {{ task.id }}\n{% endfor %}";
    studio.write("templates/journal.md", studio.read("templates/journal.md") + problems + tasks);
    studio.write(
        "templates/deadlines.md",
        "{% for row in facts.rows %}{{ row.item }} is {{ row.state.state.kind }}{% endfor %}",
    );
    studio.ok(&["rebuild"]);
    assert_has(&studio.read(FRIDAY), &["- waiting: Jon Reyes since Mon 4 May\n", "- chase jsonl:client/2\n"]);
    assert_has(&studio.read(DEADLINES), &["Scene 040 is approaching"]);
}

#[test]
fn problems_lists_section_four_whole() {
    let studio = week();
    let waiting = json!({
        "kind": "waiting", "project": "harbor", "item": null, "title": "plates", "who": "jon",
        "since": "2026-05-04", "due": null, "sources": ["jsonl:client/2"], "sure": true,
    });
    assert_eq!(studio.list(&["problems", "--project", "Harbor"]), [waiting]);
    assert!(studio.list(&["problems", "--as-of", "2026-05-05"]).is_empty());

    let many = (1..=15).map(|n| format!("b{n} | 8 10:{n:02} | team | tom | - | blocker | stuck on {n}\n"));
    studio.import(&Log::parse(&many.collect::<String>()));
    assert_eq!(studio.list(&["problems"]).len(), 16);
    assert_eq!(studio.ok(&["problems"]).matches("- **Blocked**").count(), 15);
    assert_lacks(&studio.section(8, 4), &["**Waiting**"]);
}

#[test]
fn a_mistyped_language_is_named_with_what_was_meant() {
    let studio = week();
    studio.write("templates/languages/es.yml", "journal: {problems: Fuegos}");
    assert_has(&studio.run(&["check"]).out, &["es.yml", "as in es.yaml"]);
    for typed in ["ES", "es-MX", "Spanish"] {
        studio.edit("daybook.yaml", "owner: mara", &format!("language: {typed}\nowner: mara"));
        assert_has(&studio.fails(&["rebuild"]), &["did you mean `es`?"]);
        studio.edit("daybook.yaml", &format!("language: {typed}\n"), "");
    }
}
