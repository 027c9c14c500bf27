//! The module's functions.

use std::ffi::OsString;
use std::path::PathBuf;

use palama::foreign;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::alignment::Alignment;
use crate::call::{Call, Keywords};
use crate::lexicon::Lexicon;
use crate::space::Space;
use crate::values;

type Any<'py> = Bound<'py, PyAny>;

/// Adds the text or the vectors of both languages. A string or a path is a file or folder; in a list, a string
/// is the text itself.
fn with_texts<'py>(mut call: Call<'py>, texts: [Option<&Any<'py>>; 2]) -> PyResult<Call<'py>> {
    for (side, text) in
        ["source", "target"].into_iter().zip(texts).filter_map(|(side, text)| Some((side, text?)))
    {
        if values::name(text)?.is_some() {
            call = call.with(side, text)?;
            continue;
        }
        if let Some(space) = Space::of(text)? {
            call = call.with(&format!("{side}_vectors"), &space)?;
            continue;
        }
        let (mut paths, mut strings) = (Vec::new(), Vec::new());
        for item in values::items(text)? {
            if values::is_path(&item)? { &mut paths } else { &mut strings }.push(item);
        }
        let names_file = |item: &Any| item.extract::<PathBuf>().is_ok_and(|path| path.exists());
        if !strings.is_empty() && strings.iter().all(names_file) {
            return Err(PyValueError::new_err(format!(
                "the strings in the list `{side}` would be taken as text, but they name files; pass pathlib.Path objects"
            )));
        }
        for (name, items) in [(side.into(), paths), (format!("{side}_documents"), strings)] {
            call = call.with(&name, &items.into_pyobject(text.py())?)?;
        }
    }
    Ok(call)
}

/// Adds one language's sentences, as a list of strings.
fn with_sentences<'py>(call: Call<'py>, side: &str, sentences: &Any<'py>) -> PyResult<Call<'py>> {
    let items = values::items(sentences)?;
    values::words(&items)?;
    call.with(&format!("{side}_sentences"), &items.into_pyobject(sentences.py())?)
}

/// Learns to translate between two sets of word vectors, with or without a dictionary. Each is a Space,
/// gensim's KeyedVectors or a path. Raises AlignmentFailedError if the result is no better than chance.
#[pyfunction]
#[pyo3(signature = (source, target, **options))]
pub fn align<'py>(
    source: &Any<'py>,
    target: &Any<'py>,
    options: Option<&Keywords<'py>>,
) -> PyResult<Alignment> {
    let call = Call::new(source.py(), options)?.with("source", source)?.with("target", target)?;
    Alignment::new(source.py(), call.job(foreign::align)?)
}

/// Learns to translate from text. `source` and `target` are each a file, a folder, a list of Paths and of
/// documents as strings, or word vectors. Translated text is `parallel`, as files, or `source_sentences` and
/// `target_sentences`.
#[pyfunction]
#[pyo3(signature = (source=None, target=None, **options))]
pub fn learn<'py>(
    py: Python<'py>,
    source: Option<&Any<'py>>,
    target: Option<&Any<'py>>,
    options: Option<&Keywords<'py>>,
) -> PyResult<Alignment> {
    Alignment::new(py, with_texts(Call::new(py, options)?, [source, target])?.job(foreign::learn)?)
}

/// The sentences of two lists that translate each other, best first: their places `source` and `target`, and
/// a `score`. The pairs of two files or folders go to the file `output`, and their counts are returned.
#[pyfunction]
#[pyo3(signature = (source, target, **options))]
pub fn mine<'py>(
    source: &Any<'py>,
    target: &Any<'py>,
    options: Option<&Keywords<'py>>,
) -> PyResult<Any<'py>> {
    let mut call = Call::new(source.py(), options)?;
    for (side, text) in [("source", source), ("target", target)] {
        call = match values::name(text)? {
            Some(_) => call.with(side, text)?,
            None => with_sentences(call, side, text)?,
        };
    }
    values::records(source.py(), &call.job(foreign::mine)?)
}

/// Links the words of translated sentences, which are two lists, two files, or `parallel`. For each pair it
/// gives the positions of the tokens that translate each other, unless they go to the file `output`.
#[pyfunction]
#[pyo3(signature = (source=None, target=None, **options))]
pub fn align_words<'py>(
    py: Python<'py>,
    source: Option<&Any<'py>>,
    target: Option<&Any<'py>>,
    options: Option<&Keywords<'py>>,
) -> PyResult<Vec<Vec<(usize, usize)>>> {
    let mut call = Call::new(py, options)?;
    let mut files = Vec::new();
    for (side, text) in [("source", source), ("target", target)] {
        match text {
            Some(file) if values::name(file)?.is_some() => files.push(file),
            Some(sentences) => call = with_sentences(call, side, sentences)?,
            None => {}
        }
    }
    if !files.is_empty() {
        call = call.with("parallel", &files.into_pyobject(py)?)?;
    }
    Ok(call
        .job(foreign::align_words)?
        .into_iter()
        .map(|pair| pair.into_iter().map(Into::into).collect())
        .collect())
}

/// Turns one or more files of raw text into a corpus for `train`, and returns the counts.
#[pyfunction]
#[pyo3(signature = (inputs, output, **options))]
pub fn clean<'py>(
    inputs: &Any<'py>,
    output: &Any<'py>,
    options: Option<&Keywords<'py>>,
) -> PyResult<Any<'py>> {
    let call = Call::new(inputs.py(), options)?.with("inputs", inputs)?.with("output", output)?;
    values::json(inputs.py(), &call.job(foreign::clean)?)
}

/// Learns word vectors from one or more files of cleaned text, as fastText or word2vec does.
#[pyfunction]
#[pyo3(signature = (inputs, **options))]
pub fn train<'py>(inputs: &Any<'py>, options: Option<&Keywords<'py>>) -> PyResult<Space> {
    Call::new(inputs.py(), options)?.with("inputs", inputs)?.job(foreign::train).map(Space::from)
}

/// Infers the dictionary between two languages, such as "en" and "fr", from a folder of dictionaries that
/// are named like en-es.tsv.
#[pyfunction]
#[pyo3(signature = (folder, source, target, **options))]
pub fn infer<'py>(
    folder: &Any<'py>,
    source: &Any<'py>,
    target: &Any<'py>,
    options: Option<&Keywords<'py>>,
) -> PyResult<Lexicon> {
    let call =
        Call::new(folder.py(), options)?.with("folder", folder)?.with("from", source)?.with("to", target)?;
    call.job(foreign::infer).map(Lexicon)
}

/// Writes a dictionary file, such as a reviewed spreadsheet, in another format, and returns the number of pairs.
#[pyfunction]
#[pyo3(signature = (dictionary, path, **options))]
pub fn export_dictionary<'py>(
    dictionary: &Any<'py>,
    path: &Any<'py>,
    options: Option<&Keywords<'py>>,
) -> PyResult<usize> {
    Call::new(path.py(), options)?
        .with("input", dictionary)?
        .with("output", path)?
        .job(foreign::export_dictionary)
}

/// Runs the command, which takes over the process, and returns its exit status.
#[pyfunction]
pub fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| palama::cli::main(arguments, crate::LOADER))
}
