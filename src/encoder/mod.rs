//! A pretrained multilingual encoder, or vectors that stand in for one. `docs/encoder.md` says how it is used.
//!
//! The library runs no model itself, so that those who embed it get no inference and no network code.

mod matching;
mod trial;

use std::fmt;
use std::sync::{Arc, Mutex};

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
pub(crate) use matching::{Nearest, are_unlike, typical_ends};
pub(crate) use trial::Trial;

use crate::algebra::{Matrix, normalize};
use crate::error::ensure;
use crate::runtime::lock;
use crate::{Context, Error, MAX_DIMENSION, Result, Space};

/// Gives the vector of each text in turn, or else a message for the user.
type Encode = Box<dyn Fn(&[&str]) -> Result<Vec<f32>, String> + Send + Sync>;

/// Opens a model by its name, as `palama_encoder::load` does. It calls its second argument with the bytes of a
/// download that have arrived and that are due, and stops if that returns `false`.
pub type EncoderLoader = fn(&str, &mut dyn FnMut(u64, u64) -> bool) -> Result<Encode, String>;

/// The most words of a language that are encoded. Rarer ones are mostly names and misspellings.
pub(crate) const MOST_WORDS: usize = 50_000;
/// A fraction of a second's work for a large model, so that progress shows and cancelling is prompt.
const TEXTS_PER_CALL: usize = 64;
/// Longer strings are not words or terms, and would take most of the time.
const MOST_BYTES: usize = 256;
/// What is remembered of a unit vector is its values times this, in 16 bits.
const KEPT_SCALE: f32 = i16::MAX as f32;

/// Something that gives translations similar vectors, whatever their language.
///
/// It remembers what it has encoded, and its clones share that memory.
#[derive(Clone)]
pub struct Encoder {
    name: Arc<str>,
    dimension: usize,
    /// Differs between encoders, even those of one name.
    pub(crate) fingerprint: u64,
    source: Arc<Source>,
    last_search: Arc<Mutex<Option<Search>>>,
}

/// A hash of what was asked, and the answer.
type Search = (u64, Arc<Nearest>);

enum Source {
    Model { encode: Encode, kept: Mutex<HashMap<Box<str>, Box<[i16]>>> },
    Vectors(Box<[Space<'static>; 2]>),
}

fn hash(values: &[f32]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(values))
}

impl Encoder {
    /// An encoder that calls `encode` with a few texts at a time, from several threads at once. That returns
    /// their vectors one after the other, with zeros for a text that it does not know.
    pub fn new(
        name: &str,
        encode: impl Fn(&[&str]) -> Result<Vec<f32>, String> + Send + Sync + 'static,
    ) -> Result<Self> {
        let probe = encode(&["a"]).map_err(Error::Invalid)?;
        let (dimension, fingerprint) = (probe.len(), hash(&probe));
        ensure!(
            (1..=MAX_DIMENSION).contains(&dimension),
            "the encoder {name} gives vectors of {dimension} dimensions; they must have 1 to {MAX_DIMENSION}"
        );
        let source = Source::Model { encode: Box::new(encode), kept: Mutex::default() };
        Ok(Self {
            name: name.into(),
            dimension,
            fingerprint,
            source: Arc::new(source),
            last_search: Arc::default(),
        })
    }

    /// Opens a model by its folder or its name on the model hub, with progress for a download.
    pub fn open(name: &str, load: EncoderLoader, context: &Context) -> Result<Self> {
        const SHIFT: u32 = 20;
        let mut report = |done: u64, size: u64| {
            context
                .report("downloading the encoder (MiB)", (done >> SHIFT) as usize, (size >> SHIFT) as usize)
                .is_ok()
        };
        context.report("loading the encoder", 0, 0)?;
        let loaded = load(name, &mut report);
        context.poll()?;
        // A model may be passed on, and should not tell where its maker keeps things.
        let folder = std::fs::canonicalize(name).ok();
        let shown = folder.as_ref().and_then(|folder| folder.file_name()?.to_str()).unwrap_or(name);
        Self::new(shown, loaded.map_err(Error::Invalid)?)
    }

    /// Takes a copy of vectors that an encoder gave for words of the source and of the target language.
    /// They may lack some words, and be in any order.
    pub fn from_vectors(source: &Space, target: &Space) -> Result<Self> {
        let dimension = source.dimension();
        ensure!(
            dimension == target.dimension(),
            "an encoder's vectors have one size in both languages, and these have {dimension} and {} dimensions",
            target.dimension()
        );
        let fingerprint = hash(source.vectors().values()) ^ hash(target.vectors().values()).rotate_left(1);
        let copy = |space: &Space| space.while_unchanged(|| space.with_vectors(space.vectors().to_matrix()?));
        let source = Source::Vectors(Box::new([copy(source)?, copy(target)?]));
        let name = "given as vectors".into();
        Ok(Self { name, dimension, fingerprint, source: Arc::new(source), last_search: Arc::default() })
    }

    /// A vector of length 1 for each text of the source (0) or the target (1), or zeros where there is none.
    pub(crate) fn vectors(&self, side: usize, texts: &[&[u8]], context: &Context) -> Result<Matrix> {
        let mut vectors = Matrix::zeros(texts.len(), self.dimension)?;
        match &*self.source {
            Source::Vectors(spaces) => {
                let found = vectors.iter_mut().zip(texts.iter().map(|text| spaces[side].vector(text)));
                found.for_each(|(vector, given)| {
                    given.into_iter().for_each(|given| vector.copy_from_slice(given))
                });
            }
            Source::Model { encode, kept } => {
                let texts: Vec<Option<&str>> = texts.iter().map(|text| readable(text)).collect();
                let (mut fresh, mut seen): (Vec<&str>, HashSet<&str>) =
                    (texts.iter().flatten().copied().collect(), HashSet::default());
                fresh.retain(|&text| !lock(kept).contains_key(text) && seen.insert(text));
                let stage = ["encoding the source words", "encoding the target words"][side];
                let round = 16 * TEXTS_PER_CALL * context.threads();
                for (done, some) in (0..).step_by(round).zip(fresh.chunks(round)) {
                    context.report(stage, done, fresh.len())?;
                    context.try_for_each(some.chunks(TEXTS_PER_CALL), |texts| {
                        let rounded = self.rounded(texts, encode(texts).map_err(Error::Invalid)?)?;
                        lock(kept).extend(texts.iter().map(|&text| text.into()).zip(rounded));
                        Ok(())
                    })?;
                }
                let kept = lock(kept);
                for (vector, text) in vectors.iter_mut().zip(texts) {
                    let values = text.and_then(|text| kept.get(text)).map_or(&[][..], |values| values);
                    vector.iter_mut().zip(values).for_each(|(value, &kept)| *value = kept.into());
                }
            }
        }
        vectors.iter_mut().for_each(|vector| _ = normalize(vector));
        Ok(vectors)
    }

    /// Checks what the model gave for some texts, and makes it fit to keep.
    fn rounded(&self, texts: &[&str], mut values: Vec<f32>) -> Result<Vec<Box<[i16]>>> {
        let Self { name, dimension, .. } = self;
        ensure!(
            values.len() == texts.len() * dimension && values.iter().all(|value| value.is_finite()),
            "the encoder {name} did not give {dimension} finite numbers for each text"
        );
        let round = |vector: &mut [f32]| {
            normalize(vector);
            vector.iter().map(|value| (value * KEPT_SCALE) as i16).collect()
        };
        Ok(values.chunks_mut(*dimension).map(round).collect())
    }
}

fn readable(text: &[u8]) -> Option<&str> {
    text.to_str().ok().filter(|text| (1..=MOST_BYTES).contains(&text.len()))
}

impl fmt::Debug for Encoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Encoder")
            .field("name", &self.name)
            .field("dimension", &self.dimension)
            .finish()
    }
}
