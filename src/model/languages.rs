//! What to call a model's languages where it has no tags. File names often tell, and only pages rely on them.

use std::path::Path;

use super::{Alignment, Side};
use crate::Result;
use crate::formats::languages_in_name;
use crate::store::{Store, StoreWriter};

const SECTION: &str = "languages";

impl Alignment {
    /// A language's tag, or else the one in the names of the files that the model came from.
    pub(crate) fn likely_language(&self, side: Side) -> Option<&str> {
        self.space(side).language().or_else(|| Some(self.named_languages()?[side as usize]))
    }

    /// Two names that agree, or a single one, may be chance: `my.vec` need not be Burmese.
    fn named_languages(&self) -> Option<[&str; 2]> {
        let [source, target] = self.halves.each_ref().map(|half| half.space.named_language.as_deref());
        Some([source?, target?]).filter(|_| source != target)
    }

    pub(super) fn write_languages(&self, store: &mut StoreWriter) -> Result<()> {
        self.named_languages().map_or(Ok(()), |tags| store.add_json(SECTION, &tags))
    }

    /// Takes the stored tags, or else those in the model's own name, as in `en-si.plm`.
    pub(super) fn read_languages(mut self, store: &Store, path: &Path) -> Result<Self> {
        let tags = if store.has(SECTION) { store.json(SECTION)? } else { languages_in_name(path) };
        if let [.., source, target] = &tags[..] {
            for (half, tag) in self.halves.iter_mut().zip([source, target]) {
                half.space.named_language = Some(tag.clone());
            }
        }
        Ok(self)
    }
}
