//! Marian, CTranslate2 and Moses.

use std::collections::HashMap;

use palama::TokenFiles;

use super::*;

pub type Table = HashMap<String, HashMap<String, f32>>;

/// As Marian's `LexicalShortlistGenerator::load`: a stream of target, source and probability.
pub fn read_table(text: &str) -> Table {
    let fields: Vec<&str> = text.split_ascii_whitespace().collect();
    assert_eq!(fields.len(), 3 * text.lines().count());
    let mut table = Table::new();
    for &[target, source, probability] in fields.as_chunks().0 {
        assert!(source != "NULL" && target != "NULL");
        let row = table.entry(source.into()).or_default();
        assert!(row.insert(target.into(), probability.parse().unwrap()).is_none());
    }
    for row in table.values() {
        assert!(row.values().all(|&probability| probability > 0.0));
        assert!((row.values().sum::<f32>() - 1.0).abs() < 1e-4);
    }
    table
}

/// As CTranslate2's `VocabularyMap`: a key, a tab, and tokens parted by single spaces.
fn read_vmap(text: &str) -> HashMap<&str, HashSet<&str>> {
    let rules = text.lines().map(|line| line.split_once('\t').unwrap());
    let map: HashMap<_, HashSet<_>> = rules.map(|(key, values)| (key, values.split(' ').collect())).collect();
    assert_eq!(map.len(), text.lines().count(), "a repeated key replaces the earlier line");
    assert!(map.iter().all(|(key, values)| !key.contains(' ') && !values.contains("")));
    map
}

pub fn best(table: &Table, source: &str) -> String {
    table[source].iter().max_by(|a, b| a.1.total_cmp(b.1)).unwrap().0.clone()
}

/// A `.model` file with these pieces, scored in falling order. `symbol` is user-defined.
fn sentencepiece(pieces: &[String], symbol: &str, is_bpe: bool) -> Vec<u8> {
    let field = |key: u8, bytes: &[u8]| [&[key, bytes.len() as u8], bytes].concat();
    let piece = |(index, text): (usize, &String)| {
        let score = -5.0 - index as f32 / 100.0;
        let kind = vec![0x18, if text == symbol { 4 } else { 1 }];
        field(0x0a, &[field(0x0a, text.as_bytes()), kind, vec![0x15], score.to_le_bytes().into()].concat())
    };
    pieces.iter().enumerate().flat_map(piece).chain(field(0x12, &[0x18, 1 + u8::from(is_bpe)])).collect()
}

fn with_tokens(format: ExportFormat, files: TokenFiles) -> ExportOptions {
    ExportOptions { tokens: [files.clone(), files], ..options(format) }
}

#[test]
fn a_shortlist_of_words_is_a_distribution_with_the_target_first() {
    let folder = tempfile::tempdir().unwrap();
    let tokens = [Side::Source, Side::Target].map(|side| {
        let words = MODEL.space(side).words().iter().map(ToString::to_string).chain(["?".into()]);
        let path = folder.path().join(format!("{side}.json"));
        std::fs::write(&path, serde_json::to_string(&words.collect::<Vec<_>>()).unwrap()).unwrap();
        TokenFiles { vocabulary: Some(path), sentencepiece: None, ..Default::default() }
    });
    let mut notes = String::new();
    let context = Context::new().with_observer(|event| {
        if let palama::Event::Note(note) = event {
            notes.push_str(note);
        }
        std::ops::ControlFlow::Continue(())
    });
    let lex = folder.path().join("lex");
    palama::export(&MODEL, &lex, &ExportOptions { tokens, ..options(ExportFormat::Marian) }, &context)
        .unwrap();
    drop(context);
    let mut table = read_table(&std::fs::read_to_string(lex).unwrap());
    let longest = table.values().map(HashMap::len).max().unwrap();
    assert!(notes.ends_with(&format!("lex 100 {longest}")), "{notes}");
    assert!(table.remove("?").is_some() && table.len() == WORDS - 2);
    assert!((0..20).all(|row| best(&table, &word(0, row)) == word(1, row)));
    assert_eq!(best(&table, "</script>"), "</script>");

    let text = exported_text("vmap.txt", &ExportOptions { always: Some(3), ..options(ExportFormat::Vmap) });
    let map = read_vmap(&text);
    assert_eq!(map[""], [0, 1, 2].map(|row| word(1, row)).iter().map(String::as_str).collect());
    assert!(table.keys().all(|source| map[source.as_str()].contains(&*best(&table, source))));
}

#[test]
fn moses_gets_the_same_pairs_conditioned_both_ways() {
    let folder = tempfile::tempdir().unwrap();
    let lex = export(&folder, "lex", &options(ExportFormat::Moses)).unwrap();
    let [f2e, e2f] =
        ["f2e", "e2f"].map(|end| read_table(&std::fs::read_to_string(lex.with_extension(end)).unwrap()));
    assert_eq!((best(&f2e, &word(0, 5)), best(&e2f, &word(1, 5))), (word(1, 5), word(0, 5)));
    for (one, other) in [(&f2e, &e2f), (&e2f, &f2e)] {
        assert!(one.iter().all(|(given, row)| row.keys().all(|found| other[found].contains_key(given))));
    }
}

#[test]
fn moses_tables_of_chosen_words_hold_only_their_translations() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), options(ExportFormat::Moses));
    options.selection = Selection { top: Some(1), k: Some(2), ..Selection::default() };
    let e2f = export(&folder, "lex", &options).unwrap().with_extension("e2f");
    let table = read_table(&std::fs::read_to_string(e2f).unwrap());
    assert!(table.len() == 2 && best(&table, &word(1, 0)) == word(0, 0));
}

#[test]
fn a_subword_model_gets_its_own_pieces() {
    let folder = tempfile::tempdir().unwrap();
    let (source, target) = (word(0, 0), word(1, 0));
    // BPE reaches a piece through its beginnings.
    let beginnings =
        |word: &str| (1..=word.len()).map(|end| format!("▁{}", &word[..end])).collect::<Vec<_>>();
    let mut pieces = [beginnings(&source), beginnings(&target[..3])].concat();
    pieces.extend("▁abdeghijklmnoprstuvy7?".chars().map(String::from));
    for is_bpe in [false, true] {
        let path = folder.path().join("shared.spm");
        std::fs::write(&path, sentencepiece(&pieces, "", is_bpe)).unwrap();
        let files = TokenFiles { vocabulary: None, sentencepiece: Some(path), ..Default::default() };
        let mut options = with_tokens(ExportFormat::Marian, files.clone());
        options.selection.k = Some(2);
        let table = read_table(&exported_text("lex", &options));
        assert_eq!(table.keys().collect::<HashSet<_>>(), pieces.iter().collect());
        assert!(table.values().flat_map(HashMap::keys).all(|piece| pieces.contains(piece)));
        let row = &table[&format!("▁{source}")];
        assert!(row[&format!("▁{}", &target[..3])] > 0.1);
        assert!(target[3..].chars().all(|letter| row[&letter.to_string()] > 0.1));
        assert_eq!(best(&table, "7"), "7");
        assert!(
            read_vmap(&exported_text("vmap.txt", &with_tokens(ExportFormat::Vmap, files)))[""].contains("?")
        );
    }
}

#[test]
fn every_form_of_vocabulary_gives_the_same_table() {
    let folder = tempfile::tempdir().unwrap();
    let mut names: Vec<String> = (0..400).map(|index| word(index % 2, index / 2)).collect();
    names.push("\"".into());
    let lines = |line: fn((usize, &String)) -> String| names.iter().enumerate().map(line).collect::<String>();
    let forms = [
        ("a.txt", lines(|(_, name)| format!("{name}\n"))),
        ("a.vocab", format!("\u{feff}{}", lines(|(id, name)| format!("{name}\t-{id}\r\n")))),
        ("a.yml", lines(|(id, name)| format!("{name:?}: {id}\n"))),
        ("a.json", serde_json::to_string(&names).unwrap()),
        ("b.json", serde_json::to_string(&names.iter().zip(0..).collect::<HashMap<_, u32>>()).unwrap()),
    ];
    let table_for = |name: &str, content: &str| {
        std::fs::write(folder.path().join(name), content).unwrap();
        let files = TokenFiles {
            vocabulary: Some(folder.path().join(name)),
            sentencepiece: None,
            ..Default::default()
        };
        let path = export(&folder, "lex", &with_tokens(ExportFormat::Marian, files))?;
        Ok::<_, palama::Error>(read_table(&std::fs::read_to_string(path).unwrap()))
    };
    let tables = forms.map(|(name, content)| table_for(name, &content).unwrap());
    assert_eq!(tables[0].keys().collect::<HashSet<_>>(), names.iter().collect());
    assert!(tables.iter().all(|table| *table == tables[0]));
    for (content, cause) in
        [("▁a\nb\n", "SentencePiece file too"), ("a@@\nb\n", "only kind"), ("x\n", "spell only 0")]
    {
        assert!(table_for("c.txt", content).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_map_has_every_source_piece_and_keeps_user_defined_symbols_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (source, target) = (word(0, 0), word(1, 0));
    let compound = format!("▁{source}{}", word(0, 1));
    for is_bpe in [false, true] {
        let tokens =
            [vec![compound.clone(), "▁%".into(), "§".into()], vec!["%".into(), target.clone()]].map(|own| {
                let pieces: Vec<String> = ('a'..='z').chain(['▁']).map(String::from).chain(own).collect();
                let path = folder.path().join(format!("{}.spm", pieces.len()));
                std::fs::write(&path, sentencepiece(&pieces, &target, is_bpe)).unwrap();
                TokenFiles { vocabulary: None, sentencepiece: Some(path), ..Default::default() }
            });
        let mut options = ExportOptions { tokens, ..options(ExportFormat::Vmap) };
        options.selection.k = Some(5);
        let text = exported_text("vmap.txt", &options);
        let map = read_vmap(&text);
        assert_eq!(map.len(), 1 + 27 + 3);
        assert!(map["▁%"].contains("%") && map[&*compound].contains(&*target), "{text}");

        let ExportOptions { selection, tokens, .. } = options;
        let options = palama::ShortlistOptions { selection, tokens, ..Default::default() };
        let shortlist = palama::Shortlist::new(&MODEL, &options, &Context::new()).unwrap();
        let ids = shortlist.of_text(format!("{compound} §")).unwrap();
        let names: HashSet<String> =
            ids.iter().map(|&id| shortlist.targets().get(id as usize).unwrap().to_string()).collect();
        let mapped =
            ["", &compound, "§"].into_iter().flat_map(|key| &map[key]).filter(|name| !name.starts_with('<'));
        assert_eq!(
            names.into_iter().filter(|name| !name.starts_with('<')).collect::<HashSet<_>>(),
            mapped.map(|name| name.to_string()).collect()
        );
        assert_eq!(shortlist.of_text("%").unwrap(), shortlist.of_text("▁%").unwrap());
    }
}
