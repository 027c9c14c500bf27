//! Models by name, from a mock of the hub.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use palama_encoder::{Hub, Model, Progress, Result};
use tempfile::TempDir;

use crate::models::tiny;

const NAME: &str = "sentence-transformers/tiny";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

struct Mock {
    /// Holds the served `model`, and the user's `home`.
    folder: TempDir,
    endpoint: String,
    /// The head of each request, in lower case.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Mock {
    /// Breaks the connection after `most_bytes` of each file.
    fn new(most_bytes: usize) -> Self {
        Self::serving(most_bytes, true)
    }

    fn serving(most_bytes: usize, states_length: bool) -> Self {
        let (folder, listener) = (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        let model = folder.path().join("model");
        tiny().write(&model, "bert", "cls_token");
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let log = requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream)
                    .lines()
                    .map_while(|line| line.ok().filter(|line| !line.is_empty()));
                let head = lines.collect::<Vec<_>>().join("\n");
                log.lock().unwrap().push(head.to_lowercase());
                let model = model.clone();
                std::thread::spawn(move || answer(stream, &head, &model, most_bytes, states_length));
            }
        });
        Self { folder, endpoint, requests }
    }

    fn open(&self, name: &str, settings: &[(&str, &str)], progress: Progress) -> Result<Model> {
        let home = self.folder.path().join("home");
        let usual = [("HF_HOME", home.to_str().unwrap()), ("HF_ENDPOINT", &self.endpoint)];
        let setting =
            |name: &str| Some(settings.iter().chain(&usual).find(|(own, _)| *own == name)?.1.to_owned());
        Model::open(name, &Hub::from_settings(setting), progress)
    }

    fn snapshot(&self) -> PathBuf {
        self.folder.path().join("home/hub/models--sentence-transformers--tiny/snapshots").join(COMMIT)
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn answer(mut stream: TcpStream, head: &str, model: &Path, most_bytes: usize, states_length: bool) {
    let path = head.split(' ').nth(1).unwrap();
    let first = head.split_once("bytes=").map(|(_, range)| range.split('-').next().unwrap().parse().unwrap());
    let (status, body) = if let Some(file) = path.strip_prefix(&format!("/{NAME}/resolve/{COMMIT}/")) {
        (format!("307 Moved\r\nLocation: /files/{file}"), Vec::new())
    } else if let Some(bytes) = path.strip_prefix("/files/").and_then(|file| fs::read(model.join(file)).ok())
    {
        (if first.is_some() { "206 Partial" } else { "200 OK" }.into(), bytes[first.unwrap_or(0)..].to_vec())
    } else if path == format!("/api/models/{NAME}/revision/main") {
        ("200 OK".into(), format!(r#"{{"sha": "{COMMIT}"}}"#).into())
    } else {
        (if path.contains("private") { "401 Unauthorized" } else { "404 Not Found" }.into(), Vec::new())
    };
    let length = if states_length { format!("Content-Length: {}\r\n", body.len()) } else { String::new() };
    _ = write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\n{length}\r\n");
    _ = stream.write_all(&body[..body.len().min(most_bytes)]);
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let (mock, mut last) = (Mock::new(usize::MAX), [0; 2]);
    let mut watch = |done, size| {
        last = [done, size];
        true
    };
    let vectors = mock.open(NAME, &[], &mut watch).unwrap().encode(&["bridge"]).unwrap();
    assert_eq!(last, [fs::metadata(mock.snapshot().join("model.safetensors")).unwrap().len(); 2]);
    assert_eq!(fs::read_to_string(mock.snapshot().join("../../refs/main")).unwrap(), COMMIT);
    assert!(mock.take_requests().iter().all(|head| !head.contains("authorization")));
    let folder = mock.folder.path().join("model");
    for name in [NAME, "tiny", folder.to_str().unwrap()] {
        assert_eq!(mock.open(name, &[], &mut |_, _| true).unwrap().encode(&["bridge"]).unwrap(), vectors);
    }
    assert_eq!(mock.take_requests(), [""; 0]);
}

#[test]
fn a_broken_connection_is_taken_up_again() {
    let mock = Mock::new(100_000);
    mock.open(NAME, &[], &mut |_, _| true).unwrap();
    let [copy, original] = [mock.snapshot(), mock.folder.path().join("model")];
    assert!(
        fs::read(copy.join("model.safetensors")).unwrap()
            == fs::read(original.join("model.safetensors")).unwrap()
    );
}

#[test]
fn a_file_of_unstated_length_is_kept_only_if_it_is_whole() {
    Mock::serving(usize::MAX, false).open(NAME, &[], &mut |_, _| true).unwrap();
    for (most_bytes, file) in [(60, "modules.json"), (100_000, "model.safetensors")] {
        let mock = Mock::serving(most_bytes, false);
        let refusal = mock.open(NAME, &[], &mut |_, _| true).err().unwrap();
        assert!(
            refusal.contains(&format!("{file} is not whole")) && refusal.contains("try again"),
            "{refusal}"
        );
        assert!(!mock.snapshot().join(file).exists());
    }
}

#[test]
fn a_cancelled_download_leaves_no_part_of_a_file() {
    let mock = Mock::new(usize::MAX);
    assert!(mock.open(NAME, &[], &mut |done, _| done < 50_000).is_err());
    let names: Vec<_> =
        fs::read_dir(mock.snapshot()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert!(
        names
            .iter()
            .all(|name| name != "model.safetensors" && !name.to_str().unwrap().ends_with("incomplete"))
    );
    mock.open(NAME, &[], &mut |_, _| true).unwrap();
}

#[test]
fn a_download_removes_the_drafts_of_killed_ones_but_not_of_living_ones() {
    let mock = Mock::new(usize::MAX);
    let abandoned = mock.snapshot().join(".tmpKilled.incomplete");
    fs::create_dir_all(mock.snapshot()).unwrap();
    fs::write(&abandoned, "half a file").unwrap();
    let mut has_rival = false;
    let mut start_rival = |done, _| {
        if done >= 50_000 && !std::mem::replace(&mut has_rival, true) {
            mock.open(NAME, &[], &mut |_, _| true).unwrap();
        }
        true
    };
    mock.open(NAME, &[], &mut start_rival).unwrap();
    assert!(has_rival && !abandoned.exists());
}

#[test]
fn the_token_and_the_offline_switch_are_obeyed() {
    let mock = Mock::new(usize::MAX);
    let refusal =
        |name: &str, settings: &[(&str, &str)]| mock.open(name, settings, &mut |_, _| true).err().unwrap();
    assert!(refusal(NAME, &[("HF_HUB_OFFLINE", "True")]).contains("unset HF_HUB_OFFLINE"));
    assert_eq!(mock.take_requests(), [""; 0]);
    assert!(refusal("someone/private", &[]).contains("set HF_TOKEN"));
    assert!(refusal("someone/absent", &[("HF_TOKEN", "given")]).contains("no model someone/absent"));
    fs::create_dir_all(mock.folder.path().join("home")).unwrap();
    fs::write(mock.folder.path().join("home/token"), "saved\n").unwrap();
    refusal("someone/absent", &[]);
    let requests = mock.take_requests();
    assert!(
        requests[1].contains("authorization: bearer given")
            && requests[2].contains("authorization: bearer saved")
    );
}

#[test]
fn an_unsupported_model_is_refused_before_its_weights_are_fetched() {
    let mock = Mock::new(usize::MAX);
    tiny().write(&mock.folder.path().join("model"), "t5", "cls_token");
    assert!(mock.open(NAME, &[], &mut |_, _| true).err().unwrap().contains("\"t5\""));
    assert!(mock.take_requests().iter().all(|head| !head.contains("safetensors")));
}
