//! Saving a space, in any format.

use std::io::Write;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::detect::excerpt;
use super::digits::Digits;
use super::input::starts_with_mark;
use super::npy;
use super::open::SECTION;
use super::output::{has_extension, without_gz, write_pieces};
use crate::error::ensure;
use crate::names::Reserved;
use crate::store::{Contents, Destination, StoreWriter, write_together};
use crate::{Context, Error, Result, Space, Values, check_writable, write_atomically};

const VALUES_PER_PIECE: usize = 1 << 15;

/// A format in which a space can be saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// palama's own format, which opens at once (.plm)
    Store,
    /// word2vec and fastText text, with a header (.vec, .txt, .emb)
    Text,
    /// GloVe text, with no header (.glove)
    Glove,
    /// word2vec binary (.bin)
    Binary,
    /// A NumPy matrix, with its words in a .vocab file beside it (.npy)
    Npy,
}

const EXTENSIONS: [(&str, Format); 7] = [
    ("plm", Format::Store),
    ("vec", Format::Text),
    ("txt", Format::Text),
    ("emb", Format::Text),
    ("glove", Format::Glove),
    ("bin", Format::Binary),
    ("npy", Format::Npy),
];

/// How [`Space::save_with`] writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct WriteOptions {
    /// The format, if not the one that the file's extension stands for.
    pub format: Option<Format>,
    /// How the text formats write numbers.
    pub digits: Digits,
    /// How a store holds numbers.
    pub values: Values,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl WriteOptions {
    /// Fails now if saving a space as `path` is bound to fail, so that no long job runs in vain.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<()> {
        self.files(path.as_ref())?.iter().try_for_each(|file| check_writable(file))
    }

    /// The files that saving a space as `path` writes. Fails if one would replace a stranger.
    pub(crate) fn files(&self, path: &Path) -> Result<Vec<PathBuf>> {
        if self.format_of(path)? != Format::Npy {
            return Ok(vec![path.to_owned()]);
        }
        Destination::require_file(path, "npy")?;
        let list = npy::word_list(path);
        ensure!(list != path, "{}: the word list needs this name; end the matrix's in .npy", path.display());
        if npy::may_replace_list(path) {
            Ok(vec![path.to_owned(), list])
        } else {
            Err(Error::stranger(&list, path))
        }
    }

    /// The format that a space saved as `path` would have. A pipe gets text unless told otherwise.
    pub fn format_of(&self, path: &Path) -> Result<Format> {
        let name = without_gz(path);
        let implied = EXTENSIONS.into_iter().find(|(extension, _)| has_extension(&name, extension));
        let implied = implied
            .map(|(_, format)| format)
            .or_else(|| Destination::is_stream(path).then_some(Format::Text));
        let format = self.format.or(implied).ok_or_else(|| {
            let known = EXTENSIONS.map(|(extension, _)| extension).join(", .");
            Error::Invalid(format!("{}: the name gives no format; end it in one of .{known}", path.display()))
        })?;
        ensure!(
            format != Format::Store || name == path,
            "{}: a .plm file cannot be gzipped; leave out .gz",
            path.display()
        );
        ensure!(
            format == Format::Store || self.values == Values::F32,
            "{}: only a .plm store holds {} values",
            path.display(),
            self.values
        );
        Ok(format)
    }
}

impl Space<'_> {
    /// Saves the space in the [`Format`] of the file's extension, gzipped if `.gz` follows it.
    ///
    /// By default no value changes, and an existing file is replaced only once the new one is whole.
    /// A space that was cut short or transformed never replaces the file that it came from.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &WriteOptions::default(), &Context::new())
    }

    /// [`save`](Self::save) with options, progress and cancellation.
    pub fn save_with(&self, path: impl AsRef<Path>, options: &WriteOptions, context: &Context) -> Result<()> {
        let path = path.as_ref();
        let format = options.format_of(path)?;
        self.provenance.protect(path, Some(Contents::Space))?;
        self.while_unchanged(|| check_words(self, format, path))?;
        let counts = format!("{} {}\n", self.len(), self.dimension());
        let text = |word: &[u8], vector: &[f32], out: &mut Vec<u8>| {
            out.extend_from_slice(word);
            options.digits.append(vector, out);
            out.push(b'\n');
        };
        let binary = |word: &[u8], vector: &[f32], out: &mut Vec<u8>| {
            [word, b" ", bytemuck::cast_slice(vector), b"\n"].iter().for_each(|part| out.extend(*part));
        };
        let save = |header: &str, row: RowWriter| {
            write_atomically(path, |out| write_rows(self, out, path, header.as_bytes(), row, context))
        };
        match format {
            Format::Text => save(&counts, &text),
            Format::Glove => save("", &text),
            Format::Binary => save(&counts, &binary),
            Format::Npy => options.files(path).and_then(|_| save_npy(self, path, context)),
            Format::Store => {
                let mut store = StoreWriter::default();
                store.values = options.values;
                self.write(&mut store, SECTION, context)?;
                store.save(path, context)
            }
        }
    }
}

/// Refuses words that would read back as something else.
fn check_words(space: &Space, format: Format, path: &Path) -> Result<()> {
    let is_lost: fn(&[u8]) -> bool = match format {
        Format::Store => return Ok(()),
        Format::Binary => |word| word.find_byteset(b" \n").is_some(),
        Format::Npy => |word| word.contains(&b'\n') || word.ends_with(b"\r"),
        Format::Text | Format::Glove => |word| !super::text::can_hold(word),
    };
    let words = space.words();
    let has_header = matches!(format, Format::Text | Format::Binary);
    let misread_first = words.get(0).filter(|first| {
        !has_header && starts_with_mark(first) || format == Format::Npy && npy::looks_counted(words)
    });
    misread_first.or_else(|| words.iter().find(|word| is_lost(word))).map_or(Ok(()), |word| {
        Err(Error::Invalid(format!(
            "{}: the word {} would not read back from this format; a .plm store can hold it",
            path.display(),
            excerpt(word)
        )))
    })
}

type RowWriter<'a> = &'a (dyn Fn(&[u8], &[f32], &mut Vec<u8>) + Sync);

fn write_rows(
    space: &Space,
    out: &mut (dyn Write + Send),
    path: &Path,
    header: &[u8],
    write_row: RowWriter,
    context: &Context,
) -> Result<()> {
    let step = VALUES_PER_PIECE.div_ceil(space.dimension());
    write_pieces(out, path, space.len().div_ceil(step), context, |piece, bytes| {
        if piece == 0 {
            bytes.extend_from_slice(header);
        }
        for row in piece * step..space.len().min((piece + 1) * step) {
            write_row(space.words().get(row).unwrap_or_default(), space.vectors().row(row), bytes);
        }
    })?;
    space.words().check_unchanged()
}

/// Neither file is replaced until both have been written.
fn save_npy(space: &Space, path: &Path, context: &Context) -> Result<()> {
    let (list, header) = (npy::word_list(path), npy::header(space.len(), space.dimension()));
    let word: RowWriter = &|word, _, out| out.extend(word.iter().chain(b"\n"));
    let vector: RowWriter = &|_, vector, out| out.extend_from_slice(bytemuck::cast_slice(vector));
    let files = [(&*list, &[][..], word), (path, &header, vector)];
    write_together(&[&list, path], |file, out| {
        let (path, header, row) = files[file];
        write_rows(space, out, path, header, row, context)
    })
}
