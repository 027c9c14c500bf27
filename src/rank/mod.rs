//! Ranking CSLS candidates again by everything else that is known about them.
//!
//! A candidate's score is a log-odds: its similarity, how strongly other words claim it, its
//! frequency, its spelling, its ending, and the support of its inflected forms. The constants say
//! how far each kind of evidence is trusted; what counts as evidence is fitted per alignment.

mod confidence;
mod fit;
mod word;

use std::borrow::Borrow;

pub(crate) use confidence::to_confidences;
use word::{FEATURES, FREQUENCY_FEATURES};
pub(crate) use word::{Traits, log_rank};

use crate::similarity::csls::Shortlists;
use crate::similarity::{Match, Ranking};
use crate::store::{Buffer, Store, StoreWriter};
use crate::{Context, Result};

/// The CSLS candidates that are ranked again.
pub(crate) const CANDIDATES: usize = 24;

/// Log-odds per unit of penalised cosine.
pub(crate) const SHARPNESS: f32 = 28.0;
/// How much of the strongest claims on a candidate is held against it, and how softly they are pooled.
const RIVALRY: f32 = 7.3;
const RIVALRY_TEMPERATURE: f32 = 0.045;
/// Among synonyms and inflections, people choose the frequent one.
const COMMONNESS: f32 = 0.6;
/// Past this row the candidates are mostly variants and compounds, which crowd out the plain word.
const LONG_TAIL: usize = 30_000;
const LONG_TAIL_COMMONNESS: f32 = 1.0;
/// The forms that the user's dictionary lists are the kind that the user wants.
const LISTED: f32 = 0.25;
const FREQUENCY_TRUST: f32 = 0.25;
const SPELLING_TRUST: f32 = 1.1;
const COPY_DISCOUNT: f32 = 2.0;
const RARE_COPY_DISCOUNT: f32 = 3.0;
const ENDING_TRUST: f32 = 0.55;
/// The support that a form gets from others with its stem, and a base form from those that extend it.
const STEM_SUPPORT: f32 = 0.35;
const BASE_SUPPORT: f32 = 1.0;

/// The fitted evidence for one direction of translation.
#[derive(Clone)]
pub(crate) struct Reranker {
    weights: [f32; FEATURES],
    endings: Buffer<'static, f32>,
    /// What each candidate gains or loses whatever the query.
    priors: Buffer<'static, f32>,
}

/// How strongly foreign words claim a word whose list this is: a soft maximum of their CSLS scores.
pub(crate) fn rivalry(list: &[Match], own_penalty: f32) -> f32 {
    let claims: f32 =
        list.iter().map(|found| ((found.score - list[0].score) / RIVALRY_TEMPERATURE).exp()).sum();
    list[0].score - own_penalty + RIVALRY_TEMPERATURE * claims.ln()
}

impl Reranker {
    /// Fits the direction from side `from`. `seeds` are known pairs as (source, target) rows, and
    /// `rare` holds the rivalry of the candidates beyond the shortlists.
    pub fn fit(
        shortlists: &Shortlists,
        traits: &[Vec<Traits>; 2],
        seeds: &[[usize; 2]],
        from: usize,
        rare: &[f32],
    ) -> Result<Self> {
        let to = 1 - from;
        let (lists, returns) = (&shortlists.lists[from], &shortlists.lists[to]);
        let mutual: Vec<[usize; 2]> = lists.mutual(returns).collect();

        let mut weights = fit::feature_weights(&mutual, lists, &traits[from], &traits[to])?;
        for (feature, weight) in weights.iter_mut().enumerate() {
            *weight *= if feature < FREQUENCY_FEATURES { FREQUENCY_TRUST } else { SPELLING_TRUST };
        }
        // Corpora quote each other's words, and such copies crowd the confident pairs, so the fit overrates them.
        weights[FEATURES - 2] -= COPY_DISCOUNT;
        weights[FEATURES - 1] -= RARE_COPY_DISCOUNT;
        let known = seeds.iter().map(|pair| [pair[from], pair[to]]);
        let listed = known.filter(|&[word, other]| {
            word < lists.len() && lists.of(word).iter().any(|found| found.row as usize == other)
        });
        let pairs = mutual.iter().copied().chain(listed);
        let endings = fit::ending_odds(
            ending_cells(returns.len() + rare.len()),
            pairs,
            lists,
            [&traits[from], &traits[to]],
        );

        let rivalries =
            returns.iter().zip(&shortlists.penalties[to]).map(|(list, &penalty)| rivalry(list, penalty));
        let prior = |(row, rivalry): (usize, f32)| {
            let tail = (log_rank(row) - log_rank(LONG_TAIL)).max(0.0);
            -RIVALRY * rivalry - COMMONNESS * log_rank(row) - LONG_TAIL_COMMONNESS * tail
        };
        let mut priors: Vec<f32> = rivalries.chain(rare.iter().copied()).enumerate().map(prior).collect();
        let mut listings: Vec<usize> = seeds.iter().map(|pair| pair[to]).collect();
        listings.sort_unstable();
        for same in listings.chunk_by(|a, b| a == b) {
            priors
                .get_mut(same[0])
                .into_iter()
                .for_each(|prior| *prior += LISTED * (same.len() as f32).ln_1p());
        }
        Ok(Self { weights, endings: endings.into(), priors: priors.into() })
    }

    /// Turns scores of cosine less the candidate's penalty into log-odds, and sorts by them.
    /// `matches` come best first, and `candidates` has their traits; `query` is `None` for a bare vector.
    pub fn rank(&self, query: Option<&Traits>, matches: &mut [Match], candidates: &[impl Borrow<Traits>]) {
        let mut shares = [0.0; CANDIDATES];
        let shares = &mut shares[..matches.len()];
        shares.iter_mut().zip(&*matches).for_each(|(share, found)| *share = 0.65 * SHARPNESS * found.score);
        softmax(shares);
        let query = query.map(|query| (query, query.spelling.comparator()));
        for (position, found) in matches.iter_mut().enumerate() {
            let candidate: &Traits = candidates[position].borrow();
            let (mut family, mut extensions) = (0.0, 0.0);
            for (relative, (other, share)) in candidates.iter().map(Borrow::borrow).zip(&*shares).enumerate()
            {
                if relative != position && candidate.shares_stem(other) {
                    family += share;
                    extensions += if candidate.is_base_of(other) { *share } else { 0.0 };
                }
            }
            found.score = SHARPNESS * found.score
                + self.priors[found.row as usize]
                + STEM_SUPPORT * (family / (shares[position] + 0.01)).ln_1p()
                + BASE_SUPPORT * extensions;
            if let Some((query, comparator)) = &query {
                found.score += weigh(&self.weights, &query.features(comparator, candidate));
                found.score += query
                    .ending_cells(candidate, self.endings.len())
                    .iter()
                    .map(|&cell| ENDING_TRUST * self.endings[cell])
                    .sum::<f32>();
            }
        }
        Match::sort(matches);
    }

    /// Ranks the first `width` candidates of every list. Scores compare across words.
    pub fn rank_all(
        &self,
        shortlists: &Shortlists,
        traits: &[Vec<Traits>; 2],
        from: usize,
        width: usize,
        context: &Context,
    ) -> Result<Ranking> {
        let lists = &shortlists.lists[from];
        let mut ranked = Ranking::zeros(lists.len(), width.min(lists.width()))?;
        ranked.update(context, |word, matches| {
            matches.copy_from_slice(&lists.of(word)[..matches.len()]);
            let candidates: Vec<&Traits> =
                matches.iter().map(|found| &traits[1 - from][found.row as usize]).collect();
            self.rank(Some(&traits[from][word]), matches, &candidates);
            matches.iter_mut().for_each(|found| found.score -= SHARPNESS * shortlists.penalties[from][word]);
        })?;
        Ok(ranked)
    }

    pub fn write<'s>(&'s self, store: &mut StoreWriter<'s>, prefix: &str) {
        store.add(format!("{prefix}.weights"), &self.weights);
        store.add(format!("{prefix}.endings"), &self.endings);
        store.add(format!("{prefix}.priors"), &self.priors);
    }

    pub fn read(store: &Store, prefix: &str, candidates: usize) -> Result<Self> {
        Ok(Self {
            weights: store.table(&format!("{prefix}.weights"), 1, 1)?[0],
            endings: store.table(&format!("{prefix}.endings"), 1, ending_cells(candidates))?,
            priors: store.table(&format!("{prefix}.priors"), candidates, 1)?,
        })
    }
}

/// The size of the hash table of word endings.
fn ending_cells(candidates: usize) -> usize {
    (4 * candidates).next_power_of_two().min(1 << 16)
}

fn weigh(weights: &[f32; FEATURES], features: &[f32; FEATURES]) -> f32 {
    weights.iter().zip(features).map(|(weight, value)| weight * value).sum()
}

/// Turns log-odds into shares that sum to 1.
pub(crate) fn softmax(values: &mut [f32]) {
    let top = values.iter().fold(f32::MIN, |top, &value| top.max(value));
    values.iter_mut().for_each(|value| *value = (*value - top).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}
