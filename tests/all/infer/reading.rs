//! The formats of dictionaries, and how they are joined.

use super::*;

fn read(content: &str) -> palama::Result<String> {
    let name = if content.starts_with('<') { "input.dix" } else { "input" };
    let folder = folder(&[(name, content)]);
    Dictionary::open(folder.path().join(name), &Context::new()).map(|dictionary| text(&dictionary))
}

#[test]
fn every_layout_of_a_row_reads_the_same() {
    let uris = |wrap: fn(&str) -> String, separator: &str| {
        ["http://a.example/ice_cream-n-en"; 5].map(wrap).join(separator)
    };
    let (quoted, bracketed) = (|uri: &str| format!("\"{uri}\""), |uri: &str| format!("<{uri}>"));
    let noun = "\"http://www.lexinfo.net/ontology/2.0/lexinfo#noun\"";
    for content in [
        "ice cream\tcrème\tnoun\n".into(),
        "\u{feff}Source;POS;Target\r\n\r\nice  cream;NOUN;cre\u{300}me\r\n".into(),
        "ice cream\tcrème\tn\t1.0\n".into(),
        "ice cream\u{200e}\tnoun\tcrè\u{ad}me\n".into(),
        "noun\tice cream\tcrème\t100%\n".into(),
        format!("\"written_rep_a\"\t\"POS\"\n\"ice_cream\"\t{}\t\"crème\"\t{noun}\n", uris(quoted, "\t")),
        format!("\"ice cream\" , {} , \"crème\" , {noun}\n", uris(quoted, " , ")),
        format!("\"ice cream\"@en\t{}\t\t\"crème\"@fr\t\n", uris(bracketed, "\t")),
    ] {
        assert_eq!(read(&content).unwrap(), "ice cream\tcrème\tnoun\t1\n", "{content}");
    }
}

#[test]
fn apertium_entries_expand_their_paradigms() {
    let dix = r#"<?xml version="1.0"?><dictionary>
      <pardefs><pardef n="noun">
        <e><p><l><s n="n"/></l><r><s n="n"/><s n="m"/></r></p></e>
        <e><p><l><s n="n"/></l><r><s n="n"/><s n="f"/></r></p></e>
      </pardef></pardefs>
      <section id="main" type="standard">
        <e><i>R&amp;D<s n="np"/></i></e>
        <e r="LR"><p><l>take<g><b/>out</g><s n="vblex"/></l><r>sacar<s n="vblex"/></r></p></e>
        <e><p><l>artist</l><r>artista</r></p><par n="noun"/></e>
        <e i="yes"><i>ignored<s n="n"/></i></e>
        <e><p><l>wooden<s n="adj"/></l><r>madera<s n="n"/></r></p></e>
        <e><re>[0-9]+</re><i><s n="num"/></i></e>
      </section></dictionary>"#;
    assert_eq!(
        read(dix).unwrap(),
        "R&D\tR&D\tproperNoun\t1\ntake out\tsacar\tverb\t1\nartist\tartista\tnoun\t1\n"
    );
}

#[test]
fn faults_name_their_cause() {
    let cut = format!("a\t{0}\tb\nc\t{0}\n", ["http://a.example/x"; 5].join("\t"));
    for (content, cause) in [
        ("<?xml version=\"1.0\"?><TEI/>", "not an Apertium .dix"),
        ("<dictionary><section>", "not well formed"),
        ("<!DOCTYPE d [<!ENTITY e \"x\">]><dictionary>&e;</dictionary>", "entities are not read"),
        ("house\tcasa\tnoun\tn/a\ncat\tcasa\tnoun\t0.02\n", "line 1: \"n/a\""),
        (&cut, "line 2"),
    ] {
        let message = read(content).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_untagged_list_joins_tagged_dictionaries() {
    let graph =
        open(&folder(&[BANKS[0], ("FR_ES.txt", "déposer depositar\n"), ("notes.txt", "no dictionary")]));
    let inferred = graph.infer("EN", "fr", &using(Method::Otic), &Context::new()).unwrap();
    assert_eq!(text(&inferred), "bank\tdéposer\tverb\t1\n");
}

#[test]
fn a_list_typed_with_capitals_joins_the_others() {
    let graph = open(&folder(&[("en-tr.tsv", "light\tışık\n"), ("tr-de.tsv", "Işık\tLicht\n")]));
    let inferred = graph.infer("en", "de", &using(Method::Otic), &Context::new()).unwrap();
    assert_eq!(text(&inferred), "light\tLicht\t\t1\n");
}

#[test]
fn hidden_dictionaries_and_doubtful_rows_are_left_out() {
    let files =
        folder(&[BANKS[0], BANKS[1], ("en-fr.tsv", "bank\trive\tnoun\t0.9\nbank\tbanc\tnoun\t0.2\n")]);
    let edges =
        |hide: &str| Graph::open(&files, &[hide.into()], &Context::new()).map(|graph| graph.edge_count());
    assert_eq!((open(&files).edge_count(), edges("fr-en").unwrap()), (9, 8));
    assert!(edges("en-fe").unwrap_err().to_string().contains("cannot hide en-fe"));
}

#[test]
fn an_apertium_checkout_is_read_whatever_its_codes_and_tags() {
    let dix = |entries: &str| {
        let paradigm =
            r#"<pardef n="p"><e><p><l><prm/>r<s n="own"/></l><r><s n="vblex"/></r></p></e></pardef>"#;
        format!("<dictionary><pardefs>{paradigm}</pardefs><section>{entries}</section></dictionary>")
    };
    let files = folder(&[
        (
            "apertium-fra-spa.fra-spa.metadix",
            &dix(r#"<e><p><l>all</l><r>ir</r></p><par n="p" prm="e"/></e>"#),
        ),
        ("apertium-es-pt.es-pt.dix", &dix(r#"<e><p><l>ir<s n="vbsint"/></l><r>andar<s n="x"/></r></p></e>"#)),
        ("apertium-es-pt.post-es.dix", &dix("<e><p><l><a/>de<b/>el</l><r>del</r></p></e>")),
        ("apertium-es-pt.pt_BR.dix", &dix(r#"<e><p><l>vou</l><r>ir<s n="vblex"/></r></p></e>"#)),
        ("german-dutch.tsv", "gehen\tgaan\n"),
    ]);
    let graph = open(&files);
    assert_eq!(graph.languages(), ["dutch", "es", "fra", "german", "pt"]);
    let infer = |from, to| graph.infer(from, to, &using(Method::Otic), &Context::new());
    assert_eq!(text(&infer("fr", "por").unwrap()), "aller\tandar\tverb\t1\n");
    assert!(infer("fr", "nl").unwrap_err().to_string().contains("no chain of dictionaries leads from fra"));
}
