//! A made-up parallel text whose links are known.

use palama::sentences::ParallelText;
use rand::{RngExt, SeedableRng};

use crate::synthetic::word;

/// Where the target language puts the marks of its six cases.
#[derive(Clone, Copy)]
pub enum Inflection {
    None,
    Suffixes,
    Prefixes,
}

pub struct Text {
    pub lines: [Vec<String>; 2],
    pub links: Vec<Vec<[usize; 2]>>,
}

/// Sentences of words with a skewed frequency. The target swaps each two neighbours.
pub fn text(pairs: usize, inflection: Inflection) -> Text {
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(7);
    let mut text = Text { lines: Default::default(), links: Vec::new() };
    for _ in 0..pairs {
        let length = 2 * random.random_range(2..10);
        let rows: Vec<usize> =
            (0..length).map(|_| (random.random::<f32>().powi(2) * 400.0) as usize).collect();
        let inflect = |at: usize| {
            let (stem, mark) =
                (word(1, rows[at ^ 1]), ["", "ax", "ozex", "iq", "ufaw", "ec"][random.random_range(0..6)]);
            match inflection {
                Inflection::None => stem,
                Inflection::Suffixes => stem + mark,
                Inflection::Prefixes => format!("{mark}{stem}"),
            }
        };
        text.lines[1].push((0..length).map(inflect).collect::<Vec<_>>().join(" "));
        text.lines[0].push(rows.iter().map(|&row| word(0, row)).collect::<Vec<_>>().join(" "));
        text.links.push((0..length).map(|at| [at, at ^ 1]).collect());
    }
    text
}

impl Text {
    pub fn parallel(&self) -> ParallelText {
        let mut text = ParallelText::new([None; 2]);
        text.extend([&self.lines[0], &self.lines[1]]).unwrap();
        text
    }

    pub fn texts(&self) -> palama::Texts {
        let mut texts = palama::Texts::default();
        for (source, target) in self.lines[0].iter().zip(&self.lines[1]) {
            texts.add_pair(source, target);
        }
        texts
    }

    /// One less the alignment error rate.
    pub fn accuracy(&self, found: &[Vec<[usize; 2]>]) -> f32 {
        let right = |(found, gold): (&Vec<[usize; 2]>, &Vec<[usize; 2]>)| {
            found.iter().filter(|link| gold.contains(link)).count()
        };
        let all: usize = found.iter().chain(&self.links).map(Vec::len).sum();
        2.0 * found.iter().zip(&self.links).map(right).sum::<usize>() as f32 / all as f32
    }
}
