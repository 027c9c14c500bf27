//! What every method ends with: map all words, measure hubness, weigh the evidence, and judge.

use super::pairs::{self, Pair};
use super::working::both;
use super::{AlignOptions, Problem, seeds, verdict};
use crate::model::{Alignment, BLANK, Glossary, Half, Rating, Report, Verdict, index_candidates};
use crate::rank::{self, Contexts, Lesson, LinkCounts, Parameters, Ranker, Traits, Whole};
use crate::similarity::csls::{self, HUBNESS_WORDS, Shortlists};
use crate::similarity::{self, Index, Operand, Precision};
use crate::transform::Transform;
use crate::{Context, Result, Space};

/// Two more than CSLS needs, since the estimates may misorder the last places.
const WIDTH: usize = csls::NEIGHBORHOOD + 2;
/// The candidates per word among which the cheap evidence guesses.
const GUESSES: usize = 8;

/// Both spaces in one coordinate system, with the frequent words' candidates.
pub(crate) struct Mapped<'a> {
    problem: &'a Problem<'a>,
    transforms: [Transform; 2],
    spaces: [Space<'static>; 2],
    shortlists: Shortlists,
    traits: [Vec<Traits>; 2],
    text: Option<FromText<'a>>,
}

/// What a text says of the rows of two spaces.
#[derive(Clone, Copy)]
pub(crate) struct FromText<'a> {
    pub links: &'a LinkCounts,
    pub contexts: Option<&'a Contexts>,
    /// The share of its confidence that the model keeps.
    pub trust: f32,
}

impl<'a> Mapped<'a> {
    pub fn new(problem: &'a Problem<'a>, transforms: [Transform; 2], context: &Context) -> Result<Self> {
        context.report("mapping", 0, 0)?;
        let spaces = both(|side| problem.transformed(side, &transforms[side], context))?;
        context.report("measuring hubness", 0, 0)?;
        let frequent = both(|side| Ok(spaces[side].operand(context)?.unit().top(HUBNESS_WORDS)))?;
        let mut shortlists = Shortlists::new(frequent, WIDTH, None, context)?;
        shortlists.rescore(frequent, context)?;
        let spelling = !problem.options.structure_only;
        let traits = both(|side| Traits::of_top(spaces[side].words(), HUBNESS_WORDS, spelling, context))?;
        Ok(Self { problem, transforms, spaces, shortlists, traits, text: None })
    }

    pub fn judge(&self, context: &Context) -> Result<Verdict> {
        context.report("judging", 0, 0)?;
        verdict::judge(self.problem, &self.shortlists, &self.traits, context)
    }

    /// Fits the ranker, and adds the user's pairs. `held_out` are those of them that the problem's seeds lack.
    pub fn into_alignment(self, report: Report, held_out: &[Pair], context: &Context) -> Result<Alignment> {
        let Problem { spaces: originals, options, seeds, .. } = self.problem;
        let vectors = both(|side| Ok(self.spaces[side].operand(context)?.unit()))?;
        let rare = both(|side| {
            let frequent = vectors[1 - side].top(HUBNESS_WORDS);
            measure_rare(vectors[side], frequent, &self.shortlists.penalties[1 - side], context)
        })?;
        let penalties = [0, 1].map(|side| {
            let measured = self.shortlists.penalties[side].iter().chain(&rare[side].penalties);
            let is_blank = originals[side].vectors().iter().map(|row| row.iter().all(|&value| value == 0.0));
            measured
                .zip(is_blank)
                .map(|(&penalty, is_blank)| if is_blank { BLANK } else { penalty })
                .collect::<Vec<_>>()
        });

        context.report("weighing the evidence", 0, 0)?;
        let known: Vec<[usize; 2]> = seeds.iter().map(|pair| [pair.row(0), pair.row(1)]).collect();
        let (shortlists, traits, words) =
            (&self.shortlists, &self.traits, self.spaces.each_ref().map(Space::words));
        let rare_rivalries = rare.each_ref().map(|rare| &rare.rivalries[..]);
        let lesson = Lesson { shortlists, traits, known: &known, rare_rivalries, whole: None };
        let cheap = Ranker::fit(&lesson, Parameters::for_learning(), context)?;
        let whole = Whole {
            words: Some(words).filter(|_| !options.structure_only),
            vectors: [0, 1].map(|side| vectors[side].penalized(&penalties[side])),
            guesses: &both(|side| cheap.guess(&lesson, side, GUESSES, context))?,
            links: self.text.map(|text| text.links),
            contexts: self.text.and_then(|text| text.contexts),
        };
        let has_failed = report.verdict.rating == Rating::Failed;
        let measured = report.verdict.evidence.iter().map(|evidence| (evidence.name.clone(), evidence.value));
        let mut parameters = match self.text {
            None => Parameters::for_vectors(),
            Some(FromText { contexts: None, .. }) => Parameters::for_links(),
            Some(_) => Parameters::for_documents(),
        };
        parameters.ceiling *= self.text.map_or(1.0, |text| text.trust);
        let parameters = parameters.measured(measured.map(bounded), has_failed);
        let ranker = cheap.extended(&Lesson { whole: Some(whole), ..lesson }, parameters, context)?;

        let glossaries = options.dictionary.as_ref().map(|pairs| Glossary::of(pairs, words)).transpose()?;
        let given = seeds.iter().chain(held_out).filter(|_| options.dictionary.is_some());
        let indexes = both(|side| index_candidates([whole.vectors[1 - side], whole.vectors[side]], context))?;
        let halves = [0, 1].map(|side| Half {
            space: self.spaces[side].clone(),
            transform: self.transforms[side].clone(),
            penalties: penalties[side].clone().into(),
            index: indexes[side].clone(),
            glossary: glossaries.as_ref().map(|glossaries| glossaries[side].clone()),
            seeded: given.clone().map(|pair| pair.rows[side]).collect::<Vec<_>>().into(),
            table: None,
            subwords: originals[side].subwords().cloned(),
        });
        let mut alignment = Alignment::new(halves, ranker, report);
        if !has_failed {
            if !held_out.is_empty() {
                alignment.recalibrate(&pairs::entries(held_out), context)?;
            }
            alignment.state_expectation(context)?;
        }
        Ok(alignment)
    }
}

/// Finishes a model that was learned from text. Its spaces need no further mapping.
pub(crate) fn from_text(
    spaces: [&Space; 2],
    text: FromText,
    options: &AlignOptions,
    start: &str,
    verdict: Verdict,
    context: &Context,
) -> Result<Alignment> {
    // A short text may well hold none of the user's pairs. They are kept all the same.
    let has_seeds = options.dictionary.as_ref().is_some_and(|known| known.meets(spaces.map(Space::words)));
    let seeds = if has_seeds { seeds::locate(spaces, options, context)? } else { Vec::new() };
    let problem = Problem { spaces, options, seeds, opening: None };
    let report = Report {
        method: if text.contexts.is_some() { "documents" } else { "links" }.into(),
        steps: Default::default(),
        seed: options.seed,
        self_learning: true,
        structure_only: false,
        fix_target: false,
        seed_pairs: problem.seeds.len(),
        start: start.into(),
        curve: Vec::new(),
        text: None,
        entries: None,
        verdict,
    };
    let unchanged = spaces.map(|space| Transform::identity(space.dimension()));
    Mapped { text: Some(text), ..Mapped::new(&problem, unchanged, context)? }.into_alignment(
        report,
        &[],
        context,
    )
}

/// Keeps a measurement within the range that confidence was fitted on.
fn bounded((name, value): (String, f32)) -> (String, f32) {
    (name, if value.is_finite() { value.clamp(0.0, 1.0) } else { 0.0 })
}

#[derive(Default)]
struct Rare {
    penalties: Vec<f32>,
    rivalries: Vec<f32>,
}

/// Measures the words beyond the frequent ones against the other language's frequent words.
fn measure_rare(
    words: Operand,
    foreign: Operand,
    foreign_penalties: &[f32],
    context: &Context,
) -> Result<Rare> {
    const BLOCK: usize = 1 << 16;
    /// An index pays for itself from about this many words on. What it misses hardly moves a mean of ten.
    const WORTH_AN_INDEX: usize = 20_000;
    const RECALL: f32 = 0.7;
    let words = words.slice(HUBNESS_WORDS..words.rows());
    let is_large = words.rows().min(foreign.rows()) >= WORTH_AN_INDEX;
    let index = is_large.then(|| Index::for_queries([words, foreign], WIDTH, context)).transpose()?;
    let mut rare = Rare::default();
    for first in (0..words.rows()).step_by(BLOCK) {
        context.report("measuring rare words", first, words.rows())?;
        let block = words.slice(first..first + BLOCK);
        let mut lists = match &index {
            Some(index) => index.search([block, foreign], WIDTH, RECALL, Precision::Estimated, context)?,
            None => similarity::nearest(block, foreign, WIDTH, Precision::Estimated, context)?,
        };
        let penalties = csls::penalties_from(&lists, csls::NEIGHBORHOOD);
        lists.revise(context, |_, found| found.score - foreign_penalties[found.row as usize])?;
        rare.rivalries
            .extend(lists.iter().zip(&penalties).map(|(list, &penalty)| rank::rivalry(list, penalty)));
        rare.penalties.extend(penalties);
    }
    Ok(rare)
}
