//! Large allocations.

use bytemuck::Zeroable;

use crate::{Error, Result};

/// A zeroed vector, or an error where a plain allocation would abort the process.
pub(crate) fn zeroed<T: Zeroable>(length: usize) -> Result<Vec<T>> {
    let mut values = bytemuck::try_zeroed_vec(length)
        .map_err(|()| Error::OutOfMemory(length.saturating_mul(size_of::<T>())))?;
    ask_for_huge_pages(&mut values);
    Ok(values)
}

/// Faulting in small pages takes longer than most passes over a matrix do.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_huge_pages<T>(values: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let bytes = values.as_mut_ptr().cast::<u8>();
    let skipped = bytes.align_offset(HUGE_PAGE);
    let length = size_of_val(values).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within `values`, and this advice changes no content. It may fail.
        unsafe { libc::madvise(bytes.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_: &mut [T]) {}

/// Fails unless `count` matrices of `f64` in this shape would fit, for faer, which cannot fail but by panicking.
pub(crate) fn ensure_room(count: usize, (rows, columns): (usize, usize)) -> Result<()> {
    /// Less than this is not worth a system call.
    const SMALL: usize = 16 << 20;
    let bytes = [rows, columns, size_of::<f64>()].into_iter().fold(count, usize::saturating_mul);
    if bytes > SMALL {
        // The pages are never touched, so this costs no time and no memory.
        memmap2::MmapMut::map_anon(bytes).map_err(|_| Error::OutOfMemory(bytes))?;
    }
    Ok(())
}
