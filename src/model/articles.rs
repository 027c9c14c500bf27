//! Putting entries together from what the translator answers, so that the user's pairs hold in them too.

use std::cmp::Reverse;

use bstr::{BStr, ByteSlice};

use super::Translator;
use super::article::{Article, Equivalent, Example, Form, GlossaryOptions, GlossaryOrder, WordKind};
use super::glossary::{KNOWN, Ruling};
use super::kinds::{FUNCTION_WORD, function_score, function_scores};
use super::translations::merged;
use crate::error::ensure;
use crate::text::spelling::is_alphabetic;
use crate::{Answer, Context, Match, Result, ScoredWord};

/// The entries made at once, which bounds the memory of a search.
const BATCH: usize = 1 << 13;
/// The known translations that an export lists when no number is asked for.
pub(crate) const MOST_KNOWN: usize = 24;
/// The forms of a headword whose translations are pooled, and the least share of its uses that each must have.
const POOLED_FORMS: usize = 4;
const POOLED_SHARE: f32 = 0.1;
/// The candidates of a form that are looked at for each translation, since several are forms of one headword.
const FORMS_PER_TRANSLATION: usize = 8;
/// Only the user's known pairs have a confidence of 1.
const SUREST: f32 = 0.999;

/// What an entry is made for.
struct Lemma<'w> {
    word: &'w BStr,
    /// Its item, if it has one.
    number: Option<usize>,
    /// The words whose translations count, with weights that sum to 1.
    pooled: Vec<(&'w BStr, f32)>,
}

impl<'a> Translator<'a> {
    /// The entry of each word or term, with its `k` best translations; `None` where there is no translation.
    ///
    /// An inflected form gives the entry of its headword, unless it has a known translation of its own. In a
    /// model that was not learned from text, each word is its own headword and there are no examples.
    pub fn entries(
        &self,
        words: &[impl AsRef<[u8]>],
        k: usize,
        context: &Context,
    ) -> Result<Vec<Option<Article>>> {
        let lemmas =
            words.iter().map(|word| self.lemma(word.as_ref().as_bstr())).collect::<Result<Vec<_>>>()?;
        self.articles(&lemmas, Some(k), context)
    }

    /// The entries of a glossary: one for each headword that passes the filters.
    pub fn glossary(&self, options: &GlossaryOptions, context: &Context) -> Result<Vec<Article>> {
        ensure!(options.k != Some(0), "an entry needs at least one translation");
        ensure!(
            (0.0..=1.0).contains(&options.min_confidence),
            "the least confidence must lie between 0 and 1"
        );
        let (words, mut articles) = (self.headwords(options)?, Vec::new());
        for (index, batch) in words.chunks(BATCH).enumerate() {
            context.report("translating", index * BATCH, words.len())?;
            let lemmas = batch.iter().map(|word| self.lemma(word)).collect::<Result<Vec<_>>>()?;
            let found = self.articles(&lemmas, options.k, context)?;
            articles.extend(found.into_iter().flatten().filter_map(|article| options.filter(article)));
        }
        Ok(options.arrange(articles))
    }

    /// The words and terms that may head an entry, as far as that can be told without translating them.
    fn headwords(&self, options: &GlossaryOptions) -> Result<Vec<&'a BStr>> {
        let (words, list) = (self.from().words(), self.wordlists().map(|[own, _]| own));
        let is_listed = |number: usize, word: &BStr| match list.and_then(|own| own.items.get(number)) {
            Some(item) => item.head as usize == number && item.is_listed != 0 && options.wants(item.kind()),
            None => word.split_str("-").any(is_alphabetic) || word.split_str("_").any(is_alphabetic),
        };
        let is_first = |&(row, word): &(usize, &BStr)| words.find_exact(word) == Some(row);
        let own = words.iter().enumerate().filter(is_first);
        let mut heads: Vec<&BStr> = own
            .filter(|&(row, word)| is_listed(row, word) || self.is_vouched_for(word))
            .map(|(_, word)| word)
            .collect();
        let terms = list.into_iter().flat_map(|own| own.terms.iter().zip(own.rows()..));
        let terms = terms.filter(|&(term, number)| is_listed(number, term) && !self.is_vouched_for(term));
        heads.extend(terms.map(|(term, _)| term));
        heads.extend(self.further_words().filter(|word| self.is_vouched_for(word)));
        words.check_unchanged().map(|()| heads)
    }

    /// Whether the user gave a translation for just this word.
    fn is_vouched_for(&self, word: &[u8]) -> bool {
        self.rulings(word).first().is_some_and(|best| best.translation.score > 0.0)
    }

    fn lemma<'w>(&self, word: &'w BStr) -> Result<Lemma<'w>>
    where
        'a: 'w,
    {
        let number = self.item(word);
        let Some(([own, _], number)) = self.wordlists().zip(number) else {
            let word = number.map_or(Ok(word), |row| self.from().words().word(row))?;
            return Ok(Lemma { word, number, pooled: vec![(word, 1.0)] });
        };
        let head = if self.is_vouched_for(word) { number } else { own.item(number)?.head as usize };
        let is_typed = head >= own.rows() && self.is_vouched_for(word);
        let word = if is_typed { word } else { own.word(self.from(), head)? };
        let mut forms = self.forms_of(head);
        forms.retain(|&(form, _)| form < own.rows());
        let total: u64 = forms.iter().filter_map(|&(_, count)| count).sum();
        let mut pooled = Vec::new();
        for (place, (form, count)) in forms.into_iter().enumerate() {
            let (share, spelled) =
                (count.unwrap_or(0) as f32 / total.max(1) as f32, own.word(self.from(), form)?);
            if form == head {
                pooled.push((spelled, share.max(POOLED_SHARE) * 2.0));
            } else if place < POOLED_FORMS && share >= POOLED_SHARE && !self.is_vouched_for(spelled) {
                pooled.push((spelled, share));
            }
        }
        let weights: f32 = pooled.iter().map(|(_, weight)| weight).sum();
        pooled.iter_mut().for_each(|(_, weight)| *weight /= weights);
        Ok(Lemma { word, number: Some(head), pooled })
    }

    /// The forms of an item of the query's language with their counts, most frequent first.
    fn forms_of(&self, number: usize) -> Vec<(usize, Option<u64>)> {
        let Some([own, _]) = self.wordlists() else {
            return vec![(number, self.from().counts().and_then(|counts| counts.get(number).copied()))];
        };
        let is_head = own.items.get(number).is_some_and(|item| item.head as usize == number);
        let counted = |form: usize| Some((form, Some(u64::from(own.items.get(form)?.count))));
        let mut forms: Vec<_> =
            own.forms(number).take(if is_head { usize::MAX } else { 1 }).filter_map(counted).collect();
        forms.retain(|&(form, count)| form == number || count > Some(0));
        forms.sort_by_key(|&(form, count)| (Reverse(count), form));
        forms
    }

    /// A word of the query's language with the capitals that the text gives it, and its forms.
    fn describe(&self, word: &BStr, number: Option<usize>) -> Result<(String, Vec<Form>)> {
        let list = self.wordlists().map(|[own, _]| own);
        let write = |word: &BStr| {
            let part = |part: &[u8]| {
                let capitalised = list.and_then(|own| own.capitalised.get(own.capitalised.find(part)?));
                capitalised.unwrap_or(part.as_bstr()).to_string()
            };
            word.split_str(" ").map(part).collect::<Vec<_>>().join(" ")
        };
        let form = |(form, count): (usize, Option<u64>)| {
            let word =
                list.map_or_else(|| self.from().words().word(form), |own| own.word(self.from(), form))?;
            Ok(Form { word: write(word), count })
        };
        let forms = match number {
            Some(number) => self.forms_of(number).into_iter().map(form).collect::<Result<_>>()?,
            None => vec![Form { word: word.to_string(), count: None }],
        };
        let is_own = number.is_some_and(|number| number < self.from().len()) || !self.is_vouched_for(word);
        Ok((if is_own { write(word) } else { word.to_string() }, forms))
    }

    /// Without `k`, an entry has all its known translations, or else the best.
    fn articles(
        &self,
        lemmas: &[Lemma],
        k: Option<usize>,
        context: &Context,
    ) -> Result<Vec<Option<Article>>> {
        let asked: Vec<&BStr> =
            lemmas.iter().flat_map(|lemma| &lemma.pooled).map(|&(form, _)| form).collect();
        let wanted = k.unwrap_or(1);
        let depth = match self.wordlists() {
            Some(_) => wanted.saturating_mul(FORMS_PER_TRANSLATION).min(crate::rank::CANDIDATES).max(wanted),
            None => wanted,
        };
        let mut answers = &self.words(&asked, depth, context)?[..];
        let is_guessed = self.wordlists().is_none();
        let scores = [self.from(), self.to()]
            .map(|space| if is_guessed { function_scores(space) } else { Vec::new() });
        let mut articles = Vec::new();
        for lemma in lemmas {
            let own = answers.split_off(..lemma.pooled.len()).unwrap_or_default();
            let mut found = self.translations(lemma, own)?;
            found.truncate(k.unwrap_or(found.iter().filter(|found| self.is_known(found)).count().max(1)));
            let Some(best) = found.first() else {
                articles.push(None);
                continue;
            };
            let kind = match self.wordlists().zip(lemma.number) {
                Some(([own, _], number)) => own.item(number)?.kind(),
                None => guess_kind(lemma, best, &scores),
            };
            let (headword, forms) = self.describe(lemma.word, lemma.number)?;
            articles.push(Some(Article {
                headword,
                count: forms.iter().map(|form| form.count).sum(),
                forms,
                kind,
                translations: found
                    .iter()
                    .map(|found| self.equivalent(lemma, found))
                    .collect::<Result<_>>()?,
            }));
        }
        self.from().while_unchanged(|| Ok(articles))
    }

    /// The user's pairs as they stand, and the headwords that the forms translate as. Best first.
    fn translations(&self, lemma: &Lemma, answers: &[Answer<'a>]) -> Result<Vec<ScoredWord<'a>>> {
        let (mut found, mut ruled_heads) = (Vec::new(), Vec::new());
        let (lists, back) = (self.wordlists(), self.reversed());
        let head_of = |word: &ScoredWord| {
            let item = if word.row < self.to().len() { Some(word.row) } else { back.item(word.word) };
            item.map(|item| {
                lists.and_then(|[_, other]| other.items.get(item)).map_or(item as u32, |item| item.head)
            })
        };
        let rulings = self.obeyed(lemma.word);
        for &Ruling { translation: Match { row, score }, .. } in
            rulings.iter().filter(|ruling| ruling.translation.score > 0.0)
        {
            found.push(ScoredWord { word: self.numbered(row as usize)?, row: row as usize, score });
            ruled_heads.extend(found.last().and_then(head_of));
        }
        let mut pooled = Vec::new();
        for (&(_, weight), answer) in lemma.pooled.iter().zip(answers) {
            let first = pooled.len();
            for (head, score) in answer.results.iter().filter_map(|word| Some((head_of(word)?, word.score))) {
                if pooled[first..].iter().all(|earlier: &Match| earlier.row != head) {
                    pooled.push(Match { row: head, score: weight * score });
                }
            }
        }
        let mut pooled = merged(pooled);
        if let Some(([own, other], number)) = lists.zip(lemma.number) {
            let item = own.item(number)?;
            pooled.retain(|found| (found.row as usize) < other.rows());
            for found in &mut pooled {
                found.score *= other.item(found.row as usize)?.whole().min(item.whole());
            }
            pooled.extend(own.translations(number));
        }
        for head in pooled.into_iter().filter(|found| found.score > 0.0 && !ruled_heads.contains(&found.row))
        {
            let word = self.result(Match { score: head.score.min(SUREST), ..head })?;
            if rulings.iter().all(|ruling| ruling.translation.row as usize != word.row) {
                found.push(word);
            }
        }
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok(found)
    }

    fn equivalent(&self, lemma: &Lemma, found: &ScoredWord) -> Result<Equivalent> {
        let back = self.reversed();
        let number = if found.row < self.to().len() { Some(found.row) } else { back.item(found.word) };
        let (headword, forms) = back.describe(found.word, number)?;
        let (confidence, known) = (found.score, found.score >= KNOWN && self.is_known(found));
        let (pos, example) = (self.pos(lemma.word, found.word), self.example([lemma.number, number]));
        Ok(Equivalent { headword, confidence, known, pos, forms, example })
    }

    fn example(&self, items: [Option<usize>; 2]) -> Option<Example> {
        let lists = self.wordlists()?;
        let heads = [0, 1].map(|side| Some(lists[side].items.get(items[side]?)?.head as usize));
        let cited = heads[0].zip(heads[1]).and_then(|heads| lists[0].citation(heads.into()));
        let [source, target] = [0, 1].map(|side| {
            let alone = || Some(lists[side].items.get(heads[side]?)?.sentence);
            lists[side].sentence(cited.map(|sentences| sentences[side]).or_else(alone)?)
        });
        (source.is_some() || target.is_some()).then_some(Example {
            source,
            target,
            parallel: cited.is_some(),
        })
    }
}

/// What a word seems to be, where no text tells.
fn guess_kind(lemma: &Lemma, best: &ScoredWord, scores: &[Vec<f32>; 2]) -> WordKind {
    let starts =
        |is: fn(char) -> bool| [lemma.word, best.word].iter().any(|word| word.chars().next().is_some_and(is));
    let translation = Match { row: best.row as u32, score: best.score };
    let score = |row: usize| function_score([&scores[0], &scores[1]], row, Some(translation));
    if lemma.number.is_some_and(|row| score(row) > FUNCTION_WORD) {
        WordKind::Function
    } else if starts(char::is_uppercase) && !starts(char::is_lowercase) {
        WordKind::Name
    } else {
        WordKind::Word
    }
}

impl GlossaryOptions {
    fn wants(&self, kind: WordKind) -> bool {
        match kind {
            WordKind::Word => true,
            WordKind::Name => self.names,
            WordKind::Function => self.function_words,
        }
    }

    fn filter(&self, mut article: Article) -> Option<Article> {
        article.translations.retain(|translation| translation.confidence >= self.min_confidence);
        (article.translations.first()?.known || self.wants(article.kind)).then_some(article)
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
