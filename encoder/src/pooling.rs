//! The modules after the transformer, which make one vector of a text's tokens.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Result;
use crate::bert::{add, dot};
use crate::files::Files;
use crate::linear::Linear;
use crate::weights::Weights;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pooling {
    First,
    Mean,
    Greatest,
}

impl Pooling {
    pub fn read(files: &mut Files, folder: &str) -> Result<Self> {
        let settings: Map<String, Value> = files.json(folder, "config.json")?;
        // From version 5.4 on, sentence-transformers names the mode in place of a switch for each.
        let switched = settings.iter().filter(|(_, value)| **value == true);
        let switched = switched.filter_map(|(name, _)| name.strip_prefix("pooling_mode_"));
        let modes: Vec<&str> = switched.chain(settings.get("pooling_mode").and_then(Value::as_str)).collect();
        match modes[..] {
            ["cls" | "cls_token"] => Ok(Self::First),
            ["mean" | "mean_tokens"] => Ok(Self::Mean),
            ["max" | "max_tokens"] => Ok(Self::Greatest),
            _ => Err(files.unsupported(format_args!("the pooling {modes:?}"))),
        }
    }

    /// One row for each text, from the states that the transformer gave.
    pub fn apply(self, states: Vec<f32>, texts: &[Vec<u32>], width: usize) -> Vec<f32> {
        if self == Self::First {
            return states;
        }
        let mut pooled = vec![if self == Self::Mean { 0.0 } else { f32::MIN }; texts.len() * width];
        let mut states = states.chunks(width);
        for (pooled, tokens) in pooled.chunks_mut(width).zip(texts) {
            for state in states.by_ref().take(tokens.len()) {
                if self == Self::Mean {
                    add(pooled, (tokens.len() as f32).recip(), state);
                } else {
                    pooled
                        .iter_mut()
                        .zip(state)
                        .for_each(|(greatest, value)| *greatest = greatest.max(*value));
                }
            }
        }
        pooled
    }
}

/// A step on the pooled vectors.
pub(crate) enum Step {
    Dense { layer: Linear, has_tanh: bool },
    Normalize { width: usize },
}

#[derive(Deserialize)]
struct Dense {
    out_features: std::num::NonZeroUsize,
    bias: Option<bool>,
    activation_function: Option<String>,
}

impl Step {
    /// A dense layer for vectors of `width` values, which it sets to its own.
    pub fn dense(files: &mut Files, folder: &str, width: &mut usize) -> Result<Self> {
        let Dense { out_features, bias, activation_function } = files.json(folder, "config.json")?;
        let has_tanh = match activation_function.as_deref().and_then(|name| name.rsplit('.').next()) {
            Some("Tanh") | None => true,
            Some("Identity") => false,
            Some(other) => return Err(files.unsupported(format_args!("the activation {other:?}"))),
        };
        let shape = [out_features.get(), std::mem::replace(width, out_features.get())];
        let layer = Linear::read(&Weights::open(files, folder)?, "linear", shape, bias.unwrap_or(true))?;
        Ok(Self::Dense { layer, has_tanh })
    }

    pub fn apply(&self, mut rows: Vec<f32>) -> Vec<f32> {
        match self {
            Self::Dense { layer, has_tanh: false } => layer.apply(&rows),
            Self::Dense { layer, has_tanh: true } => layer.apply(&rows).into_iter().map(f32::tanh).collect(),
            Self::Normalize { width } => {
                for row in rows.chunks_mut(*width) {
                    let length = dot(row, row).sqrt().max(1e-12);
                    row.iter_mut().for_each(|value| *value /= length);
                }
                rows
            }
        }
    }
}
