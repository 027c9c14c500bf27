//! Blocks of numbers that move to a temporary file once they outgrow their share of memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use crate::runtime::lock;
use crate::{Error, Result};

/// The numbers that one shelf keeps in memory.
const HELD: usize = 1 << 24;

/// Unlike a mapped file, what it has put away does not count towards the memory of the process.
#[derive(Default)]
pub(super) struct Shelf {
    held: Vec<Vec<u32>>,
    held_length: usize,
    /// The offset and length of each later block.
    filed: Vec<(u64, usize)>,
    file: Option<Mutex<File>>,
}

impl Shelf {
    pub fn len(&self) -> usize {
        self.held.len() + self.filed.len()
    }

    pub fn push(&mut self, mut block: Vec<u32>) -> Result<()> {
        if self.held_length >= HELD {
            return self.file(&block).map_err(Error::io(&std::env::temp_dir()));
        }
        block.shrink_to_fit();
        self.held_length += block.len();
        self.held.push(block);
        Ok(())
    }

    fn file(&mut self, block: &[u32]) -> io::Result<()> {
        let mut file = lock(match &mut self.file {
            Some(file) => file,
            none => none.insert(Mutex::new(tempfile::tempfile()?)),
        });
        self.filed.push((file.seek(SeekFrom::End(0))?, block.len()));
        file.write_all(bytemuck::cast_slice(block))
    }

    /// A block that was never pushed is empty.
    pub fn get(&self, index: usize) -> Result<Cow<'_, [u32]>> {
        if let Some(block) = self.held.get(index) {
            return Ok(Cow::Borrowed(block));
        }
        let (Some(&(offset, length)), Some(file)) = (self.filed.get(index - self.held.len()), &self.file)
        else {
            return Ok(Cow::Borrowed(&[]));
        };
        let (mut block, mut file) = (vec![0; length], lock(file));
        file.seek(SeekFrom::Start(offset))
            .and_then(|_| file.read_exact(bytemuck::cast_slice_mut(&mut block)))
            .map_err(Error::io(&std::env::temp_dir()))?;
        Ok(Cow::Owned(block))
    }
}

/// Adds one list to a block.
pub(super) fn push_list(block: &mut Vec<u32>, list: impl IntoIterator<Item = u32>) {
    let start = block.len();
    block.push(0);
    block.extend(list);
    block[start] = (block.len() - start - 1) as u32;
}

/// The lists of a block.
pub(super) fn lists(mut block: &[u32]) -> impl Iterator<Item = &[u32]> {
    std::iter::from_fn(move || {
        let length = *block.split_off_first()?;
        block.split_off(..length as usize)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_come_back_from_the_file() {
        let (mut shelf, blocks) = (Shelf::default(), [vec![0; HELD], vec![1, 2, 3], vec![], vec![4]]);
        blocks.iter().for_each(|block| shelf.push(block.clone()).unwrap());
        assert_eq!((shelf.held.len(), shelf.len()), (1, 4));
        assert!([3, 1, 2].into_iter().all(|index| *shelf.get(index).unwrap() == blocks[index]));
    }
}
