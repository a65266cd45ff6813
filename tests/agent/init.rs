use std::fs;

use serde_json::json;

use super::{commit, memory, remember};
use crate::support::{Log, Ran, Studio, assert_has, assert_lacks};

/// A code repository with instructions of its own. The studio's "vault" is its top.
fn repository() -> Studio {
    let code = Studio::bare();
    code.write("src/main.rs", "fn main() {}\n");
    code.write("AGENTS.md", "# Ours\r\n\r\nUse tabs.");
    code.write("CLAUDE.md", "\u{feff}Be brief.\n");
    code.write(".gitignore", "/target");
    code.git(&["init", "-q", "-b", "main"]);
    commit(&code);
    code
}

/// Runs daybook as an agent does: in some folder of the repository, with no vault named.
#[track_caller]
fn from_src(code: &Studio, words: &[&str]) -> String {
    let ran = Ran::of(code.command(words).env_remove("DAYBOOK_VAULT").current_dir(code.vault.join("src")));
    assert_eq!(ran.status, 0, "{words:?}: {}", ran.err);
    ran.out
}

#[test]
fn init_writes_the_protocol_and_views_and_twice_changes_nothing() {
    let studio = memory();
    let protocol = studio.read("AGENTS.md");
    assert_has(&protocol, &["daybook agent brief", "Confirm", "private memory", "cheap to redo", "Leave a snapshot"]);
    for name in ["about", "now", "work", "projects", "systems"] {
        assert_has(&protocol, &[&format!("(context/CTX-{name}.md): ")]);
    }
    for base in ["memory.base", "stale.base"] {
        let view: serde_yaml::Value = serde_yaml::from_str(&studio.read(base)).unwrap();
        assert_eq!(view["views"][0]["type"], "table");
    }
    assert_has(&studio.read("GEMINI.md"), &["\n@./AGENTS.md\n"]);

    let before = studio.files();
    let again = studio.json(&["agent", "init"]);
    assert_eq!((&again["created"], &again["updated"], studio.files()), (&json!([]), &json!([]), before));
    assert_eq!(studio.ok(&["check"]), "No faults.\n");
}

#[test]
fn at_a_repositorys_top_the_users_text_and_index_stay_as_they_are() {
    let code = repository();
    code.write("src/staged.rs", "// half done\n");
    code.git(&["add", "src/staged.rs"]);
    let head = code.head();
    code.ok(&["agent", "init"]);
    assert!(code.read("AGENTS.md").starts_with("# Ours\r\n\r\nUse tabs.\r\n\r\n<!-- daybook:begin -->\r\n"));
    assert!(code.read("CLAUDE.md").starts_with("\u{feff}Be brief.\n\n<!-- daybook:begin -->\n"));
    assert_eq!(code.read(".gitignore"), "/target");

    code.write("AGENTS.md", code.read("AGENTS.md") + "Mine,  after.");
    code.edit("context/CTX-now.md", "What matters this week", "The port");
    from_src(&code, &["agent", "init"]);
    let protocol = code.read("AGENTS.md");
    assert!(
        protocol.ends_with("<!-- daybook:end -->\r\nMine,  after.") && protocol.contains("CTX-now.md): The port\r\n")
    );
    from_src(&code, &["agent", "remember", "decision", "Keep the zeppelin"]);
    assert_has(&from_src(&code, &["search", "zeppelin"]), &["agent-memory/"]);
    assert_eq!((code.head(), code.git(&["diff", "--cached", "--name-only"])), (head, "src/staged.rs".to_owned()));
    assert_lacks(&code.git(&["status", "--porcelain"]), &[".daybook", "daybook.yaml"]);
}

#[test]
fn a_vault_in_a_folder_is_found_from_anywhere_in_the_repository_and_in_a_clone() {
    for (named, folder) in [(&[][..], "daybook"), (&["--vault", "../docs/our memory"], "docs/our memory")] {
        let code = repository();
        from_src(&code, &[&["agent", "init"], named].concat());
        assert_has(&code.read("AGENTS.md"), &["Use tabs.", &format!("read `{folder}/AGENTS.md`")]);
        assert_has(&code.read(&format!("{folder}/AGENTS.md")), &["Before you stop"]);
        assert_has(&from_src(&code, &["agent", "init"]), &["set up already"]);
        commit(&code);

        let clone = code.cloned();
        clone.write("src/new.rs", "");
        from_src(&clone, &["agent", "jot", "a jot"]);
        from_src(&clone, &["agent", "remember", "snapshot", "Half way"]);
        assert_has(
            &from_src(&clone, &["agent", "brief"]),
            &["Half way (by cli on main", "Files touched:\n- src/new.rs\n\n"],
        );
    }
}

#[test]
fn a_memory_that_git_ignores_still_knows_the_branch_and_the_files() {
    let code = repository();
    code.write(".gitignore", "/daybook\n");
    let init = Ran::of(code.command(&["agent", "init"]).env_remove("DAYBOOK_VAULT").current_dir(&code.vault));
    assert_has(&init.err, &["git ignores the memory"]);
    from_src(&code, &["agent", "remember", "snapshot", "Half way"]);
    assert_has(&from_src(&code, &["agent", "brief"]), &["by cli on main", "- .gitignore"]);
}

#[test]
fn one_vault_gives_each_repository_its_own_snapshot() {
    let (shared, one, mut two) = (memory(), repository(), repository());
    let renamed = two.vault.with_file_name("two");
    fs::rename(std::mem::replace(&mut two.vault, renamed.clone()), renamed).unwrap();
    let agent = |code: &Studio, words: &[&str]| {
        from_src(code, &[&["--vault", shared.vault.to_str().unwrap(), "agent"], words].concat())
    };
    agent(&one, &["remember", "snapshot", "The first"]);
    agent(&two, &["remember", "snapshot", "The second"]);
    assert_has(&agent(&one, &["brief"]), &["Latest snapshot\nThe first", "- The second (by cli in two on main"]);
    assert_has(&agent(&two, &["brief"]), &["Latest snapshot\nThe second"]);
    assert_lacks(&agent(&one, &["sleep", "--json"]), &["superseded"]);
}

#[test]
fn a_pass_at_a_repositorys_top_commits_none_of_the_users_files() {
    let code = repository();
    code.ok(&["agent", "init"]);
    for path in ["templates/issue.md", "schedules/nightly.yaml", "memory/allocator.md", "src/staged.rs"] {
        code.write(path, "{% theirs");
    }
    code.git(&["add", "src/staged.rs"]);
    let head = code.head();
    code.ok(&["note", "The port starts today"]);
    let committed = code.git(&["diff", "--name-only", &head, "HEAD"]);
    assert!(
        committed.lines().all(|path| path.starts_with("memory/2026") || path.starts_with("memory/_all")),
        "{committed}"
    );
    assert_has(&committed, &["memory/2026-05-29.md"]);
    assert_eq!(code.git(&["diff", "--cached", "--name-only"]), "src/staged.rs");
}

#[test]
fn in_a_studios_vault_the_next_pass_commits_the_notes() {
    let studio = Studio::new();
    studio.import(&Log::parse("1 | 29 09:00 | team | tom | - | blocker | no disk"));
    studio.ok(&["agent", "init"]);
    let path = remember(&studio, &["pattern", "Render overnight"]);
    studio.ok(&["run", "evening"]);
    assert_eq!(studio.git(&["log", "--format=%s", "--", &path]), "Save the agents' notes");
}

#[test]
fn a_damaged_block_or_a_missing_memory_is_an_error_with_its_mend() {
    let code = repository();
    assert_has(&code.fails(&["agent", "jot", "too soon"]), &["daybook agent init"]);
    code.write("GEMINI.md", "<!-- daybook:begin -->\nMine.\n");
    assert_has(&code.fails(&["agent", "init"]), &["GEMINI.md", "daybook:end"]);
    assert_eq!(code.git(&["status", "--porcelain"]), "?? GEMINI.md");
}

#[cfg(unix)]
#[test]
fn links_between_the_tools_files_stay_links_and_none_is_followed_out() {
    use std::os::unix::fs::symlink;
    let code = repository();
    let outside = code.export("outside.md", "Private.\n");
    fs::remove_file(code.vault.join("CLAUDE.md")).unwrap();
    symlink("AGENTS.md", code.vault.join("CLAUDE.md")).unwrap();
    symlink(&outside, code.vault.join("GEMINI.md")).unwrap();
    assert_has(&code.run(&["agent", "init"]).err, &["GEMINI.md leads out of the project"]);
    assert!(code.vault.join("CLAUDE.md").is_symlink());
    assert_has(&code.read("CLAUDE.md"), &["Before you stop"]);

    for path in ["inbox.md", "context/CTX-about.md"] {
        fs::remove_file(code.vault.join(path)).unwrap();
        symlink(&outside, code.vault.join(path)).unwrap();
    }
    assert_has(&code.fails(&["agent", "jot", "anything"]), &["symbolic link"]);
    assert_lacks(&code.ok(&["agent", "brief"]), &["Private."]);
    assert_eq!(fs::read_to_string(outside).unwrap(), "Private.\n");
}
