//! The README, the docs and the pages that the program writes about itself.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::Stdio,
};

use crate::support::{Ran, Studio, assert_has, time};

fn own(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The lines of a page's shell blocks, without their comments.
fn commands(page: &str) -> Vec<Vec<String>> {
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    blocks.flat_map(str::lines).map(|line| shlex::split(line).unwrap()).filter(|words| !words.is_empty()).collect()
}

#[test]
fn every_command_in_the_readme_runs() {
    let studio = Studio::bare();
    let here = studio.folder.path().join("clone");
    fs::create_dir(&here).unwrap();
    fs::write(here.join("Slack export.zip"), crate::slack::zipped_harbor()).unwrap();
    let mut ran = 0;
    for words in commands(&own("README.md")) {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let arguments = match words[..] {
            ["cargo", "run", "--release", "--", ref rest @ ..] | ["daybook", ref rest @ ..] => rest,
            // It is running now.
            ["cargo", "test"] => continue,
            _ => panic!("nothing runs {words:?}"),
        };
        let mut command = studio.sealed(env!("CARGO_BIN_EXE_daybook"));
        command.current_dir(&here).args(arguments);
        if arguments[0] == "serve" {
            let mut server = command.args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
            let line = BufReader::new(server.stdout.take().unwrap()).lines().next();
            server.kill().and_then(|()| server.wait()).unwrap();
            assert_has(&line.unwrap().unwrap(), &["http://127.0.0.1:"]);
        } else {
            command.envs((arguments[0] != "demo").then(|| ("DAYBOOK_NOW", time("4 19:00"))));
            let Ran { status, out, err } = Ran::of(&mut command);
            assert!(status == 0 && !out.is_empty(), "{words:?}: {out}{err}");
        }
        ran += 1;
    }
    assert!(ran >= 6 && here.join("daybook/memory/harbor/incidents").is_dir());
}

#[test]
fn the_command_reference_is_what_the_program_prints() {
    let printed = Studio::bare().ok(&["man", "--markdown"]);
    assert!(printed == own("docs/commands.md"), "run `cargo run -- man --markdown > docs/commands.md`");
}

#[test]
fn there_is_a_man_page_for_each_command_and_a_script_for_each_shell() {
    let studio = Studio::bare();
    assert_has(&studio.ok(&["man"]), &[".TH daybook 1", "incident"]);
    studio.ok(&["man", "--into", "man1"]);
    let page = fs::read_to_string(studio.folder.path().join("man1/daybook-agent-remember.1")).unwrap();
    assert_has(&page, &["snapshot"]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&studio.ok(&["completions", shell]), &["incident", "audience"]);
    }
    assert!(!studio.vault.exists());
}

#[cfg(unix)]
#[test]
fn bash_completes_a_verb() {
    let studio = Studio::bare();
    let script = studio.ok(&["completions", "bash"])
        + "\nCOMP_WORDS=(daybook inc); COMP_CWORD=1; _daybook daybook inc daybook; echo ${COMPREPLY[@]}";
    assert_eq!(Ran::of(studio.sealed("bash").arg(studio.export("try.sh", script))).out, "incident\n");
}

#[test]
fn no_link_in_the_manual_is_dead() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|found| found.unwrap().path());
    for page in docs.chain(["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md"].map(|name| root.join(name))) {
        let text = fs::read_to_string(&page).unwrap_or_default();
        let prose: String = text.replace("```", "`").split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("http")) {
            assert!(page.parent().unwrap().join(target).exists(), "{} links to {target}", page.display());
        }
    }
}
