//! Pairs of words that sound alike once romanised: names, loan words and numerals.

use std::collections::{BTreeMap, HashMap};

use xxhash_rust::xxh3::xxh3_64;

use crate::algebra::{Eigen, Matrix, MatrixView, cross, dot, multiply, narrow};
use crate::align::coarse::project;
use crate::align::mapping::cross_moment;
use crate::align::pairs::Pair;
use crate::align::working::both;
use crate::rank::{Traits, log_rank};
use crate::similarity::Match;
use crate::text::spelling::Spelling;
use crate::transform::{Step, Transform};
use crate::{Context, Result};

/// The fewest consonants that make a match worth anything.
const SHORTEST: usize = 3;
/// The words per skeleton that are compared, which bounds the work when many share one.
const MAX_BUCKET: usize = 16;
/// One family of words in this many is held out.
const HELD_OUT_ONE_IN: u64 = 6;
/// A look-alike is found if it is among this many candidates, and has over this share of the word's consonants.
const LEADING: usize = 5;
const MIN_SHARED_CONSONANTS: f32 = 0.7;
/// What a pair's closeness loses for each unit between its words' log ranks, and the least that it counts for.
const RANK_PENALTY: f32 = 0.1;
const MIN_CLOSENESS: f32 = 0.05;
/// The consonants that give a match its full weight.
const CONVINCING: usize = 6;

/// The first consonants, which the inflections of a word share.
fn family(spelling: &Spelling) -> &[u8] {
    &spelling.skeleton[..SHORTEST.min(spelling.skeleton.len())]
}

/// A skeleton without the contrasts that many scripts cannot write: voicing, and l against r.
pub(crate) fn loosened(skeleton: &[u8]) -> Vec<u8> {
    let merged = |letter: &u8| match letter {
        b'b' => b'p',
        b'd' => b't',
        b'g' => b'k',
        b'j' => b's',
        b'l' => b'r',
        other => *other,
    };
    skeleton.iter().map(merged).collect()
}

/// Whether a word's spelling is kept from learning, so that the verdict has unseen pairs to test.
pub(crate) fn is_held_out(spelling: &Spelling) -> bool {
    spelling.skeleton.len() >= SHORTEST
        && xxh3_64(&loosened(family(spelling))).is_multiple_of(HELD_OUT_ONE_IN)
}

/// Whether finding a word's look-alike proves anything. Numerals crowd together in both languages.
pub(crate) fn is_telling(spelling: &Spelling) -> bool {
    spelling.skeleton.len() >= SHORTEST && !spelling.roman.iter().any(u8::is_ascii_digit)
}

/// The first of the leading candidates that starts with the word's consonants and shares most of the others.
pub(crate) fn among(word: &Spelling, candidates: &[Match], traits: &[Traits]) -> Option<usize> {
    leading(candidates).find(|&row| {
        let other = &traits[row].spelling;
        family(word) == family(other) && word.comparator().similarities(other)[1] > MIN_SHARED_CONSONANTS
    })
}

/// The rows of the candidates that count as found.
pub(crate) fn leading(candidates: &[Match]) -> impl Iterator<Item = usize> {
    candidates.iter().take(LEADING).map(|found| found.row as usize)
}

/// Pairs words that have one `key`, a form of their skeleton, and are each other's closest in spelling and
/// frequency. Most pairs may be wrong; long and close matches weigh more.
pub(crate) fn find(traits: &[Vec<Traits>; 2], key: impl Fn(&Spelling) -> Vec<u8>) -> Vec<Pair> {
    let mut buckets = HashMap::<Vec<u8>, [Vec<usize>; 2]>::new();
    for (side, traits) in traits.iter().enumerate() {
        for (row, Traits { spelling, .. }) in traits.iter().enumerate() {
            let key = key(spelling);
            if key.len() >= SHORTEST {
                let rows = &mut buckets.entry(key).or_default()[side];
                rows.extend((rows.len() < MAX_BUCKET).then_some(row));
            }
        }
    }
    let mut pairs: Vec<Pair> = Vec::new();
    for (skeleton, [sources, targets]) in buckets.iter().filter(|(_, rows)| !rows[1].is_empty()) {
        let mut scored = Vec::new();
        for &source in sources {
            let comparator = traits[0][source].spelling.comparator();
            scored.extend(targets.iter().map(|&target| {
                let letters = comparator.similarities(&traits[1][target].spelling)[0];
                (
                    letters - RANK_PENALTY * (log_rank(source) - log_rank(target)).abs(),
                    Pair::new(source, target),
                )
            }));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let steps = |consonants: usize| (consonants.min(CONVINCING) + 1 - SHORTEST) as f32;
        let first = pairs.len();
        for (closeness, pair) in scored {
            if pairs[first..].iter().all(|taken| (0..2).all(|side| taken.rows[side] != pair.rows[side])) {
                pairs.push(Pair {
                    weight: closeness.max(MIN_CLOSENESS) * steps(skeleton.len()) / steps(CONVINCING),
                    ..pair
                });
            }
        }
    }
    pairs.sort_by_key(|pair| pair.rows);
    pairs
}

/// Weighs noisy pairs by how well they agree with each other.
///
/// If two pairs are both right, their source words are about as similar as their target words. A
/// pair's support is therefore the weighted sum, over the others, of the product of both similarities.
pub(crate) fn corroborate(
    vectors: [MatrixView; 2],
    traits: &[Traits],
    pairs: &[Pair],
    context: &Context,
) -> Result<Vec<Pair>> {
    const DIMENSIONS: usize = 150;
    const ROUNDS: usize = 6;
    /// The support, in standard deviations, at which a pair keeps its first odds.
    const NEUTRAL: f32 = 2.0;
    const MAX_LOG_ODDS: f32 = 20.0;
    const MAX_KIN: usize = 4 * MAX_BUCKET;
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    // Centred and half whitened, so that merely being two names is no support.
    let sides = both(|side| {
        let rows = vectors[side].gather(pairs.iter().map(|pair| pair.row(side)))?;
        let rows = Transform::fit_and_apply(&[Step::Center, Step::Unit], rows.view(), context)?;
        let basis = Eigen::of(cross(rows.view(), rows.view(), context)?.as_ref())?.scaled_vectors(-0.25);
        project(rows.view(), &basis.subcols(0, DIMENSIONS.min(basis.ncols())).to_owned(), context)
    })?;
    let sides = sides.each_ref().map(Matrix::view);
    // The forms of one word agree with each other whether they are right or wrong.
    let mut families = BTreeMap::<&[u8], Vec<usize>>::new();
    let family_of = |at: usize| family(&traits[pairs[at].row(0)].spelling);
    (0..pairs.len()).for_each(|at| families.entry(family_of(at)).or_default().push(at));
    let kin = context.map(pairs.len(), |at| {
        let members = &families[family_of(at)];
        let agreement =
            |other: usize| sides.iter().map(|side| dot(side.row(at), side.row(other))).product::<f32>();
        let counted = members.iter().copied().filter(|&other| other != at).take(MAX_KIN).chain([at]);
        counted.map(|other| (other, agreement(other))).collect::<Vec<_>>()
    })?;

    let mut weighted: Vec<Pair> =
        pairs.iter().enumerate().map(|(at, pair)| Pair { rows: [at as u32; 2], ..*pair }).collect();
    for _ in 0..ROUNDS {
        let carried =
            multiply(sides[0], narrow(cross_moment(sides, &weighted, context)?.as_ref())?.view(), context)?;
        let from_kin = |at: usize| {
            kin[at].iter().map(|&(other, agreement)| agreement * weighted[other].weight).sum::<f32>()
        };
        let support: Vec<f32> =
            (0..pairs.len()).map(|at| dot(carried.row(at), sides[1].row(at)) - from_kin(at)).collect();
        // The lower half shows the spread of wrong pairs, of which a sixth lie a standard deviation below.
        let mut sorted = support.clone();
        sorted.sort_by(f32::total_cmp);
        let median = sorted[sorted.len() / 2];
        let spread = (median - sorted[sorted.len() / 6]).max(f32::EPSILON);
        for ((pair, first), support) in weighted.iter_mut().zip(pairs).zip(support) {
            let odds = first.weight * ((support - median) / spread - NEUTRAL).min(MAX_LOG_ODDS).exp();
            pair.weight = odds / (1.0 + odds);
        }
    }
    Ok(pairs.iter().zip(weighted).map(|(pair, Pair { weight, .. })| Pair { weight, ..*pair }).collect())
}
