//! Splitting a line of raw text into words, numbers and punctuation.

use std::borrow::Cow;
use std::ops::Range;

use super::characters::*;
use super::{Orthography, segments};

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Letters, with the marks inside and on them.
    Word,
    /// A number, or a word that holds a digit.
    Number,
    /// One punctuation mark or symbol.
    Punctuation,
    /// A word with a NUL, a replacement character or bytes that are not UTF-8.
    Damaged,
}

/// A piece of a line.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    /// Its bytes as the line has them.
    pub text: &'a [u8],
    /// Where they are in the line.
    pub range: Range<usize>,
    pub(crate) class: Class,
    orthography: Orthography,
}

impl<'a> Token<'a> {
    /// What it is.
    #[inline]
    pub fn kind(&self) -> Kind {
        match self.class {
            class if class & DAMAGED != 0 => Kind::Damaged,
            class if class & DIGIT != 0 => Kind::Number,
            class if class & LETTER != 0 => Kind::Word,
            _ => Kind::Punctuation,
        }
    }

    /// Whether it is a run of Tibetan or the like that is too long for a word.
    #[inline]
    pub(crate) fn is_phrase(&self) -> bool {
        const PHRASE_BYTES: usize = 30;
        self.class & UNSPACED != 0 && self.text.len() >= PHRASE_BYTES
    }

    /// The form to compare it by; see [`Orthography::fold`].
    pub fn folded(&self) -> Cow<'a, [u8]> {
        self.orthography.fold(self.text)
    }

    /// The form to show it in, in lower case; see [`Orthography::spell`].
    pub fn spelled(&self) -> Cow<'a, [u8]> {
        self.orthography.spell_class(self.text, self.class, false)
    }

    /// Appends its spelling, and returns the class of that.
    #[inline]
    pub(crate) fn spell_into(&self, text: &mut Vec<u8>, keep_case: bool) -> Class {
        if !self.orthography.is_plain(self.class, keep_case) {
            let spelled = self.orthography.spell_class(self.text, self.class, keep_case);
            text.extend_from_slice(&spelled);
            if let Cow::Owned(spelled) = spelled {
                return bstr::ByteSlice::chars(&spelled[..]).fold(0, |class, next| class | class_of(next));
            }
        } else if self.class & CAPITAL != 0 && !keep_case {
            text.extend(self.text.iter().map(u8::to_ascii_lowercase));
        } else {
            text.extend_from_slice(self.text);
        }
        self.class
    }
}

impl Orthography {
    /// The words, numbers and punctuation of a line.
    pub fn tokens(self, line: &[u8]) -> Tokens<'_> {
        self.tokens_by(line, Classes::ANY_SCRIPT)
    }

    /// The words and numbers of a line.
    pub fn words(self, line: &[u8]) -> impl Iterator<Item = Token<'_>> {
        self.tokens(line).filter(|token| matches!(token.kind(), Kind::Word | Kind::Number))
    }

    pub(crate) fn tokens_by<'a>(self, line: &'a [u8], classes: Classes<'a>) -> Tokens<'a> {
        Tokens { line, position: 0, classes, orthography: self, ends: Vec::new(), is_segmented: None }
    }
}

/// The tokens of a line, in order.
#[derive(Clone)]
pub struct Tokens<'a> {
    line: &'a [u8],
    position: usize,
    classes: Classes<'a>,
    orthography: Orthography,
    /// Where the words that are left of a run without spaces end, from the last.
    ends: Vec<usize>,
    /// Known once the line has had such a run.
    is_segmented: Option<bool>,
}

const BASE: Class = LETTER | DIGIT | DAMAGED;

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        let line = self.line;
        if !self.ends.is_empty() {
            return self.next_of_run();
        }
        while self.position < line.len() {
            let start = self.position;
            let (first, mut class, length) = self.classes.first(&line[start..]);
            let mut end = start + length;
            if class & BASE != 0 || (class & LINK != 0 && self.opens_word(first, end)) {
                (end, class) = self.word(start, end, class);
                if class & UNSPACED != 0 && self.segment(start..end) {
                    return self.next_of_run();
                }
            } else if class & PUNCTUATION == 0 {
                // Marks and joiners start no word: they belong to a symbol, or to nothing.
                self.position = end;
                continue;
            } else if first == '\u{1b}' {
                self.position = end + colour_code_length(&line[end..]);
                continue;
            }
            self.position = end + usize::from(line.get(end) == Some(&b' '));
            return Some(Token {
                text: &line[start..end],
                range: start..end,
                class,
                orthography: self.orthography,
            });
        }
        None
    }
}

/// How much of the text after an escape sets a terminal's colour. It would cling to the next word.
fn colour_code_length(text: &[u8]) -> usize {
    let [b'[', rest @ ..] = text else { return 0 };
    let numbers = rest.iter().take_while(|byte| matches!(byte, b'0'..=b';')).count();
    if matches!(rest.get(numbers), Some(b'm' | b'K')) { numbers + 2 } else { 0 }
}

impl<'a> Tokens<'a> {
    /// For a part of a line that [`segments::is_segmented`] has judged.
    pub(crate) fn segmented(self, is_segmented: bool) -> Self {
        Self { is_segmented: Some(is_segmented), ..self }
    }

    /// Finds the words of a run of Chinese, Thai or the like, unless spaces part the words of its line.
    #[cold]
    fn segment(&mut self, run: Range<usize>) -> bool {
        if !*self.is_segmented.get_or_insert_with(|| segments::is_segmented(self.line)) {
            self.ends = segments::word_ends(&self.line[run.clone()]);
            self.ends.iter_mut().for_each(|end| *end += run.start);
            self.ends.reverse();
        }
        !self.ends.is_empty()
    }

    #[cold]
    fn next_of_run(&mut self) -> Option<Token<'a>> {
        let range = self.position..self.ends.pop()?;
        let text = &self.line[range.clone()];
        let class = self.classes.of_all(text);
        // Any digit in a run is a Burmese zero typed for a letter.
        let class = if class & UNSPACED != 0 { class & !DIGIT | LETTER } else { class };
        self.position = range.end;
        Some(Token { text, range, class, orthography: self.orthography })
    }

    /// The end and the class of the word whose first character is `start..end`.
    #[inline(always)]
    fn word(&self, start: usize, mut end: usize, mut class: Class) -> (usize, Class) {
        loop {
            if class & DIGIT == 0 {
                end = self.classes.skip_letters(self.line, end, &mut class);
            }
            if matches!(self.line.get(end), None | Some(b' ')) {
                break;
            }
            let (character, next, length) = self.classes.first(&self.line[end..]);
            if next & (SPACE | PUNCTUATION) != 0 {
                if next & LINK == 0 || !self.links(start..end, character, end + length) {
                    break;
                }
            } else if (class | next) & (DIGIT | UNSPACED) == DIGIT | UNSPACED {
                if self.has_zero_for_wa(start..end + length) {
                    (class, end) = ((class | next | LETTER) & !DIGIT, end + length);
                    continue;
                }
                if self.parts_number(start..end, next) {
                    break;
                }
            }
            class |= next;
            end += length;
        }
        (end, class)
    }

    /// Where no spaces part words, none parts a number from them either.
    #[cold]
    fn parts_number(&self, word: Range<usize>, next: Class) -> bool {
        let last = bstr::decode_last_utf8(&self.line[word]).0.map_or(0, class_of);
        (last | next) & (DIGIT | UNSPACED) == DIGIT | UNSPACED
    }

    /// Whether the last two characters of `word` are part of a Burmese word in which the digit zero is
    /// typed for the letter that looks the same.
    #[cold]
    fn has_zero_for_wa(&self, word: Range<usize>) -> bool {
        let mut characters = bstr::ByteSlice::chars(&self.line[word.clone()]).rev();
        let is_burmese = |other: char| ('\u{1000}'..'\u{1040}').contains(&other);
        match [(); 3].map(|()| characters.next()) {
            [Some(last), Some('၀'), None] => is_burmese(last),
            [Some('၀'), Some(before), _] => is_burmese(before) && self.ahead(word.end).1 & DIGIT == 0,
            _ => false,
        }
    }

    /// The first visible character from `position` on, and its class.
    fn ahead(&self, position: usize) -> (char, Class) {
        let characters = bstr::ByteSlice::chars(&self.line[position..]).map(|next| (next, class_of(next)));
        characters
            .take(4)
            .find(|&(_, class)| class & SPACE != 0 || class & INVISIBLE == 0)
            .unwrap_or((' ', SPACE))
    }

    fn opens_word(&self, mark: char, after: usize) -> bool {
        plain_mark(mark) == '\'' && self.orthography.begins_with_apostrophe(self.ahead(after).0)
    }

    /// Whether `mark`, which follows `word` and ends at `after`, is part of it.
    #[inline(never)]
    fn links(&self, word: Range<usize>, mark: char, after: usize) -> bool {
        let (before, word) = (&self.line[..word.start], &self.line[word]);
        let is_visible = |&last: &char| class_of(last) & (INVISIBLE | JOINER) == 0;
        let last = bstr::ByteSlice::chars(word).rev().find(is_visible).unwrap_or(' ');
        let (left, (next, right)) = (class_of(last), self.ahead(after));
        let is_spaced = (left | right) & UNSPACED == 0;
        let between_letters = left & (LETTER | MARK) != 0 && right & LETTER != 0;
        let both_in = |block: Range<char>| block.contains(&last) && block.contains(&next);
        match plain_mark(mark) {
            '_' | '‿' => right & BASE != 0,
            '\'' if right & LETTER != 0 => {
                let is_possessive = matches!(next, 's' | 'S') && self.ahead(after + 1).1 & (BASE | MARK) == 0;
                let parts = is_possessive && self.orthography.has_possessive(word);
                is_spaced && !parts && !self.orthography.elides(word, next)
            }
            '\'' => self.orthography.ends_with_apostrophe(last) && !is_in_quotes(before),
            '"' | '\u{5f4}' => {
                between_letters && both_in('\u{590}'..'\u{600}') && !self.opens_hebrew_quote(word, after)
            }
            // Catalan's dot is often typed as a bullet.
            '·' if matches!(mark, '•' | '∙' | '⋅') => matches!((last, next), ('l', 'l') | ('L', 'L')),
            // In Greek the dot is a semicolon, and in Korean a comma.
            '·' => between_letters && is_spaced && !matches!(last, '\u{370}'..'\u{400}' | '가'..='힣'),
            // Typed for the visarga, as in दु:ख.
            ':' if matches!(last, '\u{93f}' | '\u{941}') => between_letters && both_in('\u{900}'..'\u{980}'),
            ':' => self.orthography.joins_at_colon() && next.is_lowercase(),
            '\u{f0b}' => between_letters && both_in('\u{f00}'..'\u{1000}'),
            // It sets off the endings of Mongolian, and in French only punctuation.
            '\u{202f}' => both_in('\u{1800}'..'\u{18b0}'),
            _ => between_letters,
        }
    }

    /// Prepositions are written onto a quotation, while an acronym has its mark near its end.
    fn opens_hebrew_quote(&self, word: &[u8], after: usize) -> bool {
        let ending = bstr::ByteSlice::chars(&self.line[after..]).take(3);
        word.len() <= 2 * 'ו'.len_utf8()
            && bstr::ByteSlice::chars(word).all(|letter| "ובהלמשכ".contains(letter))
            && ending.filter(|&letter| class_of(letter) & (LETTER | MARK) != 0).count() == 3
    }
}

/// Whether the last apostrophe in the few words `before` a word opens a quotation.
fn is_in_quotes(before: &[u8]) -> bool {
    const LONGEST_QUOTE: usize = 40;
    let characters = bstr::ByteSlice::chars(before).rev().take(LONGEST_QUOTE);
    let mut from_mark = characters.skip_while(|&other| plain_mark(other) != '\'');
    from_mark.next().is_some() && from_mark.next().is_none_or(|other| class_of(other) & (BASE | MARK) == 0)
}
