//! What an unquoted scalar means to kubectl, whose reading the API server gets.

pub(crate) fn is_null(plain: &str) -> bool {
    matches!(plain, "" | "~" | "null" | "Null" | "NULL")
}

pub(crate) fn boolean(plain: &str) -> Option<bool> {
    match plain {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "y" | "Y" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "n" | "N" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// A whole number: `0644` is 420, and `1e3`, `1_000` and `1000.0` are 1000.
pub(crate) fn integer(plain: &str) -> Option<i64> {
    /// Beyond this a float no longer holds every whole number.
    const EXACT: f64 = (1_u64 << 53) as f64;
    let digits = numeral(plain)?;
    prefixed_integer(&digits).or_else(|| {
        float(&digits).filter(|value| value.fract() == 0.0 && value.abs() < EXACT).map(|value| value as i64)
    })
}

/// A number in quotes. `"0644"` is refused, since it could mean 420 or 644.
pub(crate) fn quoted_integer(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}

pub(crate) fn is_number(plain: &str) -> bool {
    numeral(plain).is_some_and(|digits| prefixed_integer(&digits).is_some() || float(&digits).is_some())
}

/// A number with a fraction or an exponent, whose spelling a host may already have changed.
pub(crate) fn is_decimal(plain: &str) -> bool {
    numeral(plain).is_some_and(|digits| prefixed_integer(&digits).is_none() && float(&digits).is_some())
}

/// Whether every YAML reader takes the unquoted text for a string.
pub(crate) fn is_surely_string(plain: &str) -> bool {
    // Dates, base-60 numbers, `.inf` and the like are made of these characters alone.
    let exotic = |c: char| c.is_ascii_digit() || "+-_:,. TtZ".contains(c);
    let maybe_exotic = plain.chars().all(exotic) || matches!(plain, "<<" | "=");
    let maybe_special = plain.len() <= 5 && plain.trim_start_matches(['+', '-']).starts_with('.');
    !(maybe_exotic || maybe_special || is_null(plain) || boolean(plain).is_some() || is_number(plain))
}

/// The text without `_`, if it starts as a number does.
fn numeral(plain: &str) -> Option<smol_str::SmolStr> {
    use smol_str::StrExt;
    plain.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)).then(|| plain.replace_smolstr("_", ""))
}

fn prefixed_integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = i64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with(['+', '-']))?;
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

fn float(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_read_as_kubectl_reads_them() {
        let table = [
            ("0644", 420),
            ("0o12", 10),
            ("089", 89),
            ("0x1F", 31),
            ("1_000", 1000),
            ("1e3", 1000),
            ("-2", -2),
            ("0", 0),
        ];
        for (plain, number) in table {
            assert_eq!(integer(plain), Some(number), "{plain}");
        }
        for plain in ["1.5", "", "-", "0x", "0x-1", "1234e56", "-inf", "_1", "80/tcp", "9223372036854775808"] {
            assert_eq!(integer(plain), None, "{plain}");
        }
    }

    #[test]
    fn a_quoted_number_must_be_plain_decimal() {
        assert_eq!(quoted_integer("8080"), Some(8080));
        assert_eq!(quoted_integer("0644"), None);
    }

    #[test]
    fn only_fractions_and_exponents_are_decimals() {
        assert!(["1.1", "1e3", ".5"].into_iter().all(is_decimal));
        assert!(!["10", "1.2.3", "v1.1"].into_iter().any(is_decimal));
    }
}
