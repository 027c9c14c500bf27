//! Reading dictionaries, and folders of them.

use std::path::{Path, PathBuf};

use super::names::{self, language_key, parse_pair};
use super::{DEFAULT_THRESHOLD, Dictionary, Graph, Translation};
use crate::error::ensure;
use crate::formats::{Pairs, Purpose};
use crate::{Context, Error, Result};

impl Dictionary {
    /// Reads what [`Lexicon::open`](crate::Lexicon::open) does, and keeps the parts of speech.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<Self> {
        Self::read(path.as_ref(), [None; 2], context)
    }

    /// The tags of `languages` choose among those of a TBX file.
    fn read(path: &Path, languages: [Option<&str>; 2], context: &Context) -> Result<Self> {
        let (pairs, mut dictionary) =
            (Pairs::read(path, Purpose::Graph, languages, context)?, Self::default());
        for (words, pos, confidence) in pairs.iter() {
            let [source, target] = words.map(String::from_utf8_lossy);
            dictionary.push(Translation { source: &source, target: &target, pos, confidence });
        }
        dictionary.file = pairs.file;
        Ok(dictionary)
    }

    /// Like [`open`](Self::open), but swaps the columns if the file's name says that it goes from `to` to `from`.
    pub fn open_as(path: impl AsRef<Path>, from: &str, to: &str, context: &Context) -> Result<Self> {
        let named = names::languages(&lower_name(path.as_ref()));
        let is_reversed = named.as_ref().map(keys) == Some([to, from].map(language_key));
        let tags = if is_reversed { [to, from] } else { [from, to] }.map(language_key);
        let dictionary = Self::read(path.as_ref(), tags.each_ref().map(|tag| Some(&**tag)), context)?;
        Ok(if is_reversed { dictionary.reversed() } else { dictionary })
    }
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn keys(tags: &[String; 2]) -> [String; 2] {
    tags.each_ref().map(|tag| language_key(tag))
}

impl Graph {
    /// Reads the dictionaries in `folder`, except those of the pairs in `hide`, such as `en-es`.
    ///
    /// A file's name gives its languages: `en-es.tsv.gz`, `TransSetEN-ES.csv`, `apertium-en-es.en-es.dix`.
    /// Rows with a confidence below 0.5 are left out.
    pub fn open(folder: impl AsRef<Path>, hide: &[String], context: &Context) -> Result<Self> {
        let folder = folder.as_ref();
        let mut files = list(folder, context)?;
        let tags: Vec<String> = files.iter().flat_map(|(_, tags)| keys(tags)).collect();
        for name in hide {
            let hidden = keys(&parse_pair(name)?);
            ensure!(
                hidden.iter().all(|tag| tags.contains(tag)),
                "cannot hide {name}: no dictionary has one of its languages"
            );
            let count = files.len();
            files.retain(|(_, pair)| !hidden.iter().all(|tag| keys(pair).contains(tag)));
            if files.len() == count {
                context.note(format!("there is no {name} dictionary to hide"));
            }
        }
        ensure!(!files.is_empty(), "every dictionary in {} is hidden", folder.display());
        context.report("reading dictionaries", 0, 0)?;
        let read = context.map_jobs(files.len(), |index, context| open_noting(&files[index], context))?;
        let mut dictionaries = Vec::new();
        for ((path, tags), (dictionary, notes)) in files.into_iter().zip(read) {
            notes.iter().for_each(|note| context.note(note));
            let count = dictionary.iter().filter(|row| row.confidence < DEFAULT_THRESHOLD).count();
            if count > 0 {
                let path = path.display();
                context.note(format!("{path}: left out rows scored below {DEFAULT_THRESHOLD}: {count}"));
            }
            dictionaries.push((tags, dictionary));
        }
        Self::new(dictionaries, context)
    }
}

/// Opens a dictionary away from the thread that has the observer, and keeps the notes for it.
fn open_noting(
    (path, tags): &(PathBuf, [String; 2]),
    context: &Context,
) -> Result<(Dictionary, Vec<String>)> {
    let mut notes = Vec::new();
    let dictionary = Dictionary::read(
        path,
        keys(tags).each_ref().map(|tag| Some(&**tag)),
        &Context::new().with_observer(|event| {
            if let crate::Event::Note(note) = event {
                notes.push(note.to_owned());
            }
            context.poll().map_or(std::ops::ControlFlow::Break(()), std::ops::ControlFlow::Continue)
        }),
    )?;
    Ok((dictionary, notes))
}

/// Whether a file of this name counts as one of its folder's dictionaries.
pub(crate) fn is_read_from_folder(path: &Path) -> bool {
    let name = lower_name(path);
    !name.starts_with(['.', '~']) && names::stem(&name).is_some() && names::languages(&name).is_some()
}

/// The dictionaries of a folder with their languages, in the order of their names.
fn list(folder: &Path, context: &Context) -> Result<Vec<(PathBuf, [String; 2])>> {
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::io(folder))?;
    paths.sort();
    let mut files = Vec::new();
    for path in paths.into_iter().filter(|path| !path.is_dir()) {
        let name = lower_name(&path);
        match (names::stem(&name), names::languages(&name)) {
            // Hidden files, and the lock files of spreadsheets.
            _ if name.starts_with(['.', '~']) => {}
            _ if names::is_monolingual(&name) => context.note(format!(
                "{}: left out, as it is one language's word forms or spelling rules",
                path.display()
            )),
            (Some(_), Some(tags)) => files.push((path, tags)),
            (Some(_), None) => {
                context.note(format!("{}: left out, as its name has no pair like en-es", path.display()))
            }
            (None, Some(_)) => context.note(format!(
                "{}: left out, as it is not {}",
                path.display(),
                names::EXTENSIONS.join(", ")
            )),
            (None, None) => {}
        }
    }
    if files.is_empty() {
        return Err(Error::format(
            folder,
            None,
            "no dictionaries here; name each by its languages, like en-es.tsv",
        ));
    }
    Ok(files)
}
