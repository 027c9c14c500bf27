//! The option of every command that can use a pretrained encoder.

use palama::{Context, Encoder, EncoderLoader};

use super::failure::Outcome;

#[derive(clap::Args)]
pub struct EncoderArguments {
    /// Also use a pretrained multilingual encoder: a folder, or a name on the Hugging Face hub such as
    /// sentence-transformers/LaBSE, which is downloaded once
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
}

impl EncoderArguments {
    pub fn is_named(&self) -> bool {
        self.encoder.is_some()
    }

    pub fn open(&self, loader: Option<EncoderLoader>, context: &Context) -> Outcome<Option<Encoder>> {
        let absent: EncoderLoader =
            |_, _| Err("this palama was built without encoders; build it with `--features encoder`".into());
        let open = |name: &String| Encoder::open(name, loader.unwrap_or(absent), context);
        Ok(self.encoder.as_ref().map(open).transpose()?)
    }
}
