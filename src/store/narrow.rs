//! Vectors stored in fewer bits, which are widened on opening.

use bytemuck::Pod;
use half::f16;

use super::{Buffer, Store, StoreWriter};
use crate::Result;
use crate::algebra::{MatrixView, zeroed};
use crate::names::named;

named! {
    /// How a `.plm` store holds the values of its vectors.
    pub enum Values {
        /// Exactly, in a store that opens at once.
        #[default]
        F32 = "f32",
        /// In 16 bits, with about three digits.
        F16 = "f16",
        /// In 8 bits, as 255 levels for each vector.
        I8 = "i8",
    }
}

impl<'a> StoreWriter<'a> {
    /// Adds a matrix as [`values`](Self::values) says.
    pub fn add_vectors(&mut self, name: &str, vectors: MatrixView<'a>) -> Result<()> {
        match self.values {
            Values::F32 => self.add(name, vectors.values()),
            Values::F16 => self.add_narrow(name, vectors, |share| f16::from_f32(share).to_bits())?,
            Values::I8 => self.add_narrow(name, vectors, |share| (share * 127.0).round() as i8)?,
        }
        Ok(())
    }

    /// Each value is stored as a share of the largest magnitude in its row, so none overflows.
    fn add_narrow<T: Pod>(
        &mut self,
        name: &str,
        vectors: MatrixView,
        narrow: impl Fn(f32) -> T,
    ) -> Result<()> {
        let peak = |row: &[f32]| row.iter().fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs()));
        let peaks: Vec<f32> = vectors.iter().map(peak).collect();
        let mut codes: Vec<T> = zeroed(vectors.values().len())?;
        for ((codes, row), peak) in codes.chunks_mut(vectors.dimension()).zip(vectors.iter()).zip(&peaks) {
            codes.iter_mut().zip(row).for_each(|(code, value)| *code = narrow(value / peak));
        }
        self.add_copy(format!("{name}.{}", self.values), &codes);
        self.add_copy(format!("{name}.peaks"), &peaks);
        Ok(())
    }
}

impl Store {
    /// A matrix that [`StoreWriter::add_vectors`] wrote.
    pub fn vectors(&self, name: &str, rows: usize, dimension: usize) -> Result<Buffer<'static, f32>> {
        let section = |values: Values| format!("{name}.{values}");
        let peaks = || self.table(&format!("{name}.peaks"), rows, 1);
        if self.has(&section(Values::F16)) {
            let codes = self.table(&section(Values::F16), rows, dimension)?;
            widen(&codes, &peaks()?, |bits| f16::from_bits(bits).to_f32())
        } else if self.has(&section(Values::I8)) {
            let codes = self.table(&section(Values::I8), rows, dimension)?;
            widen(&codes, &peaks()?, |level: i8| f32::from(level) / 127.0)
        } else {
            self.table(name, rows, dimension)
        }
    }
}

/// `codes` has a row, which is not empty, for each of at least one peak.
fn widen<T: Copy>(codes: &[T], peaks: &[f32], share: impl Fn(T) -> f32) -> Result<Buffer<'static, f32>> {
    let (mut values, dimension) = (zeroed::<f32>(codes.len())?, codes.len() / peaks.len());
    for ((row, codes), peak) in values.chunks_mut(dimension).zip(codes.chunks(dimension)).zip(peaks) {
        row.iter_mut().zip(codes).for_each(|(value, &code)| *value = share(code) * peak);
    }
    Ok(values.into())
}
