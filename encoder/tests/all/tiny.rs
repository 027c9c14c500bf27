//! A tiny sentence-transformers model with seeded weights. palama's own tests of `--encoder` use it too.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

pub const WIDTH: usize = 64;
pub const LAYERS: usize = 2;
pub const HEADS: usize = 4;
pub const POSITIONS: usize = 12;
const INNER: usize = 96;
/// The first tokens. The words follow.
pub const MARKS: [&str; 4] = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"];

/// Each tensor's shape and values.
pub type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

pub struct Tiny {
    pub words: Vec<String>,
    pub body: Tensors,
    pub dense: Tensors,
}

impl Tiny {
    /// Words that are given the same meaning get the same embedding.
    pub fn new(words: &[(impl ToString, usize)]) -> Self {
        let (mut body, mut dense, mut state) = (Tensors::new(), Tensors::new(), 1_u64);
        let mut put = |tensors: &mut Tensors, name: String, shape: &[usize], centre: f32, spread: f32| {
            let values = (0..shape.iter().product()).map(|_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
                centre + spread * ((state >> 40) as f32 / (1 << 23) as f32 - 1.0)
            });
            tensors.insert(name, (shape.to_vec(), values.collect()));
        };
        let mut norms = vec!["embeddings".to_owned()];
        for layer in 0..LAYERS {
            let square = ["self.query", "self.key", "self.value", "output.dense"];
            let square = square.map(|part| (format!("attention.{part}"), [WIDTH, WIDTH]));
            let others =
                [("intermediate.dense".into(), [INNER, WIDTH]), ("output.dense".into(), [WIDTH, INNER])];
            for (part, shape) in square.into_iter().chain(others) {
                put(&mut body, format!("encoder.layer.{layer}.{part}.weight"), &shape, 0.0, 0.25);
                put(&mut body, format!("encoder.layer.{layer}.{part}.bias"), &shape[..1], 0.0, 0.1);
            }
            norms.extend(["attention.output", "output"].map(|part| format!("encoder.layer.{layer}.{part}")));
        }
        for name in norms {
            put(&mut body, format!("{name}.LayerNorm.weight"), &[WIDTH], 1.0, 0.3);
            put(&mut body, format!("{name}.LayerNorm.bias"), &[WIDTH], 0.0, 0.1);
        }
        put(&mut dense, "linear.weight".into(), &[WIDTH / 2, WIDTH], 0.0, 0.25);
        put(&mut dense, "linear.bias".into(), &[WIDTH / 2], 0.0, 0.1);
        let table = |name: &str| format!("embeddings.{name}_embeddings.weight");
        put(&mut body, table("position"), &[POSITIONS, WIDTH], 0.0, 0.5);
        put(&mut body, table("token_type"), &[2, WIDTH], 0.0, 0.5);
        put(&mut body, table("word"), &[MARKS.len() + words.len(), WIDTH], 0.0, 1.0);
        let embeddings = &mut body.get_mut(&table("word")).unwrap().1[MARKS.len() * WIDTH..];
        let meanings = embeddings.to_vec();
        for (embedding, (_, meaning)) in embeddings.chunks_mut(WIDTH).zip(words) {
            embedding.copy_from_slice(&meanings[meaning * WIDTH..][..WIDTH]);
        }
        Self { words: words.iter().map(|(word, _)| word.to_string()).collect(), body, dense }
    }

    /// `family` is `bert` or `xlm-roberta`, and `pooling` a switch such as `cls_token`.
    pub fn write(&self, folder: &Path, family: &str, pooling: &str) {
        let save = |name: &str, bytes: &[u8]| {
            fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), bytes).unwrap();
        };
        let save_json = |name: &str, value: Value| save(name, value.to_string().as_bytes());
        let modules = [
            ("Transformer", ""),
            ("Pooling", "1_Pooling"),
            ("Dense", "2_Dense"),
            ("Normalize", "3_Normalize"),
        ];
        let module =
            |(kind, path)| json!({"type": format!("sentence_transformers.models.{kind}"), "path": path});
        save_json("modules.json", json!(modules.map(module)));
        let shape = json!({
            "model_type": family, "hidden_size": WIDTH, "intermediate_size": INNER, "num_attention_heads": HEADS,
            "num_hidden_layers": LAYERS, "pad_token_id": 1,
        });
        save_json("config.json", shape);
        save_json(
            "1_Pooling/config.json",
            json!({format!("pooling_mode_{pooling}"): true, "include_prompt": true}),
        );
        save_json(
            "2_Dense/config.json",
            json!({"out_features": WIDTH / 2, "activation_function": "torch.nn.Tanh"}),
        );
        let tokens = MARKS.into_iter().chain(self.words.iter().map(String::as_str));
        let tokenizer = json!({
            "version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 0], "sep": ["[SEP]", 2]},
            "model": {
                "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100, "vocab": tokens.zip(0..).collect::<BTreeMap<_, u32>>(),
            },
        });
        save_json("tokenizer.json", tokenizer);
        save("model.safetensors", &safetensors(&self.body));
        save("2_Dense/model.safetensors", &safetensors(&self.dense));
    }
}

fn safetensors(tensors: &Tensors) -> Vec<u8> {
    let (mut header, mut bytes) = (BTreeMap::new(), Vec::new());
    for (name, (shape, values)) in tensors {
        let offsets = [bytes.len(), bytes.len() + 4 * values.len()];
        header.insert(name, json!({"dtype": "F32", "shape": shape, "data_offsets": offsets}));
        bytes.extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }
    let header = serde_json::to_vec(&header).unwrap();
    [&(header.len() as u64).to_le_bytes()[..], &header, &bytes].concat()
}
