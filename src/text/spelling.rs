//! How alike two words sound, whatever their scripts. Nothing here is specific to a language.

use rapidfuzz::distance::indel;

pub(crate) use super::characters::is_alphabetic;

/// Longer words are cut, which keeps every comparison within one machine word.
const MAX_LETTERS: usize = 48;

/// A word in lower-case ASCII letters and digits, with the sound classes of its consonants.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spelling {
    pub roman: Vec<u8>,
    /// Vowels are left out, since many scripts leave them out and loan words change them.
    pub skeleton: Vec<u8>,
}

impl Spelling {
    pub fn of(word: &[u8]) -> Self {
        let letters =
            bstr::ByteSlice::chars(word).flat_map(|letter| any_ascii::any_ascii_char(letter).bytes());
        let roman: Vec<u8> = letters
            .filter(u8::is_ascii_alphanumeric)
            .map(|letter| letter.to_ascii_lowercase())
            .take(MAX_LETTERS)
            .collect();
        let mut skeleton = Vec::with_capacity(roman.len());
        for (position, &letter) in roman.iter().enumerate() {
            let doubled = position > 0 && roman[position - 1] == letter && !letter.is_ascii_digit();
            match letter {
                _ if doubled => {}
                b'a' | b'e' | b'i' | b'o' | b'u' | b'y' | b'h' => {}
                b'c' | b'q' => skeleton.push(b'k'),
                b'x' => skeleton.extend(b"ks"),
                b'z' => skeleton.push(b's'),
                b'w' => skeleton.push(b'v'),
                b'f' => skeleton.push(b'p'),
                other => skeleton.push(other),
            }
        }
        Self { roman, skeleton }
    }

    /// Prepares to compare this word with many others.
    pub fn comparator(&self) -> Comparator {
        Comparator(
            [&self.roman, &self.skeleton].map(|letters| indel::BatchComparator::new(letters.iter().copied())),
        )
    }
}

/// Compares one word with others.
pub(crate) struct Comparator([indel::BatchComparator<u8>; 2]);

impl Comparator {
    /// The shares, in [0, 1], of the letters and of the consonants that both words have in the same order.
    pub fn similarities(&self, other: &Spelling) -> [f32; 2] {
        [self.letters(other), share(&self.0[1], &other.skeleton)]
    }

    /// The first of the [`similarities`](Self::similarities) alone.
    pub fn letters(&self, other: &Spelling) -> f32 {
        share(&self.0[0], &other.roman)
    }
}

fn share(own: &indel::BatchComparator<u8>, other: &[u8]) -> f32 {
    if other.is_empty() { 0.0 } else { own.normalized_similarity(other.iter().copied()) as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_joiners_belong_to_words() {
        assert!(["ශ්‍රී", "ලංකාව", "हिन्दी", "café"].iter().all(|word| is_alphabetic(word.as_bytes())));
        assert!(!["", "b2b", "...", "\u{200d}"].iter().any(|word| is_alphabetic(word.as_bytes())));
    }

    #[test]
    fn names_share_a_skeleton_across_scripts() {
        for (latin, other) in
            [("Colombo", "කොළඹ"), ("president", "Президент"), ("Philippa", "Φιλίππα"), ("2024", "२०२४")]
        {
            let skeleton = |word: &str| Spelling::of(word.as_bytes()).skeleton;
            assert_eq!(skeleton(latin), skeleton(other), "{latin}");
        }
        assert_eq!(
            Spelling::of(b"nation").comparator().similarities(&Spelling::of("nación".as_bytes()))[0],
            5.0 / 6.0
        );
    }
}
