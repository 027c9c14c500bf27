//! gensim's own test files, where a copy lies in `../shared/data/formats`.

use super::*;

/// Name, words, dimension, and the sum of the values' bits as gensim reads them.
const SAMPLES: &[(&str, usize, usize, u64)] = &[
    ("EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt", 20, 300, 12_672_547_148_137),
    ("IT.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt", 20, 300, 12_498_755_215_060),
    ("crime-and-punishment.vec", 291, 5, 2_118_284_359_148),
    ("euclidean_vectors.bin", 2747, 10, 55_957_511_518_575),
    ("high_precision.kv.bin", 2, 2, 10_327_965_696),
    ("high_precision.kv.txt", 2, 2, 10_327_972_067),
    ("lee_fasttext.vec", 1762, 10, 40_939_326_487_312),
    ("lee_fasttext.vec.gz", 1762, 10, 40_939_326_487_312),
    ("pang_lee_polarity_fasttext.vec", 1694, 100, 350_878_551_469_430),
    ("poincare_vectors.bin", 1182, 10, 25_158_639_132_448),
    ("test_glove.txt", 76, 50, 8_144_154_954_693),
    ("toy-model.vec", 22, 5, 192_931_507_013),
    ("w2v_keyedvectors_load_test.modeldata", 2, 3, 6_308_233_218),
    ("word2vec_pre_kv_c", 1750, 10, 40_707_985_127_853),
];

#[test]
#[ignore = "needs gensim's test files; `make test` runs it where they are present"]
fn samples_have_the_values_that_gensim_reads() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/formats");
    for &(name, words, dimension, sum) in SAMPLES {
        let space = Space::open(folder.join(name)).unwrap();
        let bits = space.vectors().values().iter().map(|value| u64::from(value.to_bits()));
        assert_eq!((space.len(), space.dimension(), bits.sum()), (words, dimension, sum), "{name}");
    }
    for name in ["lee_fasttext.bin", "cp852_fasttext.bin", "non_ascii_fasttext.bin"] {
        assert_refused(Space::open(folder.join(name)), "no magic number");
    }
    assert_refused(Space::open(folder.join("pretrained.vec")), "says 3 words, but it has 1");
}
