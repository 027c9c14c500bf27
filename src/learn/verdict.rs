//! Judging what was learned from text. It is parallel if its sentences explain each other better than unrelated ones do.

use crate::{Evidence, Rating, Verdict};

/// Fewer pairs than this have too few words in common to tell translations from chance.
const FEWEST_PAIRS: usize = 60;
/// So many found pairs are no accident.
pub(super) const MANY_PAIRS: usize = 1_000;
/// The share of mismatched pairs that pass for translations.
const FALSE_SHARE: f32 = 0.05;
/// The shares of translations from which a text is doubtful, and good. A text that is one line out of step
/// throughout reaches a quarter, since neighbours have words in common.
const DOUBTFUL: f32 = 0.35;
const GOOD: f32 = 0.7;
/// Two languages do not spell this share of their linked words the same.
const COPIED: f32 = 0.9;

/// A pair that is repeated passes whatever it says. With a greater share of repeats, a sample without them is judged.
pub(super) const TOLERATED_REPEATS: f32 = 0.05;

/// Whether so many pairs can be told from chance.
pub(super) fn can_judge(pairs: usize) -> bool {
    pairs >= FEWEST_PAIRS
}

/// The share of its confidence that a model of very few pairs keeps. Confidence is fitted on no text so short,
/// and with hardly any rivals every candidate would look certain.
pub(super) fn trust(pairs: usize) -> f32 {
    (pairs.clamp(1, FEWEST_PAIRS) as f32 / FEWEST_PAIRS as f32).sqrt()
}

/// `evidence` is that of each pair, and `chance` that of pairs that were mismatched on purpose.
pub(super) fn judge(evidence: &[f32], copied_share: f32, chance: &[f32]) -> Verdict {
    let mut chance = chance.to_vec();
    chance.sort_by(|a, b| b.total_cmp(a));
    let level = chance.get((chance.len() as f32 * FALSE_SHARE) as usize).map_or(0.0, |level| level.max(0.0));
    // An empty pair has no evidence either way.
    let pairs = evidence.iter().filter(|&&evidence| evidence != 0.0).count();
    let passed = evidence.iter().filter(|&&evidence| evidence > level).count();
    let share = passed as f32 / pairs.max(1) as f32;
    let found = format!(
        "{passed} of {pairs} sentence pairs explain each other's words, where chance gives {:.0}",
        pairs as f32 * FALSE_SHARE
    );
    let check = "check that line N of one text translates line N of the other, all the way through";
    let (rating, description, advice) = match share {
        _ if pairs == 0 => (Rating::Failed, "no line has words on both sides".into(), check),
        _ if copied_share > COPIED => (
            Rating::Failed,
            "both texts are in one language".into(),
            "give the translation as the second text",
        ),
        _ if !can_judge(pairs) => (
            Rating::Doubtful,
            format!("{pairs} sentence pairs are too few to judge"),
            "check the translations, and add text",
        ),
        GOOD.. => (Rating::Good, format!("strong evidence: {found}"), ""),
        DOUBTFUL.. => (Rating::Doubtful, format!("weak evidence: {found}"), check),
        _ => (Rating::Failed, format!("no evidence: {found}"), check),
    };
    Verdict {
        rating,
        evidence: vec![Evidence { name: "parallel".into(), value: share, rating, description }],
        advice: if advice.is_empty() { String::new() } else { format!("What to try: {advice}.") },
        expectation: None,
    }
}

/// For documents that are too short for vectors, and hold no translated sentences.
pub(super) fn unrelated(too_short: &str) -> Verdict {
    let description =
        format!("no evidence: next to no sentences seem to translate each other, and {too_short}");
    Verdict {
        rating: Rating::Failed,
        evidence: vec![Evidence { name: "pairs".into(), value: 0.0, rating: Rating::Failed, description }],
        advice: "What to try: give more text, or some that is translated.".into(),
        expectation: None,
    }
}

/// The better of the verdicts on some links and on the vectors alone, with the evidence of both.
pub(super) fn either(linked: Verdict, alone: &Verdict) -> Verdict {
    let alone = &alone.without_encoder();
    let better = if alone.rating > linked.rating { alone } else { &linked };
    let evidence = linked.evidence.iter().chain(&alone.evidence).cloned().collect();
    Verdict { evidence, ..better.clone() }
}

/// The verdict on the first model, and on the `pairs` that were found with it, which hold these `shares` of the texts.
pub(super) fn with_pairs(first: &Verdict, shares: [f32; 2], pairs: usize, copied_share: f32) -> Verdict {
    let [source, target] = shares.map(|share| 100.0 * share);
    let found =
        format!("{pairs} sentence pairs translate each other, {source:.0}% and {target:.0}% of the texts");
    let (rating, description) = match pairs {
        _ if copied_share > COPIED => {
            (Rating::Failed, "the texts share sentences that are not translated".into())
        }
        MANY_PAIRS.. => (Rating::Good, format!("strong evidence: {found}")),
        FEWEST_PAIRS.. => (Rating::Doubtful, format!("weak evidence: {found}")),
        _ => (Rating::Failed, "no evidence: next to no sentences translate each other".into()),
    };
    // With pairs to speak for it, the model does not rest on an encoder alone.
    let first = if rating == Rating::Failed { first.clone() } else { first.without_encoder() };
    let mut verdict = Verdict { rating: first.rating.max(rating), expectation: None, ..first };
    verdict.evidence.push(Evidence {
        name: "pairs".into(),
        value: shares[0].min(shares[1]),
        rating,
        description,
    });
    verdict.advice = match verdict.rating {
        Rating::Good => String::new(),
        _ => "What to try: check a sample of the translations; give more text on the same subjects, some that is \
              translated, or a dictionary."
            .into(),
    };
    verdict
}
