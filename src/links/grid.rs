//! A number for each pair of a source and a target word, in rows that suit vector instructions.

use std::ops::{Index, IndexMut};

pub(super) const LANES: usize = 8;

/// Reused from one sentence to the next. Rows are padded to whole vectors.
#[derive(Clone, Default)]
pub(super) struct Grid<T = f32> {
    values: Vec<T>,
    pub rows: usize,
    pub columns: usize,
    pub stride: usize,
}

impl<T: Copy + Default> Grid<T> {
    /// Takes a new shape, with every value 0.
    #[inline(always)]
    pub fn reset(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns, self.stride) = (rows, columns, columns.next_multiple_of(LANES));
        self.values.clear();
        self.values.resize(rows * self.stride, T::default());
    }

    #[inline(always)]
    pub fn copy(&mut self, other: &Self) {
        (self.rows, self.columns, self.stride) = (other.rows, other.columns, other.stride);
        self.values.clone_from(&other.values);
    }

    #[inline(always)]
    pub fn transpose(&mut self, other: &Self) {
        self.reset(other.columns, other.rows);
        for row in 0..self.rows {
            let column = other.values[row..].iter().step_by(other.stride);
            self[row].iter_mut().zip(column).for_each(|(own, &value)| *own = value);
        }
    }
}

impl<T> Index<usize> for Grid<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, row: usize) -> &[T] {
        &self.values[row * self.stride..][..self.stride]
    }
}

impl<T> IndexMut<usize> for Grid<T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.stride..][..self.stride]
    }
}

/// One vector of values. Its width is fixed, so that every processor rounds alike.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn load(values: &[f32], at: usize) -> Self {
        let mut lanes = Self::default();
        lanes.0.copy_from_slice(&values[at..at + LANES]);
        lanes
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32], at: usize) {
        values[at..at + LANES].copy_from_slice(&self.0);
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let [a, b, c, d, e, f, g, h] = self.0;
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }
}

macro_rules! lane_by_lane {
    ($($operation:ident $method:ident),*) => {$(
        impl std::ops::$operation for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }
    )*};
}
lane_by_lane!(Add add, Mul mul, Div div);

/// The dot product of two padded rows.
#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sum = Lanes::default();
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        sum = sum + Lanes(*a) * Lanes(*b);
    }
    sum.sum()
}
