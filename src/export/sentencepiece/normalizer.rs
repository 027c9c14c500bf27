//! A model's own character replacements, which it stores as a double-array trie.

use bstr::ByteSlice;

use super::symbols::Symbols;

#[derive(Default)]
pub(super) struct Normalizer {
    units: Vec<u32>,
    /// The replacements, each ended by NUL.
    texts: Vec<u8>,
}

impl Normalizer {
    /// Reads the trie's length in bytes, the trie, and the replacements. No bytes mean no rules.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let Some((length, rest)) = bytes.split_first_chunk() else { return Some(Self::default()) };
        let (trie, texts) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        let units = trie.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        Some(Self { units, texts: texts.to_vec() })
    }

    pub fn apply(&self, mut text: &[u8], symbols: &Symbols) -> String {
        let mut normal = Vec::with_capacity(text.len());
        while !text.is_empty() {
            let symbol = symbols.longest(text).map(|length| (length, &text[..length]));
            let (length, replacement) = symbol.or_else(|| self.longest_rule(text)).unwrap_or((1, &text[..1]));
            normal.extend_from_slice(replacement);
            text = &text[length..];
        }
        normal.to_str_lossy().into_owned()
    }

    /// The length of the longest start of `text` that has a rule, and its replacement.
    fn longest_rule(&self, text: &[u8]) -> Option<(usize, &[u8])> {
        const HAS_LEAF: u32 = 1 << 8;
        const IS_LEAF: u32 = 1 << 31;
        let offset = |unit: u32| ((unit >> 10) << ((unit >> 9 & 1) * 8)) as usize;
        let (mut node, mut longest) = (offset(*self.units.first()?), None);
        for (length, &byte) in (1..).zip(text) {
            node ^= usize::from(byte);
            let Some(&unit) = self.units.get(node).filter(|&unit| unit & (IS_LEAF | 0xff) == u32::from(byte))
            else {
                break;
            };
            node ^= offset(unit);
            if unit & HAS_LEAF != 0 {
                let replacement = self.texts.get((self.units.get(node)? & !IS_LEAF) as usize..)?;
                longest = Some((length, &replacement[..replacement.find_byte(0)?]));
            }
        }
        longest
    }
}
