//! Noticing where two texts stop translating each other line by line.

use std::ops::Range;

/// The most lines by which one text is looked for ahead of the other.
const WIDEST_SLIP: isize = 24;
/// How much the logarithms of the lengths of a sentence and its translation usually differ.
const SPREAD: f32 = 0.15;
/// What a shift must gain on each line, and in all. Unrelated lines gain that much less than once in 10^9.
const LINE_GAIN: f32 = 0.35;
const TOTAL_GAIN: f32 = 35.0;
/// A run of pairs is unrelated if it lacks as much evidence as this many good pairs have, which takes
/// about twenty.
const LACKING_PAIRS: f32 = 4.0;

/// The logarithm of a sentence's length, damped for short ones, whose lengths say little.
pub(super) fn length(sentence: &[u8]) -> f32 {
    (sentence.trim_ascii().len() as f32 + 10.0).ln()
}

/// Source lines whose translations stand `shift` lines further down.
pub(super) struct Slip {
    pub lines: Range<usize>,
    shift: isize,
}

impl Slip {
    pub fn describe(&self) -> String {
        let (line, partner) =
            (self.lines.start + 1, (self.lines.start + 1).saturating_add_signed(self.shift));
        format!(
            "the texts slip out of step at about line {line}: from there to line {}, source line {line} pairs with target line {partner} and so on",
            self.lines.end
        )
    }
}

/// The run of values with the greatest sum, and that sum.
fn best_run(values: impl Iterator<Item = f32>) -> (Range<usize>, f32) {
    let (mut best, mut start, mut sum) = ((0..0, 0.0), 0, 0.0);
    for (index, value) in values.enumerate() {
        sum += value;
        if sum <= 0.0 {
            (start, sum) = (index + 1, 0.0);
        } else if sum > best.1 {
            best = (start..index + 1, sum);
        }
    }
    best
}

/// The first of the runs of lines whose lengths fit another line of the target far better than their own.
/// Its end is that of the last such run.
pub(super) fn slip(lengths: &[[f32; 2]]) -> Option<Slip> {
    let usual = (lengths.iter().map(|[source, target]| f64::from(target - source)).sum::<f64>()
        / lengths.len() as f64) as f32;
    let misfit = |source: f32, target: f32| {
        std::f32::consts::LN_2 * crate::links::log2(1.0 + ((target - source - usual) / SPREAD).powi(2))
    };
    let own: Vec<f32> = lengths.iter().map(|&[source, target]| misfit(source, target) - LINE_GAIN).collect();
    let runs = (-WIDEST_SLIP..=WIDEST_SLIP).filter_map(|shift| {
        let gain = |line: usize| {
            let partner = lengths.get(line.wrapping_add_signed(shift));
            partner.map_or(-LINE_GAIN, |partner| own[line] - misfit(lengths[line][0], partner[1]))
        };
        let (lines, gain) = best_run((0..lengths.len()).map(gain));
        (gain > TOTAL_GAIN).then_some(Slip { lines, shift })
    });
    runs.reduce(|a, b| {
        let end = a.lines.end.max(b.lines.end);
        let first = if a.lines.start <= b.lines.start { a } else { b };
        Slip { lines: first.lines.start..end, ..first }
    })
}

/// The run of pairs whose words explain each other far worse than those of the rest.
pub(super) fn unrelated(evidence: &[f32]) -> Option<Range<usize>> {
    let mut sorted = evidence.to_vec();
    let good = *sorted.select_nth_unstable_by(evidence.len() * 3 / 4, f32::total_cmp).1;
    // An empty pair has no evidence either way.
    let lack = |&evidence: &f32| if evidence == 0.0 { 0.0 } else { (0.3 - evidence / good).clamp(-0.5, 0.5) };
    let (lines, sum) = best_run(evidence.iter().map(lack));
    (good > 2.0 && sum > LACKING_PAIRS).then_some(lines)
}
