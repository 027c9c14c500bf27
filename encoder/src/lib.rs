//! Runs sentence-transformers models of the BERT and XLM-R families, from a folder or the model hub.
//!
//! This is a crate of its own so that palama's libraries hold no inference and no network code. The two
//! meet in [`load`], which is a `palama::EncoderLoader`.

mod bert;
mod files;
mod hub;
mod linear;
mod model;
mod pooling;
mod text;
mod weights;

pub use hub::Hub;
pub use model::Model;

/// The error is a message for the user, with the cause and its remedy.
pub type Result<T> = std::result::Result<T, String>;

/// Is told the bytes that have arrived of a file, and its size if that is known. It cancels by returning `false`.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64) -> bool;

/// [`Model::encode`] of one model.
pub type Encode = Box<dyn Fn(&[&str]) -> Result<Vec<f32>> + Send + Sync>;

/// Opens a model by its folder or its name on the hub, with the hub's settings from the environment.
pub fn load(name: &str, progress: Progress) -> Result<Encode> {
    let model = Model::open(name, &Hub::from_settings(|name| std::env::var(name).ok()), progress)?;
    Ok(Box::new(move |texts| model.encode(texts)))
}
