//! Resource quantities such as `500m` and `128Mi`.

use crate::finding::wording::quoted;

const KIBI: f64 = 1024.0;
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [(&str, i32); 10] =
    [("n", -9), ("u", -6), ("m", -3), ("", 0), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15), ("E", 18)];

/// The amount. It only serves comparisons, and equal amounts give equal floats in any spelling.
pub(crate) fn parse(text: &str) -> Result<f64, String> {
    let text = text.trim_matches(' ');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = text.strip_suffix(suffix).unwrap_or_default();
    let decimal = DECIMAL.iter().find(|(name, _)| *name == suffix).map(|(_, exponent)| *exponent);
    let amount = match decimal.or_else(|| suffix.strip_prefix(['e', 'E'])?.parse().ok()) {
        Some(exponent) => format!("{number}e{exponent}").parse().ok(),
        None => BINARY
            .iter()
            .zip(1..)
            .find(|(name, _)| **name == suffix)
            .and_then(|(_, power)| Some(number.parse::<f64>().ok()? * KIBI.powi(power))),
    };
    // The server rounds up, so an amount that is too small for a float is still not zero.
    let is_zero = !number.contains(|c| matches!(c, '1'..='9'));
    let amount =
        amount.map(|amount: f64| if amount == 0.0 && !is_zero { f64::MIN_POSITIVE.copysign(amount) } else { amount });
    amount.filter(|amount| amount.is_finite()).ok_or_else(|| {
        let first = suffix.trim_start().get(..1).unwrap_or_default();
        match BINARY.iter().find(|name| name.get(..1).is_some_and(|letter| letter.eq_ignore_ascii_case(first))) {
            Some(unit) if number.parse::<f64>().is_ok() => {
                format!("{} is not a quantity; did you mean `{number}{unit}`?", quoted(text))
            }
            _ => format!(
                "{} is not a quantity; write a number with an optional unit, such as `500m`, `2` or `128Mi`",
                quoted(text)
            ),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_amount_are_equal() {
        for (a, b) in
            [("0.1", "100m"), ("1.5Gi", "1536Mi"), ("1e3", "1k"), ("+.3", "300m"), ("1.", "1"), ("1E", "1e18")]
        {
            assert_eq!(parse(a).unwrap(), parse(b).unwrap());
        }
    }

    #[test]
    fn refusals_suggest_the_unit() {
        assert!(parse("128MB").unwrap_err().contains("`128Mi`"));
        assert!(parse("1 gb").unwrap_err().contains("`1Gi`"));
        for text in ["", "Mi", "1K", "1.2.3", "1e", "1e1.5", "--1", "inf"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
