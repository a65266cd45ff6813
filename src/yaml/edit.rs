//! Changes values in YAML that a person keeps, and leaves its comments, order and layout as they are.
//!
//! The [`Edit`]s are made to the parsed value. The text is then brought to that value one small change at a time, and
//! parsed again after each, so a layout that this module misjudges gives an error and never a wrong file.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_yaml::{Mapping, Value};

use super::{
    outline::{Node, Shape},
    print,
};

/// The key by which a list's member is named in a path.
const ID: &str = "id";
/// The keys that hold lists, where a path has to make them.
const LISTS: [&str; 4] = ["people", "projects", "items", "chats"];

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edit {
    /// Keys, and within a list the `id` of a member. What is missing on the way is made.
    pub path: Vec<String>,
    /// `None` removes it.
    pub value: Option<Value>,
}

/// New text for a part of the old.
type Splice = (Range<usize>, String);

impl Edit {
    pub fn set(path: &[&str], value: impl Serialize) -> Edit {
        let value = serde_yaml::to_value(value).expect("settings are made of text, numbers, lists and maps");
        Edit { value: Some(value), ..Edit::remove(path) }
    }

    pub fn remove(path: &[&str]) -> Edit {
        Edit { path: path.iter().map(|&step| step.to_owned()).collect(), value: None }
    }

    pub fn apply(&self, root: &mut Value) -> Result<()> {
        let (mut place, mut key) = (root, "");
        for (depth, step) in self.path.iter().enumerate() {
            let is_last = depth + 1 == self.path.len();
            if place.is_null() && self.value.is_none() {
                return Ok(());
            } else if place.is_null() {
                *place = if LISTS.contains(&key) { Value::Sequence(Vec::new()) } else { Mapping::new().into() };
            }
            (place, key) = match place {
                Value::Sequence(members) => {
                    let found = members.iter().position(|member| id_of(member).as_ref() == Some(step));
                    match (found, &self.value) {
                        (None, None) => return Ok(()),
                        (Some(index), None) if is_last => {
                            members.remove(index);
                            return Ok(());
                        }
                        (Some(index), _) => (&mut members[index], ""),
                        (None, Some(_)) => {
                            (members.push_mut(Mapping::from_iter([(ID.into(), step.as_str().into())]).into()), "")
                        }
                    }
                }
                Value::Mapping(map) => {
                    if self.value.is_none() && (is_last || !map.contains_key(step)) {
                        map.shift_remove(step);
                        return Ok(());
                    }
                    (map.entry(step.as_str().into()).or_insert(Value::Null), step.as_str())
                }
                _ => bail!("`{}` is neither a list nor a map, so it has no `{step}`", self.path[..depth].join("/")),
            };
        }
        *place = self.value.clone().unwrap_or_default();
        Ok(())
    }
}

/// The value of a file of settings, which may also be JSON.
pub fn value_of(source: &str) -> Result<Value> {
    Ok(super::from_str(source).or_else(|error| serde_json::from_str(source).map_err(|_| error))?)
}

/// What stands at a path such as an [`Edit`] has.
pub fn at<'v>(root: &'v Value, path: &[&str]) -> Option<&'v Value> {
    path.iter().try_fold(root, |place, step| match place {
        Value::Sequence(members) => members.iter().find(|member| id_of(member).as_deref() == Some(step)),
        _ => place.get(step),
    })
}

pub fn edit(source: &str, edits: &[Edit]) -> Result<String> {
    let old = value_of(source)?;
    let mut wanted = old.clone();
    edits.iter().try_for_each(|edit| edit.apply(&mut wanted))?;
    if is_same(&old, &wanted) {
        return Ok(source.to_owned());
    }
    if serde_json::from_str::<Mapping>(source).is_ok() {
        return Ok(serde_json::to_string_pretty(&wanted)? + "\n");
    }
    let line_end = ["\r\n", "\r"].into_iter().find(|end| source.contains(end)).unwrap_or("\n");
    let mut text = source.replace(line_end, "\n");
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    let text = bring_to(text, &wanted, size(&old) + size(&wanted))
        .context("its layout cannot be kept through this change, as with anchors or tags; make the change by hand")?;
    Ok(text.replace('\n', line_end))
}

fn bring_to(mut text: String, wanted: &Value, most_changes: usize) -> Option<String> {
    for _ in 0..=most_changes {
        let now: Value = super::from_str(&text).ok()?;
        if is_same(&now, wanted) {
            return Some(text);
        }
        let (range, new) = match Node::of(&text).filter(|_| !now.is_null()) {
            Some(root) => Text(&text).change(&root, None, &now, wanted)?,
            None => (text.len()..text.len(), print::block(wanted, 0)),
        };
        text.get(range.clone())?;
        text.replace_range(range, &new);
    }
    None
}

fn size(value: &Value) -> usize {
    1 + members(value).into_iter().map(size).sum::<usize>()
}

fn members(value: &Value) -> Vec<&Value> {
    match value {
        Value::Sequence(members) => members.iter().collect(),
        Value::Mapping(map) => map.values().collect(),
        _ => Vec::new(),
    }
}

fn id_of(member: &Value) -> Option<String> {
    match member.get(ID)? {
        Value::String(id) => Some(id.clone()),
        Value::Number(id) => Some(id.to_string()),
        _ => None,
    }
}

/// A list that has lost its last line is a key with nothing after it.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Sequence(a), Value::Sequence(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Mapping(a), Value::Mapping(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        (Value::Null, Value::Sequence(list)) => list.is_empty(),
        _ => a == b,
    }
}

/// It ends with a line break.
struct Text<'t>(&'t str);

impl Text<'_> {
    /// The next step from `now`, which `node` holds, towards `wanted`. `key` is the node's key in a map of lines.
    fn change(&self, node: &Node, key: Option<&Node>, now: &Value, wanted: &Value) -> Option<Splice> {
        let is_opened_up = key.is_some() && members(now).is_empty() && print::needs_lines(wanted);
        match (now, wanted, node.shape) {
            _ if is_opened_up => self.replace(node, key, wanted),
            (Value::Mapping(now), Value::Mapping(wanted), Shape::Map) => self.change_map(node, now, wanted),
            (Value::Sequence(now), Value::Sequence(wanted), Shape::List) => self.change_list(node, now, wanted),
            _ => self.replace(node, key, wanted),
        }
    }

    fn change_map(&self, node: &Node, now: &Mapping, wanted: &Mapping) -> Option<Splice> {
        let pairs: Vec<&[Node]> = node.children.chunks_exact(2).collect();
        if let Some((key, value)) = wanted.iter().find(|(key, _)| !now.contains_key(key)) {
            let pair = Value::Mapping(Mapping::from_iter([(key.clone(), value.clone())]));
            if node.is_flow {
                return Some(self.append_in_brackets(node, print::pair(key, value)));
            }
            let column = self.column(node.children.first()?.span.start);
            let after = if column > 0 { node.span.end } else { self.example_of(key, value, &pairs) };
            return Some(self.after_line(after, print::block(&pair, column)));
        }
        let (index, (key, value)) =
            now.iter().enumerate().find(|(_, (key, value))| wanted.get(key).is_none_or(|new| !is_same(value, new)))?;
        let [key_node, value_node] = pairs.get(index)? else { return None };
        match wanted.get(key) {
            Some(new) => self.change(value_node, Some(key_node).filter(|_| !node.is_flow), value, new),
            None => {
                let spans = pairs.iter().map(|pair| pair[0].span.start..pair[1].span.end);
                self.remove(node, &spans.collect::<Vec<_>>(), index)
            }
        }
    }

    fn change_list(&self, node: &Node, now: &[Value], wanted: &[Value]) -> Option<Splice> {
        let differing = (0..now.len()).find(|&index| wanted.get(index).is_none_or(|new| !is_same(&now[index], new)));
        let Some(index) = differing else {
            let new = wanted.get(now.len())?;
            if node.is_flow {
                return Some(self.append_in_brackets(node, print::flow(new)));
            }
            let column = self.column(self.dash_before(node.children.first()?.span.start)?);
            return Some(self.after_line(node.span.end, print::block(&Value::Sequence(vec![new.clone()]), column)));
        };
        let is_kept =
            |new: &&Value| id_of(new) == id_of(&now[index]) && (id_of(new).is_some() || now.len() == wanted.len());
        match wanted.get(index).filter(is_kept) {
            Some(new) => self.change(node.children.get(index)?, None, &now[index], new),
            None => {
                let start = |child: &Node| {
                    if node.is_flow { Some(child.span.start) } else { self.dash_before(child.span.start) }
                };
                let spans = node.children.iter().map(|child| Some(start(child)?..child.span.end));
                self.remove(node, &spans.collect::<Option<Vec<_>>>()?, index)
            }
        }
    }

    fn replace(&self, node: &Node, key: Option<&Node>, wanted: &Value) -> Option<Splice> {
        let Some(key) = key else {
            let space = if node.span.is_empty() { " " } else { "" };
            return Some((node.span.clone(), format!("{space}{}", print::flow(wanted))));
        };
        let colon = key.span.end + self.0[key.span.end..].find(':')? + 1;
        let end = node.span.end.max(colon);
        if !print::needs_lines(wanted) {
            return Some((colon..end, format!(" {}", print::flow(wanted))));
        }
        let lines = print::block(wanted, self.column(key.span.start) + 2);
        Some((colon..self.line_end(end), format!("{}{lines}", &self.0[end..self.line_end(end)])))
    }

    fn remove(&self, node: &Node, spans: &[Range<usize>], index: usize) -> Option<Splice> {
        let own = spans.get(index)?;
        let line_start = self.line_start(own.start);
        let range = match (index.checked_sub(1), spans.get(index + 1)) {
            _ if !node.is_flow && self.0[line_start..own.start].trim().is_empty() => line_start..self.line_end(own.end),
            (_, Some(next)) => own.start..next.start,
            (Some(previous), None) => spans[previous].end..own.end,
            (None, None) => own.clone(),
        };
        Some((range, String::new()))
    }

    fn append_in_brackets(&self, node: &Node, new: String) -> Splice {
        match node.children.last() {
            Some(last) => (last.span.end..last.span.end, format!(", {new}")),
            None => (node.span.start + 1..node.span.start + 1, new),
        }
    }

    /// Where a new key of the file goes: on the line of a comment that shows it as an example, and else at the end.
    fn example_of(&self, key: &Value, value: &Value, pairs: &[&[Node]]) -> usize {
        let found = self.0.find(&format!("\n# {}: ", print::flow(key))).map(|at| at + 2);
        let is_between = |at: &usize| !pairs.iter().any(|pair| (pair[0].span.start..pair[1].span.end).contains(at));
        found.filter(|at| is_between(at) && !print::needs_lines(value)).unwrap_or(self.0.len())
    }

    fn after_line(&self, at: usize, lines: String) -> Splice {
        (self.line_end(at)..self.line_end(at), lines)
    }

    /// The dash of the list's member that starts here.
    fn dash_before(&self, at: usize) -> Option<usize> {
        let mut end = at;
        loop {
            let start = self.line_start(end);
            let code = self.0[start..end].split('#').next()?.trim_end();
            if !code.is_empty() {
                return Some(start + code.strip_suffix('-')?.len());
            }
            end = start.checked_sub(1)?;
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.0[..at].rfind('\n').map_or(0, |line_break| line_break + 1)
    }

    /// After the line break.
    fn line_end(&self, at: usize) -> usize {
        self.0[at..].find('\n').map_or(self.0.len(), |length| at + length + 1)
    }

    fn column(&self, at: usize) -> usize {
        at - self.line_start(at)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_change_leaves_the_rest_of_the_text_alone() {
        let away = || Edit::set(&["people", "ana", "away"], "2026-05-08");
        let item = || Edit::set(&["projects", "p", "items", "boat", "type"], "model");
        let table = [
            (
                "people:\n  - {id: ana}  # é\n# end\n",
                away(),
                "people:\n  - {id: ana, away: \"2026-05-08\"}  # é\n# end\n",
            ),
            ("people:\n- id: ana # a\n- id: bo", away(), "people:\n- id: ana # a\n  away: \"2026-05-08\"\n- id: bo\n"),
            ("people:\n- id: ana\n  away: # ?\n", away(), "people:\n- id: ana\n  away: \"2026-05-08\" # ?\n"),
            ("people:\n- {id: ana, away: }\n", away(), "people:\n- {id: ana, away: \"2026-05-08\" }\n"),
            (
                "people: # all\r\n  # - {id: x}\r\n",
                away(),
                "people: # all\r\n  - {id: ana, away: \"2026-05-08\"}\r\n  # - {id: x}\r\n",
            ),
            ("people: []\nowner: a\n", away(), "people:\n  - {id: ana, away: \"2026-05-08\"}\nowner: a\n"),
            ("# nothing\n", away(), "# nothing\npeople:\n  - {id: ana, away: \"2026-05-08\"}\n"),
            (
                "projects:\n  - id: p\n    name: 'П'  # n\n",
                item(),
                "projects:\n  - id: p\n    name: 'П'  # n\n    items:\n      - {id: boat, type: model}\n",
            ),
            (
                "projects:\n  - id: p\n    client: |\n      a\n\n# c\n",
                item(),
                "projects:\n  - id: p\n    client: |\n      a\n    items:\n      - {id: boat, type: model}\n\n# c\n",
            ),
            ("projects: [{id: p}]\n", item(), "projects: [{id: p, items: [{id: boat, type: model}]}]\n"),
            ("a: 1\n# studio: N\nb: 2\n", Edit::set(&["studio"], "yes"), "a: 1\n# studio: N\nstudio: \"yes\"\nb: 2\n"),
            ("studio: \"A\" # ours\n", Edit::set(&["studio"], "B"), "studio: B # ours\n"),
            (
                "reader: {type: builtin} # r\n",
                Edit::set(&["reader"], json!({"run": ["x"]})),
                "reader: {run: [x]} # r\n",
            ),
            ("chats:\n- id: a\n  x: 1\n# b\n- id: b\n", Edit::remove(&["chats", "a"]), "chats:\n# b\n- id: b\n"),
            ("chats:\n  - {id: a}\nx: 1\n", Edit::remove(&["chats", "a"]), "chats:\nx: 1\n"),
            ("chats:\n- x: 1\n  id: a\n", Edit::remove(&["chats", "a", "x"]), "chats:\n- id: a\n"),
            (
                "s:\n  - a # 1\n  - b\n  - c # 3\n",
                Edit::set(&["s"], ["a", "c", "d", "e"]),
                "s:\n  - a # 1\n  - c # 3\n  - d\n  - e\n",
            ),
            ("{\"a\": \"\\ud83d\\ude00\"}", Edit::set(&["b"], 1), "{\n  \"a\": \"😀\",\n  \"b\": 1\n}\n"),
            ("a: 1\rb: 2\r", Edit::set(&["b"], 3), "a: 1\rb: 3\r"),
            ("a:   1", Edit::remove(&["people", "ana"]), "a:   1"),
        ];
        let wrong =
            table.iter().map(|(before, change, after)| (edit(before, std::slice::from_ref(change)).ok(), after));
        assert_eq!(wrong.filter(|(got, after)| got.as_deref() != Some(after)).collect::<Vec<_>>(), []);
    }

    #[test]
    fn what_an_alias_repeats_is_not_changed_with_it() {
        let error = edit("a: &x [1]\nb: *x\n", &[Edit::set(&["a"], [1, 2])]).unwrap_err();
        assert!(error.to_string().ends_with("make the change by hand"));
    }
}
