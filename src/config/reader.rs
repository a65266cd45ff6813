use serde::Deserialize;

/// Which reader labels messages. One flat struct serves every type, because errors inside a tagged enum lose their line.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReaderSettings {
    pub r#type: ReaderType,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReaderType {
    #[default]
    Builtin,
    Fast,
}

impl ReaderSettings {
    /// The key at fault and what is wrong with it.
    pub(super) fn fault(&self) -> Option<(&'static str, String)> {
        None
    }
}
