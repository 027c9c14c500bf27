//! VecMap's presets.

use super::{Direction, Fit, Init, MapOptions};
use crate::{Side, Step};

/// One of the published systems that `map_embeddings.py` has a flag for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// The script's defaults, with no such flag.
    #[default]
    Plain,
    /// `--supervised`, for a large dictionary.
    Supervised,
    /// `--semi_supervised`, `--identical` and `--unsupervised`, which differ only in their [`Init`].
    Acl2018,
    /// `--aaai2018`.
    Aaai2018,
    /// `--acl2017_seed` and, with [`Init::Numerals`], `--acl2017`.
    Acl2017,
    /// `--emnlp2016`.
    Emnlp2016,
}

impl Init {
    /// The start of `--unsupervised`.
    pub const UNSUPERVISED: Self = Self::Unsupervised(4_000);
}

/// The script's defaults, starting from identical words.
impl Default for MapOptions {
    fn default() -> Self {
        Self::new(Preset::Plain, Init::Identical)
    }
}

impl MapOptions {
    /// The settings of a preset, starting from `init`.
    pub fn new(preset: Preset, init: Init) -> Self {
        let plain = Self {
            init,
            normalize: Vec::new(),
            fit: Fit::Advanced { whiten: false, reweight: [0.0; 2], dewhiten: [None; 2], dimensions: 0 },
            self_learning: false,
            vocabulary_cutoff: 0,
            direction: Direction::Union,
            csls: 0,
            threshold: 1e-6,
            stochastic_initial: 0.1,
            stochastic_multiplier: 2.0,
            stochastic_interval: 50,
            validation: None,
            seed: 0,
            _reserved: Default::default(),
        };
        let dewhiten = [Some(Side::Source), Some(Side::Target)];
        let whitened = |reweight| Fit::Advanced { whiten: true, reweight, dewhiten, dimensions: 0 };
        let (normalize, fit) = match preset {
            Preset::Plain => return plain,
            Preset::Supervised | Preset::Acl2018 => (Step::UNIT_CENTER_UNIT.to_vec(), whitened([0.5; 2])),
            Preset::Aaai2018 => (vec![Step::Unit, Step::Center], whitened([0.0, 1.0])),
            Preset::Acl2017 | Preset::Emnlp2016 => (vec![Step::Unit, Step::Center], Fit::Orthogonal),
        };
        let fitted = Self { normalize, fit, ..plain };
        match preset {
            Preset::Acl2018 => Self { self_learning: true, vocabulary_cutoff: 20_000, csls: 10, ..fitted },
            Preset::Acl2017 => Self {
                self_learning: true,
                direction: Direction::Forward,
                stochastic_initial: 1.0,
                stochastic_interval: 1,
                ..fitted
            },
            _ => fitted,
        }
    }
}
