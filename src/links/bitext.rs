//! Sentence pairs as numbered words, in blocks of like cost.

use bstr::{BString, ByteSlice};
use foldhash::{HashMap, HashSet};
use rand::seq::SliceRandom;

use super::shelf::{Shelf, lists, push_list};
use crate::Result;
use crate::text::segments::{is_segmented, is_unspaced};
use crate::text::{Kind, Orthography};

/// The most tokens in a sentence whose words are to be aligned. The work grows with their square.
pub const MAX_SENTENCE_TOKENS: usize = 1000;
/// A block is closed at this many pairs of a source and a target word.
const BLOCK_CELLS: usize = 1 << 15;
/// The blocks that are enough to measure what chance gives.
const SAMPLED_BLOCKS: usize = 24;
/// Fewer bytes than this may be a few long words.
const TELLING_BYTES: usize = 200;

/// Fewer words than this may be a few titles.
const TELLING_WORDS: usize = 40;

/// A word in a sentence.
#[derive(Clone, Copy, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Word(u32);

impl Word {
    /// It lies in the same token as the word before it, like `eau` in `l'eau`.
    const JOINED: u32 = 1 << 31;
    const CAPITAL: u32 = 1 << 30;

    pub fn number(self) -> usize {
        (self.0 & (Self::CAPITAL - 1)) as usize
    }

    pub fn is_joined(self) -> bool {
        self.0 & Self::JOINED != 0
    }

    pub fn is_capital(self) -> bool {
        self.0 & Self::CAPITAL != 0
    }
}

pub(super) type Pair<'a> = [&'a [Word]; 2];

pub(super) fn pairs(block: &[u32]) -> impl Iterator<Item = Pair<'_>> {
    let mut sentences = lists(block).map(bytemuck::cast_slice);
    std::iter::from_fn(move || Some([sentences.next()?, sentences.next()?]))
}

/// A word of a text in all its spellings, or punctuation.
#[derive(Clone)]
pub(crate) struct Term {
    pub folded: BString,
    /// As it first appears, in lower case.
    pub spelled: BString,
    pub is_word: bool,
    pub count: usize,
}

/// The terms of one language, in order of appearance.
#[derive(Default)]
pub(crate) struct Terms {
    pub orthography: Orthography,
    pub list: Vec<Term>,
    numbers: HashMap<BString, u32>,
    /// Splitting is dear, so each token is split once.
    tokens: HashMap<BString, Box<[Word]>>,
    /// The words that only segmenting has parted from the one before.
    segmented: usize,
}

impl Terms {
    /// The number of the term that a word of a dictionary or a model stands for.
    pub fn find(&self, word: &[u8]) -> Option<usize> {
        self.numbers.get(&*self.orthography.fold(word)).map(|&number| number as usize)
    }

    /// Whether most words have no space before them, so that a token's position does not say which is meant.
    pub fn lacks_spaces(&self) -> bool {
        let words: usize = self.list.iter().filter(|term| term.is_word).map(|term| term.count).sum();
        self.segmented > TELLING_WORDS && 5 * self.segmented > 3 * words
    }

    /// Whether much of the text is in phrases of a script that cannot be segmented.
    pub fn is_unsegmented(&self) -> bool {
        let (mut in_phrases, mut all) = (0, 0);
        for term in self.list.iter().filter(|term| term.is_word) {
            let bytes = term.count * term.spelled.len();
            let is_phrase = self.orthography.words(&term.spelled).any(|word| word.is_phrase());
            in_phrases += bytes * usize::from(is_phrase);
            all += bytes;
        }
        in_phrases > TELLING_BYTES && 5 * in_phrases > 2 * all
    }

    fn add(&mut self, spelling: &[u8], is_word: bool) -> Word {
        let number = self.numbers.entry(BString::from(&*self.orthography.fold(spelling))).or_insert_with_key(
            |folded| {
                let spelled = BString::from(&*self.orthography.spell(spelling, false));
                self.list.push(Term { folded: folded.clone(), spelled, is_word, count: 0 });
                self.list.len() as u32 - 1
            },
        );
        Word(
            *number | if spelling.chars().next().is_some_and(char::is_uppercase) { Word::CAPITAL } else { 0 },
        )
    }

    fn split(&mut self, token: &[u8], is_segmented: bool) -> Box<[Word]> {
        let parts = self.orthography.tokens(token).segmented(is_segmented);
        let words = parts.clone().filter(|part| matches!(part.kind(), Kind::Word | Kind::Number));
        let mut words: Vec<Word> = words.map(|word| self.add(word.text, true)).collect();
        // Of the marks around a word only the last is kept: it ends a clause, which helps to place the links.
        match parts.last() {
            _ if words.is_empty() => words.push(self.add(token, false)),
            Some(mark) if mark.kind() == Kind::Punctuation => words.push(self.add(mark.text, false)),
            _ => {}
        }
        words[1..].iter_mut().for_each(|word| word.0 |= Word::JOINED);
        words.into()
    }

    /// The words of a line, or `None` if it has too many tokens.
    fn read(&mut self, line: &[u8]) -> Option<Vec<Word>> {
        let mut words = Vec::with_capacity(line.len().min(4 * MAX_SENTENCE_TOKENS) / 4);
        let mut tokens = line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        let has_spaces = std::cell::LazyCell::new(|| is_segmented(line));
        for token in tokens.by_ref().take(MAX_SENTENCE_TOKENS) {
            if let Some(known) = self.tokens.get(token) {
                words.extend_from_slice(known);
            } else if is_unspaced(token) && !*has_spaces {
                // A whole phrase seldom comes again.
                let new = self.split(token, false);
                self.segmented += new[1..].iter().filter(|word| self.list[word.number()].is_word).count();
                words.extend_from_slice(&new);
            } else {
                let new = self.split(token, true);
                words.extend_from_slice(&new);
                self.tokens.insert(token.into(), new);
            }
        }
        // Where tokens of many words make a line too long, the last of them count by their first word alone.
        let mut room = MAX_SENTENCE_TOKENS - words.iter().filter(|word| !word.is_joined()).count();
        words.retain(|word| !word.is_joined() || room.checked_sub(1).map(|left| room = left).is_some());
        words.iter().for_each(|word| self.list[word.number()].count += 1);
        tokens.next().is_none().then_some(words)
    }
}

/// Sentences with their translations. Memory follows the vocabulary, not the length of the text.
#[derive(Default)]
pub struct Bitext {
    pub(crate) terms: [Terms; 2],
    closed: Shelf,
    open: Vec<u32>,
    open_cells: usize,
}

impl Bitext {
    /// Adds a sentence and its translation, either of which may be empty. Returns false if one is too long.
    pub fn push(&mut self, pair: [&[u8]; 2]) -> Result<bool> {
        let [Some(source), Some(target)] = [0, 1].map(|side| self.terms[side].read(pair[side])) else {
            return Ok(false);
        };
        self.push_words([&source, &target]).map(|()| true)
    }

    fn push_words(&mut self, sentences: Pair) -> Result<()> {
        if self.open_cells >= BLOCK_CELLS {
            self.closed.push(std::mem::take(&mut self.open))?;
            self.open_cells = 0;
        }
        let mut cells = 1;
        for words in sentences {
            push_list(&mut self.open, words.iter().map(|word| word.0));
            cells *= words.len() + 1;
        }
        self.open_cells += cells;
        Ok(())
    }

    /// A sample of the pairs, each once: a pair that is repeated explains itself, translation or not.
    /// If `is_mismatched`, each sentence gets the translation of another.
    pub(crate) fn sample(&self, is_mismatched: bool) -> Result<Self> {
        let (mut sample, mut seen) = (Vec::new(), HashSet::default());
        for index in (0..self.blocks()).step_by(self.blocks().div_ceil(SAMPLED_BLOCKS)) {
            let block = self.block(index)?;
            let whole = pairs(&block).filter(|pair| pair.iter().all(|words| !words.is_empty()));
            sample.extend(whole.map(|pair| pair.map(<[_]>::to_vec)).filter(|pair| seen.insert(pair.clone())));
        }
        let mut order: Vec<usize> = (0..sample.len()).collect();
        order.shuffle(&mut crate::random::seeded(0, 0));
        let terms = self.terms.each_ref().map(|terms| Terms { list: terms.list.clone(), ..Terms::default() });
        let mut sampled = Self { terms, ..Self::default() };
        for (&own, &other) in order.iter().zip(order.iter().cycle().skip(usize::from(is_mismatched))) {
            sampled.push_words([&sample[own][0], &sample[other][1]])?;
        }
        Ok(sampled)
    }

    pub(super) fn blocks(&self) -> usize {
        self.closed.len() + 1
    }

    pub(super) fn block(&self, index: usize) -> Result<std::borrow::Cow<'_, [u32]>> {
        if index < self.closed.len() { self.closed.get(index) } else { Ok(self.open[..].into()) }
    }
}

/// The token that each word lies in.
pub(super) fn token_positions(words: &[Word]) -> Vec<usize> {
    let starts = words.iter().scan(0, |starts, word| {
        *starts += usize::from(!word.is_joined());
        Some(*starts)
    });
    starts.map(|starts| starts - 1).collect()
}
