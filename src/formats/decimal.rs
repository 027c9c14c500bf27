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

impl Digits {
    /// Appends each value after a space.
    pub(super) fn append(self, values: &[f32], out: &mut Vec<u8>) {
        let mut buffer = zmij::Buffer::new();
        for &value in values {
            out.push(b' ');
            match self {
                Self::Shortest => out.extend_from_slice(buffer.format(value).as_bytes()),
                Self::Six => append_six(value, out),
            }
        }
    }
}

/// C's `%.6g`.
fn append_six(value: f32, out: &mut Vec<u8>) {
    const POWERS: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    // `%g` has no exponent where rounding leaves a value in [1e-4, 1e6).
    const DECADES: [f64; 11] = {
        let (mut starts, mut index) = ([0.0; 11], 0);
        while index < 11 {
            starts[index] = if index < 10 { 99_999.95 / POWERS[9 - index] } else { 999_999.5 };
            index += 1;
        }
        starts
    };
    let magnitude = f64::from(value.abs());
    let decade = DECADES.iter().filter(|&&start| magnitude >= start).count();
    if !(1..=10).contains(&decade) {
        return append_six_rare(value, out);
    }
    // 24 bits times a power of ten up to 1e9 is exact; adding 2^52 then rounds ties to even.
    let decimals = 10 - decade;
    let rounded = (magnitude * POWERS[decimals] + (1u64 << 52) as f64).to_bits() as u32;
    let digits = u128::from(spread_digits(rounded) >> 16);
    let significant = 16 - digits.leading_zeros() as usize / 8;
    let zeros = decimals.saturating_sub(5);
    let whole = 6 + zeros - decimals;
    let digits = digits << (8 * zeros) | u128::from_le_bytes([b'0'; 16]);
    let fraction = digits >> (8 * whole) << 8 | u128::from(b'.');
    let text = digits & ((1 << (8 * whole)) - 1) | fraction << (8 * whole);
    let length = if zeros + significant > whole { zeros + significant + 1 } else { whole };
    // Writing too much and cutting it back avoids branches that cannot be predicted.
    let start = out.len() + usize::from(value < 0.0);
    out.push(b'-');
    out.truncate(start);
    out.extend_from_slice(&text.to_le_bytes());
    out.truncate(start + length);
}

/// The eight decimal digits of `number`, one in each byte, the most significant in the lowest.
fn spread_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let pairs = (fours - 100 * hundreds) << 16 | hundreds;
    let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
    (pairs - 10 * tens) << 8 | tens
}

/// Zero, and values that need an exponent.
#[cold]
fn append_six_rare(value: f32, out: &mut Vec<u8>) {
    let text = format!("{value:.5e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    out.extend_from_slice(mantissa.trim_end_matches('0').trim_end_matches('.').as_bytes());
    if let Some(exponent) = exponent.parse::<i32>().ok().filter(|&exponent| exponent != 0) {
        out.extend_from_slice(format!("e{exponent:+03}").as_bytes());
    }
}
