//! What tokens cost, in US dollars. A price that is not listed is not guessed.

use std::{collections::BTreeMap, sync::LazyLock};

use super::Tokens;
use crate::{
    config::{Config, Price},
    text::pattern,
};

static LISTED: LazyLock<BTreeMap<String, Price>> =
    LazyLock::new(|| serde_yaml::from_str(include_str!("prices.yaml")).expect("it is fixed and valid"));

// Bedrock's region and maker; a release's date, Bedrock's version, and Claude Code's mark for a long context.
pattern!(RELEASE, r"^(?:.*/)?(?:[a-z-]+\.)?anthropic[./]|[-@]\d{4}-?\d\d-?\d\d|-v\d+(?::\d+)?|\[1m\]");

/// The settings come before the built-in list, and a model's full name before that of its family.
pub fn of(model: &str, config: &Config) -> Option<Price> {
    let family = RELEASE.replace_all(model, "");
    [&config.prices, &*LISTED].into_iter().find_map(|prices| prices.get(model).or(prices.get(&*family))).copied()
}

/// `None` if some of the tokens have no price.
pub fn cost(price: Price, tokens: Tokens) -> Option<f64> {
    let priced = [
        (tokens.input, Some(price.input)),
        (tokens.output, Some(price.output)),
        (tokens.cache_read, price.cache_read),
        (tokens.cache_write.saturating_sub(tokens.cache_write_1h), price.cache_write),
        (tokens.cache_write_1h, price.cache_write_1h),
    ];
    priced.into_iter().filter(|(tokens, _)| *tokens > 0).map(|(tokens, price)| Some(tokens as f64 * price? / 1e6)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_price_gives_a_cost() {
        let config = Config::parse("prices: {gpt-5: {input: 1, output: 2}}").unwrap();
        let tokens = Tokens { input: 1_000_000, output: 500_000, ..Tokens::default() };
        let cost_of = |model, tokens| cost(of(model, &config)?, tokens);
        assert_eq!(cost_of("gpt-5-2025-08-07", tokens), Some(2.0));
        assert_eq!(cost_of("gpt-5", Tokens { cache_read: 1, ..tokens }), None);
        assert_eq!(cost_of("gpt-5-ultra", tokens), None);
        let cached = Tokens { cache_write: 2_000_000, cache_write_1h: 1_000_000, ..tokens };
        assert_eq!(cost_of("claude-sonnet-4-5-20250929", cached), Some(3.0 + 7.5 + 3.75 + 6.0));
    }
}
