//! VecMap's presets. Each only changes defaults, so a flag given beside it wins.

use std::path::PathBuf;

use palama::vecmap::Direction;
use palama::{Side, Step};

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(rename_all = "snake_case", next_help_heading = "Presets")]
pub struct Presets {
    /// Fit a large dictionary
    #[arg(long, value_name = "DICTIONARY")]
    supervised: Option<PathBuf>,
    /// Self-learn from a small dictionary
    #[arg(long, value_name = "DICTIONARY")]
    semi_supervised: Option<PathBuf>,
    /// Self-learn from the words that both vocabularies hold
    #[arg(long)]
    identical: bool,
    /// Self-learn from structure alone
    #[arg(long, visible_alias = "acl2018")]
    unsupervised: bool,
    /// The system of Artetxe et al. at AAAI 2018
    #[arg(long, value_name = "DICTIONARY")]
    aaai2018: Option<PathBuf>,
    /// That of ACL 2017, from numerals
    #[arg(long)]
    acl2017: bool,
    /// That of ACL 2017, from a dictionary
    #[arg(long, value_name = "DICTIONARY")]
    acl2017_seed: Option<PathBuf>,
    /// That of EMNLP 2016
    #[arg(long, value_name = "DICTIONARY")]
    emnlp2016: Option<PathBuf>,
}

/// The settings that a preset can change.
#[derive(Clone, Default)]
pub struct Defaults {
    pub dictionary: Option<PathBuf>,
    pub identical: bool,
    pub numerals: bool,
    pub unsupervised: bool,
    pub unsupervised_vocab: usize,
    pub normalize: &'static [Step],
    pub whiten: bool,
    pub reweight: [f64; 2],
    pub dewhiten: [Option<Side>; 2],
    pub orthogonal: bool,
    pub self_learning: bool,
    pub vocabulary_cutoff: usize,
    pub direction: Direction,
    pub csls: usize,
    /// The first probability of keeping a score, and the interval.
    pub stochastic: (f64, usize),
}

impl Presets {
    pub fn defaults(&self) -> Defaults {
        let named =
            [&self.supervised, &self.semi_supervised, &self.aaai2018, &self.acl2017_seed, &self.emnlp2016];
        let plain = Defaults {
            dictionary: named.into_iter().flatten().next().cloned(),
            identical: self.identical,
            numerals: self.acl2017,
            unsupervised: self.unsupervised,
            unsupervised_vocab: if self.unsupervised { 4_000 } else { 0 },
            stochastic: (0.1, 50),
            ..Defaults::default()
        };
        let normalize = &[Step::Unit, Step::Center];
        let rotation = Defaults { normalize, orthogonal: true, ..plain.clone() };
        let advanced = Defaults {
            normalize: &Step::UNIT_CENTER_UNIT,
            whiten: true,
            reweight: [0.5; 2],
            dewhiten: [Some(Side::Source), Some(Side::Target)],
            ..plain.clone()
        };
        if self.supervised.is_some() {
            advanced
        } else if self.semi_supervised.is_some() || self.identical || self.unsupervised {
            Defaults { self_learning: true, vocabulary_cutoff: 20_000, csls: 10, ..advanced }
        } else if self.aaai2018.is_some() {
            Defaults { normalize, reweight: [0.0, 1.0], ..advanced }
        } else if self.acl2017 || self.acl2017_seed.is_some() {
            Defaults { self_learning: true, direction: Direction::Forward, stochastic: (1.0, 1), ..rotation }
        } else if self.emnlp2016.is_some() {
            rotation
        } else {
            plain
        }
    }
}
