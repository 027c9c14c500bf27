//! Correcting a model by a person's decisions. See `docs/review.md`.

pub(crate) mod questions;
mod sheet;

use crate::error::ensure;
use crate::lexicon::complete;
use crate::{Alignment, Context, Entry, Lexicon, Result};

/// So many rejections of words that the model does not have are no accident.
const TELLING_REJECTIONS: usize = 10;

/// The model that obeys `decisions`, in both directions, and has learned from them about other words.
///
/// A pair scored 1 is accepted and comes first; one scored 0 is never offered again. A score in between is
/// the confidence that an export left there, as is an [exported](Entry::is_exported) 1. It decides nothing
/// unless the translation was typed over.
/// Decisions add up over calls, and the latest on a pair counts. The result may be saved over the model's file.
///
/// ```no_run
/// let (model, context) = (palama::Alignment::open("en-si.plm")?, palama::Context::new());
/// palama::revise(&model, &palama::Lexicon::open("decisions.csv")?, &context)?.save("en-si.plm")?;
/// # Ok::<(), palama::Error>(())
/// ```
pub fn revise(alignment: &Alignment, decisions: &Lexicon, context: &Context) -> Result<Alignment> {
    check(alignment, decisions)?;
    let decisions = sheet::decisions(alignment, decisions, context)?;
    let accepted = decisions.entries.iter().filter(|pair| pair.score > 0.0).count();
    context.note(format!("pairs accepted: {accepted}; rejected: {}", decisions.entries.len() - accepted));
    alignment.revised(&decisions, context)
}

/// Fails if the decisions are for other languages, or the other direction. Their words need no vectors.
fn check(alignment: &Alignment, decisions: &Lexicon) -> Result<()> {
    let pairs = &decisions.entries;
    for Entry { source, target, score, .. } in pairs {
        ensure!(
            (0.0..=1.0).contains(score),
            "the score of \"{source}\", \"{target}\" must lie between 0 and 1"
        );
        ensure!(
            !source.trim_ascii().is_empty() && !target.trim_ascii().is_empty(),
            "the pair \"{source}\", \"{target}\" lacks a word"
        );
    }
    let [source, target] = [alignment.source().words(), alignment.target().words()];
    let has_rows = |words: [_; 2]| {
        let rows: Vec<_> = pairs.iter().map(|pair| [0, 1].map(|side| pair.row(side, words[side]))).collect();
        complete(&rows).next().is_some()
    };
    if has_rows([target, source]) {
        let remedy = "use the option `reverse` if the target words come first, and only then";
        decisions.locate_advising([source, target], remedy)?;
    }
    // People reject what a model has offered, and that is in its vocabulary.
    for (side, words) in [source, target].into_iter().enumerate() {
        let rejected = pairs.iter().filter(|pair| pair.score == 0.0 && !pair.word(side).contains(&b' '));
        let (count, known) =
            (rejected.clone().count(), rejected.filter_map(|pair| pair.row(side, words)).count());
        ensure!(
            count < TELLING_REJECTIONS || 4 * known >= count,
            "the decisions seem to be for another model: this one has only {known} of the {count} {} words of the \
             rejected pairs",
            ["first", "second"][side]
        );
    }
    Ok(())
}
