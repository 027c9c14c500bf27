//! Reading numbers from text.

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

/// A whole field as a number.
pub(super) fn parse(field: &[u8]) -> Option<f32> {
    // Microsoft's C library prints NaN as `-nan(ind)`.
    fast_float2::parse(field.strip_suffix(b"(ind)").unwrap_or(field)).ok()
}

/// The number that `text` starts with, and its length, if it has the usual form: an optional minus,
/// one digit, a point and up to 14 more digits, then a space. No branch depends on the sign or on
/// a length of up to 8 digits, which makes this nearly twice as fast as `fast_float2`.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::digits::tests::samples;

    #[test]
    fn the_fast_parser_agrees_with_the_standard_library() {
        let mut taken = 0;
        for (index, value) in samples().enumerate() {
            let shortest = zmij::Buffer::new().format(value).to_owned();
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
