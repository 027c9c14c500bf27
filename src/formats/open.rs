//! Opening a space, whatever its format.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::detect::{CR_ALONE, excerpt, has_control, mistaken_file};
use super::input::{Input, MAX_LINE_LENGTH, open_text};
use super::rows::{Reading, Rows, Shape};
use super::{binary, fasttext, npy, text};
use crate::error::ensure;
use crate::names::Reserved;
use crate::store::{self, Contents, Provenance, Store};
use crate::{Access, Context, Error, Result, Space};

/// The name under which a store keeps a lone space.
pub(super) const SECTION: &str = "space";

/// How [`Space::open_with`] reads.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Read only this many rows, from the top.
    pub limit: Option<usize>,
    /// How a `.plm` store is brought into memory. Other formats are always copied and checked.
    pub access: Access,
    /// The word list of a NumPy matrix, if it is not the `.vocab` file beside it.
    pub word_list: Option<PathBuf>,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl Space<'static> {
    /// Opens a `.plm` store, word2vec text or binary, fastText `.vec` or `.bin`, GloVe or NumPy `.npy`.
    ///
    /// The format is told from the content, which may be gzipped. `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &ReadOptions::default(), &Context::new())
    }

    /// [`open`](Self::open) with options. The context hears of progress and of oddities in the file.
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions, context: &Context) -> Result<Self> {
        let mut space = Self::read_any(path.as_ref(), options, context)?;
        space.named_language = super::languages_in_name(path.as_ref()).pop();
        Ok(space)
    }

    fn read_any(path: &Path, options: &ReadOptions, context: &Context) -> Result<Self> {
        let limit = options.limit.unwrap_or(usize::MAX);
        ensure!(limit > 0, "the limit must be at least one word");
        let (magic, input) = open_text(path)?.peek(store::MAGIC.len()).map_err(Error::io(path))?;
        if magic == store::MAGIC {
            return read_store(&open_store(input, path, options.access)?)?.truncated(limit);
        }
        let reading = Reading { path, limit, context };
        let mut space = if magic.starts_with(&fasttext::MAGIC) {
            fasttext::read(input, reading)?
        } else if magic.starts_with(npy::MAGIC) {
            npy::read(input, options.word_list.as_deref(), reading)?.into_space(reading)?
        } else {
            read_rows(input, reading)?.into_space(reading)?
        };
        // No format but a store could take a fastText model's subwords back.
        let is_whole = space.len() < limit && space.subwords().is_none();
        space.provenance = Provenance::new(path.metadata().ok(), is_whole.then_some(Contents::Space));
        Ok(space)
    }
}

/// A pipe or gzip cannot be mapped, so it goes to a nameless file that can.
fn open_store(mut input: Input, path: &Path, access: Access) -> Result<Store> {
    if input.is_plain_file() {
        return Store::open(path, access);
    }
    let mut copy = tempfile::tempfile().map_err(Error::io(&std::env::temp_dir()))?;
    io::copy(&mut input, &mut copy).and_then(|_| copy.rewind()).map_err(Error::io(path))?;
    Store::from_file(copy, path, Access::Verified)
}

fn read_store(store: &Store) -> Result<Space<'static>> {
    store.require(Contents::Space)?;
    Space::read(store, SECTION)
}

/// Six whole numbers, and the brackets that are put around a word.
fn is_floret_header(line: &[u8]) -> bool {
    let is_count = |field: &[u8]| field.iter().all(u8::is_ascii_digit);
    text::fields(line).map(is_count).eq([true, true, true, true, true, true, false, false])
}

/// Reads the formats that have no magic number.
fn read_rows(input: Input, reading: Reading) -> Result<Rows> {
    let path = reading.path;
    let (head, mut input) = input.peek(MAX_LINE_LENGTH).map_err(Error::io(path))?;
    if let Some(mistake) = mistaken_file(&head) {
        return Err(Error::format(path, None, mistake));
    }
    let blank = head.lines_with_terminator().take_while(|line| line.trim_ascii().is_empty());
    let (start, line) = blank.fold((0, 1), |(start, line), blank| (start + blank.len(), line + 1));
    let Some(first) = head[start..].lines_with_terminator().next() else {
        return Err(Error::format(path, None, "the file is empty"));
    };
    if first.trim_ascii().split_once_str("\r").is_some_and(|(start, _)| text::trailing_numbers(start) > 0) {
        return Err(Error::format(path, Some(line), CR_ALONE));
    }
    if is_floret_header(first) {
        let message =
            "this is a floret table, which holds hashed n-grams and no words; use the model's .vec file";
        return Err(Error::format(path, Some(line), message));
    }
    let Some(shape) = text::header(first) else {
        let shape = Shape { rows: None, dimension: text::infer_dimension(&head) };
        let found = match shape.dimension {
            1.. => return text::read(input, shape.checked(path)?, 0, reading),
            0 if has_control(first) => "binary data of an unknown format".into(),
            0 => excerpt(first.trim_ascii()),
        };
        let message = format!("expected a word and its numbers, separated by spaces, but found {found}");
        return Err(Error::format(path, Some(line), message));
    };
    let (shape, body) = (shape.checked(path)?, start + first.len());
    input.read_exact(&mut vec![0; body]).map_err(Error::io(path))?;
    if binary::is_binary(&head[body..], shape.dimension) {
        binary::read(input, shape, reading)
    } else {
        text::read(input, shape, line, reading)
    }
}
