//! Values as a person would write them: on one line where they fit.

use serde_yaml::Value;

/// The most characters of a value on one line.
const WIDTH: usize = 130;

/// Bare where that is surely a string, and else in quotes.
pub fn scalar(text: &str) -> String {
    let is_simple = text.starts_with(char::is_alphabetic)
        && text.ends_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || " -_./".contains(c))
        && !["null", "true", "false", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() || (c.is_whitespace() && c != ' ') || ('\u{feff}'..='\u{ffff}').contains(&c) => {
            format!("\\u{:04x}", c as u32)
        }
        _ => c.to_string(),
    };
    if is_simple { text.to_owned() } else { format!("\"{}\"", text.chars().map(escaped).collect::<String>()) }
}

pub fn flow(value: &Value) -> String {
    match value {
        Value::Null => "null".to_owned(),
        Value::Bool(value) => value.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => scalar(text),
        Value::Sequence(members) => format!("[{}]", members.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Mapping(map) => {
            format!("{{{}}}", map.iter().map(|(key, value)| pair(key, value)).collect::<Vec<_>>().join(", "))
        }
        Value::Tagged(tagged) => flow(&tagged.value),
    }
}

pub fn pair(key: &Value, value: &Value) -> String {
    format!("{}: {}", flow(key), flow(value))
}

/// Whether it holds a list of maps, or is too long for a line.
pub fn needs_lines(value: &Value) -> bool {
    let has_parts = match value {
        Value::Sequence(members) => members.iter().any(Value::is_mapping),
        Value::Mapping(map) => map.values().any(needs_lines),
        _ => return false,
    };
    has_parts || flow(value).chars().count() > WIDTH
}

/// A list or a map as whole lines.
pub fn block(value: &Value, column: usize) -> String {
    let indent = " ".repeat(column);
    let member = |member: &Value| match needs_lines(member) {
        true => format!("{indent}- {}", block(member, column + 2).trim_start()),
        false => format!("{indent}- {}\n", flow(member)),
    };
    let field = |(key, value): (&Value, &Value)| match needs_lines(value) {
        true => format!("{indent}{}:\n{}", flow(key), block(value, column + 2)),
        false => format!("{indent}{}\n", pair(key, value)),
    };
    match value {
        Value::Sequence(members) => members.iter().map(member).collect(),
        Value::Mapping(map) => map.iter().map(field).collect(),
        _ => format!("{indent}{}\n", flow(value)),
    }
}
