//! Testing an alignment on pairs that its fit did not see: look-alikes, and part of the dictionary.

use std::collections::HashSet;

use crate::align::Problem;
use crate::align::coarse::{self, Coarse, project_both};
use crate::align::pairs::{self, Pair};
use crate::align::starts::lookalikes;
use crate::rank::Traits;
use crate::similarity::csls::{self, Shortlists};
use crate::similarity::{self, Operand, Precision, Ranking, Searchable};
use crate::text::spelling::Spelling;
use crate::{Context, Result};

/// The most words that a measurement averages over.
pub(super) const SAMPLE: usize = 1_250;

/// A number of successes out of a number of trials.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    pub hits: usize,
    pub trials: usize,
}

impl FromIterator<bool> for Tally {
    fn from_iter<I: IntoIterator<Item = bool>>(outcomes: I) -> Self {
        let count =
            |tally: Self, hit: bool| Self { hits: tally.hits + usize::from(hit), trials: tally.trials + 1 };
        outcomes.into_iter().fold(Self { hits: 0, trials: 0 }, count)
    }
}

impl Tally {
    pub fn share(self) -> f32 {
        self.hits as f32 / self.trials.max(1) as f32
    }

    /// The share of hits, less one standard error, so that a few lucky ones prove nothing.
    fn cautious_share(self) -> f32 {
        (self.hits as f32 - (self.hits as f32).sqrt()) / self.trials.max(1) as f32
    }
}

/// How many held-out words have a candidate that sounds like them.
pub(crate) struct Lookalikes {
    pub found: Tally,
    /// The hits to expect by chance.
    pub chance: f32,
    /// The sure excess over chance, relative to the close look-alikes that the vocabularies offer.
    pub excess: f32,
}

pub(crate) fn lookalikes_found(
    shortlists: &Shortlists,
    traits: &[Vec<Traits>; 2],
    seeds: &[Pair],
) -> Lookalikes {
    const SHUFFLES: usize = 4;
    /// Names draw names even in a failed alignment, which shuffled lists do not show.
    const CLUSTERING: f32 = 1.5;
    const STANDARD_ERRORS: f32 = 2.0;
    let lists = &shortlists.lists[0];
    let seeded: HashSet<usize> = seeds.iter().map(|pair| pair.row(0)).collect();
    let unseen = |word: &Spelling| lookalikes::is_held_out(word) && lookalikes::is_telling(word);
    let words: Vec<usize> = (0..lists.len())
        .filter(|word| unseen(&traits[0][*word].spelling) && !seeded.contains(word))
        .collect();
    let tally = |shift: usize| -> Tally {
        let has_lookalike = |&word: &usize| {
            let candidates = lists.of((word + shift) % lists.len());
            lookalikes::among(&traits[0][word].spelling, candidates, &traits[1]).is_some()
        };
        words.iter().map(has_lookalike).collect()
    };
    let found = tally(0);
    let shuffled: usize = (1..=SHUFFLES).map(|shuffle| tally(1 + 37 * shuffle).hits).sum();
    let (hits, chance) = (found.hits as f32, CLUSTERING * shuffled as f32 / SHUFFLES as f32);

    let listed = |pair: &Pair| (0..2).all(|side| pair.row(side) < shortlists.lists[side].len());
    let close = |pair: &&Pair| pair.weight > 0.25 && listed(pair) && !seeded.contains(&pair.row(0));
    let key = |word: &Spelling| if unseen(word) { word.skeleton.clone() } else { Vec::new() };
    let offered = lookalikes::find(traits, key).iter().filter(close).count().max(words.len() / 20).max(1);
    Lookalikes {
        found,
        chance,
        excess: (hits - chance - STANDARD_ERRORS * (hits + chance).sqrt()) / offered as f32,
    }
}

/// How many frequent words are translated by a long word that is spelt nearly the same. `None` if
/// there are so few such pairs that they could be coincidences.
pub(super) fn cognates_found(
    problem: &Problem,
    shortlists: &Shortlists,
    traits: &[Vec<Traits>; 2],
) -> Option<Tally> {
    const FEWEST_LETTERS: usize = 6;
    const FEWEST_PAIRS: usize = 30;
    let frequent = traits.each_ref().map(|traits| traits[..traits.len().min(coarse::WORDS)].to_vec());
    // A word that both languages hold may be a quotation, which lies far from its translation.
    let is_native = |side: usize, row: usize| {
        let word = problem.spaces[side].words().get(row);
        word.is_some_and(|word| problem.spaces[1 - side].words().find_exact(word).is_none())
    };
    let are_cognates = |pair: &Pair| {
        let [a, b] = [0, 1].map(|side| &traits[side][pair.row(side)].spelling);
        a.roman.len().min(b.roman.len()) >= FEWEST_LETTERS
            && lookalikes::is_telling(a)
            && a.comparator().letters(b) >= 0.8
            && (0..2).all(|side| is_native(side, pair.row(side)))
    };
    let is_found =
        |pair: Pair| lookalikes::leading(shortlists.lists[0].of(pair.row(0))).any(|row| row == pair.row(1));
    let pairs = lookalikes::find(&frequent, |word| word.skeleton.clone());
    let found: Tally = pairs.into_iter().filter(are_cognates).map(is_found).collect();
    (found.trials >= FEWEST_PAIRS).then_some(found)
}

/// How many of the dictionary's words are translated as it says by a rotation that is fitted to the
/// alignment's other pairs. The alignment itself may have learnt them by heart.
pub(super) fn dictionary_confirmed(
    coarse: &Coarse,
    seeds: &[Pair],
    shortlists: &Shortlists,
    context: &Context,
) -> Result<Tally> {
    const PLACES: usize = 5;
    let seeded: HashSet<usize> = seeds.iter().map(|pair| pair.row(0)).collect();
    let is_other =
        |pair: &Pair| pair.row(0).max(pair.row(1)) < coarse::WORDS && !seeded.contains(&pair.row(0));
    let others: Vec<Pair> = pairs::mutual(&shortlists.lists).filter(is_other).collect();
    let [sources, targets] =
        project_both(coarse.vectors(), &coarse.rotation(&others, context)?, usize::MAX, context)?;
    let entries = sample(&pairs::by_word(seeds, 0).collect::<Vec<_>>());
    let words = sources.operand().matrix().gather(entries.iter().map(|gold| gold[0].row(0)))?;
    let words = Searchable::new(words, context)?;
    let found =
        similarity::nearest(words.operand(), targets.operand(), PLACES, Precision::Estimated, context)?;
    let is_listed = |gold: &[Pair], row: u32| gold.iter().any(|pair| pair.rows[1] == row);
    Ok(entries
        .iter()
        .zip(found.iter())
        .map(|(gold, best)| best.iter().any(|one| is_listed(gold, one.row)))
        .collect())
}

/// The trial of a rotation that is fitted to most of the dictionary.
pub(super) struct DictionarySupport {
    /// How it translates the rest of the dictionary.
    pub held_out: Tally,
    /// How often the alignment agrees with it on other words.
    pub agreed: Tally,
}

impl DictionarySupport {
    /// Both must hold for the dictionary to vouch for the alignment.
    pub fn value(&self) -> f32 {
        self.held_out.cautious_share().min(self.agreed.cautious_share())
    }
}

pub(super) fn dictionary_support(
    coarse: &Coarse,
    seeds: &[Pair],
    lists: &Ranking,
    context: &Context,
) -> Result<DictionarySupport> {
    /// A target's hubness comes from this many neighbours among a sample of the sources.
    const NEIGHBORS: usize = 2;
    let (fitted, held_out) = pairs::hold_out(seeds);
    let [sources, targets] =
        project_both(coarse.vectors(), &coarse.rotation(&fitted, context)?, usize::MAX, context)?;
    let pick =
        |words: &[usize]| Searchable::new(sources.operand().matrix().gather(words.iter().copied())?, context);
    let nearest = |queries: Operand, rows: Operand, k: usize| {
        similarity::nearest(queries, rows, k, Precision::Estimated, context)
    };

    let seen: HashSet<usize> = fitted.iter().map(|pair| pair.row(0)).collect();
    let frequent: Vec<usize> = (0..lists.len().min(coarse::WORDS)).collect();
    let penalties = csls::penalties_from(
        &nearest(targets.operand(), pick(&sample(&frequent))?.operand(), NEIGHBORS)?,
        NEIGHBORS,
    );
    let translate =
        |words: &[usize]| nearest(pick(words)?.operand(), targets.operand().penalized(&penalties), 1);

    let entries = sample(&pairs::by_word(&held_out, 0).collect::<Vec<_>>());
    let found = translate(&entries.iter().map(|gold| gold[0].row(0)).collect::<Vec<_>>())?;
    let translated = entries
        .iter()
        .zip(found.iter())
        .map(|(gold, best)| gold.iter().any(|pair| pair.rows[1] == best[0].row))
        .collect();

    let others = sample(&frequent.into_iter().filter(|word| !seen.contains(word)).collect::<Vec<_>>());
    let found = translate(&others)?;
    let agreed = others.iter().zip(found.iter()).map(|(&word, best)| lists.of(word)[0].row == best[0].row);
    Ok(DictionarySupport { held_out: translated, agreed: agreed.collect() })
}

pub(super) fn sample<T: Copy>(items: &[T]) -> Vec<T> {
    items.iter().copied().step_by(items.len().div_ceil(SAMPLE).max(1)).collect()
}
