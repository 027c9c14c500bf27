//! The formats that documents come in, and folders of them.

use std::fs;
use std::io::{Cursor, Write};

use palama::corpus::{CleanOptions, Documents, clean};

use super::documents::paragraphs;
use super::*;

fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

fn read(name: &str, content: impl AsRef<[u8]>) -> palama::Result<Vec<String>> {
    let folder = folder_of(&[(name, content.as_ref())]);
    Documents::read(&[folder.path().join(name)], None, &Context::new()).map(|text| paragraphs(&text))
}

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_web_page_gives_its_running_text() {
    let page = r#"<!-- saved --><!DOCTYPE html><head><title>Site</title><style>p { color: red }</style>
        <script>if (a < b) { write("<p>code</p>") }</script><script src="x.js"/></head>
        <body class="has-sidebar"><nav>Sections</nav><ul><li><a href=/>Home</a><li><a href=/a class=nav-item>About us</a></ul>
        <div class="content-sidebar-wrap"><h1><a href="/x">Bridges</a></h1>
        <p>The <b>bri</b>dge at the caf&eacute; is
           old &amp; narrow.<sup><a href=#n>[1]</a></sup> It <a href=/o>opened</a> on the 1<sup>st</sup> day
        <p hidden>Secret<p>First line<br>goes on<br>Second line
        <table><tr><td>Left<td>Right</table><pre><code>let x = 1;</code></pre>
        <div class="share-buttons">Tell a friend</div><noscript>Turn on scripts</noscript></div>
        <div id=cookieNote role=dialog>We use biscuits.</div><footer><p>All rights reserved.</footer>"#;
    let expected = [
        "Bridges",
        "The bridge at the café is old & narrow. | It opened on the 1st day",
        "First line goes on",
        "Second line",
        "Left",
        "Right",
    ];
    for name in ["page.HTM", "article", "index.php?p=3"].into_iter().take(if cfg!(unix) { 3 } else { 2 }) {
        assert_eq!(read(name, page).unwrap(), expected);
    }
    assert_eq!(
        read("a.html", "Hi<p><a href=/>A long link<svg><div class=menu></div></svg>").unwrap(),
        ["Hi"]
    );
    assert_eq!(read("a.html", "<p><ruby>橋<rt>はし</ruby>を\n  渡る。").unwrap(), ["橋を渡る。"]);
}

#[test]
fn a_web_page_is_read_in_the_encoding_that_it_declares() {
    let head = r#"<meta http-equiv="Content-Type" content="text/html; charset=windows-1251"><p>"#;
    for text in [&b"\xcc\xee\xf1\xf2"[..], "Мост".as_bytes()] {
        assert_eq!(read("a.html", [head.as_bytes(), text].concat()).unwrap(), ["Мост"]);
    }
    let undeclared = read("a.html", b"<p class='a b c d'>un caf\xe9 cr\xe8me").unwrap_err().to_string();
    assert!(undeclared.contains("not UTF-8"), "{undeclared}");
}

#[test]
fn markdown_gives_its_prose() {
    let text = "---\ntitle: Hidden\n---\n# Bridges {#top}\n\nA *long* [bridge](http://x.org/y)[^1]\nwas bu**il**t. \
        ![picture](a.png)It stands.\n\n```\nlet x = 1;\n```\n\n- One\n- Two\n\n<div>In <b>HTML</b></div>\n\n\
        | Left | Right |\n|---|---|\n\n[^1]: A note.\n";
    let expected = [
        "Bridges",
        "A long bridge was built. | It stands.",
        "One",
        "Two",
        "In HTML",
        "Left",
        "Right",
        "A note.",
    ];
    for text in [text, &text.replace('\n', "\r")] {
        assert_eq!(read("a.md", text).unwrap(), expected);
    }
}

#[test]
fn word_processors_documents_give_their_text_as_it_stands() {
    let body = r#"<w:document><w:body><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>The bri</w:t></w:r>
        <w:r><w:t xml:space="preserve">dge </w:t></w:r><w:del><w:r><w:delText>fell</w:delText></w:r></w:del>
        <mc:Choice><w:txbxContent><w:p><w:r><w:t>A box</w:t></w:r></w:p></w:txbxContent></mc:Choice>
        <mc:Fallback><w:p><w:r><w:t>A box</w:t></w:r></w:p></mc:Fallback><w:r><w:instrText>PAGE</w:instrText></w:r>
        <w:ins><w:r><w:t>is</w:t><w:tab/><w:t>well</w:t><w:noBreakHyphen/><w:t>built &amp; old.</w:t></w:r></w:ins></w:p>
        <w:p/></w:body></w:document>"#;
    let notes = "<w:footnotes><w:p><w:r><w:t>A note</w:t></w:r></w:p></w:footnotes>";
    let docx =
        zipped(&[("word/document.xml", body), ("word/footnotes.xml", notes), ("word/header1.xml", notes)]);
    let content = r#"<office:text><text:tracked-changes><text:p>fell</text:p></text:tracked-changes>
        <text:h>The <text:span>bri</text:span>dge<text:s/><draw:text-box><text:p>A box</text:p></draw:text-box>is<text:note
        ><text:note-citation>1</text:note-citation><text:note-body><text:p>A note</text:p></text:note-body></text:note>
        well-built<office:annotation><text:p>Is it?</text:p></office:annotation> &#38; old.</text:h></office:text>"#;
    for (name, file) in [("a.docx", &docx), ("a", &docx), ("a.odt", &zipped(&[("content.xml", content)]))] {
        assert_eq!(read(name, file).unwrap(), ["The bridge is well-built & old.", "A box", "A note"]);
    }
    let bomb = zipped(&[("word/document.xml", &" ".repeat(20 << 20))]);
    let cut = zipped(&[("word/document.xml", &body[..100])]);
    for (file, cause) in [(&bomb[..], "expands"), (&docx[..200], "damaged"), (&cut, "damaged")] {
        let message = read("a.docx", file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_sentence_of_subtitles_runs_across_cues() {
    let srt = "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>We crossed\r\nthe bridge...</i>\r\n\r\n2\r\n00:00:02,500 --> \
        00:00:04,000\r\n...at night. [wind]\r\n\r\n3\r\n00:00:04,000 --> 00:00:05,000\r\n- Why?\r\n- To see it.\r\n";
    let vtt = "WEBVTT\n\nNOTE a remark\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ana>We crossed the bridge\n\n\
        00:02.500 --> 00:04.000\nat night.\n\n00:09.000 --> 00:10.000\nWhy?\n\n01:00.000 --> 01:02.000\nTo see it.\n";
    let ass = "[Script Info]\nTitle: x\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,Main,,0,0,0,,{\\i1}We crossed\\Nthe \
        bridge\nDialogue: 0,0:00:02.00,0:00:03.00,Main,,0,0,0,,at night.\\N- Why?\\N- To see it.\n";
    for (name, text) in [("a.srt", srt), ("a.txt", srt), ("a.vtt", vtt), ("a.ass", ass)] {
        assert_eq!(
            read(name, text).unwrap(),
            ["We crossed the bridge at night.", "Why?", "To see it."],
            "{name}"
        );
    }
}

#[test]
fn a_folder_is_read_in_order_and_the_rest_is_listed() {
    let skipped: [(&str, &[u8], &str); 10] = [
        (".git/config", b"some words", "hidden"),
        ("a.pdf", b"%PDF-1.4", "pdftotext"),
        ("broken.docx", b"PK\x03\x04", "damaged"),
        ("empty.html", b"<script>go()</script>", "no running text"),
        ("fonts", b"a{b:c}d{e:f}g{h:i}", "code"),
        ("glove.txt", b"a 0.12345 0.23456\nb 0.34567 0.45678\n", "numbers"),
        ("latin1.txt", b"un caf\xe9 cr\xe8me", "UTF-8"),
        ("logo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "image"),
        ("site.css", b"/* empty */", "no text"),
        ("~$port.docx", b"owner", "lock file"),
    ];
    let read: [(&str, &[u8]); 4] = [
        ("b/page.html", b"<p>One. Two words."),
        ("bible.quz", b"Three"),
        ("c.md", b"*Four*"),
        ("notes", b"Five"),
    ];
    let folder = folder_of(&[&read[..], &skipped.map(|(name, content, _)| (name, content))].concat());
    let text = Documents::read(&[folder.path()], None, &Context::new().with_threads(3)).unwrap();
    assert_eq!(paragraphs(&text), ["One. | Two words.", "Three", "Four", "Five"]);
    assert!(text.documents().eq([0..1, 1..2, 2..3, 3..4]));
    let summary = text.summary();
    assert_eq!(serde_json::json!(summary.files), serde_json::json!({"html": 1, "markdown": 1, "text": 2}));
    assert_eq!(summary.skipped.len(), skipped.len());
    for (file, (name, _, cause)) in summary.skipped.iter().zip(skipped) {
        assert!(
            file.path.contains(name.split('/').next().unwrap()) && file.reason.contains(cause),
            "{file:?}"
        );
    }

    let clean =
        |output: &std::path::Path| clean(&[folder.path()], output, &CleanOptions::default(), &Context::new());
    assert!(matches!(clean(&folder.path().join("b/page.html")), Err(palama::Error::Conflict(_))));
    let output = folder.path().join("corpus.txt");
    assert_eq!(clean(&output).unwrap().skipped, summary.skipped);
    assert_eq!(fs::read_to_string(output).unwrap(), "one\ntwo words\nthree\nfour\nfive\n");
}

#[test]
fn the_few_words_that_a_legacy_encoding_loses_are_noted() {
    let text = ["plain words\n".repeat(100).as_bytes(), b"don\x92t caf\xe9\n"].concat();
    let (folder, notes) = (folder_of(&[("old.txt", &text)]), std::cell::RefCell::new(String::new()));
    let context = Context::new().with_observer(|event| {
        if let palama::Event::Note(note) = event {
            notes.borrow_mut().push_str(note);
        }
        std::ops::ControlFlow::Continue(())
    });
    Documents::read(&[folder.path()], None, &context).unwrap();
    assert!(["not UTF-8: 2", "old.txt"].iter().all(|part| notes.borrow().contains(part)), "{notes:?}");
}

#[test]
fn an_input_with_nothing_to_read_is_an_error() {
    let folder = folder_of(&[("a.pdf", b"%PDF-1.4")]);
    let message = Documents::read(&[folder.path()], None, &Context::new()).err().unwrap().to_string();
    assert!(message.contains("no document") && message.contains("pdftotext"), "{message}");
    assert!(read("a.txt", "\n* * *\n").unwrap_err().to_string().contains("no words"));
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    let folder = folder_of(&[("a/text.txt", b"Once")]);
    for (target, link) in [("..", "a/loop"), ("a", "b"), ("nowhere", "c.txt")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let text = Documents::read(&[folder.path()], None, &Context::new()).unwrap();
    assert_eq!((text.len(), text.summary().skipped.len()), (1, 3));
}
