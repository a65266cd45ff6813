//! The total of a quote or a change order. It is a guess, for a person to confirm.

use regex::regex;

use crate::model::Money;

/// Only a sum under a label that calls it the total. Of several, the last with the surest label.
pub fn total(text: &str) -> Option<String> {
    let label = regex!(
        r"(?i)\b(?:total[ei]?|totaal|gesamt\w*|summe|endbetrag|итого|всего|amount due|amount of this change|change order amount)\b"
    );
    // A part of the price, a count of something else, or the whole contract's sum around a change order.
    let other = regex!(
        r"(?i)\bsub[- ]total|\b(?:original|previous|prior|revised|new|adjusted) (?:\w+ )?total|\btotal (?:\w+ )?(?:hours|days|paid|deposit|discount|to date)|\b(?:total|итого) (?:vat|tax|iva|tva|ндс)\b|\b(?:vat|tax|contract) total|deposit|of the total"
    );
    let surer = regex!(r"(?i)grand total|change|total (?:due|a pagar)|к оплате|gesamtbetrag");
    let lines: Vec<&str> = text.lines().collect();
    let totals = lines.iter().enumerate().filter(|(_, line)| !other.is_match(line)).filter_map(|(index, line)| {
        let rest = &line[label.find(line)?.end()..];
        let below = || lines.get(index + 1).filter(|_| !line.contains('|')).and_then(|next| Money::typed(next).ok());
        let money = amount(rest).or_else(below).filter(|money| money.cents > 0 && !money.is_time())?;
        Some((surer.is_match(line), line, money))
    });
    let (_, line, mut money) = totals.max_by_key(|(is_surer, ..)| *is_surer)?;
    if money.currency.is_empty() {
        // A table may name its currency once, in a heading. Without any, the number is no price.
        let currency = regex!(r"[$€£¥₹₽]|\b(?:USD|EUR|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN)\b|(?i:руб)");
        let sign = currency.find(line).or_else(|| currency.find(text))?.as_str();
        money.currency = Money::find(&format!("100 {sign}"))?.currency;
    }
    Some(money.to_string())
}

/// From the last cell. A currency's sign may have a cell of its own.
fn amount(rest: &str) -> Option<Money> {
    let rest =
        regex!(r"([$€£¥₹₽]|\b[A-Z]{3}) \| ([0-9])|([0-9]) \| ([$€£¥₹₽]|[A-Z]{3}$)").replace_all(rest, "$1$3 $2$4");
    let cell = rest.rsplit('|').next()?;
    let bare = || regex!(r"(?:^|:)\s*([0-9][0-9,.' ]*)$").captures(cell).and_then(|found| Money::parse(&found[1]));
    Money::find(cell).or_else(bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_total_is_the_sum_that_is_called_so() {
        for (text, expected) in [
            (
                "Item | Days | Total\nPoster | 2 | €1,200\nSubtotal | €1,200\nVAT 21% | €252\nTotal | €1,452",
                Some("€1,452"),
            ),
            ("Total | $ | 2,400.50\nTotal VAT | $400\nDeposit, half of the total | $1,200", Some("$2,400.50")),
            ("Original contract total: $40,000\nTotal of this change: $2,400\nNew total: $42,400", Some("$2,400")),
            ("Price (EUR)\nGesamtbetrag | 2.400,00", Some("€2,400")),
            ("Итого: 120 000,00 руб.", Some("₽120,000")),
            ("TOTAL\n£950.00", Some("£950")),
            ("Total hours | 16\nRate | €90", None),
            ("Total | 48", None),
            ("The poster is €1,200.", None),
        ] {
            assert_eq!(total(text).as_deref(), expected, "{text}");
        }
    }
}
