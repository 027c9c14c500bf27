//! Choosing the stages that pay for the texts at hand.

use super::assemble::{Mapping, Parts, has_words, parallel_text};
use super::rounds::Rounds;
use super::stages::Stages;
use super::tally::Tally;
use super::texts::Material;
use super::{LearnOptions, Pairs, verdict};
use crate::align::seeds;
use crate::corpus::Documents;
use crate::error::ensure;
use crate::sentences::{self, ParallelText, WordAligner};
use crate::{Alignment, Context, Error, Lexicon, Rating, Result, Side, Space, Verdict};

/// Less text than this gives no vectors worth training.
const LEAST_WORDS: u64 = 20_000;
/// Vectors from less text than this seldom align alone, so translated sentences are looked for first.
const LITTLE_TEXT: u64 = 400_000;
/// Where this share of a little text is translated, its links say all that vectors could.
const WHOLLY_TRANSLATED: f32 = 0.8;

pub(super) struct Job<'a> {
    pub material: &'a Material<'a>,
    pub options: &'a LearnOptions<'a>,
}

pub(super) struct Learned {
    pub model: Alignment,
    pub pairs: Pairs,
}

/// The links of a parallel text, and the verdict on it.
pub(super) type Judged<'a> = (Tally<'a>, Verdict);

impl<'a> Job<'a> {
    pub fn texts(&self) -> [&'a Documents; 2] {
        self.material.documents.each_ref()
    }

    pub fn run(&self, stages: &Stages, context: &Context) -> Result<Learned> {
        let Material { parallel, pairs, has_documents, vectors, .. } = self.material;
        let words = self.texts().map(|text| text.summary().words);
        let lacks_text = |&side: &usize| vectors[side].is_none() && words[side] < LEAST_WORDS;
        let (short_side, given) = ((0..2).find(lacks_text), vectors[0].as_ref().zip(vectors[1].as_ref()));
        let has_vectors = vectors.iter().any(Option::is_some);
        let mut judged = None;
        if !parallel.is_empty() || !has_vectors && !has_documents.contains(&true) {
            if let Some(side) = (0..2).find(|&side| !has_words(parallel, side)) {
                return Err(Error::Invalid(format!(
                    "the {} text has too few different words to learn from",
                    Side::ALL[side]
                )));
            }
            let (tally, verdict) = self.judge(parallel, true, context)?;
            let is_all = !has_documents.contains(&true) && (given.is_some() || !has_vectors);
            if verdict.rating == Rating::Failed && !self.options.keep_failed {
                return Err(Error::failed(verdict));
            }
            if is_all || verdict.rating == Rating::Failed {
                let model = self.of_links(&tally, given.map(Into::into), verdict, context)?;
                return Ok(Learned { model, pairs: pairs.clone() });
            }
            judged = Some((tally, verdict));
        }
        let too_short = |side: usize| {
            format!(
                "the {} text has {} words, too few for vectors; give {LEAST_WORDS} at the very least and better a million",
                Side::ALL[side],
                words[side]
            )
        };
        if let Some(side) = short_side {
            ensure!(!has_vectors, "{}, or vectors for both languages", too_short(side));
        }
        let is_little = (0..2).any(|side| vectors[side].is_none() && words[side] < LITTLE_TEXT);
        let early = is_little.then(|| self.find_pairs(None, context)).transpose()?;
        if let Some(pairs) = early.as_ref().filter(|_| !has_vectors) {
            let is_whole = self.paired_shares(pairs).iter().all(|&share| share >= WHOLLY_TRANSLATED);
            let are_enough = !self.material.pairs.is_empty() || verdict::can_judge(pairs.len());
            if (is_whole || short_side.is_some() && are_enough)
                && let Some(model) = self.link_pairs(pairs, judged.take(), None, context)?
            {
                return Ok(Learned { model, pairs: pairs.clone() });
            }
        }
        match short_side {
            Some(side) => Err(Error::failed(verdict::unrelated(&too_short(side)))),
            None => Rounds::new(self, stages, context)?.run(early, judged, context),
        }
    }

    /// The parallel text that was given, and the sentences of the documents that translate each other.
    pub fn find_pairs(&self, model: Option<&Alignment>, context: &Context) -> Result<Pairs> {
        let given = &self.material.pairs;
        if self.material.has_documents.contains(&false) {
            return Ok(given.clone());
        }
        let found = sentences::find_pairs(self.texts(), model, context)?.into_iter();
        let is_new = |pair: &[std::ops::Range<usize>; 2]| {
            given.first().is_none_or(|first| (0..2).all(|side| pair[side].end <= first[side].start))
        };
        Ok(found.filter(is_new).chain(given.iter().cloned()).collect())
    }

    /// The share of each text that some pairs hold, leaving repeated sentences aside.
    pub fn paired_shares(&self, pairs: &Pairs) -> [f32; 2] {
        [0, 1].map(|side| {
            let text = self.texts()[side];
            let length =
                |sentence: usize| if text.is_repeat(sentence) { 0 } else { text.tokens(sentence).len() };
            let paired: usize = pairs.iter().flat_map(|pair| pair[side].clone()).map(length).sum();
            paired as f32 / (0..text.len()).map(length).sum::<usize>().max(1) as f32
        })
    }

    /// The user's dictionary, unless the vectors hold none of its pairs. A short text may well not.
    pub fn usable_dictionary(&self, spaces: [&Space; 2]) -> Option<Lexicon> {
        self.options.dictionary.clone().filter(|known| known.meets(spaces.map(Space::words)))
    }

    /// Links a text, and judges whether it is parallel. The lines of one that `is_given` must be in step.
    fn judge<'t>(&self, text: &'t ParallelText, is_given: bool, context: &Context) -> Result<Judged<'t>> {
        let aligner = self
            .options
            .dictionary
            .iter()
            .fold(WordAligner::new(), |aligner, known| aligner.with_dictionary(known));
        let mut tally = Tally::new(&text.bitext.terms)?;
        let count = |block: Vec<_>| tally.add_all(&block);
        let mut evidence = match is_given {
            true => aligner.run(text, |block| block, count, context)?,
            false => aligner.link(text, |block| block, count, context)?,
        };
        if tally.repeated_share() > verdict::TOLERATED_REPEATS {
            evidence = aligner.sample_evidence(text, false, context)?;
        }
        let verdict =
            verdict::judge(&evidence, tally.copied_share(), &aligner.sample_evidence(text, true, context)?);
        Ok((tally, verdict))
    }

    /// The model that the links of some pairs give, unless they have too few words. `given` is what is known of the
    /// given parallel text. With `vectors` and the verdict on them alone, the links map them, but only if there
    /// are enough that pass for translations.
    pub fn link_pairs(
        &self,
        pairs: &Pairs,
        given: Option<Judged>,
        vectors: Option<([&Space; 2], &Verdict)>,
        context: &Context,
    ) -> Result<Option<Alignment>> {
        let text;
        let (tally, mut linked) = match given.filter(|_| *pairs == self.material.pairs) {
            Some(judged) => judged,
            None => {
                text = parallel_text(self.texts(), pairs, context)?;
                if !(0..2).all(|side| has_words(&text, side)) {
                    return Ok(None);
                }
                self.judge(&text, false, context)?
            }
        };
        let Some((vectors, alone)) = vectors else {
            return self.of_links(&tally, None, linked, context).map(Some);
        };
        if !verdict::can_judge(tally.different_pairs()) || linked.rating == Rating::Failed {
            return Ok(None);
        }
        // Pairs that were chosen for explaining each other nearly always pass, so only their number tells.
        if self.material.pairs.is_empty() && pairs.len() < verdict::MANY_PAIRS {
            linked.rating = linked.rating.min(Rating::Doubtful);
        }
        self.of_links(&tally, Some(vectors), verdict::either(linked, alone), context).map(Some)
    }

    fn of_links(
        &self,
        tally: &Tally,
        vectors: Option<[&Space; 2]>,
        verdict: Verdict,
        context: &Context,
    ) -> Result<Alignment> {
        let mapping = vectors.map(|vectors| self.map(vectors, tally, context)).transpose()?;
        let trust = if mapping.is_some() { 1.0 } else { verdict::trust(tally.different_pairs()) };
        let (texts, mapping) = (self.texts(), mapping.as_ref());
        Parts {
            texts,
            has_documents: self.material.has_documents.contains(&true),
            tally,
            mapping,
            guesses: None,
            verdict,
            start: "parallel text",
            trust,
        }
        .assemble(self.options, context)
    }

    /// Aligns two sets of vectors, from the surest links and the user's pairs.
    fn map<'s>(&self, vectors: [&'s Space<'s>; 2], tally: &Tally, context: &Context) -> Result<Mapping<'s>> {
        let words = vectors.map(Space::words);
        let mut pairs = seeds::of(&tally.surest_pairs(), words);
        ensure!(
            !pairs.is_empty(),
            "no pair of linked words has vectors; check that the vectors are for the text's languages, in the same order"
        );
        pairs.extend(self.options.dictionary.iter().flat_map(|known| seeds::of(known, words)));
        Mapping::from_seeds(vectors, pairs, context)
    }
}
