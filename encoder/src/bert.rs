//! The transformer. XLM-R differs from BERT only in how it numbers positions.
//!
//! The tokens of all texts are the rows of one matrix, so nothing is padded.

use std::ops::Range;

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::Deserialize;

use crate::Result;
use crate::files::Files;
use crate::linear::{Linear, vectorised};
use crate::weights::Weights;

const WORDS: &str = "embeddings.word_embeddings.weight";
const POSITIONS: &str = "embeddings.position_embeddings.weight";

/// `config.json`, with the defaults of the transformers library.
#[derive(Deserialize)]
#[serde(default)]
pub(crate) struct Shape {
    model_type: String,
    position_embedding_type: String,
    hidden_act: String,
    pub hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
    pad_token_id: Option<u32>,
}

impl Default for Shape {
    fn default() -> Self {
        Self {
            model_type: "bert".into(),
            position_embedding_type: "absolute".into(),
            hidden_act: "gelu".into(),
            hidden_size: 768,
            intermediate_size: 3072,
            num_attention_heads: 12,
            num_hidden_layers: 12,
            layer_norm_eps: 1e-12,
            pad_token_id: None,
        }
    }
}

impl Shape {
    pub fn read(files: &mut Files, folder: &str) -> Result<Self> {
        let shape: Self = files.json(folder, "config.json")?;
        let choices: [(&str, &String, &[&str]); 3] = [
            ("the architecture", &shape.model_type, &["bert", "xlm-roberta", "roberta", "camembert"]),
            ("positions of the kind", &shape.position_embedding_type, &["absolute"]),
            ("the activation", &shape.hidden_act, &["gelu", "gelu_new", "gelu_pytorch_tanh"]),
        ];
        if let Some((what, value, _)) = choices.iter().find(|(_, value, known)| !known.contains(&&value[..]))
        {
            return Err(files.unsupported(format_args!("{what} {value:?}")));
        }
        let Self {
            hidden_size: width, intermediate_size, num_attention_heads: heads, num_hidden_layers, ..
        } = shape;
        if [width, intermediate_size, heads, num_hidden_layers].contains(&0) || width % heads != 0 {
            return Err(files.unsupported("sizes in config.json that do not fit together"));
        }
        Ok(shape)
    }
}

pub(crate) struct Bert {
    shape: Shape,
    weights: Weights,
    /// The number of tokens that have an embedding.
    pub vocabulary: usize,
    /// What is added to the token at each position.
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    mixing: Linear,
    widening: Linear,
    narrowing: Linear,
    norms: [Norm; 2],
}

struct Norm {
    scales: Vec<f32>,
    shifts: Vec<f32>,
    epsilon: f32,
}

impl Bert {
    pub fn read(shape: Shape, weights: Weights) -> Result<Self> {
        let (width, inner) = (shape.hidden_size, shape.intermediate_size);
        let norm = |name: &str| {
            let [scales, shifts] =
                ["weight", "bias"].map(|part| weights.all(&format!("{name}.LayerNorm.{part}"), &[width]));
            Ok::<_, String>(Norm { scales: scales?, shifts: shifts?, epsilon: shape.layer_norm_eps })
        };
        let layer = |number: usize| {
            let name = |part: &str| format!("encoder.layer.{number}.{part}");
            let linear = |part: &str, shape| Linear::read(&weights, &name(part), shape, true);
            Ok(Layer {
                query: linear("attention.self.query", [width, width])?,
                key: linear("attention.self.key", [width, width])?,
                value: linear("attention.self.value", [width, width])?,
                mixing: linear("attention.output.dense", [width, width])?,
                widening: linear("intermediate.dense", [inner, width])?,
                narrowing: linear("output.dense", [width, inner])?,
                norms: [norm(&name("attention.output"))?, norm(&name("output"))?],
            })
        };
        let table = |name: &str| weights.all(name, &[weights.height(name, width)?, width]);
        let (mut positions, segments) =
            (table(POSITIONS)?, table("embeddings.token_type_embeddings.weight")?);
        let unused =
            if shape.model_type == "bert" { 0 } else { shape.pad_token_id.unwrap_or(1) as usize + 1 };
        positions.drain(..positions.len().min(unused * width));
        positions.chunks_mut(width).for_each(|position| add(position, 1.0, &segments));
        Ok(Self {
            vocabulary: weights.height(WORDS, width)?,
            positions,
            norm: norm("embeddings")?,
            layers: (0..shape.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            shape,
            weights,
        })
    }

    pub fn most_tokens(&self) -> usize {
        self.positions.len() / self.shape.hidden_size
    }

    /// The last states of each text's tokens, or of its first token alone. No text may be empty.
    pub fn run(&self, texts: &[Vec<u32>], only_first: bool) -> Result<Vec<f32>> {
        let width = self.shape.hidden_size;
        let (mut states, mut spans) = (Vec::new(), Vec::new());
        for tokens in texts {
            let start = states.len();
            for &token in tokens {
                states
                    .extend(self.weights.part(WORDS, token as usize * width..(token as usize + 1) * width)?);
            }
            spans.push(start..states.len());
            add(&mut states[start..], 1.0, &self.positions);
        }
        self.norm.apply(&mut states);
        for (number, layer) in self.layers.iter().enumerate() {
            let (keys, values) = (layer.key.apply(&states), layer.value.apply(&states));
            let drops_rest = only_first && number + 1 == self.layers.len();
            if drops_rest {
                states = spans.iter().flat_map(|span| &states[span.start..][..width]).copied().collect();
            }
            let askers = |span: &Range<usize>| if drops_rest { 1 } else { span.len() / width };
            let contexts = spans
                .iter()
                .flat_map(|span| vec![[&keys[span.clone()], &values[span.clone()]]; askers(span)]);
            let mut heard = layer.query.apply(&states);
            self.attend(heard.chunks_mut(width).zip(contexts));
            add(&mut states, 1.0, &layer.mixing.apply(&heard));
            layer.norms[0].apply(&mut states);
            let mut wide = layer.widening.apply(&states);
            if self.shape.hidden_act == "gelu" {
                Gelu {}.map_mut(&mut wide)
            } else {
                ApproxGelu {}.map_mut(&mut wide)
            }
            add(&mut states, 1.0, &layer.narrowing.apply(&wide));
            layer.norms[1].apply(&mut states);
        }
        Ok(states)
    }

    /// Replaces each query by what it gathers from its text's keys and values.
    fn attend<'a>(&self, queries: impl Iterator<Item = (&'a mut [f32], [&'a [f32]; 2])>) {
        let width = self.shape.hidden_size;
        let head_width = width / self.shape.num_attention_heads;
        let (scale, mut shares) = ((head_width as f32).sqrt().recip(), Vec::new());
        vectorised(
            #[inline(always)]
            || {
                for (query, [keys, values]) in queries {
                    for (head, query) in query.chunks_mut(head_width).enumerate() {
                        let first = head * head_width;
                        shares.clear();
                        for key in keys.chunks(width) {
                            shares.push(scale * dot(query, &key[first..][..head_width]));
                        }
                        Softmax::new_mut(&mut shares).dispatch();
                        query.fill(0.0);
                        for (value, &share) in values.chunks(width).zip(&shares) {
                            add(query, share, &value[first..]);
                        }
                    }
                }
            },
        );
    }
}

impl Norm {
    fn apply(&self, rows: &mut [f32]) {
        for row in rows.chunks_mut(self.scales.len()) {
            let mean = Sum::new(row).dispatch() / row.len() as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scales),
                bias: 0.0,
                element_bias: Some(&self.shifts),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

#[inline(always)]
pub(crate) fn add(sums: &mut [f32], factor: f32, addends: &[f32]) {
    sums.iter_mut().zip(addends).for_each(|(sum, addend)| *sum += factor * addend);
}

#[inline(always)]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}
