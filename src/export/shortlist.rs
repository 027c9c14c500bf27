//! The target tokens that a sentence's translation may need, without a file in between.

use bstr::ByteSlice;

use super::sentencepiece::SPACE;
use super::tokens::Tokens;
use super::toolkits::{END_OF_SENTENCE, always_allowed, shortlists};
use super::{ExportFormat, ExportOptions, TokenFiles};
use crate::error::ensure;
use crate::model::translations::Lists;
use crate::names::Reserved;
use crate::{Alignment, Context, Result, Selection, Vocabulary};

/// How a [`Shortlist`] is made: as a vocabulary map is exported.
#[derive(Clone, Debug, Default)]
pub struct ShortlistOptions {
    /// The direction and the pairs to keep; 50 translations a word unless it says otherwise.
    pub selection: Selection,
    /// The MT model's tokens in the language that it reads and in the one that it writes.
    pub tokens: [TokenFiles; 2],
    /// How many of the most frequent target words are allowed in every sentence.
    pub always: Option<usize>,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// Gives each sentence the tokens that a decoder needs to consider. A token's number is its place in the
/// MT model's vocabulary or, without one, the word's row.
pub struct Shortlist {
    tokens: [Tokens; 2],
    table: Lists,
    always: Vec<u32>,
}

impl Shortlist {
    /// Works out the translations of every token, once.
    pub fn new(alignment: &Alignment, options: &ShortlistOptions, context: &Context) -> Result<Self> {
        let (format, always) = (ExportFormat::Vmap, options.always.unwrap_or(ExportOptions::DEFAULT_ALWAYS));
        let selection =
            Selection { k: options.selection.k.or(Some(format.default_k())), ..options.selection.clone() };
        ExportOptions { format, tokens: options.tokens.clone(), ..Default::default() }.check()?;
        alignment.warn_if_failed(context);
        let translator = alignment.translator(selection.from);
        let mut tokens = Tokens::open_both(&options.tokens, &translator, context)?;
        let table = shortlists(alignment, &selection, &mut tokens, context)?;
        // A toolkit that reads a table adds these itself.
        let special = [END_OF_SENTENCE, b"<unk>"].into_iter().filter_map(|name| tokens[1].find(name));
        let frequent = always_allowed(&tokens[1], always, translator.to().len());
        let always = frequent.iter().map(|found| found.row).chain(special).collect();
        Ok(Self { tokens, table, always })
    }

    /// The target tokens, by number.
    pub fn targets(&self) -> &Vocabulary {
        self.tokens[1].names()
    }

    /// The numbers of the target tokens for a sentence, in order. It is plain text, or its pieces with
    /// spaces between them.
    pub fn of_text(&self, sentence: impl AsRef<[u8]>) -> Result<Vec<u32>> {
        let sentence = sentence.as_ref();
        let is_split = sentence.contains_str(SPACE);
        let tokens: Vec<u32> = sentence
            .fields_with(char::is_whitespace)
            .flat_map(|word| self.tokens[0].read(word, is_split))
            .collect();
        self.of_ids(&tokens)
    }

    /// The same for a sentence that is given as the numbers of its tokens.
    pub fn of_ids(&self, tokens: &[u32]) -> Result<Vec<u32>> {
        let mut allowed = vec![false; self.targets().len()];
        for &token in tokens {
            let count = self.table.len();
            ensure!((token as usize) < count, "there is no source token {token} among {count}");
            self.table[token as usize].iter().for_each(|found| allowed[found.row as usize] = true);
        }
        self.always.iter().for_each(|&row| allowed[row as usize] = true);
        self.targets().check_unchanged()?;
        Ok((0..).zip(allowed).filter_map(|(row, is_allowed)| is_allowed.then_some(row)).collect())
    }
}
