//! The shape of `src/`: which top-level module may use which.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use regex::Regex;

/// Lowest first. A module may use those in its own layer and below, as long as no circle comes of it.
const LAYERS: [&[&str]; 12] = [
    &["atomic", "child", "clock", "encoder", "http", "model", "text", "yaml"],
    &["config"],
    &["git", "ledger", "markdown", "source"],
    &["vault"],
    &["journal"],
    &["language"],
    &["import", "reader", "report"],
    &["deliver", "pass", "search"],
    &["agent"],
    &["action"],
    &["mcp", "schedule", "web"],
    &["cli", "fuzzing"],
];

/// A Rust file without its comments and its unit tests.
struct Source {
    path: String,
    /// Its module's path from the crate's root.
    module: Vec<String>,
    code: String,
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    let mut to_visit = vec![root.clone()];
    while let Some(file) = to_visit.pop() {
        if file.is_dir() {
            to_visit.extend(fs::read_dir(&file).unwrap().map(|found| found.unwrap().path()));
            continue;
        }
        let path = file.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let Some(stem) = path.strip_suffix(".rs") else { continue };
        if stem == "lib" || stem == "main" || stem.ends_with("/tests") {
            continue;
        }
        let module = stem.trim_end_matches("/mod").split('/').map(str::to_owned).collect();
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        sources.push(Source { path, module, code });
    }
    sources
}

/// The names that follow a prefix such as `crate::`, alone or in braces.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let first_word = |text: &str| text.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let mut names = BTreeSet::new();
    for (at, _) in code.match_indices(prefix) {
        let rest = &code[at + prefix.len()..];
        names.insert(first_word(rest));
        let mut depth = 0;
        for (at, sign) in rest.char_indices() {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(sign, '{' | ',') {
                names.insert(first_word(&rest[at + 1..]));
            }
        }
    }
    names.remove("");
    names
}

/// The other top-level modules that a file uses.
fn imports(source: &Source) -> BTreeSet<String> {
    let mut names = names_after("crate::", &source.code);
    names.extend(names_after(&"super::".repeat(source.module.len()), &source.code));
    names.remove(&source.module[0]);
    names
}

fn layer(module: &str) -> usize {
    let found = LAYERS.iter().position(|layer| layer.contains(&module));
    found.unwrap_or_else(|| panic!("give `{module}` a place in LAYERS"))
}

#[test]
fn imports_are_found_in_every_spelling() {
    let code =
        "use crate::{a, b::{c, d},\n e::F,\n};\nuse super::{super_, G};\nuse super::super::h;\ncrate::i::j(k, l)";
    let source = Source { path: String::new(), module: vec!["a".into(), "file".into()], code: code.into() };
    assert_eq!(Vec::from_iter(imports(&source)), ["b", "e", "h", "i"]);
}

#[test]
fn no_module_uses_one_above_it() {
    for source in sources() {
        let own = layer(&source.module[0]);
        for used in imports(&source) {
            assert!(layer(&used) <= own, "src/{} uses `{used}`, which is in a higher layer", source.path);
        }
    }
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for source in sources() {
        uses.entry(source.module[0].clone()).or_default().extend(imports(&source));
    }
    assert!(uses["pass"].contains("vault"));
    // Whatever uses nothing that is left cannot be in a circle.
    while let Some(free) = uses.keys().find(|&name| uses[name].iter().all(|used| !uses.contains_key(used))).cloned() {
        uses.remove(&free);
    }
    assert!(uses.is_empty(), "there is a circle among {:?}", uses.keys());
}

#[test]
fn the_ledger_uses_no_clock_and_no_io() {
    let impure = Regex::new(r"::now\b|\bLocal::|\b(e?print(ln)?|dbg)!|\bConfig::(load|of_this_machine)\b").unwrap();
    let ledger: Vec<Source> = sources().into_iter().filter(|source| source.module[0] == "ledger").collect();
    assert!(!ledger.is_empty());
    for source in ledger {
        let path = &source.path;
        for used in imports(&source) {
            assert!(["config", "model"].contains(&used.as_str()), "src/{path} uses `{used}`");
        }
        let from_std = names_after("std::", &source.code);
        for name in ["env", "fs", "io", "net", "os", "path", "process", "thread", "time"] {
            assert!(!from_std.contains(name), "src/{path} uses `std::{name}`");
        }
        assert_eq!(impure.find(&source.code).map(|found| found.as_str()), None, "in src/{path}");
    }
}
