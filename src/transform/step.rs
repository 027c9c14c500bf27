//! Post-processing steps, before they are fitted.

use serde::{Deserialize, Serialize};

use super::{Operation, Transform};
use crate::algebra::{MatrixView, reciprocal};
use crate::{Context, Result};

/// A step that [`Transform::fit`] fits to a set of vectors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Step {
    /// Scale each vector to length 1.
    Unit,
    /// Subtract the mean vector.
    Center,
    /// Scale each column to length 1.
    UnitDim,
    /// Subtract from each vector the mean of its own values.
    CenterEmb,
}

impl std::str::FromStr for Step {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self> {
        serde_json::from_value(name.into()).map_err(|error| crate::Error::Invalid(error.to_string()))
    }
}

impl Step {
    /// The normalisation that most methods start with.
    pub const UNIT_CENTER_UNIT: [Self; 3] = [Self::Unit, Self::Center, Self::Unit];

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
        };
        Ok(earlier.then(operation))
    }
}
