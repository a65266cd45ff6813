//! The settings under `prices`.

use serde::{Deserialize, Deserializer, de::Error};

/// What a model costs, in US dollars a million tokens.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    #[serde(deserialize_with = "dollars")]
    pub input: f64,
    #[serde(deserialize_with = "dollars")]
    pub output: f64,
    #[serde(default, deserialize_with = "dollars")]
    pub cache_read: Option<f64>,
    #[serde(default, deserialize_with = "dollars")]
    pub cache_write: Option<f64>,
    #[serde(default, deserialize_with = "dollars")]
    pub cache_write_1h: Option<f64>,
}

fn dollars<'de, D: Deserializer<'de>, T: From<f64>>(input: D) -> Result<T, D::Error> {
    let price = Some(f64::deserialize(input)?).filter(|price| (0.0..=1e6).contains(price));
    price.map(T::from).ok_or_else(|| D::Error::custom("a price is dollars a million tokens, such as 3 or 0.25"))
}
