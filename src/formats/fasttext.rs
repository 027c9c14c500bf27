//! fastText's `.bin` models: settings, a dictionary, then a row for each word and each n-gram bucket.

use std::io::{self, ErrorKind, Read};

use bytemuck::{Pod, Zeroable};

use super::input::Input;
use super::rows::{MAX_WORD_LENGTH, Reading, Rows, Shape};
use crate::algebra::ROWS_PER_TASK;
use crate::space::are_usable;
use crate::space::subwords::Subwords;
use crate::{Error, MAX_WORDS, NgramLengths, Result, Space};

pub(super) const MAGIC: [u8; 4] = 793_712_314_u32.to_le_bytes();
const NEWEST_VERSION: u32 = 12;
const SUPERVISED: u32 = 3;
const VALUES_PER_READ: usize = 1 << 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Header {
    _magic: [u8; 4],
    version: u32,
    dimension: u32,
    _window_to_loss: [u32; 6],
    model: u32,
    buckets: u32,
    ngram_lengths: [u32; 2],
    /// floret has its mode, 1 or 2, and its number of hashes here, and shifts the rest.
    update_rate_and_sample: [u32; 3],
    /// Words, then labels.
    entries: u32,
    words: u32,
    _labels_and_tokens: [u32; 3],
    /// -1 unless the model was quantised and pruned.
    kept_buckets: i64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct MatrixHeader {
    quantized: u8,
    rows: u64,
    columns: u64,
}

struct Reader<'a, 'c> {
    input: Input,
    reading: Reading<'a, 'c>,
}

/// Reads a model into a space whose vectors are composed as fastText and gensim compose them.
pub(super) fn read(input: Input, reading: Reading) -> Result<Space<'static>> {
    let mut reader = Reader { input, reading };
    let header: Header = reader.value()?;
    if header.version > NEWEST_VERSION {
        return Err(reader.refuse("has a version that palama does not know; use its .vec file"));
    }
    if matches!({ header.update_rate_and_sample }, [1 | 2, 1..=4, _]) {
        return Err(reader.refuse("was saved by floret, whose format differs; use its .vec file"));
    }
    let (words, buckets) = (header.words as usize, header.buckets as usize);
    if header.words > header.entries || header.entries as usize > MAX_WORDS || buckets > MAX_WORDS {
        return Err(reader.refuse("has an impossible size"));
    }
    let (kept, dimension) = (words.min(reading.limit), header.dimension as usize);
    let mut rows = Rows::new(Shape { rows: Some(kept), dimension }.checked(reading.path)?);
    let counts = reader.dictionary(header.entries as usize, kept, &mut rows)?;

    let matrix: MatrixHeader = reader.value()?;
    if header.kept_buckets >= 0 || matrix.quantized != 0 {
        return Err(reader.refuse("is quantised (.ftz); use the .bin or .vec file that it was made from"));
    }
    if (matrix.rows, matrix.columns) != ((words + buckets) as u64, dimension as u64) {
        return Err(reader.refuse("is damaged: its matrix does not fit its dictionary"));
    }
    reader.vectors(kept, &mut rows)?;
    reader.skip((words - kept) as u64, dimension)?;
    let mut table = Rows::new(Shape { rows: Some(buckets), dimension });
    reader.vectors(buckets, &mut table)?;
    // Only training needs the output matrix. It is passed over to see that the file is whole.
    let output: MatrixHeader = reader.value()?;
    reader.skip(output.rows, dimension)?;

    let [shortest, longest] = header.ngram_lengths.map(|length| length as usize);
    // Classifiers had no n-grams before version 12, whatever their header says.
    let is_old_classifier = header.model == SUPERVISED && header.version < 12;
    let mut subwords = None;
    if buckets > 0 && longest >= shortest.max(1) && !is_old_classifier {
        let lengths = NgramLengths::try_from([shortest.max(1), longest]);
        let lengths = lengths.map_err(|error| reader.refuse(&format!("cannot be used: {error}")))?;
        let table = subwords.insert(Subwords::new(lengths, Vec::new(), table.values, dimension));
        reading.context.report("composing", 0, 0)?;
        let words: Vec<_> = rows.words.iter().collect();
        let tasks = words.chunks(ROWS_PER_TASK).zip(rows.values.chunks_mut(ROWS_PER_TASK * dimension));
        reading.context.for_each(tasks, |(words, values)| {
            words.iter().zip(values.chunks_mut(dimension)).for_each(|(word, own)| table.blend(word, own));
        })?;
    }
    Ok(rows.into_space(reading)?.with_training(counts, subwords))
}

impl Reader<'_, '_> {
    fn refuse(&self, fault: &str) -> Error {
        Error::format(self.reading.path, None, format!("this fastText model {fault}"))
    }

    fn failed(&self, error: io::Error) -> Error {
        match error.kind() {
            ErrorKind::UnexpectedEof => self.refuse("is cut off; fetch it again"),
            _ => Error::io(self.reading.path)(error),
        }
    }

    fn report(&self) -> Result<()> {
        self.input.meter().report("reading", self.reading.context)
    }

    fn value<T: Pod>(&mut self) -> Result<T> {
        let mut value = T::zeroed();
        self.input.read_exact(bytemuck::bytes_of_mut(&mut value)).map_err(|error| self.failed(error))?;
        Ok(value)
    }

    /// Adds the first `kept` entries to `rows`, and returns their counts.
    fn dictionary(&mut self, entries: usize, kept: usize, rows: &mut Rows) -> Result<Vec<u64>> {
        let (mut counts, mut word) = (Vec::new(), Vec::new());
        for entry in 0..entries {
            if entry.is_multiple_of(ROWS_PER_TASK) {
                self.report()?;
            }
            word.clear();
            self.input.read_through(0, MAX_WORD_LENGTH, &mut word).map_err(|error| self.failed(error))?;
            let (count, _kind): (u64, u8) = (self.value()?, self.value()?);
            if word.pop() != Some(0) {
                return Err(self.refuse(&format!("has a word longer than {MAX_WORD_LENGTH} bytes")));
            }
            if entry < kept {
                rows.words.push(&word);
                counts.push(count);
            }
        }
        Ok(counts)
    }

    fn vectors(&mut self, count: usize, rows: &mut Rows) -> Result<()> {
        let dimension = rows.shape.dimension;
        let step = VALUES_PER_READ / dimension;
        let mut buffer = vec![0.0; step * dimension];
        for first in (0..count).step_by(step) {
            self.report()?;
            let values = &mut buffer[..step.min(count - first) * dimension];
            self.input.read_exact(bytemuck::cast_slice_mut(values)).map_err(|error| self.failed(error))?;
            if !are_usable(values) {
                return Err(self.refuse("holds NaN, infinity or a huge value; train it again"));
            }
            rows.extend(values)?;
        }
        Ok(())
    }

    fn skip(&mut self, rows: u64, dimension: usize) -> Result<()> {
        let mut left = rows.saturating_mul((dimension * size_of::<f32>()) as u64);
        while left > 0 {
            self.report()?;
            left -= match io::copy(&mut self.input.by_ref().take(left.min(1 << 24)), &mut io::sink()) {
                Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
                outcome => outcome,
            }
            .map_err(|error| self.failed(error))?;
        }
        Ok(())
    }
}
