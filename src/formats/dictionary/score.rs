//! Scores as people write them: 0.8, 0,8, 80%, yes and no.

use bstr::ByteSlice;

use crate::formats::decimal;

const YES: &str = "yes y true ok accept accepted ✓ ✔ ja oui sí sim да wahr vrai verdadero";
const NO: &str = "no n false reject rejected ✗ ✘ nein nee non não нет falsch faux falso";
const MISSING: &str = "n/a na #n/a nan inf null none nil unknown - -- – — ? .";

fn is_among(words: &str, cell: &[u8]) -> bool {
    let lower = cell.to_str().ok().filter(|cell| cell.len() < 16).map(str::to_lowercase);
    lower.is_some_and(|lower| words.split(' ').any(|word| word == lower))
}

/// A finite number with a decimal point or comma, or a percentage as a fraction.
pub(super) fn number(cell: &[u8]) -> Option<f32> {
    let (digits, whole) =
        cell.strip_suffix(b"%").map_or((cell, 1.0), |rest| (super::rows::trim(rest), 100.0));
    let with_comma = || digits.contains(&b',').then(|| decimal::parse(&digits.replace(",", ".")))?;
    decimal::parse(digits).or_else(with_comma).filter(|value| value.is_finite()).map(|value| value / whole)
}

/// A number from 0 to 1.
pub(super) fn plain(cell: &[u8]) -> Option<f32> {
    number(cell).filter(|score| (0.0..=1.0).contains(score))
}

/// 1 for a yes and 0 for a no.
pub(super) fn answer(cell: &[u8]) -> Option<f32> {
    [(YES, 1.0), (NO, 0.0)].into_iter().find(|(words, _)| is_among(words, cell)).map(|(_, score)| score)
}

/// Whether a cell says that there is no value.
pub(super) fn is_missing(cell: &[u8]) -> bool {
    is_among(MISSING, cell)
}
