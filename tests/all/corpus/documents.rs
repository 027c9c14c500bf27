//! Sentences, terms and languages of documents.

use palama::corpus::{CleanOptions, Documents, DocumentsBuilder, Role, clean};
use palama::sentences::MAX_SENTENCE_TOKENS;

use super::*;

const ENGLISH: [&str; 6] = [
    "The people of the town have built a bridge over the river",
    "It is said that the road to the market was closed in the winter",
    "They will go to the school with their children in the morning",
    "This is one of the oldest houses in the north of the country",
    "We have not seen the report that was sent to the council",
    "A farmer said that it has been a good year for the village",
];
const SPANISH: [&str; 4] = [
    "El pueblo de la montaña tiene un puente que es muy viejo y los niños lo cruzan",
    "Los vecinos de la ciudad dicen que el camino es largo y no hay agua en el valle",
    "En la escuela hay un maestro que habla con los padres y con las madres del pueblo",
    "El río de la región es muy ancho y las casas del valle no tienen luz",
];
const OCCITAN: [&str; 4] = [
    "Lo vilatge de la montanha a un pont que es fòrça vièlh e los enfants lo passan",
    "Los vesins de la vila dison que lo camin es long e i a pas d'aiga dins la val",
    "Dins l'escòla i a un mèstre que parla amb los paires e amb las maires del vilatge",
    "Lo riu de la region es fòrça larg e los ostals de la val an pas de lum",
];

/// Lines that all differ.
fn lines(sentences: &[&str], count: usize) -> String {
    (0..count).map(|line| format!("{} ({line}).\n", sentences[line % sentences.len()])).collect()
}

fn of(text: &str) -> Documents {
    Documents::of_texts(&[text], None, &Context::new()).unwrap()
}

/// Each paragraph, with a bar between its sentences.
pub fn paragraphs(text: &Documents) -> Vec<String> {
    let sentence = |index| text.text(index).unwrap().to_string();
    text.paragraphs().map(|range| range.map(sentence).collect::<Vec<_>>().join(" | ")).collect()
}

fn words(text: &Documents, sentence: usize) -> String {
    let spelled = |&token: &u32| text.terms()[token as usize].spelled.to_string();
    text.tokens(sentence).iter().map(spelled).collect::<Vec<_>>().join(" ")
}

#[test]
fn sentences_end_where_a_reader_would_end_them() {
    for expected in [
        "Mr. J. R. Perera paid Rs. 3.50 at 9 a.m. on the U.S. Embassy road. | Prof. Silva left.",
        "“Why?” he asked. | “See example.com, e.g. the map.” | (It is old.) | Wait... no! | Yes.",
        "1. It was clean.|Then it rained.”|So we left.",
        "« Viens ! » | Il vint. | ¿Por qué? | Nadie lo sabe.",
        "ඔහු ගෙදර ගියේය.|ඇය පෙ.ව. 10.30ට පැමිණියාය. | ඩී.එස්. සේනානායක කතා කළේය.",
        "यह पुल है। | वह नदी है | | ठीक है",
        "ድልድዩ አሮጌ ነው። | ወንዙ ሰፊ ነው፡፡ | ጥሩ ነው",
        "他说：“桥很旧。”|我们走吧！|「はい。」と言った。",
        "Πού είναι; | Εδώ.",
        "ეს ხიდია Tbilisi. | ის მდინარეა.",
        "یہ پل ہے۔ | کیا یہ پرانا ہے؟ | ہاں",
    ] {
        let text = expected.replace(" | | ", " \0 ").replace(" | ", " ").replace('|', "").replace('\0', "|");
        let tidy = |text: &str| text.replace(" | ", "|");
        assert_eq!(tidy(&paragraphs(&of(&text))[0]), tidy(expected));
    }
}

#[test]
fn the_text_shows_which_words_are_abbreviations() {
    // Both short words always have a stop, but only the verb ends paragraphs.
    let line = |number| format!("අද {number} ආචාර්ය බී. පෙරේරා පැමිණ ඇත. ඔහු කතා කර ඇත.\n");
    let text = of(&(100..130).map(line).collect::<String>());
    assert_eq!(paragraphs(&text)[0], "අද 100 ආචාර්ය බී. පෙරේරා පැමිණ ඇත. | ඔහු කතා කර ඇත.");
    let line = |day| format!("Sie kam am {day}. Oktober zurück. Er ging weg.\n");
    assert_eq!(
        paragraphs(&of(&(1..30).map(line).collect::<String>()))[0],
        "Sie kam am 1. Oktober zurück. | Er ging weg."
    );
}

#[test]
fn text_without_stops_is_cut_too() {
    let text = of(&"word ".repeat(2500));
    assert!((0..text.len()).map(|index| text.tokens(index).len()).eq([MAX_SENTENCE_TOKENS, 1000, 500]));
    let thai = "วันนี้เราเดินข้ามสะพานไปตลาดเพื่อซื้อผลไม้และผักสดให้แม่ที่บ้านทำอาหารเย็นกินกัน";
    assert_eq!(paragraphs(&of(&format!("{thai} {thai}"))), [format!("{thai} | {thai}")]);
}

fn wrapped(paragraph: &str, width: usize) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for word in paragraph.split(' ') {
        let fits = column + word.len() <= width;
        text += if column == 0 {
            ""
        } else if fits {
            " "
        } else {
            "\r\n"
        };
        column = if fits { column } else { 0 } + word.len() + 1;
        text += word;
    }
    text
}

#[test]
fn wrapped_text_gives_the_sentences_of_unwrapped() {
    // Long enough for several blocks.
    let paragraph =
        |number: usize| lines(&ENGLISH[number % 4..], 2 + number % 5).trim_end().replace('\n', " ");
    let whole: Vec<String> = (0..3000).map(paragraph).collect();
    for width in [50, 72, 110] {
        let narrow: Vec<String> = whole.iter().map(|paragraph| wrapped(paragraph, width)).collect();
        let (_folder, paths) = files(&[narrow.join("\r\n\r\n").as_bytes()]);
        let text = Documents::read(&paths, None, &Context::new().with_threads(3)).unwrap();
        assert!(paragraphs(&text) == paragraphs(&of(&whole.join("\n"))), "{width}");
    }
}

#[test]
fn verses_and_cleaned_lines_are_not_joined() {
    let verses = "When they had crossed the river, the people rested,\nfor they had walked all day and all night, and were tired.\n\
        Then one of them said,\nLet us build a bridge here, so that our children need not swim as we have done.\n";
    for text in [verses.repeat(20), lines(&ENGLISH, 80).to_lowercase().replace('.', "")] {
        assert_eq!(of(&text).paragraphs().len(), 80);
    }
}

#[test]
fn terms_are_counted_once_for_each_distinct_sentence() {
    let text = of("“Bridge” by Ana, 12 bridge Bridge.\n“Bridge” by Ana, 12 bridge Bridge.\nţară țară țară\n");
    let term = &text.terms()[0];
    assert_eq!((term.spelled.to_string(), term.count, term.cases), ("bridge".into(), 3, [1, 1]));
    assert_eq!([0, 1, 2].map(|sentence| text.is_repeat(sentence)), [false, true, false]);
    assert_eq!(
        [words(&text, 1), words(&text, 2)],
        ["“ bridge ” by ana , 12 bridge bridge .".replace(['“', '”'], "\""), "țară țară țară".into()]
    );
    let summary = text.summary();
    assert_eq!([summary.sentences, summary.words, summary.repeated_sentences], [2, 8, 1]);
    let fingerprints = ["a b\nc", "a b\nc", "a b\nd", "a\nb c"].map(|text| of(text).fingerprint());
    assert_eq!(fingerprints.map(|other| other == fingerprints[0]), [true, true, false, false]);
}

#[test]
fn a_long_text_is_the_same_from_its_temporary_files() {
    let written = lines(&ENGLISH, 60_000);
    let text = of(&written);
    for (index, line) in written.lines().enumerate().step_by(997) {
        assert_eq!(text.text(index).unwrap(), line);
        assert!(words(&text, index).ends_with(&format!("( {index} ) .")));
    }
}

#[test]
fn single_sentences_follow_the_documents_as_they_are() {
    let mut builder = DocumentsBuilder::new(None);
    builder.push_text(lines(&ENGLISH, 4).replacen('\n', " ", 1)).unwrap();
    let indices = ["One. Two.", "", "Это мост"].map(|sentence| builder.push_sentence(sentence).unwrap());
    assert!(builder.push_text("Late").is_err());
    let text = builder.finish(&Context::new()).unwrap();
    assert_eq!(indices, [4, 5, 6]);
    assert_eq!(indices.map(|index| words(&text, index)), ["one . two .", "", "это мост"]);
    assert!(text.documents().eq([0..3, 3..6]));
}

/// How many sentences of each text are set aside.
fn set_aside(texts: [&str; 2]) -> [u64; 2] {
    let builders = texts.map(|text| {
        let mut builder = DocumentsBuilder::new(None);
        builder.push_text(text).map(|()| builder).unwrap()
    });
    DocumentsBuilder::finish_both(builders, &Context::new()).unwrap().map(|text| {
        let empty = (0..text.len()).filter(|&sentence| text.tokens(sentence).is_empty()).count();
        assert_eq!(empty as u64, text.summary().foreign_sentences);
        empty as u64
    })
}

#[test]
fn passages_in_the_other_language_are_set_aside() {
    let [english, spanish, occitan] =
        [&ENGLISH[..], &SPANISH, &OCCITAN].map(|sentences| lines(sentences, 100));
    assert_eq!(set_aside([&english, &(spanish.clone() + &lines(&ENGLISH, 7))]), [0, 7]);
    assert_eq!(
        set_aside([&(lines(&SPANISH, 5) + &english), &(spanish.clone() + &lines(&ENGLISH, 120))]),
        [5, 120]
    );
    assert_eq!(set_aside([&spanish, &occitan]), [0, 0]);
    assert_eq!(set_aside([&spanish, &(occitan + &lines(&SPANISH, 4))]), [0, 4]);
    assert_eq!(set_aside([&english, &english]), [0, 0]);
}

#[test]
fn the_script_is_found_from_the_text() {
    let russian = lines(&["Люди из нашего города построили мост через реку возле Google"], 20);
    let text = of(&(russian.clone() + &lines(&ENGLISH, 2)));
    assert_eq!((text.summary().scripts.join(" "), text.summary().foreign_sentences), ("Cyrillic".into(), 2));
    let foreign = text.terms().iter().filter(|term| term.role == Role::Foreign);
    assert!(foreign.map(|term| &term.spelled).eq(["google"]));
    let serbian =
        lines(&["Он је рекао да се мост на реци гради"], 30) + &lines(&["On je rekao da se most gradi"], 5);
    assert_eq!(of(&serbian).summary().scripts, ["Cyrillic", "Latin"]);
    assert_eq!(of(&lines(&["東京のタワーは高いです"], 9)).summary().scripts, ["Han", "Hiragana", "Katakana"]);

    let (folder, inputs) = files(&[lines(&ENGLISH, 2).as_bytes(), russian.as_bytes()]);
    let cleaned = |scripts: Option<&str>| {
        let scripts = scripts.map(|names| names.parse().unwrap());
        let options = CleanOptions { scripts, keep_duplicates: true, ..Default::default() };
        let report = clean(&inputs, folder.path().join("out"), &options, &Context::new()).unwrap();
        (std::fs::read_to_string(folder.path().join("out")).unwrap(), report)
    };
    assert_eq!(cleaned(None), cleaned(Some("cyrillic")));
    assert_eq!(cleaned(Some("any")).1.foreign_words, 0);
}

#[test]
fn scripts_without_spaces_are_segmented_unless_they_have_been() {
    for expected in [
        "我们 无法 打开 文件",
        "東京 の タワー は 高い",
        "ไม่ สามารถ เปิด แฟ้ม ได้",
        "ຂ້ອຍ ຮັກ ພາສາ ລາວ",
        "ខ្ញុំ ចូលចិត្ត សៀវភៅ",
        "ကျွန်တော် စာအုပ် ဖတ်",
        "iphone 手机 12 个",
    ] {
        assert_eq!(words(&of(&expected.replace(' ', "")), 0), expected);
    }
    assert_eq!(words(&of("我们 无法打开 这 个 文件"), 0), "我们 无法打开 这 个 文件");
    let long = of(&"我们无法打开文件".repeat(200));
    assert_eq!((long.terms().len(), long.summary().words), (4, 800));
}

#[test]
fn parallel_text_without_spaces_is_learned_word_by_word() {
    let nouns =
        [("bridge", "桥梁"), ("teacher", "老师"), ("school", "学校"), ("city", "城市"), ("doctor", "医生")];
    let verbs = [("likes", "喜欢"), ("needs", "需要"), ("helps", "帮助"), ("finds", "发现")];
    let mut texts = palama::Texts::new([None, None]);
    for number in 0..100 {
        let (source, target): (Vec<_>, String) =
            [nouns[number % 5], verbs[number / 5 % 4], nouns[number / 20]].into_iter().unzip();
        texts.add_pair(source.join(" "), target);
    }
    let options = palama::LearnOptions { keep_failed: true, ..Default::default() };
    let model = palama::learn(&texts, &options, &Context::new()).unwrap();
    assert_eq!(model.translator(palama::Side::Source).word("teacher", 1).unwrap()[0].word, "老师");
}
