//! A SIMD register's worth of weights that threads read and write at once.
#![allow(unsafe_code, clippy::needless_range_loop, reason = "part of the training kernel")]

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use pulp::Simd;

/// Every access is a relaxed atomic one for each float, so a race can lose an update but is defined.
///
/// Rust has no atomic vectors, so with AVX the access is a `vmovups` in assembly, which the compiler
/// can neither repeat nor split, and which never tears an aligned float.
#[repr(transparent)]
pub(super) struct Lanes<S: Simd>(UnsafeCell<S::f32s>);

impl<S: Simd> Lanes<S> {
    pub fn new(value: S::f32s) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    fn atoms(&self) -> &[AtomicU32] {
        // SAFETY: the cell holds this many aligned floats, and is never accessed but atomically.
        unsafe { std::slice::from_raw_parts(self.0.get().cast(), size_of::<Self>() / size_of::<f32>()) }
    }
}

/// Reads one column of a row.
#[inline(always)]
pub(super) fn get<S: Simd>(simd: S, row: &[Lanes<S>], column: usize) -> S::f32s {
    let lanes = &row[column];
    #[cfg(target_arch = "x86_64")]
    if avx::is_used::<S>() {
        // SAFETY: `simd` proves that the processor has AVX, and the column lies in the row.
        return bytemuck::cast(unsafe { avx::load(row.as_ptr().cast(), column * size_of_val(lanes)) });
    }
    let mut value = simd.splat_f32s(0.0);
    let floats: &mut [u32] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut value));
    for lane in 0..floats.len() {
        floats[lane] = lanes.atoms()[lane].load(Relaxed);
    }
    value
}

/// Writes one column of a row.
#[inline(always)]
pub(super) fn set<S: Simd>(_: S, row: &[Lanes<S>], column: usize, value: S::f32s) {
    let lanes = &row[column];
    #[cfg(target_arch = "x86_64")]
    if avx::is_used::<S>() {
        let (start, value) = (row.as_ptr().cast_mut().cast(), bytemuck::cast(value));
        // SAFETY: as in `get`, and the row's cells may be written through a shared reference.
        return unsafe { avx::store(start, column * size_of_val(lanes), value) };
    }
    let floats: &[u32] = bytemuck::cast_slice(std::slice::from_ref(&value));
    for lane in 0..floats.len() {
        lanes.atoms()[lane].store(floats[lane], Relaxed);
    }
}

/// The address comes in two parts, so that the rows of a loop share one offset.
#[cfg(target_arch = "x86_64")]
mod avx {
    use std::any::TypeId;
    use std::arch::asm;
    use std::arch::x86_64::__m256;

    #[inline(always)]
    pub fn is_used<S: 'static>() -> bool {
        TypeId::of::<S>() == TypeId::of::<pulp::x86::V3>()
    }

    #[inline]
    #[target_feature(enable = "avx")]
    pub unsafe fn load(row: *const u8, offset: usize) -> __m256 {
        let value;
        // SAFETY: the caller vouches for the address.
        unsafe {
            asm!("vmovups {}, [{} + {}]", lateout(ymm_reg) value, in(reg) row, in(reg) offset, options(nostack, preserves_flags, readonly));
        }
        value
    }

    #[inline]
    #[target_feature(enable = "avx")]
    pub unsafe fn store(row: *mut u8, offset: usize, value: __m256) {
        // SAFETY: the caller vouches for the address.
        unsafe {
            asm!("vmovups [{} + {}], {}", in(reg) row, in(reg) offset, in(ymm_reg) value, options(nostack, preserves_flags));
        }
    }
}
