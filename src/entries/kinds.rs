//! Telling names and function words from the other headwords.
//!
//! Capitals tell names where a language has them. Elsewhere a name sounds like its translation. So does a loan
//! word, but it is used as other words are, which the vectors show.

use bstr::{BString, ByteSlice};

use super::language::Language;
use crate::algebra::{add_scaled, dot, sigmoid};
use crate::model::kinds::{FUNCTION_WORD, function_score, function_scores};
use crate::text::spelling::Spelling;
use crate::{Alignment, Context, Result, Side, Vocabulary, WordKind};

/// A language marks names if at least this share of its words inside sentences have a capital.
const CASED_SHARE: f32 = 0.005;
/// A word with a capital more often than this is written so.
const CAPITALISED: f32 = 0.9;
/// How alike two spellings in different scripts are if they are surely one word, and surely not.
const ALIKE: f32 = 0.75;
const UNLIKE: f32 = 0.45;
/// With fewer sure words of either kind, the vectors are not asked.
const FEWEST_EXAMPLES: usize = 30;
const EPOCHS: usize = 6;

/// What each row of a language is.
pub(super) struct Kinds {
    pub kinds: Vec<WordKind>,
    /// Its [`function_score`].
    pub function: Vec<f32>,
}

pub(super) fn find(
    model: &Alignment,
    languages: &[Language; 2],
    heads: &[Vec<u32>; 2],
    context: &Context,
) -> Result<[Kinds; 2]> {
    let capitals = languages.each_ref().map(capitals);
    let signs = context.map(2, |side| signs(languages, &capitals, heads, side))?;
    let scores = context.map(2, |side| function_scores(model.space(Side::ALL[side])))?;
    let usage = context.map(2, |side| usage(&languages[side], &signs[side]))?;
    Ok([0, 1].map(|side| {
        let language = &languages[side];
        let judge = |row: usize| {
            let best = language.best(row as u32);
            let other = best.map_or(0.0, |found| found.score * usage[1 - side][found.row as usize]);
            let odds =
                (usage[side][row] + other) / (1.0 + best.map_or(0.0, |found| found.score)) + signs[side][row];
            // A name that is everywhere in a text lies among its function words.
            let is_frequent_name = signs[side][row] > 1.0 && scores[side].get(row) > Some(&0.0);
            let function = function_score([&scores[side], &scores[1 - side]], row, best);
            if odds > 0.0 && (signs[side][row] > 0.0 || function <= FUNCTION_WORD) || is_frequent_name {
                (WordKind::Name, -1.0)
            } else {
                (if function > FUNCTION_WORD { WordKind::Function } else { WordKind::Word }, function)
            }
        };
        let (kinds, function) = heads[side].iter().map(|&head| judge(head as usize)).unzip();
        Kinds { kinds, function }
    }))
}

/// How often each row has a capital inside a sentence, where the language has capitals and the text tells.
fn capitals(language: &Language) -> Vec<Option<f32>> {
    let share = |[lower, upper]: [u64; 2]| (lower + upper > 1).then(|| upper as f32 / (lower + upper) as f32);
    let totals = [0, 1].map(|case| language.cases.iter().map(|cases| cases[case]).sum());
    let is_cased = share(totals) > Some(CASED_SHARE);
    language.cases.iter().map(|&cases| share(cases).filter(|_| is_cased)).collect()
}

/// The log-odds that each row's spelling, and that of its translation, give for its being a name.
fn signs(
    languages: &[Language; 2],
    capitals: &[Vec<Option<f32>>; 2],
    heads: &[Vec<u32>; 2],
    side: usize,
) -> Vec<f32> {
    let (own, other) = (&languages[side], &languages[1 - side]);
    let sign = |row: u32| {
        let best = own.best(row);
        let (sure, capital) = (best.map_or(0.0, |found| found.score.sqrt()), capitals[side][row as usize]);
        let crossed = best.and_then(|found| capitals[1 - side][found.row as usize]);
        let alike = best.map_or(0.0, |found| {
            let forms = [found.row, heads[1 - side][found.row as usize]].map(|form| other.word(form));
            let (word, spelling) = (own.word(row), Spelling::of(own.word(row)));
            let likeness = |form: &bstr::BStr| {
                let [letters, sounds] = spelling.comparator().similarities(&Spelling::of(form));
                // Within one script, words that are merely alike are cognates.
                let is_respelled = word.first().map(u8::is_ascii) != form.first().map(u8::is_ascii)
                    || word.chars().all(|letter| !form.contains_str(letter.encode_utf8(&mut [0; 4])));
                if is_respelled { (letters + sounds) / 2.0 } else { f32::from(word == form) }
            };
            let likeness = likeness(forms[0]).max(likeness(forms[1]));
            1.5 * sure * (2.0 * (likeness - UNLIKE) / (ALIKE - UNLIKE) - 1.0).clamp(-1.0, 1.0)
        });
        let is_capitalised = |share: f32| share > CAPITALISED;
        match (capital.map(is_capitalised), crossed.map(is_capitalised)) {
            (Some(false), _) => -6.0,
            // A capital alone may mark a title, or any German noun.
            (Some(true), None) => 1.0 + alike,
            (Some(true), Some(true)) => 1.5 + 3.0 * sure,
            (_, Some(false)) => -6.0 * sure * sure,
            (None, Some(true)) => sure + alike,
            (None, None) => alike,
        }
    };
    (0..own.len() as u32).map(sign).collect()
}

/// The log-odds that each row is used as names are: a logistic regression from the vectors to the clear `signs`.
fn usage(language: &Language, signs: &[f32]) -> Vec<f32> {
    let clear: Vec<usize> = (0..signs.len()).filter(|&row| signs[row].abs() > 0.8).collect();
    let names = clear.iter().filter(|&&row| signs[row] > 0.0).count();
    if names.min(clear.len() - names) < FEWEST_EXAMPLES {
        return vec![-1.5; signs.len()];
    }
    let vectors = language.vectors;
    let (mut weights, mut bias) = (vec![0.0; vectors.matrix().dimension()], 0.0);
    let odds = |weights: &[f32], bias: f32, row: usize| {
        dot(weights, vectors.matrix().row(row)) * vectors.factor(row) + bias
    };
    for epoch in 0..EPOCHS {
        let rate = 0.5 / (1 + epoch * epoch) as f32;
        // A large prime stride mixes frequent and rare words.
        for row in
            (0..clear.len()).map(|step| clear[(step as u64 * 2_147_483_647 % clear.len() as u64) as usize])
        {
            let error = rate * (f32::from(signs[row] > 0.0) - sigmoid(odds(&weights, bias, row)));
            add_scaled(&mut weights, error * vectors.factor(row), vectors.matrix().row(row));
            bias += 0.1 * error;
        }
    }
    (0..signs.len()).map(|row| odds(&weights, bias, row)).collect()
}

/// The words that nearly always have capitals, as a sentence writes them.
pub(super) fn capitalised(language: &Language, context: &Context) -> Result<Vocabulary> {
    let (text, orthography) = (language.text, language.words.orthography());
    let mut wanted: Vec<bool> =
        capitals(language).into_iter().map(|share| share > Some(CAPITALISED)).collect();
    let mut written = Vec::<BString>::new();
    for sentence in 0..text.len() {
        let mut rows =
            text.tokens(sentence).iter().skip(1).filter_map(|&token| language.rows[token as usize]);
        if rows.any(|row| wanted[row as usize]) {
            context.poll()?;
            let sentence = text.text(sentence)?;
            // A heading in capitals says nothing of a word's own.
            let is_heading = !sentence.chars().any(char::is_lowercase);
            for word in orthography.words(&sentence).skip(1).filter(|_| !is_heading) {
                let row = language.words.find(word.spelled()).filter(|&row| wanted[row]);
                if let Some(row) = row.filter(|_| word.text.chars().next().is_some_and(char::is_uppercase)) {
                    wanted[row] = false;
                    written.push(orthography.spell(word.text, true).as_ref().into());
                }
            }
        }
    }
    let mut written = Vocabulary::new(written)?;
    written.follow(orthography).map(|()| written)
}
