//! Reads numbers as records write them: in decimals, fractions, full-width digits and Chinese numerals.

const CHINESE_DIGITS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];
const TEN: char = '十';
/// The words for points and stones, which may stand between a number and its half.
const UNITS: [char; 4] = ['目', '집', '子', '点'];
const HALVES: [char; 2] = ['半', '반'];

/// Returns `text` in lower case, with spaces, full-width characters and Chinese numerals below 100 in ASCII.
pub(super) fn normalize(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let digit = |c: &char| CHINESE_DIGITS.iter().position(|digit| digit == c).map(|index| index + 1);
    let (mut chars, mut normal) = (text.chars().map(narrow).peekable(), String::new());
    while let Some(c) = chars.next() {
        let first = digit(&c);
        if c == TEN || first.is_some() && chars.next_if_eq(&TEN).is_some() {
            let ones = chars.next_if(|c| digit(c).is_some()).and_then(|c| digit(&c));
            normal += &(10 * first.unwrap_or(1) + ones.unwrap_or(0)).to_string();
        } else if let Some(number) = first {
            normal += &number.to_string();
        } else {
            normal.extend(c.to_lowercase());
        }
    }
    normal
}

/// Reads normalized text such as `6.5`, `6,5 points`, `6½`, `1又1/4子`, `4分之3子` or `6目半`.
pub(super) fn quantity(text: &str) -> Option<f64> {
    let text = text.trim();
    let (whole, rest) = match split_decimal(text) {
        Some(found) if split_fraction(text).is_none() => found,
        _ if split_fraction(text).is_some() => (0.0, text),
        _ => return None,
    };
    let after_whole = rest.trim_start_matches([' ', '又']).trim_start_matches(UNITS);
    let (fraction, rest) = split_fraction(after_whole).unwrap_or((0.0, rest));
    // More digits belong to a second number, and taking the first alone would misread it.
    (whole.is_finite() && !rest.contains(char::is_numeric)).then_some(whole + fraction.copysign(whole))
}

fn split_decimal(text: &str) -> Option<(f64, &str)> {
    let (digits, rest) = text.split_at(text.find(|c: char| !"0123456789+-.,".contains(c)).unwrap_or(text.len()));
    Some((digits.replace(',', ".").parse().ok()?, rest))
}

/// Reads a fraction below 1.
fn split_fraction(text: &str) -> Option<(f64, &str)> {
    let signs = [(&['¼'][..], 0.25), (&['½'], 0.5), (&HALVES, 0.5), (&['¾'], 0.75)];
    if let Some(found) = signs.into_iter().find_map(|(sign, value)| Some((value, text.strip_prefix(sign)?))) {
        return Some(found);
    }
    let (first, rest) = split_decimal(text)?;
    let (second, after) = split_decimal(rest.strip_prefix('/').or(rest.strip_prefix("分之"))?)?;
    // Chinese names the denominator first.
    let value = if rest.starts_with('/') { first / second } else { second / first };
    (value > 0.0 && value < 1.0).then_some((value, after))
}

/// Whether `number` is an odd multiple of `unit`, as 3.75 is of a quarter.
pub(super) fn is_odd_multiple(number: f64, unit: f64) -> bool {
    number.abs() % (2.0 * unit) == unit
}
