//! The language tags of XML files: which two to read, and which to write.

use icu_locale_core::Locale;

use crate::text::Orthography;
use crate::{Context, Error, Result};

/// Tools tell the two sides apart by their tags, so even undetermined ones must differ.
pub(crate) const UNDETERMINED: [&str; 2] = ["und-x-source", "und-x-target"];
/// No file has more languages, and each is compared with every other.
const MAX_LANGUAGES: usize = 1000;

/// A tag as BCP 47 writes it: `pt_br` is `pt-BR`.
pub(crate) fn language_tag(tag: &str) -> Result<String> {
    let parsed = tag.replace('_', "-").parse::<Locale>().map(|locale| locale.to_string());
    parsed.map_err(|_| Error::Invalid(format!("\"{tag}\" is not a language tag such as en, si or pt-BR")))
}

/// The tags to write for a source and a target language, with a note if one is missing.
pub(crate) fn written_tags(tags: [Option<&str>; 2], context: &Context) -> [String; 2] {
    let tags = tags.map(|tag| language_tag(tag?).ok());
    if tags.contains(&None) {
        context
            .note("a language has no tag, and most tools need both; name the source and the target language");
    }
    [0, 1].map(|side| tags[side].clone().unwrap_or_else(|| UNDETERMINED[side].into()))
}

/// Whether a tag names the language that is asked for: `en` and `EN-GB` take each other, but `en-US` takes only `en`.
pub(crate) fn is_named(asked: &str, tag: &str) -> bool {
    let language = |tag: &str| Orthography::of(Some(tag)).language();
    let is_general = [asked, tag].iter().any(|tag| !tag.contains(['-', '_']));
    is_same(asked, tag) || is_general && language(asked).is_some() && language(asked) == language(tag)
}

fn is_same(asked: &str, tag: &str) -> bool {
    asked.replace('_', "-").eq_ignore_ascii_case(&tag.replace('_', "-"))
}

/// The two languages to read, as far as they are known yet.
pub(super) struct Languages {
    asked: [Option<String>; 2],
    /// The one that the file says it is translated from.
    pub original: Option<String>,
    seen: Vec<String>,
}

impl Languages {
    pub fn new(asked: [Option<&str>; 2]) -> Self {
        Self { asked: asked.map(|tag| tag.map(String::from)), original: None, seen: Vec::new() }
    }

    /// Which of a record's `tags` are the source and the target, if it has both.
    pub fn places(&mut self, tags: &[&str]) -> Result<Option<[usize; 2]>, String> {
        for &tag in tags {
            if !self.seen.iter().any(|seen| is_named(seen, tag)) {
                self.seen.push(tag.into());
            }
            if self.seen.len() > MAX_LANGUAGES {
                return Err(format!("the file has more than {MAX_LANGUAGES} languages"));
            }
        }
        let find = |(side, asked): (usize, Option<&str>)| {
            let named =
                (0..tags.len()).filter(|&place| asked.is_some_and(|asked| is_named(asked, tags[place])));
            let exact = named.min_by_key(|&place| !asked.is_some_and(|asked| is_same(asked, tags[place])));
            exact.or_else(|| tags.iter().position(|&tag| tag == UNDETERMINED[side]))
        };
        let [source, target] = self.chosen()?;
        let both = find((0, source)).zip(find((1, target)));
        Ok(both.filter(|&(source, target)| tags[source] != tags[target]).map(Into::into))
    }

    /// The tags of the source and of the target, or an explanation if that is ambiguous.
    pub fn chosen(&self) -> Result<[Option<&str>; 2], String> {
        let is_taken = |tag: &str| {
            UNDETERMINED.contains(&tag) || self.asked.iter().flatten().any(|asked| is_named(asked, tag))
        };
        let is_original = |tag: &str| self.original.as_ref().is_some_and(|original| is_named(original, tag));
        let mut free: Vec<&str> = self.seen.iter().map(String::as_str).filter(|tag| !is_taken(tag)).collect();
        free.sort_by_key(|tag| !is_original(tag));
        let open = self.asked.iter().filter(|asked| asked.is_none()).count();
        let has_original = self.asked[0].is_none()
            && self.asked[1].is_some()
            && free.first().is_some_and(|tag| is_original(tag));
        if open > 0 && free.len() > open && !has_original {
            return Err(self.advice());
        }
        let mut free = free.into_iter();
        Ok([0, 1].map(|side| {
            let is_determined = !self.seen.iter().any(|tag| tag == UNDETERMINED[side]);
            self.asked[side].as_deref().or_else(|| is_determined.then(|| free.next())?)
        }))
    }

    pub fn advice(&self) -> String {
        format!(
            "its languages are {}; name two of them as the source and the target language",
            self.seen.join(", ")
        )
    }
}
