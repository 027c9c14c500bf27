//! Where the sentences of a paragraph end, by rules that need no knowledge of the language.

use std::ops::Range;

use bstr::ByteSlice;
use icu_properties::props::{BinaryProperty, EnumeratedProperty, GeneralCategory, SentenceTerminal};

use super::characters::{CAPITAL, LETTER, UNSPACED, class_of};
use super::{Kind, Token};

/// The most letters of an abbreviation.
const SHORT: usize = 5;
/// The most characters of one in a script without capitals, where many sentences end with a short verb.
const SHORT_UNCASED: usize = 3;
/// Titles that have a vowel. Those that have none, as `Mr` and `Dkt`, are known by that.
const TITLES: &[&str] = &[
    "Brig", "Capt", "Col", "Gen", "Gov", "Hon", "Lieut", "Maj", "Messrs", "Mlle", "Mme", "Prof", "Rep",
    "Rev", "Sen", "Sig", "Sra", "Ven",
];
/// Thai and Lao end clauses and sentences alike with a space. One ends a sentence of this many tokens.
const THAI_SENTENCE: usize = 20;

/// A sentence, or a part of one if its stop turns out to be that of an abbreviation.
pub(crate) struct Sentence {
    pub tokens: Range<usize>,
    /// The short word or number before the full stop that ends it.
    pub stopped: Option<usize>,
}

/// Whether a character ends sentences wherever it stands.
fn is_stop(mark: char) -> bool {
    match mark {
        ..'\u{80}' => matches!(mark, '.' | '!' | '?'),
        // The Burmese comma.
        '၊' => false,
        '…' | '\u{37e}' | '។' | '៕' | '།' | '༎' => true,
        _ => SentenceTerminal::for_char(mark),
    }
}

fn is_closing(mark: char) -> bool {
    use GeneralCategory::*;
    matches!(mark, '"' | '\'')
        || matches!(GeneralCategory::for_char(mark), ClosePunctuation | InitialPunctuation | FinalPunctuation)
}

/// Whether the last thing in `text`, but for quotes and brackets, is a mark that ends sentences.
pub(crate) fn ends_with_stop(text: &[u8]) -> bool {
    text.chars().rev().take(8).find(|&mark| !mark.is_whitespace() && !is_closing(mark)).is_some_and(is_stop)
}

/// Whether `text` begins with a small letter of a script whose sentences begin with a capital.
pub(crate) fn starts_small(text: &[u8]) -> bool {
    text.chars().next().is_some_and(|first| first.is_lowercase() && !('ა'..='ჿ').contains(&first))
}

fn first(token: &Token) -> char {
    bstr::decode_utf8(token.text).0.unwrap_or_default()
}

fn is_mark(token: &Token) -> bool {
    token.kind() == Kind::Punctuation
}

fn letters(token: &Token) -> usize {
    token.text.chars().filter(|&letter| class_of(letter) & LETTER != 0).take(SHORT + 1).count()
}

fn is_cased(token: &Token) -> bool {
    token.class & CAPITAL != 0 || starts_small(token.text)
}

fn is_short(token: &Token) -> bool {
    token.text.chars().nth(if is_cased(token) { SHORT } else { SHORT_UNCASED }).is_none()
}

/// The sentences of a paragraph, none of more than `most` tokens. One of punctuation alone has none.
pub(crate) fn sentences<'a>(
    line: &'a [u8],
    tokens: &'a [Token<'a>],
    most: usize,
) -> impl Iterator<Item = Sentence> {
    let has_capitals = tokens.iter().any(|token| token.class & CAPITAL != 0);
    let paragraph = Paragraph { line, tokens, has_capitals };
    let last_word = tokens.iter().rposition(|token| !is_mark(token));
    let mut start = 0;
    std::iter::from_fn(move || {
        let last_word = last_word.filter(|_| start < tokens.len())?;
        let sentence = paragraph.sentence(start..tokens.len().min(start + most), last_word);
        start = sentence.tokens.end;
        Some(sentence)
    })
}

struct Paragraph<'a> {
    line: &'a [u8],
    tokens: &'a [Token<'a>],
    has_capitals: bool,
}

impl Paragraph<'_> {
    /// The first sentence among the tokens of `room`.
    fn sentence(&self, room: Range<usize>, last_word: usize) -> Sentence {
        let (mut place, mut words) = (room.start, 0);
        while place < room.end {
            let token = &self.tokens[place];
            if !is_mark(token) {
                let may_end = place >= room.start + THAI_SENTENCE && place + THAI_SENTENCE / 2 <= last_word;
                if token.class & UNSPACED != 0 && may_end && self.follows_thai_phrase(place) {
                    return Sentence { tokens: room.start..place, stopped: None };
                }
                words += usize::from(token.kind() == Kind::Word);
            } else if words > 0 && self.is_stop(place) {
                let end = self.end_of_marks(place, room.end);
                if place > last_word || self.ends_sentence(place, end, words) {
                    let end = if place > last_word { room.end } else { end };
                    let is_short = |&word: &usize| is_short(&self.tokens[word]);
                    return Sentence {
                        tokens: room.start..end,
                        stopped: self.stopped(place).filter(is_short),
                    };
                }
                place = end - 1;
            }
            place += 1;
        }
        Sentence { tokens: room, stopped: None }
    }

    /// Whether there is no space before a token.
    fn is_attached(&self, place: usize) -> bool {
        let start = self.tokens.get(place).map(|token| token.range.start);
        place > 0 && start == Some(self.tokens[place - 1].range.end)
    }

    fn is_full_stop(&self, place: usize) -> bool {
        self.is_attached(place) && self.tokens[place].text == b"."
    }

    /// The word or number that a full stop is attached to.
    fn stopped(&self, stop: usize) -> Option<usize> {
        (self.is_full_stop(stop) && !is_mark(&self.tokens[stop - 1])).then(|| stop - 1)
    }

    fn follows_thai_phrase(&self, place: usize) -> bool {
        let is_thai = |place: usize| ('\u{e01}'..'\u{f00}').contains(&first(&self.tokens[place]));
        self.line[..self.tokens[place].range.start].ends_with(b" ")
            && is_thai(place)
            && is_thai(place - 1)
            && self.is_attached(place - 1)
            && self.is_attached(place - 2)
            // The sign that repeats a word has a space on either side.
            && !matches!(first(&self.tokens[place]), 'ๆ' | 'ໆ')
    }

    /// Keyboards that lack a script's own stop have others in its place.
    fn is_stop(&self, place: usize) -> bool {
        let before = || first(&self.tokens[place - 1]);
        let is_doubled =
            || self.is_attached(place + 1) && self.tokens[place + 1].text == self.tokens[place].text;
        match first(&self.tokens[place]) {
            ';' => matches!(before(), '\u{370}'..'\u{400}' | '\u{1f00}'..'\u{2000}'),
            '|' => ('\u{900}'..'\u{b80}').contains(&before()),
            ':' | '፡' if ('\u{1200}'..'\u{1360}').contains(&before()) => is_doubled(),
            ':' => ('Ա'..='և').contains(&before()),
            mark => is_stop(mark),
        }
    }

    /// The token after a stop and the further stops, quotes and brackets that go with it.
    fn end_of_marks(&self, stop: usize, limit: usize) -> usize {
        let belongs = |&place: &usize| {
            let mark = first(&self.tokens[place]);
            let opens = self.is_attached(place + 1) && !is_mark(&self.tokens[place + 1]);
            match mark {
                _ if !is_mark(&self.tokens[place]) => false,
                _ if is_stop(mark) || self.tokens[place].text == self.tokens[stop].text => true,
                '»' if !self.is_attached(place) => !opens,
                '"' | '\'' | '“' | '‘' | '«' => self.is_attached(place) && !opens,
                _ => self.is_attached(place) && is_closing(mark),
            }
        };
        stop + 1 + (stop + 1..limit).take_while(belongs).count()
    }

    /// Whether the marks `stop..end`, which follow so many `words` and are not the last, end a sentence.
    fn ends_sentence(&self, stop: usize, end: usize, words: usize) -> bool {
        let mark = first(&self.tokens[stop]);
        if matches!(first(&self.tokens[end]), ',' | ';' | ':' | '،' | '，' | '、') {
            return false;
        }
        // Japanese goes on after a quotation with a particle.
        if end > stop + 1 && matches!(self.tokens[end].text.to_str(), Ok("と" | "って")) {
            return false;
        }
        let Some(place) = (end..self.tokens.len()).take(8).find(|&place| !is_mark(&self.tokens[place]))
        else {
            return true;
        };
        let (next, is_tight) = (&self.tokens[place], (stop + 1..=place).all(|at| self.is_attached(at)));
        match mark {
            '.' | '．' | '…' | '!' | '?' | ';'
                if starts_small(next.text) && (self.has_capitals || is_tight) =>
            {
                false
            }
            '.' | '．' | ':' if is_tight && self.tokens[stop - 1].kind() == Kind::Number => {
                // A decimal point, or a time of day with its ending.
                next.kind() == Kind::Word && letters(next) > 2
            }
            '.' | '…' if mark == '…' || self.is_full_stop(stop + 1) => next.class & CAPITAL != 0,
            '.' => match self.stopped(stop) {
                Some(word) if self.tokens[word].kind() == Kind::Word => {
                    !self.is_abbreviation(word, place, is_tight && place == stop + 1, words)
                }
                _ => true,
            },
            _ => true,
        }
    }

    /// Whether the full stop after `word` is its own. `is_tight` if `next` follows with nothing between.
    fn is_abbreviation(&self, word: usize, next: usize, is_tight: bool, words: usize) -> bool {
        let (token, following) = (&self.tokens[word], &self.tokens[next]);
        let (length, is_cased) = (letters(token), is_cased(token));
        let is_in_chain = word > 1 && self.is_attached(word) && self.stopped(word - 1).is_some();
        if is_tight && is_cased && self::is_cased(following) {
            // A missing space, unless it is a name such as Node.JS or System.Text.
            let is_plain = token.class & CAPITAL == 0 && length > 2 && !is_in_chain;
            return !is_plain || following.text.chars().skip(1).any(char::is_uppercase);
        }
        if length > SHORT + 1 {
            return false;
        }
        if !is_cased {
            let begins_chain = is_tight && letters(following) < SHORT && self.is_full_stop(next + 1);
            let is_amount = is_tight && following.kind() == Kind::Number && length == 1;
            let follows_initial = words > 1 && is_short(token) && self.is_full_stop(word - 1);
            return length < SHORT
                && (is_in_chain || begins_chain || follows_initial || is_amount || words == 1);
        }
        let is_consonant = |letter: &u8| letter.is_ascii_alphabetic() && !b"aeiouyAEIOUY".contains(letter);
        length == 1
            || length == 2 && is_in_chain
            || length <= 3 && following.kind() == Kind::Number && token.class & CAPITAL != 0
            || token.text.iter().all(is_consonant) && token.text[1..].iter().all(u8::is_ascii_lowercase)
            || TITLES.iter().any(|title| title.as_bytes() == token.text)
    }
}
