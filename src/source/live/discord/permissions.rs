//! Whether the bot may read a channel's history. Without that right Discord gives an empty list, and no error.

use serde_json::Value;

use crate::source::{json::members, live::text};

const ADMINISTRATOR: u64 = 1 << 3;
const READ_HISTORY: u64 = 1 << 16;

/// `guild` is as the bot's own list has it, and `member` the bot's record there. `None` if they do not say.
pub fn may_read_history(guild: &Value, member: &Value, channel: &Value) -> Option<bool> {
    let bits = |value: &Value| text(value).parse::<u64>().ok();
    let (base, roles) = (bits(&guild["permissions"])?, member["roles"].as_array()?);
    // Those for everyone apply first, then those for the bot's roles together, then its own.
    let layers = [std::slice::from_ref(&guild["id"]), roles, std::slice::from_ref(&member["user"]["id"])];
    let granted = layers.iter().fold(base, |granted, ids| {
        let all = |key: &str| {
            let overwrites =
                members(&channel["permission_overwrites"]).filter(|overwrite| ids.contains(&overwrite["id"]));
            overwrites.filter_map(|overwrite| bits(&overwrite[key])).fold(0, |all, one| all | one)
        };
        granted & !all("deny") | all("allow")
    });
    Some(base & ADMINISTRATOR != 0 || granted & READ_HISTORY != 0)
}
