//! Writing numbers as text.
//!
//! Usual magnitudes are rounded exactly in `f64` and laid out with no branch that depends on their
//! digits, which gives a general formatter's text at twice `zmij`'s speed, and nine times that of `{:.5e}`.

use std::hint::select_unpredictable;

/// How numbers are written as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Digits {
    /// The fewest digits that read back as the same value
    #[default]
    Shortest,
    /// Six significant digits, exactly as C's `%.6g` and VecMap print them
    Six,
}

/// The most places at which an `f32` times a power of ten is still exact in an `f64`.
const PLACES: usize = 12;
const POWERS_OF_TEN: [f64; PLACES + 1] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12];
/// Room for a space, a sign and any magnitude.
const FIELD: usize = 24;
/// Values rounded at a time, so that the steps of one need not wait for each other.
const BATCH: usize = 16;
/// Adding this leaves the nearest whole number in the low bits.
const WHOLE: f64 = (1_u64 << 52) as f64;
const ZEROS: u32 = u32::from_le_bytes([b'0'; 4]);

impl Digits {
    /// Appends each value after a space.
    pub(super) fn append(self, values: &[f32], out: &mut Vec<u8>) {
        let mut text = [0; BATCH * FIELD];
        for batch in values.chunks(BATCH) {
            let mut rounded = [0; BATCH];
            for (slot, value) in rounded.iter_mut().zip(batch) {
                *slot = match self {
                    Self::Shortest => round_to_shortest(value.abs()),
                    Self::Six => round_to_six(value.abs()),
                };
            }
            let mut end = 0;
            for (value, units) in batch.iter().zip(rounded) {
                text[end..end + 2].copy_from_slice(b" -");
                end += 1 + usize::from(value.is_sign_negative());
                let field = &mut text[end..end + FIELD - 2];
                end += match units {
                    0 => self.write_unusual(value.abs(), field),
                    _ => self.write_usual(units, field),
                };
            }
            out.extend_from_slice(&text[..end]);
        }
    }

    /// Writes a magnitude below 1,000 that is given in units of the last of [`PLACES`], and returns its
    /// length. Each part is stored whole, and the next overwrites what is too much.
    #[inline(always)]
    fn write_usual(self, units: u64, out: &mut [u8]) -> usize {
        let [high, low] = [units / 100_000_000, units % 100_000_000].map(|half| half as u32);
        let [whole, first, second, third] =
            [high / 10_000, high % 10_000, low / 10_000, low % 10_000].map(|four| DIGITS[four as usize]);
        let point = 1 + usize::from(high >= 100_000) + usize::from(high >= 1_000_000);
        for (start, four) in
            [(0, whole >> (32 - 8 * point)), (point + 1, first), (point + 5, second), (point + 9, third)]
        {
            out[start..start + 4].copy_from_slice(&(four | ZEROS).to_le_bytes());
        }
        out[point] = b'.';
        let (before, last) = select_unpredictable(
            third != 0,
            (8, third),
            select_unpredictable(second != 0, (4, second), (0, first)),
        );
        // Counted from the low end, as baseline x86-64 counts leading zeros slowly.
        let decimals = before + 4 - last.swap_bytes().trailing_zeros() as usize / 8;
        match self {
            Self::Shortest => point + 1 + decimals.max(1),
            Self::Six => point + usize::from(decimals > 0) + decimals,
        }
    }

    /// Writes any magnitude, and returns its length.
    #[cold]
    fn write_unusual(self, magnitude: f32, out: &mut [u8]) -> usize {
        let mut write = |text: &str| {
            out[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        };
        match self {
            Self::Shortest => write(zmij::Buffer::new().format(magnitude)),
            Self::Six if magnitude == 0.0 => write("0"),
            Self::Six => write(&percent_g(magnitude)),
        }
    }
}

/// The C standard's definition of `%.6g`.
fn percent_g(value: f32) -> String {
    let scientific = format!("{value:.5e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    let trim = |text: &str| text.trim_end_matches('0').trim_end_matches('.').to_owned();
    match exponent.parse::<i32>().unwrap_or(0) {
        5 => format!("{value:.0}"),
        exponent @ -4..5 => trim(&format!("{value:.*}", (5 - exponent) as usize)),
        exponent => format!("{}e{exponent:+03}", trim(mantissa)),
    }
}

/// The exponent of the largest power of ten within this power of two.
fn decade(exponent: i32) -> i32 {
    (exponent * 1233) >> 12
}

fn binary_exponent(magnitude: f32) -> i32 {
    (magnitude.to_bits() >> 23) as i32 - 127
}

/// Rounds ties to even, and needs no instruction that baseline x86-64 lacks.
fn round(value: f64) -> f64 {
    value + WHOLE - WHOLE
}

/// A whole number of units of the last of `places`, in units of the last of [`PLACES`].
fn to_units(whole: f64, places: usize) -> u64 {
    (whole * POWERS_OF_TEN[PLACES - places] + WHOLE).to_bits() - WHOLE.to_bits()
}

/// The shortest decimal that is nearer to this magnitude than to any other, or 0 if it is unusual.
#[inline(always)]
fn round_to_shortest(magnitude: f32) -> u64 {
    let exponent = binary_exponent(magnitude);
    // A power of two has a nearer neighbour below than above.
    if !(-16..9).contains(&exponent) || magnitude.to_bits() << 9 == 0 {
        return 0;
    }
    // At most one decimal of this many places is near enough, and at least one of a place more.
    let places = decade(23 - exponent) as usize;
    let half_gap = f64::from_bits(((1023 + exponent - 24) as u64) << 52) * POWERS_OF_TEN[places];
    let scaled = f64::from(magnitude) * POWERS_OF_TEN[places];
    let [short, long] = [10.0 * round(scaled), round(10.0 * scaled)].map(|whole| to_units(whole, places + 1));
    select_unpredictable((round(scaled) - scaled).abs() < half_gap, short, long)
}

/// A magnitude rounded to six digits, or 0 if it is unusual.
#[inline(always)]
fn round_to_six(magnitude: f32) -> u64 {
    if !(1.0001e-4..512.0).contains(&magnitude) {
        return 0;
    }
    let most = (5 - decade(binary_exponent(magnitude))) as usize;
    let scaled = |places: usize| f64::from(magnitude) * POWERS_OF_TEN[places];
    let places = most - usize::from(scaled(most) >= 999_999.5);
    to_units(round(scaled(places)), places)
}

/// The four decimal digits of each number, one in each byte, the most significant in the lowest.
static DIGITS: [u32; 10_000] = {
    let (mut table, mut number) = ([0; 10_000], 0);
    while number < 10_000 {
        table[number as usize] =
            (number / 1000) | (number / 100 % 10) << 8 | (number / 10 % 10) << 16 | (number % 10) << 24;
        number += 1;
    }
    table
};

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Floats of every magnitude, and those around each power of two or ten and each rounding boundary.
    pub fn samples() -> impl Iterator<Item = f32> {
        let tens =
            (-6..8).flat_map(|power| [1.0, 0.9999995, 1.5].map(|edge| (edge * 10f64.powi(power)) as f32));
        let edges = tens.chain((-20..12).map(|power| 2f32.powi(power)));
        let near = edges.flat_map(|edge| edge.to_bits() - 20..edge.to_bits() + 20);
        (0..1e15f32.to_bits()).step_by(9973).chain(near).map(f32::from_bits).flat_map(|value| [value, -value])
    }

    fn written(digits: Digits, value: f32) -> String {
        let mut out = Vec::new();
        digits.append(&[value], &mut out);
        String::from_utf8(out).unwrap().split_off(1)
    }

    #[test]
    fn six_digits_are_those_of_c() {
        samples().for_each(|value| assert_eq!(written(Digits::Six, value), percent_g(value)));
        let ties = [100.0625, 100.1875, 100_000.5, 100_001.5, 999_999.5, 0.000_012_5];
        let expected = ["100.062", "100.188", "100000", "100002", "1e+06", "1.25e-05"];
        assert_eq!(ties.map(|value| written(Digits::Six, value)), expected);
    }

    #[test]
    fn the_shortest_digits_are_those_of_a_general_formatter() {
        let mut general = zmij::Buffer::new();
        samples().for_each(|value| assert_eq!(written(Digits::Shortest, value), general.format(value)));
    }
}
