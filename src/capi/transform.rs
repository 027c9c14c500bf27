//! Post-processing, and the mapping of new vectors.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::pointers::{Buffer, create, file, matrix, optional_text, required};
use super::run::{context, palama_run_options};
use super::space::palama_space;
use super::status::{guard, palama_status};
use crate::{Step, Transform};

/// Fitted steps that take vectors from one space to another, and apply to new vectors too.
pub struct palama_transform(pub(super) Transform);

/// Fits post-processing steps to a space. `steps` is as for `palama process`, with spaces or commas
/// between them: "unit center unit".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_transform_fit(
    space: Option<&palama_space>,
    steps: *const c_char,
    run: *const palama_run_options,
    transform: Option<&mut MaybeUninit<*mut palama_transform>>,
) -> palama_status {
    create(transform, || {
        let steps = Step::parse_list(required(optional_text(steps)?, "steps")?)?;
        Ok(palama_transform(Transform::fit(&steps, required(space, "space")?.0.vectors(), &context(run)?)?))
    })
}

/// Opens a `.plm` file that holds a lone transform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_transform_open(
    path: *const c_char,
    transform: Option<&mut MaybeUninit<*mut palama_transform>>,
) -> palama_status {
    create(transform, || Ok(palama_transform(Transform::open(file(path)?)?)))
}

/// Writes a `.plm` file, replacing any old one atomically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_transform_save(
    transform: Option<&palama_transform>,
    path: *const c_char,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| Ok(required(transform, "transform")?.0.save_with(file(path)?, &context(run)?)?))
}

/// Frees a transform.
#[unsafe(no_mangle)]
pub extern "C" fn palama_transform_free(transform: Option<Box<palama_transform>>) {
    drop(transform);
}

/// The length of the vectors that a transform takes.
#[unsafe(no_mangle)]
pub extern "C" fn palama_transform_input_dimension(transform: Option<&palama_transform>) -> usize {
    transform.map_or(0, |transform| transform.0.input_dimension())
}

/// The length of the vectors that a transform gives.
#[unsafe(no_mangle)]
pub extern "C" fn palama_transform_output_dimension(transform: Option<&palama_transform>) -> usize {
    transform.map_or(0, |transform| transform.0.output_dimension())
}

/// Transforms `count` vectors. `output` has room for `capacity` floats and needs `count` times the
/// output dimension. It may be the same memory as `vectors`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_transform_apply(
    transform: Option<&palama_transform>,
    vectors: *const f32,
    count: usize,
    dimension: usize,
    run: *const palama_run_options,
    output: *mut f32,
    capacity: usize,
) -> palama_status {
    guard(|| {
        let transform = &required(transform, "transform")?.0;
        let output =
            Buffer::new(output, capacity, count.saturating_mul(transform.output_dimension()), "output")?;
        let transformed = transform.apply(matrix(vectors, count, dimension)?, &context(run)?)?;
        output.fill(transformed.values().iter().copied());
        Ok(())
    })
}

/// Makes a new space with the same words and transformed vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_transformed(
    space: Option<&palama_space>,
    transform: Option<&palama_transform>,
    run: *const palama_run_options,
    transformed: Option<&mut MaybeUninit<*mut palama_space>>,
) -> palama_status {
    create(transformed, || {
        let (space, transform) = (&required(space, "space")?.0, &required(transform, "transform")?.0);
        Ok(palama_space(transform.apply_to_space(space, &context(run)?)?))
    })
}
