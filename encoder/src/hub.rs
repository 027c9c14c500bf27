//! Downloads from the Hugging Face hub, into the cache that its other clients use.
//!
//! The `hf-hub` crate would bring an asynchronous runtime and a storage protocol, at several times the cost of
//! building all the rest.

use std::fs;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::de::IgnoredAny;
use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::files::about;
use crate::weights::read_index;
use crate::{Progress, Result};

/// The owner of a model that is named without one, as in sentence-transformers.
const DEFAULT_OWNER: &str = "sentence-transformers";
const PATIENCE_SECONDS: u64 = 30;
/// How the name of a file that is still being written starts and ends.
const DRAFT: [&str; 2] = [".tmp", ".incomplete"];

/// Where models are downloaded from and kept.
pub struct Hub {
    endpoint: String,
    cache: Option<PathBuf>,
    token: Option<String>,
    is_offline: bool,
    agent: Agent,
}

/// One commit of a model in the cache.
pub(crate) struct Snapshot<'a> {
    hub: &'a Hub,
    name: String,
    folder: PathBuf,
    commit: String,
}

impl Hub {
    /// Reads the standard settings, such as `HF_HOME`, through a function that stands for the environment.
    pub fn from_settings(setting: impl Fn(&str) -> Option<String>) -> Self {
        let text = |name: &str| setting(name).filter(|value| !value.is_empty());
        let is_set = |name: &str| {
            text(name).is_some_and(|on| ["1", "on", "yes", "true"].contains(&&*on.to_lowercase()))
        };
        let path = |name: &str| {
            let path = PathBuf::from(text(name)?);
            path.strip_prefix("~").map_or(Some(path.clone()), |rest| Some(std::env::home_dir()?.join(rest)))
        };
        let caches = path("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let home = path("HF_HOME").or_else(|| Some(caches?.join("huggingface")));
        let in_home = |name: &str| Some(home.as_ref()?.join(name));
        let saved_token = || fs::read_to_string(path("HF_TOKEN_PATH").or_else(|| in_home("token"))?).ok();
        let token = text("HF_TOKEN").or_else(saved_token).map(|token| token.trim().to_owned());
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
        let patience = Some(Duration::from_secs(seconds.map_or(PATIENCE_SECONDS, u64::from)));
        #[allow(deprecated, reason = "ring lacks only the post-quantum key exchanges")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let agent = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("palama/", env!("CARGO_PKG_VERSION")))
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(patience)
            .timeout_per_read(patience);
        Self {
            endpoint: text("HF_ENDPOINT")
                .as_deref()
                .unwrap_or("https://huggingface.co")
                .trim_end_matches('/')
                .into(),
            cache: ["SENTENCE_TRANSFORMERS_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"]
                .into_iter()
                .find_map(path)
                .or_else(|| in_home("hub")),
            token: token.filter(|token| !token.is_empty() && !is_set("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            is_offline: is_set("HF_HUB_OFFLINE") || is_set("TRANSFORMERS_OFFLINE"),
            agent: agent.build().into(),
        }
    }

    /// The commit that the cache holds, or else the newest. So a model is never replaced unasked.
    pub(crate) fn snapshot(&self, given: &str) -> Result<Snapshot<'_>> {
        let is_plain = |part: &str| {
            part.starts_with(|first: char| first.is_ascii_alphanumeric())
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        let (owner, model) = given.split_once('/').unwrap_or((DEFAULT_OWNER, given));
        if !(is_plain(owner) && is_plain(model)) {
            return Err(format!(
                "the encoder {given:?} is neither a folder nor a name like sentence-transformers/LaBSE"
            ));
        }
        let name = format!("{owner}/{model}");
        let cache =
            self.cache.as_ref().ok_or("there is no home folder to keep the encoder in; set HF_HOME")?;
        let folder = cache.join(format!("models--{owner}--{model}"));
        let reference = folder.join("refs").join("main");
        let is_commit =
            |text: &String| text.len() == 40 && text.bytes().all(|digit| digit.is_ascii_hexdigit());
        if let Some(commit) =
            fs::read_to_string(&reference).ok().map(|text| text.trim().into()).filter(is_commit)
        {
            return Ok(Snapshot { hub: self, name, folder, commit });
        }
        let missing = || format!("there is no folder {given}, and no model {name} at {}", self.shown());
        let answer = self.get(&name, &format!("api/models/{name}/revision/main"), 0)?.ok_or_else(missing)?;
        let text = answer.into_body().read_to_vec().map_err(|error| self.unreachable(&name, error))?;
        let commit = serde_json::from_slice::<serde_json::Value>(&text).ok();
        let commit = commit.and_then(|about| Some(about["sha"].as_str()?.to_owned())).filter(is_commit);
        let commit =
            commit.ok_or_else(|| self.unreachable(&name, "its answer is not that of a model hub"))?;
        put(&reference, |file| file.write_all(commit.as_bytes()).map_err(about(&reference)))?;
        Ok(Snapshot { hub: self, name, folder, commit })
    }

    /// The answer from byte `first` on, or `None` if there is no such thing.
    fn get(&self, name: &str, path: &str, first: u64) -> Result<Option<Response<Body>>> {
        if self.is_offline {
            return Err(format!(
                "the encoder {name} is not a folder, and not wholly in the cache; unset HF_HUB_OFFLINE to download it"
            ));
        }
        let mut request = self.agent.get(format!("{}/{path}", self.endpoint));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        if first > 0 {
            request = request.header("Range", format!("bytes={first}-"));
        }
        match request.call() {
            Ok(answer) => Ok(Some(answer)),
            Err(ureq::Error::StatusCode(404)) => Ok(None),
            // The hub does not tell a stranger whether a model is private or missing.
            Err(ureq::Error::StatusCode(401 | 403)) => Err(format!(
                "the encoder is not a folder, and {} does not give out {name}; check the name, or set HF_TOKEN if the \
                 model is private or gated",
                self.shown()
            )),
            Err(error) => Err(self.unreachable(name, error)),
        }
    }

    /// The address without any password.
    fn shown(&self) -> &str {
        self.endpoint.rsplit('@').next().unwrap_or_default()
    }

    fn unreachable(&self, name: &str, cause: impl std::fmt::Display) -> String {
        let endpoint = self.shown();
        format!(
            "cannot download the encoder {name} from {endpoint} ({cause}); try again, or name a folder that holds it"
        )
    }
}

impl Snapshot<'_> {
    /// Where a file lies in the cache, if the model has it. It is downloaded unless it is there already.
    pub fn find(&self, file: &str, progress: Progress) -> Result<Option<PathBuf>> {
        let Self { hub, name, folder, commit } = self;
        let [path, absence] =
            ["snapshots", ".no_exist"].map(|part| folder.join(part).join(commit).join(file));
        if path.is_file() || absence.exists() {
            return Ok(path.is_file().then_some(path));
        }
        // The standard client keeps a list of a model's files.
        let tree = fs::read(folder.join("trees").join(format!("{commit}.json"))).unwrap_or_default();
        let tree: serde_json::Value = serde_json::from_slice(&tree).unwrap_or_default();
        if tree["files"].as_object().is_some_and(|all| !all.contains_key(file)) {
            return Ok(None);
        }
        let address = format!("{name}/resolve/{commit}/{file}");
        let Some(answer) = hub.get(name, &address, 0)? else {
            if self.lists(file) {
                return Err(hub.unreachable(name, format_args!("it lists {file} but does not give it")));
            }
            put(&absence, |_| Ok(()))?;
            return Ok(None);
        };
        if answer.body().mime_type() == Some("text/html") {
            return Err(hub.unreachable(name, format_args!("it gives a web page for {file}")));
        }
        let size = answer.body().content_length().unwrap_or(0);
        put(&path, |output| {
            let (mut body, mut buffer) = (answer.into_body().into_reader(), vec![0; 1 << 18]);
            let (mut done, mut resumed_at) = (0, 0);
            while progress(done, size) {
                match body.read(&mut buffer) {
                    Ok(0) => {
                        let faulty =
                            |cause| hub.unreachable(name, format_args!("{file} is not whole: {cause}"));
                        return check_whole(output, file).map_err(faulty);
                    }
                    Ok(count) => {
                        output.write_all(&buffer[..count]).map_err(about(&path))?;
                        done += count as u64;
                    }
                    // A broken connection is taken up again, as long as each one brings something.
                    Err(error) => {
                        let rest = if done > resumed_at { hub.get(name, &address, done)? } else { None };
                        let rest = rest.filter(|rest| rest.status() == 206);
                        body = rest.ok_or_else(|| hub.unreachable(name, error))?.into_body().into_reader();
                        resumed_at = done;
                    }
                }
            }
            Err("cancelled".into())
        })?;
        Ok(Some(path))
    }

    /// Whether the hub says that the model has a file. A model that is taken to lack one gives other vectors.
    fn lists(&self, file: &str) -> bool {
        let Self { hub, name, commit, .. } = self;
        let answer = hub.get(name, &format!("api/models/{name}/revision/{commit}"), 0).ok().flatten();
        let text = answer.and_then(|answer| answer.into_body().read_to_vec().ok()).unwrap_or_default();
        let about: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
        about["siblings"].as_array().is_some_and(|all| all.iter().any(|one| one["rfilename"] == file))
    }
}

/// A server that states no length can stop early without an error, but both kinds of file show it.
fn check_whole(file: &mut fs::File, name: &str) -> io::Result<()> {
    file.rewind()?;
    if name.ends_with(".json") {
        serde_json::from_reader::<_, IgnoredAny>(BufReader::new(file))?;
    } else {
        read_index(file)?;
    }
    Ok(())
}

/// Makes a file whole or not at all, so that runs side by side and interrupted runs leave a sound cache.
fn put(path: &Path, write: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(about(folder))?;
    remove_abandoned_drafts(folder);
    // A cache may be shared, so the file gets the usual permissions and not those of a temporary one.
    let draft = tempfile::Builder::new()
        .prefix(DRAFT[0])
        .suffix(DRAFT[1])
        .make_in(folder, |path| fs::File::create_new(path));
    let mut draft = draft.map_err(about(folder))?;
    // Where there are no locks, nobody can take the draft for abandoned either.
    _ = draft.as_file().lock();
    write(draft.as_file_mut())?;
    draft.persist(path).map_err(|failure| about(path)(failure.error))?;
    Ok(())
}

/// Removes what killed downloads left. A living one locks its draft before it writes to it.
fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        entry.file_name().to_str().is_some_and(|name| name.starts_with(DRAFT[0]) && name.ends_with(DRAFT[1]))
    };
    let is_abandoned =
        |file: fs::File| file.metadata().is_ok_and(|about| about.len() > 0) && file.try_lock().is_ok();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if fs::File::options().write(true).open(entry.path()).is_ok_and(is_abandoned) {
            _ = fs::remove_file(entry.path());
        }
    }
}
