//! The `.plm` container: a header, a table of named sections, and their payloads.
//! `docs/store-format.md` is its specification.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::{Buffer, Mapping, Provenance, Values, write_atomically};
use crate::{Context, Error, Result};

const _: () = assert!(cfg!(target_endian = "little"), "stores are mapped as little-endian");

/// The first bytes of every store. The high bit and the line ending expose text-mode transfers.
pub(crate) const MAGIC: [u8; 8] = *b"\x89PLM\r\n\x1a\n";
const VERSION: u32 = 2;
const ALIGNMENT: usize = 64;
const MAX_SECTIONS: usize = 1024;
const NAME_LENGTH: usize = 40;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    /// Covers the rest of the header and the section table.
    checksum: u64,
    version: u32,
    sections: u32,
    length: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    name: [u8; NAME_LENGTH],
    offset: u64,
    length: u64,
    checksum: u64,
}

const CHECKED_FROM: usize = std::mem::offset_of!(Header, version);

impl Entry {
    fn name(&self) -> &[u8] {
        &self.name[..memchr::memchr(0, &self.name).unwrap_or(NAME_LENGTH)]
    }

    fn range(&self) -> Range<usize> {
        self.offset as usize..self.offset.saturating_add(self.length) as usize
    }
}

/// How a store is brought into memory.
///
/// If another program overwrites a mapped file, as `cp` does, calls fail until it is opened again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// Map the file in constant time and share its pages with other processes. Only the header is checked.
    #[default]
    Mapped,
    /// Map the file and check every checksum, which reads it whole.
    Verified,
    /// Read the file into private memory and check every checksum. It may change afterwards.
    Copied,
}

/// What a store can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Alignment,
    Space,
    Transform,
}

impl Contents {
    /// The section that marks such a store, what it is called, and what makes one.
    fn facts(self) -> [&'static str; 3] {
        match self {
            Self::Alignment => ["alignment", "an alignment of two languages", "align"],
            Self::Space => ["space", "one language's vectors", "convert"],
            Self::Transform => ["transform", "a transform", "process --save-transform"],
        }
    }
}

/// The sections of a store that is about to be written.
#[derive(Default)]
pub(crate) struct StoreWriter<'a> {
    sections: Vec<(String, Cow<'a, [u8]>)>,
    /// How vectors are stored.
    pub values: Values,
    /// Files that the sections lie in, which must not change before they have been written.
    pub sources: Vec<&'a Mapping>,
}

impl<'a> StoreWriter<'a> {
    pub fn add<T: Pod>(&mut self, name: impl Into<String>, values: &'a [T]) {
        self.sections.push((name.into(), Cow::Borrowed(bytemuck::cast_slice(values))));
    }

    pub fn add_copy<T: Pod>(&mut self, name: impl Into<String>, values: &[T]) {
        self.sections.push((name.into(), Cow::Owned(bytemuck::cast_slice(values).to_vec())));
    }

    pub fn add_json(&mut self, name: impl Into<String>, value: &impl Serialize) -> Result<()> {
        self.add_copy(name, &serde_json::to_vec(value).map_err(|error| Error::Invalid(error.to_string()))?);
        Ok(())
    }

    pub fn save(&self, path: &Path, context: &Context) -> Result<()> {
        let head = self.head(context)?;
        write_atomically(path, |out| {
            let payloads = self.sections.iter().map(|(_, bytes)| &bytes[..]);
            let total: usize = payloads.clone().map(<[u8]>::len).sum();
            let mut written = 0;
            for part in std::iter::once(&head[..]).chain(payloads) {
                for piece in part.chunks(1 << 23) {
                    context.report("writing", written.min(total), total)?;
                    let outcome = out.write_all(piece).map_err(Error::io(path));
                    self.sources.iter().try_for_each(|source| source.check()).and(outcome)?;
                    written += piece.len();
                }
                let padding = part.len().next_multiple_of(ALIGNMENT) - part.len();
                out.write_all(&[0; ALIGNMENT][..padding]).map_err(Error::io(path))?;
            }
            Ok(())
        })
    }

    /// The header and the section table.
    fn head(&self, context: &Context) -> Result<Vec<u8>> {
        let count = self.sections.len();
        let checksums = context.map(count, |section| xxh3_64(&self.sections[section].1))?;
        let mut offset = (size_of::<Header>() + count * size_of::<Entry>()).next_multiple_of(ALIGNMENT);
        let mut table = Vec::new();
        for ((name, bytes), checksum) in self.sections.iter().zip(checksums) {
            let mut entry =
                Entry { name: [0; NAME_LENGTH], offset: offset as u64, length: bytes.len() as u64, checksum };
            entry.name[..name.len()].copy_from_slice(name.as_bytes());
            table.push(entry);
            offset += bytes.len().next_multiple_of(ALIGNMENT);
        }
        let mut header = Header {
            magic: MAGIC,
            checksum: 0,
            version: VERSION,
            sections: count as u32,
            length: offset as u64,
        };
        let bytes = |header: &Header| [bytemuck::bytes_of(header), bytemuck::cast_slice(&table)].concat();
        header.checksum = xxh3_64(&bytes(&header)[CHECKED_FROM..]);
        Ok(bytes(&header))
    }
}

/// An open store whose header and section table have been checked.
pub(crate) struct Store {
    path: PathBuf,
    metadata: Metadata,
    map: Arc<Mapping>,
    entries: Vec<Entry>,
}

impl Store {
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        Self::from_file(File::open(path).map_err(Error::io(path))?, path, access)
    }

    /// Opens a file that holds what `path` does.
    pub fn from_file(file: File, path: &Path, access: Access) -> Result<Self> {
        let metadata = file.metadata().map_err(Error::io(path))?;
        let map = match access {
            _ if metadata.is_dir() => Err(ErrorKind::IsADirectory.into()),
            _ if !metadata.is_file() => {
                Err(io::Error::other("a pipe or a device cannot be mapped; name a file"))
            }
            Access::Copied => Mapping::copied(&file, path, metadata.len() as usize),
            _ => Mapping::shared(&file, path),
        };
        let map = map.map_err(|error| match error.kind() {
            ErrorKind::OutOfMemory => Error::OutOfMemory(metadata.len() as usize),
            _ => Error::io(path)(error),
        })?;
        let mut store = Self { path: path.to_owned(), metadata, map: Arc::new(map), entries: Vec::new() };
        store.entries = store.read_table()?;
        if access != Access::Mapped {
            store.verify()?;
        }
        Ok(store)
    }

    /// Whether `path` is a store of these contents, judged by its header alone.
    pub fn holds(path: &Path, contents: Contents) -> bool {
        let head = || -> io::Result<Vec<u8>> {
            let (most, mut head) = (size_of::<Header>() + MAX_SECTIONS * size_of::<Entry>(), Vec::new());
            File::open(path)?.take(most as u64).read_to_end(&mut head).map(|_| head)
        };
        let head = path.is_file().then(head).and_then(Result::ok).unwrap_or_default();
        let Some((header, table)) = head.split_at_checked(size_of::<Header>()) else { return false };
        let header: Header = bytemuck::pod_read_unaligned(header);
        let mut entries = table.chunks_exact(size_of::<Entry>()).take(header.sections as usize);
        let is_mark =
            |entry| bytemuck::pod_read_unaligned::<Entry>(entry).name() == contents.facts()[0].as_bytes();
        header.magic == MAGIC && entries.any(is_mark)
    }

    fn contents(&self) -> Option<Contents> {
        [Contents::Alignment, Contents::Space, Contents::Transform]
            .into_iter()
            .find(|kind| self.has(kind.facts()[0]))
    }

    pub fn provenance(&self) -> Provenance {
        Provenance::new(Some(self.metadata.clone()), self.contents())
    }

    /// Fails if the store holds something other than what is `wanted`, and says what.
    pub fn require(&self, wanted: Contents) -> Result<()> {
        match self.contents() {
            Some(found) if found != wanted => {
                let ([_, found, _], [_, wanted, command]) = (found.facts(), wanted.facts());
                let message = format!("this store holds {found}; give {wanted}, from `palama {command}`");
                Err(Error::format(&self.path, None, message))
            }
            _ => Ok(()),
        }
    }

    /// The error for a part that a later release wrote.
    pub fn too_new(&self, part: impl std::fmt::Display) -> Error {
        Error::format(
            &self.path,
            None,
            format!("this release does not know {part}; upgrade palama to read it"),
        )
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::format(&self.path, None, Error::Damaged(cause.to_string()).to_string())
    }

    pub fn has(&self, name: &str) -> bool {
        self.entry(name).is_ok()
    }

    /// A section as an array, without reading it.
    pub fn array<T: Pod>(&self, name: &str) -> Result<Buffer<'static, T>> {
        let range = self.entry(name)?.range();
        match bytemuck::try_cast_slice::<u8, T>(&self.map[range.clone()]) {
            Ok(_) => Ok(Buffer::Mapped(Arc::clone(&self.map), range)),
            Err(_) => Err(self.wrong_size(name)),
        }
    }

    /// A section that must hold `rows * width` values.
    pub fn table<T: Pod>(&self, name: &str, rows: usize, width: usize) -> Result<Buffer<'static, T>> {
        let array = self.array(name)?;
        if rows.checked_mul(width) == Some(array.len()) { Ok(array) } else { Err(self.wrong_size(name)) }
    }

    /// A small JSON section. It is read whole anyway, so its checksum is always verified.
    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let entry = self.entry(name)?;
        self.verify_section(entry)?;
        serde_json::from_slice(&self.map[entry.range()])
            .map_err(|error| self.damaged(format!("section {name}: {error}")))
    }

    fn wrong_size(&self, name: &str) -> Error {
        self.damaged(format!("section {name} has the wrong size"))
    }

    fn entry(&self, name: &str) -> Result<&Entry> {
        let found = self.entries.iter().find(|entry| entry.name() == name.as_bytes());
        found.ok_or_else(|| self.damaged(format!("section {name} is missing")))
    }

    fn read_table(&self) -> Result<Vec<Entry>> {
        let bytes = &self.map[..];
        if !bytes.starts_with(&MAGIC) {
            let remedy = "this is not a .plm file; `palama learn` and `palama align` write a model as one";
            return Err(Error::format(&self.path, None, remedy));
        }
        let header: Header = bytemuck::pod_read_unaligned(
            bytes.get(..size_of::<Header>()).ok_or_else(|| self.damaged("it ends within its header"))?,
        );
        if header.version > VERSION {
            let message = format!(
                "the store has format version {}, unless it is damaged; upgrade palama to read it",
                header.version
            );
            return Err(Error::format(&self.path, None, message));
        }
        if header.length != bytes.len() as u64 {
            return Err(self.damaged(format!(
                "it has {} bytes and should have {}",
                bytes.len(),
                header.length
            )));
        }
        let table_end = size_of::<Header>() + MAX_SECTIONS.min(header.sections as usize) * size_of::<Entry>();
        if bytes.get(CHECKED_FROM..table_end).map(xxh3_64) != Some(header.checksum) {
            return Err(self.damaged("its header fails the checksum"));
        }
        let entries: Vec<Entry> = bytemuck::pod_collect_to_vec(&bytes[size_of::<Header>()..table_end]);
        let mut end = table_end;
        for entry in &entries {
            if entry.range().start != end.next_multiple_of(ALIGNMENT) || entry.range().end > bytes.len() {
                return Err(self.damaged("its sections are out of place"));
            }
            end = entry.range().end;
        }
        Ok(entries)
    }

    fn verify(&self) -> Result<()> {
        self.entries.iter().try_for_each(|entry| self.verify_section(entry))
    }

    fn verify_section(&self, entry: &Entry) -> Result<()> {
        if xxh3_64(&self.map[entry.range()]) == entry.checksum {
            return Ok(());
        }
        Err(self.damaged(format!("section {} fails its checksum", entry.name().escape_ascii())))
    }
}
