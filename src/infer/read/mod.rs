//! Reading dictionaries, and folders of them.

pub(super) mod conllu;
mod dix;
mod names;
mod transset;

use std::path::{Path, PathBuf};

pub(super) use names::parse_pair;

use super::{DEFAULT_THRESHOLD, Dictionary, Graph, Pos, Translation};
use crate::error::ensure;
use crate::formats::{read_records, read_text};
use crate::{Context, Error, Result};

impl Dictionary {
    /// Reads a table of source, target, part of speech and confidence (the last two are optional),
    /// a TIAD TransSet or, if its name says so, an Apertium `.dix`. Any of them may be gzipped.
    pub fn open(path: impl AsRef<Path>, context: &Context) -> Result<Self> {
        let path = path.as_ref();
        let dictionary = if names::is_dix(&lower_name(path)) {
            dix::read(path)?
        } else {
            let mut bytes = read_text(path, context)?;
            let text = String::from_utf8_lossy(&bytes);
            match transset::separator(&text) {
                Some(separator) => transset::read(path, &text, separator)?,
                None => read_table(path, &mut bytes, context)?,
            }
        };
        if dictionary.is_empty() {
            return Err(Error::format(path, None, "the dictionary has no pairs of words"));
        }
        Ok(dictionary)
    }

    /// Like [`open`](Self::open), but swaps the columns if the file's name says that it goes from `to` to `from`.
    pub fn open_as(path: impl AsRef<Path>, from: &str, to: &str, context: &Context) -> Result<Self> {
        let dictionary = Self::open(&path, context)?;
        let is_reversed =
            names::languages(&lower_name(path.as_ref())) == Some([to, from].map(str::to_lowercase));
        Ok(if is_reversed { dictionary.reversed() } else { dictionary })
    }
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn read_table(path: &Path, text: &mut Vec<u8>, context: &Context) -> Result<Dictionary> {
    let mut dictionary = Dictionary::default();
    let (mut tag, mut pos, mut strange) = (Vec::new(), Pos::Unknown, None);
    read_records(path, text, context, |record| {
        if record.pos != tag {
            record.pos.clone_into(&mut tag);
            let tag = String::from_utf8_lossy(&tag);
            pos = Pos::from_tag(&tag);
            if pos == Pos::Unknown && tag.starts_with(char::is_alphabetic) {
                strange.get_or_insert_with(|| tag.chars().take(40).collect::<String>());
            }
        }
        let [source, target] = [record.source, record.target].map(String::from_utf8_lossy);
        dictionary.push(Translation { source: &source, target: &target, pos, confidence: record.score });
    })?;
    if let Some(tag) = strange {
        let is_tag = |word| Pos::from_tag(word) != Pos::Unknown;
        let sample = dictionary.iter().take(100);
        if 2 * sample.clone().filter(|row| is_tag(row.source) || is_tag(row.target)).count() > sample.len() {
            let remedy =
                "parts of speech must be in the third column, unless a header names source, target and pos";
            return Err(Error::format(path, None, remedy));
        }
        context.note(format!(
            "{}: \"{tag}\" is no known part of speech; such rows count as untagged",
            path.display()
        ));
    }
    Ok(dictionary)
}

impl Graph {
    /// Reads the dictionaries in `folder`, except those of the pairs in `hide`, such as `en-es`.
    ///
    /// A file's name gives its languages: `en-es.tsv.gz`, `TransSetEN-ES.csv`, `apertium-en-es.en-es.dix`.
    /// Rows with a confidence below 0.5 are left out.
    pub fn open(folder: impl AsRef<Path>, hide: &[String], context: &Context) -> Result<Self> {
        let folder = folder.as_ref();
        let mut files = list(folder, context)?;
        let tags: Vec<String> = files.iter().flat_map(|(_, tags)| tags.clone()).collect();
        for name in hide {
            let hidden = parse_pair(name)?;
            ensure!(
                hidden.iter().all(|tag| tags.contains(tag)),
                "cannot hide {name}: no dictionary has one of its languages"
            );
            let count = files.len();
            files.retain(|(_, pair)| !hidden.iter().all(|tag| pair.contains(tag)));
            if files.len() == count {
                context.note(format!("there is no {name} dictionary to hide"));
            }
        }
        ensure!(!files.is_empty(), "every dictionary in {} is hidden", folder.display());
        context.report("reading dictionaries", 0, 0)?;
        let read = context.map_jobs(files.len(), |index, context| open_noting(&files[index].0, context))?;
        let mut dictionaries = Vec::new();
        for ((_, tags), (mut dictionary, notes)) in files.into_iter().zip(read) {
            notes.iter().for_each(|note| context.note(note));
            dictionary.keep_confident(DEFAULT_THRESHOLD);
            dictionaries.push((tags, dictionary));
        }
        Self::new(dictionaries, context)
    }
}

/// Opens a dictionary away from the thread that has the observer, and keeps the notes for it.
fn open_noting(path: &Path, context: &Context) -> Result<(Dictionary, Vec<String>)> {
    let mut notes = Vec::new();
    let dictionary = Dictionary::open(
        path,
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
