//! The development sets, each in several states of knowledge.

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;

use palama::Context;
use palama::formats::read_lines;
use palama::sentences::fitting::{Bitext, Candidate, Constants, FEATURES, candidates};

pub const LANGUAGES: [&str; 5] = ["es", "et", "hu", "nl", "ru"];

pub struct Set {
    language: &'static str,
    bitext: Bitext,
    /// The links of the first pairs.
    gold: Vec<HashSet<[usize; 2]>>,
    known: Vec<(String, String, f32)>,
}

pub struct Labelled<'a> {
    pub language: &'static str,
    pub pairs: Vec<(Vec<Candidate>, &'a HashSet<[usize; 2]>)>,
}

impl Set {
    /// Each language with its training text, then with little text, then with little text and a dictionary.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>, Box<dyn Error>> {
        let mut sets = Vec::new();
        for language in LANGUAGES {
            let read = |part: &str| -> Result<Vec<Vec<String>>, Box<dyn Error>> {
                let lines =
                    read_lines(folder.join(format!("xlwa-en-{language}.{part}.tsv.gz")), &Context::new())?;
                Ok(lines
                    .iter()
                    .map(|line| line.to_string().split('\t').map(String::from).collect())
                    .collect())
            };
            let (development, training) = (read("dev")?, read("train")?);
            let link =
                |text: &str| text.split_once('-').and_then(|(i, j)| Some([i.parse().ok()?, j.parse().ok()?]));
            let gold: Vec<HashSet<_>> =
                development.iter().map(|row| row[2].split(' ').filter_map(link).collect()).collect();
            let known = imitate_model(&development, &gold);
            for (more, known) in [(training.len(), Vec::new()), (100, Vec::new()), (100, known)] {
                let mut bitext = Bitext::default();
                development
                    .iter()
                    .chain(&training[..more])
                    .try_for_each(|row| bitext.push([row[0].as_bytes(), row[1].as_bytes()]).map(drop))?;
                sets.push(Self { language, bitext, gold: gold.clone(), known });
            }
        }
        Ok(sets)
    }

    pub fn label(&self, constants: &Constants) -> Labelled<'_> {
        let known: Vec<_> =
            self.known.iter().map(|(source, target, chance)| (&source[..], &target[..], *chance)).collect();
        let found =
            candidates(&self.bitext, &known, self.gold.len(), constants, &Context::new().with_threads(1));
        Labelled {
            language: self.language,
            pairs: found.expect("the text is aligned").into_iter().zip(&self.gold).collect(),
        }
    }
}

/// Translations like a model's: half of the one-to-one links at any confidence, and some wrong neighbours at a low one.
fn imitate_model(rows: &[Vec<String>], gold: &[HashSet<[usize; 2]>]) -> Vec<(String, String, f32)> {
    let mut known = Vec::new();
    for (row, links) in rows.iter().zip(gold) {
        let tokens = [0, 1].map(|side| row[side].split(' ').collect::<Vec<_>>());
        for &[i, j] in links {
            let longest = |side: usize, at: usize| {
                let rivals = links.iter().filter(|link| link[1 - side] == [i, j][1 - side]);
                rivals.map(|link| tokens[side][link[side]].len()).max() == Some(tokens[side][at].len())
            };
            let lot = xxhash_rust::xxh3::xxh3_64(format!("{} {}", tokens[0][i], tokens[1][j]).as_bytes());
            let chance = ((lot >> 8) % 100) as f32 / 100.0;
            match lot % 10 {
                0..5 if longest(0, i) && longest(1, j) => {
                    known.push((tokens[0][i].into(), tokens[1][j].into(), chance * chance))
                }
                5 => known.push((
                    tokens[0][i].into(),
                    tokens[1][(lot >> 20) as usize % tokens[1].len()].into(),
                    chance * chance / 8.0,
                )),
                _ => {}
            }
        }
    }
    known
}

/// The alignment error rate in percent. XL-WA has sure links only.
pub fn error_rate(set: &Labelled, is_link: impl Fn(&[f32; FEATURES]) -> bool) -> f32 {
    let (mut right, mut all) = (0, 0);
    for (candidates, gold) in &set.pairs {
        let links: HashSet<_> =
            candidates.iter().filter(|(_, features)| is_link(features)).map(|(link, _)| *link).collect();
        right += links.intersection(gold).count();
        all += links.len() + gold.len();
    }
    100.0 - 200.0 * right as f32 / all as f32
}
