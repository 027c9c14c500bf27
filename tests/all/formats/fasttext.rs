//! fastText's `.bin` models.

use super::*;

/// Two words and one bucket of trigrams, in two dimensions.
pub fn model() -> Vec<u8> {
    let settings = [793_712_314, 12, 2, 5, 5, 1, 5, 1, 2, 2, 1, 3, 3, 100, 0, 0, 2, 2, 0, 9, 0, -1, -1];
    let mut bytes: Vec<u8> = settings.into_iter().flat_map(i32::to_le_bytes).collect();
    for (word, count) in [("é", 7_u64), ("cat", 2)] {
        bytes.extend([word.as_bytes(), &[0], &count.to_le_bytes(), &[0]].concat());
    }
    for matrix in [&[2.0_f32, 0.0, 0.0, 8.0, 4.0, 4.0][..], &[0.0; 4]] {
        bytes.push(0);
        bytes.extend([matrix.len() as u64 / 2, 2].into_iter().flat_map(u64::to_le_bytes));
        bytes.extend(matrix.iter().flat_map(|value| value.to_le_bytes()));
    }
    bytes
}

#[test]
fn a_vector_is_the_mean_of_the_word_and_its_ngrams() {
    let space = space(gzip(model())).0.unwrap();
    assert_eq!(space.vectors().values(), [3.0, 2.0, 3.0, 5.0]);
    assert_eq!(space.counts(), Some(&[7, 2][..]));
    let (_folder, path) = file("a.bin", model());
    let top = ReadOptions { limit: Some(1), ..ReadOptions::default() };
    let top = Space::open_with(path, &top, &Context::new()).unwrap();
    assert_eq!((top.vectors().values(), &*top.embed("cat").unwrap()), (&[3.0, 2.0][..], &[4.0, 4.0][..]));
}

#[test]
fn a_model_that_is_cut_off_lies_or_is_quantised_is_refused() {
    for length in 4..model().len() {
        assert_refused(space(&model()[..length]).0, "cut off");
    }
    for (position, byte, cause) in
        [(4, 13, "version"), (43, 5, "does not fit"), (43, 127, "size"), (117, 1, ".ftz")]
    {
        let mut bytes = model();
        bytes[position] = byte;
        assert_refused(space(bytes).0, cause);
    }
    let floret = [&model()[..52], &[2, 0, 0, 0, 2, 0, 0, 0], &model()[52..]].concat();
    assert_refused(space(floret).0, "floret");
}

#[test]
#[ignore = "needs gensim's test files; `make test` runs it where they are present"]
fn samples_have_the_values_that_gensim_composes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/formats");
    // Weighted sums over all words, and over each of two unseen words.
    let samples = [
        ("lee_fasttext_new.bin", [-11_783.549_21, -6.743_222, -6.552_946]),
        ("crime-and-punishment.bin", [211.126_286, 0.716_982, 0.516_014]),
        ("toy-model.bin", [11.723_617, 0.266_032, -0.148_716]),
        ("toy-model-pretrained.bin", [158.489_51, 0.997_999, 1.322_151]),
    ];
    for (name, sums) in samples {
        let space = Space::open(folder.join(name)).unwrap();
        let unseen = ["unseenwords", "Преступленьице"].map(|word| space.embed(word).unwrap());
        for (values, expected) in [space.vectors().values(), &unseen[0], &unseen[1]].into_iter().zip(sums) {
            let sum: f64 = values
                .iter()
                .zip((1..8).cycle())
                .map(|(&value, weight)| f64::from(value) * f64::from(weight))
                .sum();
            assert!((sum / expected - 1.0).abs() < 1e-5, "{name}: {sum} for {expected}");
        }
    }
    // gensim reads no classifier, so this one is compared with fastText's own five digits.
    let [model, text] = ["bin", "vec"]
        .map(|kind| Space::open(folder.join("pang_lee_polarity_fasttext").with_extension(kind)).unwrap());
    assert!(model.words().iter().eq(text.words().iter()));
    let mut pairs = model.vectors().values().iter().zip(text.vectors().values());
    assert!(pairs.all(|(exact, rounded)| (exact - rounded).abs() <= 1e-4 * exact.abs()));
}
