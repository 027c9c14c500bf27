//! What each character means to splitting and folding, from its Unicode properties.

use std::sync::atomic::{AtomicU32, Ordering};

use icu_normalizer::properties::{CanonicalCombiningClassMap, CanonicalComposition};
use icu_normalizer::{ComposingNormalizer, ComposingNormalizerBorrowed};
use icu_properties::props::{
    BinaryProperty, DefaultIgnorableCodePoint, EnumeratedProperty, GeneralCategory, GeneralCategoryGroup,
    HangulSyllableType, JoiningType, LineBreak, Script, WordBreak,
};

use super::{Scripts, variants};

pub(super) const NFC: ComposingNormalizerBorrowed = ComposingNormalizer::new_nfc();
pub(super) const NFKC: ComposingNormalizerBorrowed = ComposingNormalizer::new_nfkc();

/// A set of the flags below. The union over a word's characters decides what becomes of it.
pub(crate) type Class = u32;

pub(super) const SPACE: Class = 1;
pub(super) const PUNCTUATION: Class = 1 << 1;
pub(super) const LETTER: Class = 1 << 2;
pub(super) const MARK: Class = 1 << 3;
pub(crate) const DIGIT: Class = 1 << 4;
/// Chooses the shapes of the letters beside it, which is part of the spelling in some scripts.
pub(super) const JOINER: Class = 1 << 5;
/// A hint on layout, such as a soft hyphen, which does not belong to the word that it is in.
pub(super) const INVISIBLE: Class = 1 << 6;
pub(crate) const DAMAGED: Class = 1 << 7;
/// Of none of the scripts that were asked for.
pub(crate) const FOREIGN: Class = 1 << 8;
pub(super) const CAPITAL: Class = 1 << 9;
/// A word with this character may change under NFC.
pub(super) const UNSTABLE: Class = 1 << 10;
/// Of a script that is written without spaces between words.
pub(crate) const UNSPACED: Class = 1 << 11;
pub(super) const NOT_ASCII: Class = 1 << 12;
/// Stands for other characters, as a ligature, a wide letter or a curly apostrophe does.
pub(super) const STAND_IN: Class = 1 << 13;
/// A space or punctuation mark that may lie inside a word.
pub(super) const LINK: Class = 1 << 14;
/// A joiner means something after it.
pub(super) const SHAPED: Class = 1 << 15;
pub(super) const VIRAMA: Class = 1 << 16;
/// Begins a sequence that [`variants::unify`] replaces.
pub(super) const VARIANT: Class = 1 << 17;
/// A word with this character may have other spellings with the same folded form.
pub(crate) const VARIES: Class = 1 << 18;

/// Later planes hold only rare ideographs and tags.
const REMEMBERED: usize = 0x2_0000;
static KNOWN: [AtomicU32; REMEMBERED] = [const { AtomicU32::new(0) }; REMEMBERED];

/// The class of every character, worked out when it is first met.
#[derive(Clone, Copy)]
pub(crate) struct Classes<'a> {
    scripts: Option<&'a Scripts>,
    known: &'a [AtomicU32; REMEMBERED],
}

impl Classes<'_> {
    /// No character is [`FOREIGN`].
    pub const ANY_SCRIPT: Classes<'static> = Classes { scripts: None, known: &KNOWN };

    /// Lends `work` the classes in which letters outside `scripts` are [`FOREIGN`].
    pub fn within<T>(scripts: Option<&Scripts>, work: impl FnOnce(Classes) -> T) -> T {
        let known: Vec<_> = (0..REMEMBERED).map(|_| AtomicU32::new(0)).collect();
        work(Classes { scripts, known: known.first_chunk().expect("it has just this length") })
    }

    /// The first character of `text`, which is not empty, with its class and length.
    #[inline(always)]
    pub(super) fn first(self, text: &[u8]) -> (char, Class, usize) {
        let low = |byte: u8| u32::from(byte & 0x3f);
        // The commonest sequences are decoded here, at a fraction of the cost of the general way.
        let (code, length) = match *text {
            [byte @ ..0x80, ..] => (u32::from(byte), 1),
            [first @ 0xc2..0xe0, second @ 0x80..0xc0, ..] => (low(first) << 6 | low(second), 2),
            [first @ 0xe0..0xf0, second @ 0x80..0xc0, third @ 0x80..0xc0, ..]
                if first > 0xe0 || second >= 0xa0 =>
            {
                (low(first & 0xf) << 12 | low(second) << 6 | low(third), 3)
            }
            _ => {
                let (character, length) = bstr::decode_utf8(text);
                (character.unwrap_or(char::REPLACEMENT_CHARACTER).into(), length)
            }
        };
        let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
        (character, self.of(character), length)
    }

    /// The union of the classes of the characters of `text`.
    #[inline]
    pub(super) fn of_all(self, mut text: &[u8]) -> Class {
        let mut class = 0;
        while !text.is_empty() {
            let (_, next, length) = self.first(text);
            (class, text) = (class | next, &text[length..]);
        }
        class
    }

    /// Where the letters from `position` on end, with their classes added to `class`. It may stop early.
    #[inline(always)]
    pub(super) fn skip_letters(self, text: &[u8], mut position: usize, class: &mut Class) -> usize {
        if let Some(bytes) = text[position..].first_chunk().filter(|bytes| bytes[0].is_ascii()) {
            let run = small_letters(bytes);
            *class |= if run > 0 { self.of('a') } else { 0 };
            position += run;
        }
        while let Some(&byte) = text.get(position) {
            let (next, length) = match byte {
                ..0x80 => (self.known[usize::from(byte)].load(Ordering::Relaxed), 1),
                _ => {
                    let (_, next, length) = self.first(&text[position..]);
                    (next, length)
                }
            };
            if next & (LETTER | MARK) == 0 {
                break;
            }
            *class |= next;
            position += length;
        }
        position
    }

    #[inline(always)]
    pub(super) fn of(self, character: char) -> Class {
        match self.known.get(character as usize).map_or(0, |slot| slot.load(Ordering::Relaxed)) {
            0 => self.learn(character),
            class => class,
        }
    }

    #[cold]
    fn learn(self, character: char) -> Class {
        let class = classify(character, self.scripts);
        self.known.get(character as usize).inspect(|slot| slot.store(class, Ordering::Relaxed));
        class
    }
}

/// How many of the first bytes are `a` to `z`. A loop would mispredict the end of nearly every word.
#[inline(always)]
fn small_letters(bytes: &[u8; 16]) -> usize {
    const ONES: u128 = u128::MAX / 255;
    let bytes = u128::from_le_bytes(*bytes);
    let at_least = |letter: u8| (bytes & (ONES * 0x7f)) + ONES * u128::from(0x80 - letter);
    let others = (!at_least(b'a') | at_least(b'z' + 1) | bytes) & (ONES * 0x80);
    others.trailing_zeros() as usize / 8
}

#[inline]
pub(super) fn class_of(character: char) -> Class {
    Classes::ANY_SCRIPT.of(character)
}

/// The plain form of a mark that keyboards and word processors type in several ways.
pub(super) fn plain_mark(character: char) -> char {
    match character {
        '‘' | '’' | '‛' | '`' | '´' | '′' | '＇' | '\u{55a}' | '\u{1fbd}' | '\u{1fbf}' => '\'',
        '\u{2010}' | '\u{2011}' | '\u{fe63}' | '\u{ff0d}' => '-',
        '“' | '”' => '"',
        '\u{387}' | '\u{2027}' | '•' | '∙' | '⋅' => '·',
        '\u{f0c}' => '\u{f0b}',
        '＿' => '_',
        other => other,
    }
}

fn kind(character: char) -> Class {
    let category = GeneralCategory::for_char(character);
    match character {
        '\0' | char::REPLACEMENT_CHARACTER => DAMAGED,
        // Mongolian has variation selectors and a vowel separator of its own.
        '\u{200c}' | '\u{200d}' | '\u{180b}'..='\u{180f}' => JOINER,
        // Segmenters and writers of Khmer and Thai part words with it.
        '\u{200b}' => SPACE | INVISIBLE,
        // Strokes that stretch a word, Armenian's marks of intonation, and Arabic vowels shown alone.
        '\u{640}' | '\u{7fa}' | '\u{180a}' | '\u{55b}' | '\u{55c}' | '\u{55e}' | '\u{55f}' => INVISIBLE,
        '\u{fe70}'..='\u{fe7f}' | '\u{fc5e}'..='\u{fc63}' => INVISIBLE,
        // Ligatures of whole phrases.
        '\u{fdfa}' | '\u{fdfb}' => PUNCTUATION,
        // Radicals, which PDFs give for the ideographs that they look like.
        '\u{2f00}'..='\u{2fd5}' => LETTER,
        _ if DefaultIgnorableCodePoint::for_char(character) => INVISIBLE,
        _ if character.is_whitespace() => SPACE,
        _ if GeneralCategoryGroup::Mark.contains(category) => MARK,
        _ if category == GeneralCategory::DecimalNumber => DIGIT,
        // Burmese writes some words as signs, and Hebrew's geresh makes new letters.
        '\u{104c}'..='\u{104f}' | '\u{109e}' | '\u{109f}' | '\u{aa77}'..='\u{aa79}' | '\u{5f3}' => LETTER,
        _ if category == GeneralCategory::OtherSymbol => PUNCTUATION,
        _ if character.is_alphabetic() => LETTER,
        // Marks of tone and length.
        '\u{2c2}'..='\u{2ff}' | '\u{a700}'..='\u{a721}' | '\u{a789}' | '\u{a78a}'
            if WordBreak::for_char(character) == WordBreak::ALetter =>
        {
            MARK
        }
        // Fractions and the raised numbers of footnotes are no part of the word before them.
        _ if character.is_numeric() && Script::for_char(character) != Script::Common => DIGIT,
        _ => PUNCTUATION,
    }
}

/// Whether a character is no more than another way to encode its compatibility decomposition.
fn is_compatibility_form(character: char, kind: Class) -> bool {
    let is_proper = match character {
        'ª' | 'º' | 'ŉ' | 'ẚ' | 'և' | '\u{675}'..='\u{678}' | '\u{e00}'..='\u{fff}' => true,
        '\u{3131}'..='\u{318e}' | '\u{202f}' => true,
        // Raised letters, as in `kʷ`.
        ..'\u{ff00}' => GeneralCategory::for_char(character) == GeneralCategory::ModifierLetter,
        _ => false,
    };
    !is_proper
        && kind & (LETTER | DIGIT | SPACE) != 0
        && !NFKC.is_normalized(character.encode_utf8(&mut [0; 4]))
}

/// Every text that NFC changes has such a character. Nearly every Indic word has a vowel sign or a virama,
/// so it is not these that count, but the few characters of their block with which they compose.
fn is_unstable(character: char) -> bool {
    let is_in_order = |mark| matches!(CanonicalCombiningClassMap::new().get_u8(mark), 0 | 9);
    let mut block = (0..128).filter_map(|low| char::from_u32(character as u32 & !127 | low));
    !is_in_order(character)
        || !NFC.is_normalized(character.encode_utf8(&mut [0; 4]))
        || matches!(
            HangulSyllableType::for_char(character),
            HangulSyllableType::VowelJamo | HangulSyllableType::TrailingJamo
        )
        || matches!(character, '\u{900}'..'\u{2000}' | '\u{11000}'..'\u{17000}')
            && block.any(|next| {
                is_in_order(next) && CanonicalComposition::new().compose(character, next).is_some()
            })
}

fn classify(character: char, scripts: Option<&Scripts>) -> Class {
    let (kind, script) = (kind(character), Script::for_char(character));
    let is_written = kind & (LETTER | MARK) != 0;
    let is_foreign = is_written
        && !matches!(script, Script::Common | Script::Inherited)
        && scripts.is_some_and(|scripts| !scripts.contains(script));
    let is_unspaced = matches!(script, Script::Han | Script::Hiragana | Script::Katakana | Script::Tibetan)
        || LineBreak::for_char(character) == LineBreak::ComplexContext
        || matches!(character, 'ー' | 'ｰ' | 'ﾞ' | 'ﾟ');
    let is_link = matches!(
        plain_mark(character),
        '\'' | '-' | '_' | '·' | '"' | ':' | '\u{58a}' | '\u{5be}' | '\u{5f4}' | '\u{f0b}' | '\u{202f}' | '‿'
    );
    let is_virama = CanonicalCombiningClassMap::new().get_u8(character) == 9;
    let is_cursive =
        matches!(JoiningType::for_char(character), JoiningType::DualJoining | JoiningType::RightJoining);
    let is_variant = kind == JOINER || variants::begins_variant(character);
    [
        (FOREIGN, is_foreign),
        // Cherokee is written in what Unicode calls its capitals.
        (CAPITAL, !character.to_lowercase().eq([character]) && script != Script::Cherokee),
        (UNSTABLE, is_unstable(character)),
        (UNSPACED, is_written && is_unspaced),
        (NOT_ASCII, !character.is_ascii()),
        (STAND_IN, plain_mark(character) != character || is_compatibility_form(character, kind)),
        (LINK, is_link),
        (SHAPED, is_virama || is_cursive || ('\u{64b}'..='\u{65f}').contains(&character)),
        (VIRAMA, is_virama),
        (VARIANT, is_variant),
        (VARIES, is_variant || is_virama || is_cursive || variants::ends_standard(plain_mark(character))),
    ]
    .into_iter()
    .fold(kind, |class, (flag, holds)| if holds { class | flag } else { class })
}

/// Whether a token is made of letters. Many scripts also need marks and joiners to spell a word.
pub(crate) fn is_alphabetic(word: &[u8]) -> bool {
    let classes = || bstr::ByteSlice::chars(word).map(class_of);
    classes().any(|class| class & LETTER != 0) && classes().all(|class| class & (LETTER | MARK | JOINER) != 0)
}
