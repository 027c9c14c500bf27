//! A sentence-transformers model: the modules that `modules.json` lists, one after the other.

use serde::Deserialize;

use crate::bert::{Bert, Shape};
use crate::files::Files;
use crate::pooling::{Pooling, Step};
use crate::text::Reader;
use crate::weights::Weights;
use crate::{Hub, Progress, Result};

/// Enough to repay reading the weights, and few enough for their states to stay in the processor's cache.
const TOKENS_AT_ONCE: usize = 256;

/// A model that is ready to encode. It can be shared between threads.
pub struct Model {
    name: String,
    reader: Reader,
    bert: Bert,
    /// The length of the transformer's states.
    width: usize,
    pooling: Pooling,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Module {
    path: String,
    r#type: String,
}

impl Model {
    /// Opens a folder, or else the model of that name on the hub, and downloads what the cache lacks.
    pub fn open(name: &str, hub: &Hub, progress: Progress) -> Result<Self> {
        let files = &mut Files::new(name, hub, progress)?;
        let modules: Vec<Module> = files.optional_json("", "modules.json")?.unwrap_or_default();
        let modules: Vec<(&str, &str)> = modules
            .iter()
            .map(|module| (module.r#type.rsplit('.').next().unwrap_or(""), &module.path[..]))
            .collect();
        let (folder, pooling, rest) = match modules[..] {
            // This is how sentence-transformers takes a bare transformer.
            [] => ("", Pooling::Mean, &[][..]),
            [("Transformer", folder), ("Pooling", pooling), ref rest @ ..] => {
                (folder, Pooling::read(files, pooling)?, rest)
            }
            [("Transformer", _), (other, _), ..] | [(other, _), ..] => {
                return Err(files.unsupported(format_args!("the module {other:?} without pooling before it")));
            }
        };
        let shape = Shape::read(files, folder)?;
        let (width, mut last_width, mut steps) = (shape.hidden_size, shape.hidden_size, Vec::new());
        for &(kind, folder) in rest {
            steps.push(match kind {
                "Dense" => Step::dense(files, folder, &mut last_width)?,
                "Normalize" => Step::Normalize { width: last_width },
                other => return Err(files.unsupported(format_args!("the module {other:?}"))),
            });
        }
        let reader = Reader::read(files, folder)?;
        // The large download comes after all else has been found in order.
        let bert = Bert::read(shape, Weights::open(files, folder)?)?;
        let reader = reader.fitted(bert.vocabulary, bert.most_tokens()).ok_or_else(|| mismatch(name))?;
        Ok(Self { name: name.to_owned(), reader, bert, width, pooling, steps })
    }

    /// The vector of each text in turn. It takes one core, and a text's vector does not depend on the others.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<f32>> {
        let texts: Vec<Vec<u32>> =
            texts.iter().map(|text| self.reader.tokens(text)).collect::<Result<_>>()?;
        let is_known = |&token: &u32| (token as usize) < self.bert.vocabulary;
        if !texts.iter().all(|tokens| !tokens.is_empty() && tokens.iter().all(is_known)) {
            return Err(mismatch(&self.name));
        }
        // The products would spread over a global pool, whatever number of threads the user has allowed.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map_err(|error| format!("cannot start a thread: {error}"))?.install(|| {
            let tokens: usize = texts.iter().map(Vec::len).sum();
            let mut vectors = Vec::new();
            for texts in texts.chunks(texts.len().div_ceil(tokens / TOKENS_AT_ONCE + 1).max(1)) {
                let states = self.bert.run(texts, self.pooling == Pooling::First)?;
                let pooled = self.pooling.apply(states, texts, self.width);
                vectors.extend(self.steps.iter().fold(pooled, |rows, step| step.apply(rows)));
            }
            Ok(vectors)
        })
    }
}

fn mismatch(name: &str) -> String {
    format!(
        "the tokenizer of the encoder {name} does not go with its weights; download or copy the model again"
    )
}
