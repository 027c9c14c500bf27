//! Post-processing steps, before they are fitted.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Operation, Transform};
use crate::algebra::{MatrixView, narrow, reciprocal};
use crate::error::ensure;
use crate::{Context, Error, Result};

/// The directions that PPA removes unless told otherwise (Raunak, Gupta and Metze 2019).
const PPA_COMPONENTS: usize = 7;
const NORMALIZATION_ROUNDS: usize = 5;
const MAX_ROUNDS: usize = 100;

/// A step that [`Transform::fit`] fits to a set of vectors. It parses from, and prints as, the
/// text that each variant names.
///
/// ```
/// assert_eq!("order:-0.15".parse::<palama::Step>()?, palama::Step::Order(-0.15));
/// # Ok::<(), palama::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Step {
    /// `unit`: scale each vector to length 1.
    Unit,
    /// `center`: subtract the mean vector.
    Center,
    /// `unitdim`: scale each column to length 1.
    UnitDim,
    /// `centeremb`: subtract from each vector the mean of its own values.
    CenterEmb,
    /// `iternorm[:ROUNDS]`: rounds of `unit center`, then `unit` (Zhang et al. 2019).
    IterNorm(usize),
    /// `order:ALPHA`: raise the matrix of similarities to the power 2α + 1 (Artetxe et al. 2018).
    Order(f64),
    /// `ppa[:N]`: centre, and remove the top principal directions but keep the dimension.
    Ppa(usize),
    /// `pca:N`: centre, and keep the top principal components.
    Pca(usize),
    /// `ppa-pca-ppa[:N]`: `ppa:7 pca:N ppa:7` without the seven directions that it leaves empty.
    /// N is half the dimension unless given.
    PpaPcaPpa(Option<usize>),
    /// `drop[:N]`: centre, and keep all but the top principal components.
    Drop(usize),
}

impl Step {
    /// The normalisation that most methods start with.
    pub const UNIT_CENTER_UNIT: [Self; 3] = [Self::Unit, Self::Center, Self::Unit];

    /// Parses steps that are separated by spaces or commas.
    pub fn parse_list(text: &str) -> Result<Vec<Self>> {
        text.split([' ', '\t', ',']).filter(|name| !name.is_empty()).map(str::parse).collect()
    }

    /// The dimension that `steps` give, or why they do not suit vectors of `dimension`.
    pub(crate) fn dimension_after(steps: &[Self], dimension: usize) -> Result<usize> {
        steps.iter().try_fold(dimension, |dimension, step| {
            step.check()?;
            let kept = step.components(dimension);
            ensure!(
                !kept.is_empty() && kept.end <= dimension,
                "the step {step} does not fit vectors of {dimension} dimensions"
            );
            Ok(if matches!(step, Self::Ppa(_)) { dimension } else { kept.len() })
        })
    }

    fn check(self) -> Result<Self> {
        match self {
            Self::Order(alpha) => {
                ensure!((-1.0..=1.0).contains(&alpha), "{self}: alpha must lie between -1 and 1");
            }
            Self::IterNorm(rounds) => {
                ensure!(rounds <= MAX_ROUNDS, "{self}: there are at most {MAX_ROUNDS} rounds");
            }
            _ => {}
        }
        Ok(self)
    }

    /// The principal components that survive the step.
    fn components(self, dimension: usize) -> Range<usize> {
        match self {
            Self::Pca(count) => 0..count,
            Self::Ppa(count) | Self::Drop(count) => count..dimension,
            // All three parts share their principal axes, so one decomposition does for them all.
            Self::PpaPcaPpa(count) => {
                2 * PPA_COMPONENTS..count.unwrap_or(dimension / 2).saturating_add(PPA_COMPONENTS)
            }
            _ => 0..dimension,
        }
    }

    /// Extends `earlier` by this step, fitted to what `earlier` makes of `vectors`.
    pub(super) fn fit(self, earlier: Transform, vectors: MatrixView, context: &Context) -> Result<Transform> {
        let operation = match self {
            Self::Unit => Operation::Unit,
            Self::CenterEmb => Operation::CenterRow,
            Self::Center => Operation::Shift(earlier.column_means(vectors, context, |value| -value)?.into()),
            Self::UnitDim => {
                let squares = earlier.column_means(vectors, context, |value| value * value)?;
                let factors = squares.iter().map(|mean| reciprocal((mean * vectors.rows() as f32).sqrt()));
                Operation::Scale(factors.collect::<Vec<_>>().into())
            }
            Self::IterNorm(rounds) => {
                return (0..rounds).try_fold(earlier.then(Operation::Unit), |fitted, _| {
                    Ok(Self::Center.fit(fitted, vectors, context)?.then(Operation::Unit))
                });
            }
            Self::Order(alpha) => {
                Operation::linear(earlier.spectrum(vectors, context)?.scaled_vectors(alpha).as_ref())?
            }
            Self::Ppa(0) => return Self::Center.fit(earlier, vectors, context),
            Self::Ppa(_) | Self::Pca(_) | Self::PpaPcaPpa(_) | Self::Drop(_) => {
                let centred = Self::Center.fit(earlier, vectors, context)?;
                let axes = centred.spectrum(vectors, context)?.vectors;
                let kept = self.components(axes.ncols());
                return Ok(centred.then(if let Self::Ppa(count) = self {
                    Operation::Remove(narrow(axes.subcols(0, count).transpose())?.into_values().into())
                } else {
                    Operation::linear(axes.subcols(kept.start, kept.len()))?
                }));
            }
        };
        Ok(earlier.then(operation))
    }
}

impl std::str::FromStr for Step {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_ascii_lowercase();
        let (name, value) =
            lower.split_once(':').map_or((&*lower, None), |(name, value)| (name, Some(value)));
        let count = |default: usize| value.map_or(Some(default), |value| value.parse().ok());
        let step = match (name, value) {
            ("unit", None) => Some(Self::Unit),
            ("center", None) => Some(Self::Center),
            ("unitdim", None) => Some(Self::UnitDim),
            ("centeremb", None) => Some(Self::CenterEmb),
            ("iternorm", _) => count(NORMALIZATION_ROUNDS).map(Self::IterNorm),
            ("order", Some(alpha)) => alpha.parse().ok().map(Self::Order),
            ("ppa", _) => count(PPA_COMPONENTS).map(Self::Ppa),
            ("pca", Some(count)) => count.parse().ok().map(Self::Pca),
            ("ppa-pca-ppa", _) => value.map(str::parse).transpose().ok().map(Self::PpaPcaPpa),
            ("drop", _) => count(1).map(Self::Drop),
            _ => None,
        };
        let known = "unit, center, unitdim, centeremb, iternorm[:ROUNDS], order:ALPHA, ppa[:N], pca:N, \
                     ppa-pca-ppa[:N], drop[:N]";
        step.ok_or_else(|| Error::Invalid(format!("\"{text}\" is not one of the steps {known}")))?.check()
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => write!(formatter, "unit"),
            Self::Center => write!(formatter, "center"),
            Self::UnitDim => write!(formatter, "unitdim"),
            Self::CenterEmb => write!(formatter, "centeremb"),
            Self::IterNorm(rounds) => write!(formatter, "iternorm:{rounds}"),
            Self::Order(alpha) => write!(formatter, "order:{alpha}"),
            Self::Ppa(count) => write!(formatter, "ppa:{count}"),
            Self::Pca(count) => write!(formatter, "pca:{count}"),
            Self::PpaPcaPpa(None) => write!(formatter, "ppa-pca-ppa"),
            Self::PpaPcaPpa(Some(count)) => write!(formatter, "ppa-pca-ppa:{count}"),
            Self::Drop(count) => write!(formatter, "drop:{count}"),
        }
    }
}

impl TryFrom<String> for Step {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Step> for String {
    fn from(step: Step) -> Self {
        step.to_string()
    }
}
