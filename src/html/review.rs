//! The page on which a speaker of the language accepts, rejects and corrects entries.

use std::path::Path;

use bstr::BString;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{languages, page};
use crate::error::ensure;
use crate::names::Reserved;
use crate::revise::questions;
use crate::{Alignment, Article, Context, Equivalent, Form, Result, Side, check_writable};

/// A page of more would be too large to mail, and a browser could not keep its answers.
const MAX_QUESTIONS: usize = 20_000;
const SHOWN_FORMS: usize = 6;

/// What [`write_review`] asks about.
#[derive(Clone, Debug)]
pub struct ReviewOptions {
    /// The language of the headwords.
    pub from: Side,
    /// The most entries to ask about.
    pub questions: usize,
    /// Choose among these words. By default, among all on which nobody has decided, less names and function words.
    pub words: Option<Vec<BString>>,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl Default for ReviewOptions {
    fn default() -> Self {
        Self { from: Side::Source, questions: 1000, words: None, _reserved: Reserved::default() }
    }
}

/// Writes a page that asks about the entries that will teach the most, and saves the answers for
/// [`revise`](crate::revise()). It holds the entries' example sentences.
pub fn write_review(
    alignment: &Alignment,
    path: impl AsRef<Path>,
    options: &ReviewOptions,
    context: &Context,
) -> Result<()> {
    ensure!(
        (1..=MAX_QUESTIONS).contains(&options.questions),
        "the number of questions must lie between 1 and {MAX_QUESTIONS}"
    );
    alignment.protect_sources(path.as_ref(), None)?;
    check_writable(path.as_ref())?;
    let entries =
        questions::choose(alignment, options.from, options.words.as_deref(), options.questions, context)?;
    let mut data = json!({
        "languages": languages(alignment, options.from),
        "questions": entries.iter().map(question).collect::<Vec<_>>(),
    });
    // A browser may share its storage among all local files, so each page keeps its answers under its own name.
    data["name"] = format!("{:016x}", xxh3_64(data.to_string().as_bytes())).into();
    let scripts = [include_str!("page/answers.js"), include_str!("page/review.js")];
    page::save_styled(path.as_ref(), include_str!("page/review.css"), &scripts, &data)
}

fn question(entry: &Article) -> Value {
    // Confidences are left out, since they would sway the reviewer.
    let candidate = |Equivalent { headword, forms, example, .. }: &Equivalent| json!({ "word": headword, "forms": others(forms, headword), "example": example });
    json!({
        "word": entry.headword,
        "forms": others(&entry.forms, &entry.headword),
        "candidates": entry.translations.iter().map(candidate).collect::<Vec<_>>(),
    })
}

fn others<'a>(forms: &'a [Form], headword: &str) -> Vec<&'a str> {
    forms.iter().map(|form| form.word.as_str()).filter(|&form| form != headword).take(SHOWN_FORMS).collect()
}
