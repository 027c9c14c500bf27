//! Evidence against an alignment, each piece with its likely cause.

use super::files::{Disorder, Inspection, Labels};
use super::measures::{self, Tally};
use super::{LEVELS, Support};
use crate::align::Problem;
use crate::model::{Evidence, Rating};
use crate::rank::Traits;
use crate::similarity::csls::Shortlists;
use crate::text::characters::is_alphabetic;
use crate::text::fold;

const SIDES: [&str; 2] = ["source", "target"];
const RELABEL: Option<&str> = Some("save the vectors again, and check that each row has its own word");
/// The frequent words whose translations show whether there are two languages.
const COMPARED: usize = 1_000;

pub(super) struct Fault {
    name: &'static str,
    /// The best rating that is still possible.
    pub allows: Rating,
    description: String,
    /// What to do, where the general advice would not help.
    pub remedy: Option<&'static str>,
}

impl Fault {
    pub fn evidence(&self) -> Evidence {
        let description = format!("evidence against: {}", self.description);
        Evidence { name: self.name.to_owned(), value: -1.0, rating: self.allows, description }
    }
}

pub(super) fn find(
    problem: &Problem,
    shortlists: &Shortlists,
    traits: &[Vec<Traits>; 2],
    support: &Support,
    confirmed: Option<Tally>,
    files: &[Inspection],
) -> Vec<Fault> {
    // A shift explains whatever else is wrong.
    let shifts: Vec<Fault> = files.iter().zip(SIDES).filter_map(|(file, side)| shifted(file, side)).collect();
    if !shifts.is_empty() {
        return shifts;
    }
    let labelled = files.iter().all(|file| file.labels == Labels::Matching);
    let is_vouched_for = !problem.options.identical && support.by_dictionary() > Rating::Failed;
    let cognates = || measures::cognates_found(problem, shortlists, traits);
    let contradicted = (!is_vouched_for)
        .then(|| missed_cognates(cognates, support, labelled))
        .flatten()
        .or_else(|| ignored_dictionary(confirmed?, support, labelled))
        .or_else(|| unrelated_labels(files, support));
    let faults = [one_language(problem, shortlists, labelled), spelling_alone(support, files), contradicted];
    faults.into_iter().flatten().chain(out_of_order(files, support)).collect()
}

fn shifted(file: &Inspection, side: &str) -> Option<Fault> {
    let Labels::Shifted(shift) = file.labels else { return None };
    let (rows, way) = (shift.abs(), if shift > 0 { "above" } else { "below" });
    let description = format!(
        "the {side}'s words and vectors are out of step: words have the vector of the word {rows} {} {way} \
         them, as when a header or a special token is in one list and not in the other",
        if rows == 1 { "row" } else { "rows" }
    );
    Some(Fault { name: "labels", allows: Rating::Failed, description, remedy: RELABEL })
}

/// Where a language's relatives are not near, and nothing ties the words to the result.
fn unrelated_labels(files: &[Inspection], support: &Support) -> Option<Fault> {
    let (allows, side) = (0..2)
        .filter_map(|side| match [files[side].labels, files[1 - side].labels] {
            [Labels::MixedUp, _] => Some((Rating::Failed, side)),
            [Labels::Unrelated, Labels::Matching] => Some((Rating::Doubtful, side)),
            _ => None,
        })
        .min()?;
    let description = format!(
        "{} words with the same stem do not have similar vectors, so the words {} belong to their rows",
        SIDES[side],
        if allows == Rating::Failed { "probably do not" } else { "may not" }
    );
    let is_vouched_for = support.by_lookalikes().max(support.by_dictionary()) > Rating::Failed;
    let fault = Fault { name: "labels", allows, description, remedy: RELABEL };
    (!is_vouched_for && support.by_structure() > Rating::Failed).then_some(fault)
}

/// Structure alone also fits an alignment that pairs the right topics and the wrong words.
fn missed_cognates(cognates: impl Fn() -> Option<Tally>, support: &Support, labelled: bool) -> Option<Fault> {
    const LEAST_FOUND: f32 = 0.2;
    let missed = || {
        let Tally { hits, trials } = cognates().filter(|found| found.share() < LEAST_FOUND)?;
        Some(format!(
            "only {hits} of {trials} words with a near twin in the other language are translated by it"
        ))
    };
    match support.by_structure() {
        Rating::Good if !labelled => Some(mixed_up(&missed()?)),
        Rating::Doubtful => {
            Some(Fault { name: "cognates", allows: Rating::Failed, description: missed()?, remedy: None })
        }
        _ => None,
    }
}

/// Either the dictionary is wrong or the vectors are under the wrong words.
fn ignored_dictionary(confirmed: Tally, support: &Support, labelled: bool) -> Option<Fault> {
    const FEWEST_WORDS: usize = 20;
    const LEAST_CONFIRMED: f32 = 0.1;
    if confirmed.trials < FEWEST_WORDS || confirmed.share() >= LEAST_CONFIRMED {
        return None;
    }
    let ignored = "the dictionary's pairs hardly agree with the vectors";
    if !labelled && support.by_lookalikes() == Rating::Failed && support.by_structure() > Rating::Failed {
        return Some(mixed_up(ignored));
    }
    (support.rating() == Rating::Good).then(|| Fault {
        name: "agreement",
        allows: Rating::Doubtful,
        description: format!("the languages line up well, but {ignored}; its columns may be out of step"),
        remedy: Some("check the dictionary, or align without it"),
    })
}

fn mixed_up(sign: &str) -> Fault {
    let description = format!(
        "the vectors line up well, but {sign}, so one file's words probably do not belong to their rows"
    );
    Fault { name: "labels", allows: Rating::Failed, description, remedy: RELABEL }
}

fn spelling_alone(support: &Support, files: &[Inspection]) -> Option<Fault> {
    /// With fewer pairs the measurement is low for sound vectors too.
    const ENOUGH_PAIRS: usize = 100;
    let lacks_meaning = |placed: Tally| {
        // Close languages share enough spelling for it to pass for structure, and to translate a dictionary.
        let overrules = placed.trials >= ENOUGH_PAIRS && placed.share() < LEVELS.least_meaning();
        overrules || support.rating() == Rating::Failed
    };
    let is_found = files.iter().all(|file| file.follows_spelling)
        || support.has_lookalikes() && support.meaning.is_some_and(lacks_meaning);
    is_found.then(|| Fault {
        name: "spelling",
        allows: Rating::Failed,
        description: "the vectors know how words are spelt and little of what they mean, so only words that \
                      sound alike are translated"
            .into(),
        remedy: Some("train on more text, with the words of each sentence in their order"),
    })
}

fn one_language(problem: &Problem, shortlists: &Shortlists, labelled: bool) -> Option<Fault> {
    const MOSTLY: f32 = 0.7;
    let [source, target] = problem.spaces;
    let fault = |allows, sign: &str| Fault {
        name: Evidence::LANGUAGES,
        allows,
        description: format!("both sides are one language: {sign}"),
        remedy: Some("check that the two files are of different languages"),
    };
    let [own, other] = problem.spaces.map(|space| space.words().iter().take(COMPARED));
    if source.vectors().top(COMPARED) == target.vectors().top(COMPARED) && own.clone().eq(other) {
        return Some(fault(Rating::Failed, "they have the same words and the same vectors"));
    }
    let translated = own.zip(shortlists.lists[0].iter()).filter(|(word, _)| is_alphabetic(word));
    let same: Tally = translated
        .map(|(word, list)| {
            target.words().get(list[0].row as usize).map(|best| fold(best)) == Some(fold(word))
        })
        .collect();
    let sign = format!("{:.0}% of common words translate as themselves", 100.0 * same.share());
    (labelled && same.share() > MOSTLY).then(|| fault(Rating::Doubtful, &sign))
}

fn out_of_order(files: &[Inspection], support: &Support) -> Vec<Fault> {
    let fault = |(file, side): (&Inspection, &str)| {
        let order = match file.disorder? {
            Disorder::Alphabetical => "are in alphabetical order",
            Disorder::Reversed => "seem to start with the rarest",
            Disorder::Random => "do not seem to be in order of frequency",
        };
        Some(Fault {
            name: "order",
            allows: Rating::Doubtful,
            description: format!("the {side}'s words {order}, which costs accuracy"),
            remedy: Some("list the most frequent words first"),
        })
    };
    // No order could do better.
    if support.is_one_to_one {
        return Vec::new();
    }
    files.iter().zip(SIDES).filter_map(fault).collect()
}
