//! What a language tag changes in splitting and folding.

use isolang::Language;

/// The rules by which a language's text is split into words and its words are compared.
///
/// The default is for an unknown language, and holds only what is safe in all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orthography {
    // Every token holds a copy, so this is kept to a few bytes.
    language: Option<Language>,
    pub(super) casing: Casing,
    pub(super) has_letters: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Casing {
    #[default]
    Common,
    /// `I` is the capital of `ı`.
    Turkic,
    /// `nAthair` is `n-athair`.
    Irish,
}

/// Words that lose their vowel before the next, in French, Italian, Catalan and their neighbours.
const ELIDED: &[&str] = &[
    "l", "d", "j", "m", "n", "s", "c", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu", "un", "all", "coll",
    "dall", "dell", "nell", "sull", "quell", "quest", "nessun", "senz", "anch", "dov", "tutt", "quant",
    "cos", "com",
];
/// These begin words in languages that write an ejective with an apostrophe, as Quechua does `t'anta`.
const ELIDED_IF_ROMANCE: &[&str] = &["t", "v", "ch", "gl", "ç", "sant", "mezz", "bell", "buon", "grand"];

impl Orthography {
    /// For a word of an unknown language that has a capital `I` and is not found otherwise.
    pub(crate) const TURKIC: Self = Self { language: None, casing: Casing::Turkic, has_letters: false };

    /// The rules for a tag such as `tr`, `tur` or `pt-BR`. One that names no language gives the default.
    pub fn of(tag: Option<&str>) -> Self {
        let language = tag.and_then(named);
        let casing = match language.map(code) {
            Some("tr" | "az" | "azj" | "crh" | "gag" | "tt" | "kk" | "zza") => Casing::Turkic,
            Some("ga") => Casing::Irish,
            _ => Casing::Common,
        };
        Self { language, casing, has_letters: !letters(language).is_empty() }
    }

    /// The shortest ISO 639 code of the language, if the tag named one.
    pub fn language(self) -> Option<&'static str> {
        self.language.map(code)
    }

    /// Characters that other languages' keyboards put into this one, and what it has in their place.
    pub(super) fn letters(self) -> &'static [(&'static str, &'static str)] {
        letters(self.language.filter(|_| self.has_letters))
    }

    /// Whether both give every word the same folded form.
    pub(crate) fn folds_like(self, other: Self) -> bool {
        (self.casing, self.letters()) == (other.casing, other.letters())
    }

    /// Whether `start`, before an apostrophe and the letter `next`, is a word of its own.
    pub(super) fn elides(self, start: &[u8], next: char) -> bool {
        let more = match self.language() {
            Some("fr" | "it" | "ca" | "oc" | "co" | "sc" | "rm" | "wa" | "fur" | "ast" | "scn" | "vec") => {
                ELIDED_IF_ROMANCE
            }
            Some(_) => return false,
            // Breton's `c'h` is one letter.
            None if start.eq_ignore_ascii_case(b"c") && next.eq_ignore_ascii_case(&'h') => return false,
            None => &[],
        };
        let sound = any_ascii::any_ascii_char(next).bytes().next().unwrap_or_default().to_ascii_lowercase();
        b"aeiouyh".contains(&sound)
            && ELIDED.iter().chain(more).any(|word| start.eq_ignore_ascii_case(word.as_bytes()))
    }

    /// Whether `'s` after `word` is the English possessive, which would hide the noun.
    pub(super) fn has_possessive(self, word: &[u8]) -> bool {
        let contracted = ["it", "he", "she", "that", "what", "who", "here", "there", "where", "how", "let"];
        matches!(self.language(), None | Some("en"))
            && !contracted.iter().any(|other| word.eq_ignore_ascii_case(other.as_bytes()))
    }

    /// Whether an apostrophe at the start of a word is a letter, where elsewhere it opens a quotation.
    pub(super) fn begins_with_apostrophe(self, next: char) -> bool {
        match self.language() {
            Some("haw" | "sm" | "to" | "ty") => "aeiouāēīōūAEIOUĀĒĪŌŪ".contains(next),
            Some("ha") => matches!(next, 'y' | 'Y'),
            _ => false,
        }
    }

    /// Whether an apostrophe after the letter `last` is part of it, even at the end of a word.
    pub(super) fn ends_with_apostrophe(self, last: char) -> bool {
        match self.language() {
            Some("uz" | "uzn") => matches!(last, 'o' | 'g' | 'O' | 'G'),
            Some("mt" | "gn" | "nv" | "quc" | "cak" | "kek" | "mam" | "yua" | "tzo" | "tzh") => true,
            _ => ('א'..='ת').contains(&last),
        }
    }

    /// Whether a colon joins an ending to an abbreviation, as in `EU:n`.
    pub(super) fn joins_at_colon(self) -> bool {
        matches!(self.language(), Some("fi" | "sv"))
    }
}

fn letters(language: Option<Language>) -> &'static [(&'static str, &'static str)] {
    match language.map(code) {
        Some("ar" | "arb") => &[("\u{6a9}", "\u{643}"), ("\u{6cc}", "\u{64a}")],
        Some("fa" | "pes" | "prs" | "ur" | "pnb") => {
            &[("\u{643}", "\u{6a9}"), ("\u{64a}", "\u{6cc}"), ("\u{649}", "\u{6cc}")]
        }
        Some("ckb") => &[("\u{643}", "\u{6a9}"), ("\u{64a}", "\u{6cc}"), ("\u{647}\u{200c}", "\u{6d5}")],
        Some("ps" | "pbt") => &[("\u{643}", "\u{6a9}")],
        Some("ro") => &[("ş", "ș"), ("ţ", "ț"), ("Ş", "Ș"), ("Ţ", "Ț")],
        // Reference works mark the stress.
        Some("ru" | "uk" | "be" | "bg") => &[("\u{301}", "")],
        _ => &[],
    }
}

fn named(tag: &str) -> Option<Language> {
    let tag = tag.trim().split(['-', '_']).next()?.to_ascii_lowercase();
    tag.parse().ok().filter(|language| !matches!(language, Language::Und | Language::Mul))
}

fn code(language: Language) -> &'static str {
    language.to_639_1().unwrap_or(language.to_639_3())
}
