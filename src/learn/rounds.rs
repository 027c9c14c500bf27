//! The loop: train, align, find translated sentences, link their words, and train again with what is known.

use serde::{Deserialize, Serialize};

use super::assemble::{Mapping, Parts, least_count, parallel_text};
use super::guesses::Guesses;
use super::job::Judged;
use super::stages::Stages;
use super::tally::Tally;
use super::{Job, Learned, Pairs, verdict};
use crate::align::{self, mapping::procrustes, pairs::Pair, working::both};
use crate::corpus::{Bridge, Course, TrainOptions, Trained, train_together};
use crate::sentences::WordAligner;
use crate::{AlignOptions, Alignment, Context, Rating, Result, Side, Space, Verdict};

/// Less text than this adds nothing to vectors that were given.
const TELLING_WORDS: u64 = 1_000;
/// The times that both languages are trained together, each with what the last model found.
const ROUNDS: usize = 2;
/// That training starts from finished vectors, so its learning rate is this share of the usual one.
const JOINT_RATE: f32 = 0.8;

/// What one round hands to the next.
#[derive(Serialize, Deserialize)]
struct Findings {
    guesses: Guesses,
    pairs: Pairs,
    /// It rests on the first vectors. Those that were trained together would agree whatever they had been told.
    verdict: Verdict,
    start: String,
}

/// How long to train. Much text needs few passes.
struct Effort {
    alone: usize,
    together: usize,
}

impl Effort {
    fn of(words: u64) -> Self {
        let epochs = |at_a_million: f64| (at_a_million * (1e6 / words as f64).sqrt()).round() as usize;
        Self { alone: epochs(8.5).clamp(2, 12), together: epochs(6.5).clamp(2, 6) }
    }
}

pub(super) struct Rounds<'a> {
    job: &'a Job<'a>,
    stages: &'a Stages,
    /// Absent for a language whose vectors were given.
    courses: [Option<Course<'a>>; 2],
    effort: Effort,
}

impl<'a> Rounds<'a> {
    pub fn new(job: &'a Job<'a>, stages: &'a Stages, context: &Context) -> Result<Self> {
        let mut courses = [None, None];
        for side in (0..2).filter(|&side| job.material.vectors[side].is_none()) {
            let text = job.texts()[side];
            let options = TrainOptions { min_count: least_count(text), ..TrainOptions::default() };
            courses[side] = Some(Course::new(text, &options, context)?);
        }
        // A wrong dictionary is refused before the training.
        let given = job.material.vectors.each_ref().map(|space| space.as_ref().map(Space::words));
        let vocabularies = [0, 1].map(|side| courses[side].as_ref().map(Course::words).or(given[side]));
        if let (Some(known), [Some(source), Some(target)]) = (&job.options.dictionary, vocabularies)
            && known.meets([source, target])
        {
            known.locate([source, target])?;
        }
        let words = courses.iter().flatten().map(Course::length).sum::<u64>()
            / courses.iter().flatten().count().max(1) as u64;
        Ok(Self { job, stages, courses, effort: Effort::of(words.max(1)) })
    }

    fn training(&self, epochs: usize) -> TrainOptions {
        TrainOptions { epochs, seed: self.job.options.seed, ..TrainOptions::default() }
    }

    /// `early` are the pairs that are known without vectors, if they have been looked for. `given` is what is known of
    /// the given parallel text.
    pub fn run(&self, early: Option<Pairs>, given: Option<Judged>, context: &Context) -> Result<Learned> {
        self.stages.announce(context);
        let courses = self.courses[0].as_ref().zip(self.courses[1].as_ref()).map(Into::into);
        let kept = |round| Some((round, self.kept_findings(round - 1)?, self.kept_round(round, context)?));
        if let Some(courses) = courses
            && let Some((round, findings, trained)) = (1..=ROUNDS).rev().find_map(kept)
        {
            return self.go_on(round, courses, trained, findings, context);
        }
        let trained = both(|side| self.alone(side, context))?;
        let spaces = [0, 1].map(|side| {
            let own = trained[side].as_ref().map(|trained| &trained.space);
            own.or(self.job.material.vectors[side].as_ref()).expect("a language without vectors is trained")
        });
        let findings = match self.kept_findings(0) {
            Some(findings) => findings,
            None => {
                let (first, pairs) = self.first_model(spaces, early, given, context)?;
                let has_texts = self.job.texts().iter().all(|text| text.summary().words >= TELLING_WORDS);
                if !has_texts || first.verdict().rating == Rating::Failed {
                    return Ok(Learned { model: first, pairs });
                }
                let report = first.report();
                let (guesses, verdict) =
                    (Guesses::of(&first, self.job.texts(), context)?, report.verdict.clone());
                let findings = Findings { guesses, pairs, verdict, start: report.start.clone() };
                let mapping = Mapping::of(&first, spaces);
                drop(first);
                self.advance(0, &mapping, findings, context)?
            }
        };
        let Some(courses) = courses else { return self.finish(spaces, findings, context) };
        let [Some(source), Some(target)] = trained else { unreachable!("every course is trained") };
        let trained = self.together(1, courses, [source, target], &findings, context)?;
        self.go_on(1, courses, trained, findings, context)
    }

    /// The rounds after the one that is `done`, which made the `trained` vectors with the `findings`.
    fn go_on(
        &self,
        done: usize,
        courses: [&Course; 2],
        mut trained: [Trained; 2],
        mut findings: Findings,
        context: &Context,
    ) -> Result<Learned> {
        for round in done..ROUNDS {
            findings = match self.kept_findings(round) {
                Some(findings) => findings,
                None => {
                    self.advance(round, &self.map(spaces(&trained), &findings, context)?, findings, context)?
                }
            };
            trained = self.together(round + 1, courses, trained, &findings, context)?;
        }
        self.finish(spaces(&trained), findings, context)
    }

    fn finish(&self, spaces: [&Space; 2], findings: Findings, context: &Context) -> Result<Learned> {
        let model = self.model(&self.map(spaces, &findings, context)?, &findings, context)?;
        Ok(Learned { model, pairs: findings.pairs })
    }

    fn kept_findings(&self, round: usize) -> Option<Findings> {
        self.stages.value(&format!("findings-{round}"))
    }

    fn kept_round(&self, round: usize, context: &Context) -> Option<[Trained; 2]> {
        Some([self.kept(0, round, context)?, self.kept(1, round, context)?])
    }

    fn kept(&self, side: usize, round: usize, context: &Context) -> Option<Trained> {
        let [space, outputs] = stage_names(side, round);
        Some(Trained {
            space: self.stages.space(&space, context)?,
            outputs: self.stages.space(&outputs, context)?,
        })
    }

    fn keep(&self, side: usize, round: usize, trained: &Trained, context: &Context) -> Result<()> {
        let [space, outputs] = stage_names(side, round);
        self.stages.keep_space(&outputs, &trained.outputs, context)?;
        self.stages.keep_space(&space, &trained.space, context)
    }

    fn alone(&self, side: usize, context: &Context) -> Result<Option<Trained>> {
        let Some(course) = &self.courses[side] else { return Ok(None) };
        if let Some(trained) = self.kept(side, 0, context) {
            return Ok(Some(trained));
        }
        let stage = ["training the source", "training the target"][side];
        let trained = course.train(&self.training(self.effort.alone), stage, context)?;
        self.keep(side, 0, &trained, context)?;
        Ok(Some(trained))
    }

    /// Aligns the vectors and finds pairs with them. Where they are too weak to start, the pairs come first.
    fn first_model(
        &self,
        spaces: [&Space; 2],
        early: Option<Pairs>,
        given: Option<Judged>,
        context: &Context,
    ) -> Result<(Alignment, Pairs)> {
        let job = self.job;
        let settings = AlignOptions {
            dictionary: job.usable_dictionary(spaces),
            encoder: job.options.encoder.clone(),
            seed: job.options.seed,
            keep_failed: true,
            ..AlignOptions::default()
        };
        let mut model = align::align(spaces[0], spaces[1], &settings, context)?;
        let pairs = match early {
            Some(pairs) => pairs,
            None if model.verdict().rating == Rating::Failed => job.find_pairs(None, context)?,
            None => job.material.pairs.clone(),
        };
        if let Some(linked) = job.link_pairs(&pairs, given, Some((spaces, model.verdict())), context)? {
            model = linked;
        }
        let pairs = match model.verdict().rating {
            Rating::Failed => job.material.pairs.clone(),
            _ => job.find_pairs(Some(&model), context)?,
        };
        Ok((model, pairs))
    }

    fn seeds(&self, spaces: [&Space; 2], findings: &Findings) -> Vec<Pair> {
        findings.guesses.seeds(spaces, self.job.texts())
    }

    fn map<'s>(
        &self,
        spaces: [&'s Space<'s>; 2],
        findings: &Findings,
        context: &Context,
    ) -> Result<Mapping<'s>> {
        Mapping::from_seeds(spaces, self.seeds(spaces, findings), context)
    }

    /// The model of a mapping, with the links and the contexts that the findings give.
    fn model(&self, mapping: &Mapping, findings: &Findings, context: &Context) -> Result<Alignment> {
        let texts = self.job.texts();
        let text = parallel_text(texts, &findings.pairs, context)?;
        let mut tally = Tally::new(&text.bitext.terms)?;
        if !text.is_empty() {
            let hints = findings.guesses.lexicon(texts);
            let aligner = WordAligner::new().with_guesses(&hints);
            aligner.link(&text, |block| block, |block| tally.add_all(&block), context)?;
        }
        let verdict = verdict::with_pairs(
            &findings.verdict,
            self.job.paired_shares(&findings.pairs),
            findings.pairs.len(),
            tally.copied_share(),
        );
        let (mapping, guesses) = (Some(mapping), Some(&findings.guesses));
        Parts {
            texts,
            has_documents: true,
            tally: &tally,
            mapping,
            guesses,
            verdict,
            start: &findings.start,
            trust: 1.0,
        }
        .assemble(self.job.options, context)
    }

    /// Makes a model, and finds with it what the next round needs.
    fn advance(
        &self,
        round: usize,
        mapping: &Mapping,
        findings: Findings,
        context: &Context,
    ) -> Result<Findings> {
        let model = self.model(mapping, &findings, context)?;
        let guesses = Guesses::of(&model, self.job.texts(), context)?;
        // The search learns from its own first pairs, so only new vectors make it find more.
        let pairs = if round == 0 { findings.pairs } else { self.job.find_pairs(Some(&model), context)? };
        let findings = Findings { guesses, pairs, ..findings };
        self.stages.keep_value(&format!("findings-{round}"), &findings)?;
        Ok(findings)
    }

    fn together(
        &self,
        round: usize,
        courses: [&Course; 2],
        trained: [Trained; 2],
        findings: &Findings,
        context: &Context,
    ) -> Result<[Trained; 2]> {
        let spaces = spaces(&trained);
        let rotation = procrustes(spaces.map(Space::vectors), &self.seeds(spaces, findings), context)?;
        let rotation = crate::algebra::narrow(rotation.as_ref())?;
        let shares = [0, 1].map(|side| findings.guesses.shares(side));
        let bridge = Bridge {
            translations: [&shares[0], &shares[1]],
            pairs: &findings.pairs,
            rotation: rotation.view(),
        };
        let mut options = self.training(self.effort.together);
        options.learning_rate *= JOINT_RATE;
        let trained = train_together(courses, trained, &bridge, &options, context)?;
        (0..2).try_for_each(|side| self.keep(side, round, &trained[side], context))?;
        Ok(trained)
    }
}

fn spaces(trained: &[Trained; 2]) -> [&Space<'_>; 2] {
    trained.each_ref().map(|trained| &trained.space)
}

/// Those of a language's vectors after a round, and of its output weights. Round 0 trains it alone.
fn stage_names(side: usize, round: usize) -> [String; 2] {
    ["", "-outputs"].map(|part| format!("{}-{round}{part}", Side::ALL[side]))
}
