//! VecMap's presets. Each only changes defaults, so a flag given beside it wins.

use std::path::PathBuf;

use palama::vecmap::{Init, MapOptions, Preset};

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

impl Presets {
    /// The file that the preset starts from.
    pub fn dictionary(&self) -> Option<&PathBuf> {
        let named =
            [&self.supervised, &self.semi_supervised, &self.aaai2018, &self.acl2017_seed, &self.emnlp2016];
        named.into_iter().flatten().next()
    }

    /// The settings before any flag. A dictionary in them is empty, as it has yet to be read.
    pub fn defaults(&self) -> MapOptions {
        let init = if self.unsupervised {
            Init::UNSUPERVISED
        } else if self.acl2017 {
            Init::Numerals
        } else if self.identical {
            Init::Identical
        } else {
            Init::Dictionary(Default::default())
        };
        let flags = [
            (self.supervised.is_some(), Preset::Supervised),
            (self.semi_supervised.is_some() || self.identical || self.unsupervised, Preset::Acl2018),
            (self.aaai2018.is_some(), Preset::Aaai2018),
            (self.acl2017 || self.acl2017_seed.is_some(), Preset::Acl2017),
            (self.emnlp2016.is_some(), Preset::Emnlp2016),
        ];
        let preset = flags.into_iter().find_map(|(given, preset)| given.then_some(preset));
        MapOptions::new(preset.unwrap_or_default(), init)
    }
}
