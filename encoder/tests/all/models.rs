//! Models in folders: their vectors, and their faults.

use std::fs;
use std::path::Path;

use palama_encoder::{Hub, Model, Result};

use crate::tiny::{HEADS, LAYERS, MARKS, POSITIONS, Tensors, Tiny, WIDTH};

pub fn tiny() -> Tiny {
    Tiny::new(&[("bridge", 0), ("##s", 1), ("old", 2), ("පාලම", 3)])
}

fn open(folder: &Path) -> Result<Model> {
    let offline = Hub::from_settings(|name| (name == "HF_HUB_OFFLINE").then(|| "1".into()));
    Model::open(folder.to_str().unwrap(), &offline, &mut |_, _| true)
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn linear(tensors: &Tensors, name: &str, input: &[f32]) -> Vec<f32> {
    let [weights, biases] = ["weight", "bias"].map(|part| &tensors[&format!("{name}.{part}")].1);
    weights.chunks(input.len()).zip(biases).map(|(row, bias)| dot(row, input) + bias).collect()
}

/// The model as its papers state it, a token at a time and in full precision.
fn plainly(tiny: &Tiny, tokens: &[usize], first_position: usize, pooling: &str) -> Vec<f32> {
    let norm = |name: &str, a: &[f32], b: &[f32]| -> Vec<f32> {
        let [scales, shifts] =
            ["weight", "bias"].map(|part| &tiny.body[&format!("{name}.LayerNorm.{part}")].1);
        let mean = a.iter().chain(b).sum::<f32>() / WIDTH as f32;
        let centred: Vec<f32> = a.iter().zip(b).map(|(a, b)| a + b - mean).collect();
        let deviation = (dot(&centred, &centred) / WIDTH as f32).sqrt();
        (0..WIDTH).map(|at| centred[at] / deviation * scales[at] + shifts[at]).collect()
    };
    let row =
        |name: &str, row: usize| &tiny.body[&format!("embeddings.{name}_embeddings.weight")].1[row * WIDTH..];
    let embed = |(place, &token): (usize, &usize)| {
        let word: Vec<f32> = (0..WIDTH).map(|at| row("word", token)[at] + row("token_type", 0)[at]).collect();
        norm("embeddings", &word, &row("position", first_position + place)[..WIDTH])
    };
    let mut states: Vec<Vec<f32>> = tokens.iter().enumerate().map(embed).collect();
    for layer in 0..LAYERS {
        let name = |part: &str| format!("encoder.layer.{layer}.{part}");
        let apply = |part: &str, input: &[f32]| linear(&tiny.body, &name(part), input);
        let next = |state: &Vec<f32>| {
            let (query, size) = (apply("attention.self.query", state), WIDTH / HEADS);
            let (mut heard, mut totals) = (vec![0.0; WIDTH], vec![0.0; WIDTH]);
            for other in &states {
                let [key, value] =
                    ["key", "value"].map(|part| apply(&format!("attention.self.{part}"), other));
                for at in 0..WIDTH {
                    let head = at / size * size..(at / size + 1) * size;
                    let weight = (dot(&query[head.clone()], &key[head]) / (size as f32).sqrt()).exp();
                    (heard[at], totals[at]) = (heard[at] + weight * value[at], totals[at] + weight);
                }
            }
            let heard: Vec<f32> = heard.iter().zip(totals).map(|(sum, total)| sum / total).collect();
            let state = norm(&name("attention.output"), state, &apply("attention.output.dense", &heard));
            let gelu = |x: f32| 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044_715 * x.powi(3))).tanh());
            let wide: Vec<f32> = apply("intermediate.dense", &state).into_iter().map(gelu).collect();
            norm(&name("output"), &state, &apply("output.dense", &wide))
        };
        states = states.iter().map(next).collect();
    }
    let pool = |at: usize| match pooling {
        "cls_token" => states[0][at],
        "mean_tokens" => states.iter().map(|state| state[at]).sum::<f32>() / states.len() as f32,
        _ => states.iter().map(|state| state[at]).fold(f32::MIN, f32::max),
    };
    let vector = linear(&tiny.dense, "linear", &(0..WIDTH).map(pool).collect::<Vec<_>>());
    let vector: Vec<f32> = vector.into_iter().map(f32::tanh).collect();
    vector.iter().map(|value| value / dot(&vector, &vector).sqrt()).collect()
}

#[test]
fn vectors_are_those_of_the_plain_formulas() {
    let (mut tiny, folder) = (tiny(), tempfile::tempdir().unwrap());
    // As in real models, one activation dwarfs the others.
    tiny.body.get_mut("encoder.layer.0.attention.output.LayerNorm.bias").unwrap().1[5] = 4.0;
    let [bridge, plural, old, sinhala] = [0, 1, 2, 3].map(|word| MARKS.len() + word);
    let long = "old ".repeat(50);
    for (family, first_position) in [("bert", 0), ("xlm-roberta", 2)] {
        let cut = vec![old; POSITIONS - first_position - 2];
        let cases: [(&str, &[usize]); 5] = [
            (" old bridges", &[old, bridge, plural]),
            ("පාලම", &[sinhala]),
            ("", &[]),
            ("new", &[3]),
            (&long, &cut),
        ];
        for pooling in ["cls_token", "mean_tokens", "max_tokens"] {
            tiny.write(folder.path(), family, pooling);
            let vectors = open(folder.path()).unwrap().encode(&cases.map(|(text, _)| text)).unwrap();
            assert_eq!(vectors.len(), cases.len() * WIDTH / 2);
            for ((text, tokens), vector) in cases.iter().zip(vectors.chunks(WIDTH / 2)) {
                let cosine =
                    dot(vector, &plainly(&tiny, &[&[0], *tokens, &[2]].concat(), first_position, pooling));
                assert!((0.995..1.001).contains(&cosine), "{family}, {pooling}, {text:?}: {cosine}");
            }
        }
    }
}

#[test]
fn a_vector_does_not_depend_on_its_batch() {
    let folder = tempfile::tempdir().unwrap();
    tiny().write(folder.path(), "bert", "cls_token");
    let (model, texts) = (open(folder.path()).unwrap(), ["old bridges", "පාලම", "bridge"].repeat(40));
    let alone: Vec<f32> = texts.iter().flat_map(|text| model.encode(&[text]).unwrap()).collect();
    assert_eq!(model.encode(&texts).unwrap(), alone);
    assert!(model.encode(&[]).unwrap().is_empty());
}

#[test]
fn the_settings_of_sentence_transformers_hold() {
    let folder = tempfile::tempdir().unwrap();
    tiny().write(folder.path(), "bert", "cls_token");
    let expected = open(folder.path()).unwrap().encode(&["old bridge"]).unwrap();
    for (name, settings) in [
        ("sentence_bert_config.json", r#"{"do_lower_case": true, "max_seq_length": 4}"#),
        ("config_sentence_transformers.json", r#"{"prompts": {"a": "old "}, "default_prompt_name": "a"}"#),
        ("1_Pooling/config.json", r#"{"pooling_mode": "cls"}"#),
    ] {
        fs::write(folder.path().join(name), settings).unwrap();
    }
    assert_eq!(open(folder.path()).unwrap().encode(&["BRIDGES"]).unwrap(), expected);
}

#[test]
fn a_faulty_model_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let refuses = |harm: &dyn Fn(), cause: &str| {
        tiny().write(folder.path(), "bert", "cls_token");
        harm();
        let message = open(folder.path()).err().unwrap_or_default();
        assert!(message.contains(cause), "{cause}: {message}");
    };
    for (name, old, new, cause) in [
        ("config.json", "\"bert\"", "\"mpnet\"", "the architecture \"mpnet\""),
        ("config.json", "\"num_hidden_layers\":2", "\"num_hidden_layers\":3", "lacks encoder.layer.2"),
        ("config.json", "\"intermediate_size\":96", "\"intermediate_size\":97", "the shape of"),
        ("config.json", "\"num_attention_heads\":4", "\"num_attention_heads\":0", "do not fit"),
        ("config.json", "}", "", "config.json is damaged"),
        ("modules.json", "Normalize", "LSTM", "the module \"LSTM\""),
        ("modules.json", "1_Pooling", "../1_Pooling", "outside its own folder"),
        ("1_Pooling/config.json", "cls_token", "lasttoken", "lasttoken"),
        ("tokenizer.json", "\"old\"", "\"new\":8,\"old\"", "does not go with its weights"),
        ("tokenizer.json", "\"vocab\"", "\"\"", "tokenizer.json is damaged"),
    ] {
        refuses(
            &|| fs::write(path(name), fs::read_to_string(path(name)).unwrap().replace(old, new)).unwrap(),
            cause,
        );
    }
    let weights = path("model.safetensors");
    refuses(&|| fs::remove_file(&weights).unwrap(), "has no model.safetensors");
    refuses(&|| fs::write(&weights, &fs::read(&weights).unwrap()[..100_000]).unwrap(), "it has 100000 bytes");
    refuses(&|| fs::write(&weights, "version 1 of a pointer to a large file").unwrap(), "git lfs pull");
    let mut broken = tiny();
    broken.dense.get_mut("linear.weight").unwrap().1[7] = f32::NAN;
    refuses(&|| broken.write(folder.path(), "bert", "cls_token"), "not numbers");
    assert!(open(&weights).err().unwrap().contains("name the folder"));
    assert!(open(&path("absent")).err().unwrap().contains("neither a folder nor a name"));
}
