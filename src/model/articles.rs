//! Putting entries together from what the translator answers.

use std::cmp::Reverse;

use bstr::{BStr, ByteSlice};

use super::Translator;
use super::article::{Article, Equivalent, Form, GlossaryOptions, GlossaryOrder, WordKind};
use crate::error::ensure;
use crate::text::spelling::{Spelling, is_alphabetic};
use crate::{Context, Result, Space};

/// The entries made at once, which bounds the memory of a search.
const BATCH: usize = 1 << 14;
/// The known translations that an entry lists when no number is asked for.
pub(crate) const MOST_KNOWN: usize = 24;
/// Short words among so many of the most frequent ones are function words.
const FUNCTION_WORDS: usize = 100;
const SHORT: usize = 4;

impl Translator<'_> {
    /// The entry of each word or term, with its `k` best translations; `None` where there is no translation.
    ///
    /// An inflected form gives the entry of its headword. In a model that was not learned from text, each
    /// word is its own headword and there are no examples.
    pub fn entries(
        &self,
        words: &[impl AsRef<[u8]>],
        k: usize,
        context: &Context,
    ) -> Result<Vec<Option<Article>>> {
        let form = |space: &Space, word: &BStr, row: Option<usize>| Form {
            word: word.to_string(),
            count: space.counts().zip(row).and_then(|(counts, row)| counts.get(row).copied()),
        };
        let answers = self.words(words, k, context)?;
        let articles = words.iter().zip(answers).map(|(word, answer)| {
            let row = self.from().words().find(word);
            let word = row.and_then(|row| self.from().words().get(row)).unwrap_or(word.as_ref().as_bstr());
            let (best, own) = (answer.results.first()?, form(self.from(), word, row));
            let translations = answer.results.iter().map(|found| Equivalent {
                headword: found.word.to_string(),
                confidence: found.score,
                known: self.is_known(found),
                forms: vec![form(self.to(), found.word, Some(found.row))],
                example: None,
            });
            Some(Article {
                headword: own.word.clone(),
                count: own.count,
                kind: kind_by_spelling(word, row, best.word),
                part_of_speech: None,
                translations: translations.collect(),
                forms: vec![own],
            })
        });
        self.from().while_unchanged(|| Ok(articles.collect()))
    }

    /// The entries of a glossary: one for each headword that passes the filters.
    pub fn glossary(&self, options: &GlossaryOptions, context: &Context) -> Result<Vec<Article>> {
        ensure!(options.k != Some(0), "an entry needs at least one translation");
        ensure!(
            (0.0..=1.0).contains(&options.min_confidence),
            "the least confidence must lie between 0 and 1"
        );
        let own = self.from().words();
        let is_first = |(row, word): &(usize, &BStr)| own.find_exact(word) == Some(*row);
        let listed = own.iter().enumerate().filter(is_first).map(|(_, word)| word);
        let has_letters = |word: &&BStr| word.to_str().is_ok_and(|word| !word.trim().is_empty());
        let words: Vec<&BStr> = listed.chain(self.further_words()).filter(has_letters).collect();
        let mut articles = Vec::new();
        for (index, batch) in words.chunks(BATCH).enumerate() {
            context.report("translating", index * BATCH, words.len())?;
            let found = self.entries(batch, options.k.unwrap_or(MOST_KNOWN), context)?;
            articles.extend(found.into_iter().flatten().filter_map(|article| options.filter(article)));
        }
        Ok(options.arrange(articles))
    }
}

impl GlossaryOptions {
    fn filter(&self, mut article: Article) -> Option<Article> {
        let known = article.translations.iter().filter(|translation| translation.known).count();
        article.translations.truncate(self.k.unwrap_or(known.max(1)));
        article.translations.retain(|translation| translation.confidence >= self.min_confidence);
        let is_wanted = match article.kind {
            WordKind::Word => {
                article.headword.split([' ', '-', '\'']).any(|part| is_alphabetic(part.as_bytes()))
            }
            WordKind::Name => self.names,
            WordKind::Function => self.function_words,
        };
        ((is_wanted || known > 0) && !article.translations.is_empty()).then_some(article)
    }

    /// Cuts and sorts entries that come in the order of the vocabulary.
    fn arrange(&self, articles: Vec<Article>) -> Vec<Article> {
        let mut articles: Vec<(usize, Article)> = articles.into_iter().enumerate().collect();
        articles.sort_by(|(_, a), (_, b)| b.confidence().total_cmp(&a.confidence()));
        articles.truncate(self.size.unwrap_or(usize::MAX));
        match self.order {
            GlossaryOrder::Confidence => {}
            GlossaryOrder::Frequency => {
                articles.sort_by_key(|(place, article)| (Reverse(article.count), *place))
            }
            GlossaryOrder::Alphabet => {
                articles.sort_by_cached_key(|(_, article)| collation_key(&article.headword))
            }
        }
        articles.into_iter().map(|(_, article)| article).collect()
    }
}

/// Latin letters sort without their accents, and other scripts in Unicode's order.
pub(crate) fn collation_key(word: &str) -> (String, String) {
    let mut key = String::new();
    for letter in word.chars().flat_map(char::to_lowercase) {
        match letter {
            '\u{200c}' | '\u{200d}' => {}
            ..'\u{370}' | '\u{1e00}'..'\u{1f00}' => key.push_str(any_ascii::any_ascii_char(letter)),
            _ => key.push(letter),
        }
    }
    (key, word.into())
}

/// What a word seems to be, where there is no text to tell.
fn kind_by_spelling(word: &BStr, row: Option<usize>, translation: &BStr) -> WordKind {
    let is_lower = |word: &BStr| word.chars().next().is_some_and(char::is_lowercase);
    let is_upper = |word: &BStr| word.chars().next().is_some_and(char::is_uppercase);
    if row.is_some_and(|row| row < FUNCTION_WORDS) && Spelling::of(word).roman.len() <= SHORT {
        WordKind::Function
    } else if !is_lower(word) && !is_lower(translation) && (is_upper(word) || is_upper(translation)) {
        WordKind::Name
    } else {
        WordKind::Word
    }
}
