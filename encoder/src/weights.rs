//! A safetensors file, read a part at a time: most of a model is word embeddings, of which few are needed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use crate::Result;
use crate::files::{Files, about, damaged};

/// A model that was saved with a head has its body under one of these.
const PREFIXES: [&str; 3] = ["", "bert.", "roberta."];
/// The format's own limit.
const MOST_HEADER_BYTES: u64 = 100_000_000;

pub(crate) struct Weights {
    path: PathBuf,
    file: Mutex<File>,
    index: Metadata,
    /// Where the values begin.
    start: u64,
}

/// The tensors that a file holds, and where their values begin. Fails unless it holds all of them.
pub(crate) fn read_index(file: &mut File) -> io::Result<(Metadata, u64)> {
    let (size, mut length) = (file.metadata()?.len(), [0; 8]);
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    if length > MOST_HEADER_BYTES {
        return Err(io::Error::other("it does not begin as weights do; a Git clone needs `git lfs pull`"));
    }
    let mut header = Vec::new();
    file.take(length).read_to_end(&mut header)?;
    let index: Metadata = serde_json::from_slice(&header)?;
    let (start, expected) = (8 + length, (index.data_len() as u64).saturating_add(8 + length));
    if size != expected {
        return Err(io::Error::other(format!("it has {size} bytes, and should have {expected}")));
    }
    Ok((index, start))
}

impl Weights {
    pub fn open(files: &mut Files, folder: &str) -> Result<Self> {
        let path = files.require(folder, "model.safetensors")?;
        let mut file = File::open(&path).map_err(about(&path))?;
        let (index, start) = read_index(&mut file).map_err(|cause| damaged(&path, cause))?;
        Ok(Self { path, file: Mutex::new(file), index, start })
    }

    fn tensor(&self, name: &str) -> Result<&TensorInfo> {
        // The first BERT models had other names for the parameters of normalisation.
        let old =
            name.replace("LayerNorm.weight", "LayerNorm.gamma").replace("LayerNorm.bias", "LayerNorm.beta");
        let names = PREFIXES.iter().flat_map(|prefix| [name, &old].map(|name| format!("{prefix}{name}")));
        let found = names.filter_map(|name| self.index.info(&name)).next();
        found.ok_or_else(|| damaged(&self.path, format_args!("it lacks {name}")))
    }

    /// The number of rows of a table, each of which must have `width` values.
    pub fn height(&self, name: &str, width: usize) -> Result<usize> {
        match self.tensor(name)?.shape[..] {
            [height, own] if height > 0 && own == width => Ok(height),
            _ => Err(self.misshapen(name)),
        }
    }

    pub fn all(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        if self.tensor(name)?.shape != shape {
            return Err(self.misshapen(name));
        }
        self.part(name, 0..shape.iter().product())
    }

    /// Some values of a tensor, which must have them.
    pub fn part(&self, name: &str, range: Range<usize>) -> Result<Vec<f32>> {
        let TensorInfo { dtype, data_offsets: (first, _), .. } = *self.tensor(name)?;
        let width = dtype.bitsize() / 8;
        let mut bytes = vec![0; range.len() * width];
        {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            let place = SeekFrom::Start(self.start + (first + range.start * width) as u64);
            file.seek(place).and_then(|_| file.read_exact(&mut bytes)).map_err(about(&self.path))?;
        }
        let halves = bytes.as_chunks().0.iter();
        let values: Vec<f32> = match dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect(),
            Dtype::F16 => halves.map(|&value| half::f16::from_le_bytes(value).to_f32()).collect(),
            Dtype::BF16 => halves.map(|&value| half::bf16::from_le_bytes(value).to_f32()).collect(),
            other => {
                let path = self.path.display();
                return Err(format!("{path} holds {other:?} values; use the model in 16 or 32 bits"));
            }
        };
        if values.iter().fold(true, |is_sound, value| is_sound & value.is_finite()) {
            Ok(values)
        } else {
            Err(damaged(&self.path, format_args!("{name} holds values that are not numbers")))
        }
    }

    fn misshapen(&self, name: &str) -> String {
        damaged(&self.path, format_args!("the shape of {name} is not what config.json says"))
    }
}
