//! How unevenly target words are chosen, before and after the correction for hubs.

use serde_json::{Value, json};

use super::{tally, word};
use crate::{Answer, Context, Result, Space};

/// The least number of source words that share a translation, for each bar.
const BARS: [usize; 6] = [1, 2, 3, 5, 10, 20];
/// Enough words to show the hubs. Each costs a second search of the whole other language.
const COMPARED_WORDS: usize = 10_000;
const LISTED_HUBS: usize = 8;

/// `lists` are the final translations of the first source words.
pub(super) fn compare([from, to]: [&Space; 2], lists: &[Answer], context: &Context) -> Result<Value> {
    context.report("finding hubs", 0, 0)?;
    let lists = &lists[..lists.len().min(COMPARED_WORDS)];
    let nearest = to.search(from.vectors().top(lists.len()), 1, context)?;
    let firsts = lists.iter().filter_map(|list| Some(list.results.first()?.row as u32));
    let tallies = [tally(nearest.iter().map(|list| list[0].row)), tally(firsts)];
    let shares = tallies.each_ref().map(|counts| {
        let mut shares = [0.0; BARS.len()];
        for &(_, count) in counts {
            shares[BARS.partition_point(|&least| least <= count) - 1] += count as f64 / lists.len() as f64;
        }
        shares
    });
    let hub = |&(row, count): &(usize, usize)| {
        let left = tallies[1].iter().find(|other| other.0 == row).map_or(0, |other| other.1);
        json!([word(to, row), count, left])
    };
    Ok(
        json!({ "words": lists.len(), "bars": BARS, "shares": shares, "hubs": tallies[0].iter().take(LISTED_HUBS).map(hub).collect::<Vec<_>>() }),
    )
}
