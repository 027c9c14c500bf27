//! Making test dictionaries: from one end of the frequency list, or from line-aligned text.

use std::collections::HashMap;
use std::path::Path;

use bstr::{BString, ByteSlice};

use super::{by_source, without_rejected};
use crate::error::ensure;
use crate::formats::parallel::read_aligned;
use crate::lexicon::complete;
use crate::text::{Kind, Orthography};
use crate::{Context, Lexicon, Result, Space};

/// A line with more different words than this is no sentence, and would cost their square.
const MAX_WORDS_PER_LINE: usize = 200;
/// The fewest lines that two words must share, and the least Dice coefficient, to count as a pair.
const MIN_LINES: u32 = 5;
const MIN_DICE: f32 = 0.3;

/// The entries of the `words` most frequent source words that `dictionary` covers, or of the rarest.
/// Rejected pairs and the source words of `seeds` are left out.
pub fn by_frequency(
    dictionary: &Lexicon,
    spaces: [&Space; 2],
    seeds: &Lexicon,
    words: usize,
    rarest: bool,
) -> Result<Lexicon> {
    let [sources, targets] = spaces.map(Space::words);
    let mut covered = by_source(complete(&without_rejected(dictionary).locate([sources, targets])?));
    seeds.entries.iter().filter_map(|seed| seed.row(0, sources)).for_each(|row| _ = covered.remove(&row));
    ensure!(!covered.is_empty(), "every source word of the dictionary is in the seed dictionary");
    let skipped = if rarest { covered.len().saturating_sub(words) } else { 0 };
    let chosen = covered.iter().skip(skipped).take(words);
    let pairs = chosen.flat_map(|(&source, rows)| rows.iter().map(move |&target| (source, target)));
    pairs.map(|(source, target)| Ok((sources.word(source)?, targets.word(target)?))).collect()
}

/// At most `words` pairs that are each other's likeliest partner in two texts whose lines translate
/// each other, surest first. Words are those that [`clean`](crate::corpus::clean) would keep.
pub fn from_parallel_text(paths: [&Path; 2], words: usize, context: &Context) -> Result<Lexicon> {
    let mut lines = [Vec::new(), Vec::new()];
    let keep = &mut |pair: [&[u8]; 2]| {
        lines.iter_mut().zip(pair).for_each(|(lines, line)| lines.push(line.into()));
        Ok(())
    };
    let [sources, targets] = read_aligned(paths, keep, context)?;
    ensure!(sources == targets, "the texts have {sources} and {targets} lines, so they are not line-aligned");
    let [source, target] = lines.map(|lines| Text::new(lines, context));
    let (source, target) = (&source?, &target?);
    context.report("pairing words", 0, 0)?;
    let (forward, backward) = (source.partners(target, context)?, target.partners(source, context)?);
    let is_mutual = |word: usize, partner: usize| backward[partner].is_some_and(|(_, back)| back == word);
    let mut pairs: Vec<(f32, usize, usize)> = (forward.iter().enumerate())
        .filter_map(|(word, found)| found.map(|(dice, partner)| (dice, word, partner)))
        .filter(|&(_, word, partner)| is_mutual(word, partner))
        .collect();
    ensure!(!pairs.is_empty(), "no two words occur together in {MIN_LINES} lines; give more text");
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(pairs
        .iter()
        .take(words)
        .map(|&(_, word, partner)| (&source.words[word], &target.words[partner]))
        .collect())
}

#[derive(Default)]
struct Text {
    words: Vec<BString>,
    /// The different words of each line.
    lines: Vec<Vec<u32>>,
    /// The lines of each word.
    occurrences: Vec<Vec<u32>>,
}

impl Text {
    fn new(lines: Vec<BString>, context: &Context) -> Result<Self> {
        let words = |line: usize| {
            let words =
                Orthography::default().tokens(&lines[line]).filter(|token| token.kind() == Kind::Word);
            bstr::join(" ", words.map(|word| word.spelled()))
        };
        let (mut text, mut numbers) = (Self::default(), HashMap::<BString, u32>::new());
        for line in context.map(lines.len(), words)? {
            context.report("counting words", text.lines.len(), lines.len())?;
            let number = |word: &[u8]| {
                *numbers.entry(word.into()).or_insert_with_key(|word| {
                    text.words.push(word.clone());
                    text.words.len() as u32 - 1
                })
            };
            let mut found: Vec<u32> = line.fields_with(|letter| letter == ' ').map(number).collect();
            found.sort_unstable();
            found.dedup();
            if found.len() > MAX_WORDS_PER_LINE {
                found = Vec::new();
            }
            text.occurrences.resize(text.words.len(), Vec::new());
            found.iter().for_each(|&word| text.occurrences[word as usize].push(text.lines.len() as u32));
            text.lines.push(found);
        }
        Ok(text)
    }

    /// Each word's best Dice coefficient with a word of `other`, and that word, if it stands alone.
    fn partners(&self, other: &Self, context: &Context) -> Result<Vec<Option<(f32, usize)>>> {
        context.map(self.words.len(), |word| {
            let own = &self.occurrences[word];
            let mut cooccurring: Vec<u32> =
                own.iter().flat_map(|&line| &other.lines[line as usize]).copied().collect();
            cooccurring.sort_unstable();
            let dice = |shared: &[u32]| {
                let partner = shared[0] as usize;
                (2.0 * shared.len() as f32 / (own.len() + other.occurrences[partner].len()) as f32, partner)
            };
            let frequent = cooccurring.chunk_by(u32::eq).filter(|shared| shared.len() >= MIN_LINES as usize);
            let mut scored: Vec<(f32, usize)> =
                frequent.map(dice).filter(|&(dice, _)| dice >= MIN_DICE).collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            // Words that always come together, as in a name, cannot be told apart.
            scored.first().copied().filter(|best| scored.get(1).is_none_or(|next| next.0 < best.0))
        })
    }
}
