//! One language's words, as its text and the model show them.

use bstr::BStr;

use crate::corpus::{Documents, Role};
use crate::model::translations::{Lists, translate};
use crate::similarity::Operand;
use crate::{Alignment, Context, Match, Result, Side, Vocabulary};

/// Translating is most of the cost, and rarer words than these are seldom translated right.
const TRANSLATED_WORDS: usize = 30_000;
const TRANSLATIONS: usize = 8;

pub(super) struct Language<'a> {
    pub text: &'a Documents,
    pub words: &'a Vocabulary,
    pub vectors: Operand<'a>,
    /// The row of each of the text's different tokens that is a word of the model.
    pub rows: Vec<Option<u32>>,
    /// How often the text has each row.
    pub counts: Vec<u32>,
    /// How often it has it inside a sentence in lower case, and with a capital.
    pub cases: Vec<[u64; 2]>,
    pub translations: Lists,
}

impl<'a> Language<'a> {
    pub fn new(model: &'a Alignment, side: Side, text: &'a Documents, context: &Context) -> Result<Self> {
        let words = model.space(side).words();
        let (mut counts, mut cases) = (vec![0u32; words.len()], vec![[0; 2]; words.len()]);
        let mut rows = Vec::with_capacity(text.terms().len());
        for term in text.terms() {
            let row = words.find(&term.spelled).filter(|_| term.role == Role::Word);
            if let Some(row) = row {
                counts[row] = counts[row].saturating_add(term.count.try_into().unwrap_or(u32::MAX));
                cases[row] = [0, 1].map(|case| cases[row][case] + term.cases[case]);
            }
            rows.push(row.map(|row| row as u32));
        }
        let asked: Vec<usize> =
            (0..words.len()).filter(|&row| counts[row] > 0).take(TRANSLATED_WORDS).collect();
        let translations = translate(&model.translator(side), &asked, TRANSLATIONS, |_| true, context)?;
        Ok(Self { text, words, vectors: model.operand(side, context)?, rows, counts, cases, translations })
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    pub fn word(&self, row: u32) -> &'a BStr {
        self.words.get(row as usize).unwrap_or_default()
    }

    pub fn best(&self, row: u32) -> Option<Match> {
        self.translations[row as usize].first().copied()
    }

    /// The cosine of two words, over the usual one of their nearest words in the other language.
    pub fn nearness(&self, [a, b]: [u32; 2]) -> f32 {
        let [a, b] = [a, b].map(|row| row as usize);
        let usual = 2.0 * self.vectors.penalty(a).min(self.vectors.penalty(b));
        self.vectors.similarity(a, &self.vectors, b) / usual.max(0.1)
    }
}
