//! The frame that every page shares.

use std::path::Path;

use serde_json::Value;

use crate::{Error, Result, write_atomically};

/// Writes a page on which `scripts` draw `data`.
///
/// Users' text reaches the page only through the data, and scripts only ever make text nodes of it.
pub(super) fn save(path: &Path, scripts: &[&str], data: &Value) -> Result<()> {
    save_styled(path, "", scripts, data)
}

/// [`save`] for a page with a `style` of its own, beside the shared one.
pub(super) fn save_styled(path: &Path, style: &str, scripts: &[&str], data: &Value) -> Result<()> {
    // Only `<` can end a script element or start a comment in it, and in JSON it is always in a string.
    let data = data.to_string().replace('<', "\\u003c");
    let (shared_style, shared, scripts) =
        (include_str!("page/style.css"), include_str!("page/shared.js"), scripts.concat());
    let page = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>palama</title>
<style>
{shared_style}{style}</style>
</head>
<body>
<main><noscript>This page needs JavaScript: save the file, and open it in a web browser.</noscript></main>
<script type="application/json" id="data">{data}</script>
<script type="module">
{shared}{scripts}</script>
</body>
</html>
"#
    );
    write_atomically(path, |out| out.write_all(page.as_bytes()).map_err(Error::io(path)))
}
