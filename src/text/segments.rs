//! The words of scripts that are written without spaces, from ICU's dictionaries.

use std::sync::LazyLock;

use bstr::ByteSlice;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use super::characters::{Classes, DIGIT, LETTER, PUNCTUATION, SPACE, UNSPACED, class_of};

static SEGMENTER: LazyLock<WordSegmenterBorrowed> =
    LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));

/// ICU's time grows with the square of a run's length, so it is given this many bytes at a time.
const WINDOW: usize = 384;
/// Breaks this near to the end of a window may depend on what follows it.
const MARGIN: usize = 96;

/// Whether a character is Chinese or Japanese, punctuation included.
pub(crate) fn is_wide(character: char) -> bool {
    matches!(character, '\u{2e80}'..'\u{3130}' | '\u{3400}'..'\u{a000}' | '\u{ff00}'..'\u{ffa0}')
}

/// Whether `text` has a letter of a script that is written without spaces.
pub(crate) fn is_unspaced(text: &[u8]) -> bool {
    !text.is_ascii() && Classes::ANY_SCRIPT.of_all(text) & UNSPACED != 0
}

/// Whether a writer or another segmenter has put spaces between the words of a line already.
pub(crate) fn is_segmented(line: &[u8]) -> bool {
    // Words average 1.7 characters in Chinese and Japanese, and about 4.5 in the other scripts.
    let allowance = |letter| if is_wide(letter) { 13 } else { 5 };
    const WORD: usize = 33;
    let (mut length, mut runs, mut has_space) = (0, 0, false);
    let (mut previous, mut last_written) = (SPACE, 0);
    for character in line.chars() {
        let class = class_of(character);
        if class & UNSPACED != 0 {
            length += allowance(character);
            runs += usize::from(previous & UNSPACED == 0);
            has_space |= previous & SPACE != 0 && last_written & UNSPACED != 0;
        }
        previous = class;
        last_written = if class & SPACE == 0 { class } else { last_written };
    }
    has_space && length <= WORD * runs
}

/// Where each word of a run of letters ends. Tibetan has no dictionary, and stays whole.
pub(super) fn word_ends(run: &[u8]) -> Vec<usize> {
    let is_whole = |text: &&str| text.contains(|letter| matches!(letter, '_' | '\u{f00}'..'\u{1000}'));
    let Some(text) = run.to_str().ok().filter(|text| !is_whole(text)) else { return vec![run.len()] };
    let (mut ends, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let stop = (start + WINDOW..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
        let (from, sure) = (start, if stop == text.len() { stop } else { stop - MARGIN });
        for end in SEGMENTER.segment_str(&text[from..stop]).skip(1).map(|end| from + end) {
            if end > sure && start > from {
                break;
            }
            ends.extend(may_part(text, end).then_some(end));
            start = end;
        }
        start = if start == from { stop } else { start };
    }
    ends.push(run.len());
    ends
}

/// ICU parts a word that it does not know into letters, and words of other scripts by its own rules.
fn may_part(text: &str, place: usize) -> bool {
    let (Some(last), Some(next)) = (text[..place].chars().next_back(), text[place..].chars().next()) else {
        return false;
    };
    (class_of(last) | class_of(next)) & UNSPACED != 0
        && class_of(next) & (LETTER | DIGIT | PUNCTUATION) != 0
        // The vowels that Thai and Lao write before and after a consonant, and Burmese signs within words.
        && !matches!(last, 'เ'..='ไ' | 'ເ'..='ໄ' | '၀' | '၎')
        && !matches!(next, 'ะ' | 'า' | 'ำ' | 'ๅ' | 'ະ' | 'າ' | 'ຳ' | '၀')
}
