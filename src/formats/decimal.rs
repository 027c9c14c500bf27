//! Decimal numbers, read and written.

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

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// A whole field as a number.
pub(super) fn parse(field: &[u8]) -> Option<f32> {
    // Microsoft's C library prints NaN as `-nan(ind)`.
    fast_float2::parse(field.strip_suffix(b"(ind)").unwrap_or(field)).ok()
}

/// The number that `text` starts with, and its length, if it has the usual form: an optional minus,
/// one digit, a point and up to 14 more digits, then a space. No branch depends on the sign or on
/// a length of up to 8 digits, which makes this several times faster than a general parser.
#[inline(always)]
pub(super) fn parse_usual(text: &[u8; 24]) -> Option<(f32, usize)> {
    let negative = text[0] == b'-';
    let start = usize::from(negative);
    let units = text[start].wrapping_sub(b'0');
    if units > 9 || text[start + 1] != b'.' {
        return None;
    }
    let (high, count) = leading_digits(*text[start + 2..].first_chunk()?);
    let mut scaled = u64::from(units) * 100_000_000 + high;
    let (mut scale, mut length) = (1e8, start + 2 + count);
    if text[length] != b' ' {
        let (low, more) = leading_digits(*text[length..].first_chunk()?);
        length += more;
        if more > 6 || text[length] != b' ' {
            return None;
        }
        (scaled, scale) = (scaled * 1_000_000 + low / 100, 1e14);
    }
    // Both operands are exact, so the quotient is correctly rounded.
    let magnitude = (scaled as i64 as f64 / scale) as f32;
    Some((f32::from_bits(magnitude.to_bits() | u32::from(negative) << 31), length))
}

/// The leading digits of `bytes` padded with zeros to eight, as a number, and how many there are.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (u64, usize) {
    let values = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (values.wrapping_add(EACH_BYTE * 0x76) | values) & (EACH_BYTE * 0x80);
    let digits = values & ((above_nine & above_nine.wrapping_neg()) >> 7).wrapping_sub(1);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, above_nine.trailing_zeros() as usize / 8)
}

/// Values formatted at a time.
const BATCH: usize = 16;

impl Digits {
    /// Appends each value after a space.
    pub(super) fn append(self, values: &[f32], out: &mut Vec<u8>) {
        match self {
            Self::Shortest => append_shortest(values, out),
            Self::Six => values.chunks(BATCH).for_each(|batch| append_six(batch, out)),
        }
    }
}

/// Copying digits straight after they were stored stalls the processor, so a batch goes between.
fn append_shortest(values: &[f32], out: &mut Vec<u8>) {
    let mut buffers: [zmij::Buffer; BATCH] = Default::default();
    for batch in values.chunks(BATCH) {
        let mut texts = [""; BATCH];
        for ((text, buffer), &value) in texts.iter_mut().zip(&mut buffers).zip(batch) {
            *text = buffer.format(value);
        }
        for text in &texts[..batch.len()] {
            out.push(b' ');
            out.extend_from_slice(text.as_bytes());
        }
    }
}

const POWERS_OF_TEN: [f64; 11] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10];

/// A magnitude rounded to six digits, and how many of its places follow the point: from 0 to 9,
/// or more where `%g` would use an exponent.
#[inline(always)]
fn round_to_six(value: f32) -> (u32, usize) {
    // The binary exponent times log10(2) gives the decade, or the one below it.
    let exponent = (value.abs().to_bits() >> 23) as i32 - 127;
    let most = (5 - ((exponent * 1233) >> 12)).clamp(0, 10) as usize;
    // 24 bits times a power of ten up to 1e10 is exact; adding 2^52 then rounds ties to even.
    let scaled = |places: usize| f64::from(value.abs()) * POWERS_OF_TEN[places];
    let places = most.wrapping_sub(usize::from(scaled(most) >= 999_999.5));
    ((scaled(places.min(10)) + (1u64 << 52) as f64).to_bits() as u32, places)
}

/// C's `%.6g`. Each part is stored whole and then overwritten, as branches could not be predicted.
fn append_six(batch: &[f32], out: &mut Vec<u8>) {
    const ZEROS: u64 = EACH_BYTE * b'0' as u64;
    let mut rounded = [(0, 0); BATCH];
    for (slot, &value) in rounded.iter_mut().zip(batch) {
        *slot = round_to_six(value);
    }
    let mut end = out.len();
    out.resize(end + 16 * (BATCH + 1), 0);
    for (&value, &(number, places)) in batch.iter().zip(&rounded) {
        out[end..end + 2].copy_from_slice(b" -");
        end += 1 + usize::from(value.is_sign_negative());
        let text = &mut out[end..end + 16];
        if places > 9 {
            end += write_six_rare(value.abs(), text);
            continue;
        }
        let digits = spread_digits(number) >> 16;
        let (whole, zeros) = (6usize.saturating_sub(places), places.saturating_sub(6));
        let (point, fraction) = (whole.max(1), digits >> (8 * whole));
        text[..8].copy_from_slice(&(if whole > 0 { digits } else { 0 } | ZEROS).to_le_bytes());
        text[point] = b'.';
        text[point + 1 + zeros..][..8].copy_from_slice(&(fraction | ZEROS).to_le_bytes());
        // Counted from the low end, as baseline x86-64 counts leading zeros slowly.
        let decimals = 8 - fraction.swap_bytes().trailing_zeros() as usize / 8;
        end += point + zeros + decimals + usize::from(decimals > 0);
    }
    out.truncate(end);
}

/// The eight decimal digits of `number`, one in each byte, the most significant in the lowest.
fn spread_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let pairs = (fours - 100 * hundreds) << 16 | hundreds;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    (pairs - 10 * tens) << 8 | tens
}

/// Writes zero or a magnitude that needs an exponent, and returns its length.
#[cold]
fn write_six_rare(magnitude: f32, out: &mut [u8]) -> usize {
    if magnitude == 0.0 {
        out[0] = b'0';
        return 1;
    }
    let text = format!("{magnitude:.5e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let mantissa = mantissa.trim_end_matches('0').trim_end_matches('.');
    let text = format!("{mantissa}e{:+03}", exponent.parse().unwrap_or(0));
    out[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Floats of every magnitude, and the neighbours of each power of ten and of its rounding boundary.
    fn samples() -> impl Iterator<Item = f32> {
        let edges =
            (-6..8).flat_map(|power| [1.0, 0.9999995, 1.5].map(|edge| (edge * 10f64.powi(power)) as f32));
        let near = edges.flat_map(|edge| edge.to_bits() - 20..edge.to_bits() + 20);
        (0..1e15f32.to_bits()).step_by(9973).chain(near).map(f32::from_bits).flat_map(|value| [value, -value])
    }

    fn written(digits: Digits, value: f32) -> String {
        let mut out = Vec::new();
        digits.append(&[value], &mut out);
        String::from_utf8(out).unwrap().split_off(1)
    }

    /// The C standard's definition of `%.6g`, on the standard library's exact formatting.
    fn by_definition(value: f32) -> String {
        let scientific = format!("{value:.5e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap();
        let trim = |text: &str| text.trim_end_matches('0').trim_end_matches('.').to_owned();
        match exponent.parse::<i32>().unwrap() {
            5 => format!("{value:.0}"),
            exponent @ -4..5 => trim(&format!("{value:.*}", (5 - exponent) as usize)),
            exponent => format!("{}e{exponent:+03}", trim(mantissa)),
        }
    }

    #[test]
    fn six_digits_are_those_of_c() {
        samples().for_each(|value| assert_eq!(written(Digits::Six, value), by_definition(value)));
        let ties = [100_000.5, 100_001.5, 999_999.5, 0.000_012_5].map(|value| written(Digits::Six, value));
        assert_eq!(ties, ["100000", "100002", "1e+06", "1.25e-05"]);
    }

    #[test]
    fn the_fast_parser_agrees_with_the_standard_library() {
        let mut taken = 0;
        for (index, value) in samples().enumerate() {
            let shortest = written(Digits::Shortest, value);
            assert_eq!(parse(shortest.as_bytes()).map(f32::to_bits), Some(value.to_bits()));
            for text in [shortest, format!("{value:.*}", index / 2 % 18)] {
                let padded = format!("{text:24}");
                let Some((parsed, length)) = parse_usual(padded.as_bytes().first_chunk().unwrap()) else {
                    continue;
                };
                assert_eq!((parsed.to_bits(), length), (text.parse::<f32>().unwrap().to_bits(), text.len()));
                taken += 1;
            }
        }
        assert!(taken > 100_000, "only {taken} numbers took the fast path");
    }
}
