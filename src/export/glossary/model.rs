//! The glossary of a model, or of two that share a language.

use std::collections::HashSet;

use bstr::{BStr, ByteSlice};

use super::{Entry, Glossary, Translation, kind_name};
use crate::formats::{BETWEEN_FORMS, Detail, Details};
use crate::model::articles::MOST_KNOWN;
use crate::model::selection::BATCH;
use crate::{
    Alignment, Answer, Article, Context, Equivalent, ExportFormat, ExportOptions, Form, GlossaryOptions,
    GlossaryOrder, Pivot, Result, Selection, Side, Translator, WordKind,
};

/// What translates, in one direction.
#[derive(Clone, Copy)]
enum Way<'a> {
    Direct(Translator<'a>),
    Through(Pivot<'a>),
}

impl<'a> Way<'a> {
    fn new(alignment: &'a Alignment, second: Option<&'a Alignment>, from: Side) -> Result<Self> {
        let Some(second) = second else { return Ok(Self::Direct(alignment.translator(from))) };
        let pivot = Pivot::new(alignment, second)?;
        Ok(Self::Through(if from == Side::Source { pivot } else { pivot.reversed() }))
    }

    fn first_step(&self) -> Translator<'a> {
        match self {
            Self::Direct(translator) => *translator,
            Self::Through(pivot) => pivot.first_step(),
        }
    }

    fn entries(&self, words: &[&BStr], k: usize, context: &Context) -> Result<Vec<Option<Article>>> {
        match self {
            Self::Direct(translator) => translator.entries(words, k, context),
            Self::Through(pivot) => pivot.entries(words, k, context),
        }
    }

    fn words(&self, words: &[&BStr], k: usize, context: &Context) -> Result<Vec<Answer<'a>>> {
        match self {
            Self::Direct(translator) => translator.words(words, k, context),
            Self::Through(pivot) => pivot.words(words, k, context),
        }
    }

    /// The entries of some words: with `forms` one for each, and else one for each of their headwords.
    fn translate(
        &self,
        words: &[&BStr],
        k: usize,
        forms: bool,
        context: &Context,
    ) -> Result<Vec<Option<Entry>>> {
        let mut entries = Vec::new();
        for batch in words.chunks(BATCH) {
            context.report("translating", entries.len(), words.len())?;
            if !forms {
                entries
                    .extend(self.entries(batch, k, context)?.into_iter().map(|article| article.map(entry)));
                continue;
            }
            let (answers, articles) =
                (self.words(batch, k, context)?, self.first_step().entries(batch, 1, context)?);
            for ((word, answer), article) in batch.iter().zip(answers).zip(articles) {
                let mut details = Details::default();
                details[Detail::Kind] = article.map_or("", |article| kind_name(article.kind)).into();
                let translations = answer.results.iter().map(|found| {
                    if let Self::Direct(translator) = self {
                        details[Detail::Pos] = translator.pos(word, found.word).name().into();
                    }
                    Translation {
                        word: found.word.to_string(),
                        confidence: found.score,
                        details: details.clone(),
                    }
                });
                entries.push(Some(Entry {
                    word: word.to_string(),
                    place: 0,
                    translations: translations.collect(),
                }));
            }
        }
        Ok(entries)
    }
}

impl Glossary {
    pub fn of_model(
        alignment: &Alignment,
        format: ExportFormat,
        options: &ExportOptions,
        context: &Context,
    ) -> Result<Self> {
        let (selection, second) = (&options.selection, options.through.as_ref());
        let [way, back] =
            [selection.from, selection.from.other()].map(|from| Way::new(alignment, second, from));
        let (way, back) = (way?, back?);
        let (is_lexicon, from) = (format == ExportFormat::Lexicon, way.first_step());
        let forms = options.forms.unwrap_or(is_lexicon);
        // A word that the user asks for is wanted, whatever it is.
        let [names, function_words] = [options.names, options.function_words]
            .map(|given| given.unwrap_or(is_lexicon || selection.words.is_some()));
        let is_whole = !forms && selection.words.is_none() && selection.top.is_none();
        let Selection { k, min_confidence, .. } = *selection;
        let (entries, is_sorted) = match way {
            Way::Direct(translator) if is_whole => {
                let wanted =
                    GlossaryOptions { k, min_confidence, names, function_words, ..Default::default() };
                (translator.glossary(&wanted, context)?.into_iter().map(entry).collect(), true)
            }
            _ => {
                let wanted = GlossaryOptions {
                    names,
                    function_words,
                    order: GlossaryOrder::Frequency,
                    ..Default::default()
                };
                let articles = if is_whole { from.glossary(&wanted, context)? } else { Vec::new() };
                let words = match is_whole {
                    true => articles.iter().map(|article| article.headword.as_bytes().as_bstr()).collect(),
                    false => selection.asked_words(&from, context)?,
                };
                // No pair through a shared language is known.
                let depth = k.unwrap_or(if second.is_some() { 1 } else { MOST_KNOWN });
                let found = way.translate(&words, depth, forms, context)?;
                let (mut entries, mut seen) = (Vec::new(), HashSet::new());
                for mut entry in found.into_iter().flatten() {
                    let known = entry.translations.iter().filter(|found| found.is_known()).count();
                    entry.translations.truncate(k.unwrap_or(known.max(1)));
                    let is_wanted = known > 0 || entry.is_among(names, function_words);
                    entries.extend((is_wanted && seen.insert(entry.word.clone())).then_some(entry));
                }
                (entries, false)
            }
        };
        let ratings = [Some(alignment), second].into_iter().flatten().map(|model| model.verdict().rating);
        let mut glossary = Self {
            entries,
            languages: [way, back].map(|way| way.first_step().from().language().map(String::from)),
            about: format!("Induced by palama; verdict: {}.", ratings.min().unwrap_or_default()),
            order: if is_lexicon { GlossaryOrder::Frequency } else { GlossaryOrder::Confidence },
            is_detailed: false,
        };
        for entry in &mut glossary.entries {
            entry.place = from.from().words().find(&entry.word).unwrap_or(usize::MAX);
        }
        if selection.mutual {
            glossary.keep_mutual(back, forms, context)?;
        }
        if !is_sorted || selection.mutual {
            glossary.sort_by_confidence();
        }
        Ok(glossary)
    }

    /// Keeps known pairs, and those whose target has the source as its best translation by `back`.
    fn keep_mutual(&mut self, back: Way, forms: bool, context: &Context) -> Result<()> {
        let targets: Vec<&BStr> = self.pairs().map(|(_, found)| found.word.as_bytes().as_bstr()).collect();
        let mut returns = back.translate(&targets, 1, forms, context)?.into_iter();
        for entry in &mut self.entries {
            entry.translations.retain(|found| {
                let best = returns.next().flatten().and_then(|entry| entry.translations.into_iter().next());
                let fold = |word: &str| crate::text::fold(word.as_bytes()).into_owned();
                found.is_known() || best.is_some_and(|best| fold(&best.word) == fold(&entry.word))
            });
        }
        Ok(())
    }
}

impl Entry {
    /// Whether it is an ordinary word, or of a kind that is wanted.
    pub(super) fn is_among(&self, names: bool, function_words: bool) -> bool {
        let is = |kind| self.detail(Detail::Kind).eq_ignore_ascii_case(kind_name(kind));
        (names || !is(WordKind::Name)) && (function_words || !is(WordKind::Function))
    }
}

fn entry(article: Article) -> Entry {
    let mut common = Details::default();
    common[Detail::Kind] = kind_name(article.kind).into();
    common[Detail::Forms(0)] = other_forms(&article.forms, &article.headword);
    common[Detail::Count(0)] = article.count.map(|count| count.to_string()).unwrap_or_default();
    let translation = |found: Equivalent| {
        let mut details = common.clone();
        details[Detail::Pos] = found.pos.name().into();
        details[Detail::Forms(1)] = other_forms(&found.forms, &found.headword);
        let count = found.forms.iter().filter_map(|form| form.count).reduce(u64::saturating_add);
        details[Detail::Count(1)] = count.map(|count| count.to_string()).unwrap_or_default();
        if let Some(example) = found.example {
            if example.source.is_some() && example.target.is_some() {
                details[Detail::Parallel] = if example.parallel { "yes" } else { "no" }.into();
            }
            for (side, sentence) in [example.source, example.target].into_iter().enumerate() {
                details[Detail::Example(side)] = sentence.unwrap_or_default();
            }
        }
        Translation { word: found.headword, confidence: found.confidence, details }
    };
    Entry {
        word: article.headword,
        place: 0,
        translations: article.translations.into_iter().map(translation).collect(),
    }
}

fn other_forms(forms: &[Form], headword: &str) -> String {
    forms
        .iter()
        .map(|form| &*form.word)
        .filter(|&word| word != headword)
        .collect::<Vec<_>>()
        .join(BETWEEN_FORMS)
}
