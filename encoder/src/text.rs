//! From a text to its tokens, as sentence-transformers goes.

use std::collections::HashMap;

use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};

use crate::Result;
use crate::files::{Files, about, damaged};

/// `sentence_bert_config.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    max_seq_length: Option<usize>,
    do_lower_case: bool,
}

/// `config_sentence_transformers.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Prompts {
    prompts: HashMap<String, Option<String>>,
    default_prompt_name: Option<String>,
}

pub(crate) struct Reader {
    tokenizer: Tokenizer,
    settings: Settings,
    prompt: String,
}

impl Reader {
    pub fn read(files: &mut Files, folder: &str) -> Result<Self> {
        let settings = files.optional_json(folder, "sentence_bert_config.json")?.unwrap_or_default();
        let Prompts { mut prompts, default_prompt_name } =
            files.optional_json("", "config_sentence_transformers.json")?.unwrap_or_default();
        let path = files.require(folder, "tokenizer.json")?;
        let json = std::fs::read(&path).map_err(about(&path))?;
        let mut tokenizer = Tokenizer::from_bytes(json).map_err(|error| damaged(&path, error))?;
        tokenizer.with_padding(None);
        let prompt = default_prompt_name.and_then(|name| prompts.remove(&name)?).unwrap_or_default();
        Ok(Self { tokenizer, settings, prompt })
    }

    /// Cuts texts to what the transformer takes. Gives `None` if it does not go with this tokenizer.
    pub fn fitted(mut self, vocabulary: usize, most_tokens: usize) -> Option<Self> {
        /// Room for the marks at both ends, and something between them.
        const FEWEST_TOKENS: usize = 4;
        let max_length = self.settings.max_seq_length.unwrap_or(usize::MAX).min(most_tokens);
        (max_length >= FEWEST_TOKENS && self.tokenizer.get_vocab_size(false) <= vocabulary).then_some(())?;
        self.tokenizer.with_truncation(Some(TruncationParams { max_length, ..Default::default() })).ok()?;
        Some(self)
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        let text = format!("{}{text}", self.prompt);
        let text = if self.settings.do_lower_case { text.to_lowercase() } else { text };
        let tokens = self.tokenizer.encode_fast(text.trim(), true);
        Ok(tokens.map_err(|error| format!("the encoder cannot read {text:?}: {error}"))?.get_ids().to_vec())
    }
}
