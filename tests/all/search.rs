//! Approximate search, in a space and in a model, and the stored table of translations.

use palama::{AlignOptions, Alignment, Context, MatrixView, Ranking, Retrieval, Side, Space, align};

use crate::synthetic::{self, pair, word};

fn recall(found: &Ranking, exact: &Ranking) -> f32 {
    let hits = found
        .iter()
        .zip(exact.iter())
        .flat_map(|(found, exact)| found.iter().filter(|one| exact.contains(one)));
    hits.count() as f32 / (exact.len() * exact.width()) as f32
}

#[test]
fn an_index_reaches_its_recall_on_new_queries_and_survives_the_store() {
    let (all, context) = (synthetic::vectors(21_000, 37, 3), &Context::new());
    let queries = all.view().slice(20_000..21_000);
    let space = synthetic::space(0, all.view().top(20_000).to_matrix().unwrap());
    let exact = space.search(queries, 10, context).unwrap();

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("space.plm");
    let built = space.approximate(0.95, context).unwrap();
    built.save(&path).unwrap();
    let opened = Space::open(&path).unwrap();
    assert!(opened.has_index() && !space.has_index());
    assert!(opened.search(queries, 10, context).unwrap() == exact);

    let search = |asked: f32, threads: usize| {
        let context = &Context::new().with_threads(threads);
        opened.approximate(asked, context).unwrap().search(queries, 10, context).unwrap()
    };
    assert!(search(0.95, 1) == built.search(queries, 10, context).unwrap());
    assert!(search(0.95, 1) == search(0.95, 3));
    let batch = search(0.95, 2);
    for query in (0..1_000).step_by(50) {
        assert_eq!(
            built.search(queries.slice(query..query + 1), 10, context).unwrap().of(0),
            batch.of(query)
        );
    }
    // A hit needs the exact score too.
    let recalls = [0.8, 0.95, 0.99].map(|asked| recall(&search(asked, 2), &exact));
    assert!(recalls[0] >= 0.8 && recalls[1] >= 0.95 && recalls[2] >= 0.985, "{recalls:?}");
    assert!(recalls[0] < recalls[1] && recalls[1] < recalls[2], "{recalls:?}");
    assert!(space.approximate(1.5, context).is_err() && space.approximate(f32::NAN, context).is_err());
}

#[test]
fn an_index_reaches_its_recall_where_all_vectors_point_one_way() {
    let (mut vectors, context) = (synthetic::vectors(3_300, 64, 4), &Context::new());
    vectors.values_mut().iter_mut().for_each(|value| *value += 3.0);
    let queries = vectors.view().slice(3_000..3_300);
    let exact = synthetic::space(0, vectors.view().top(3_000).to_matrix().unwrap());
    let [found, wanted] = [&exact.approximate(0.95, context).unwrap(), &exact]
        .map(|space| space.search(queries, 10, context).unwrap());
    assert!(recall(&found, &wanted) >= 0.95, "{}", recall(&found, &wanted));
}

#[test]
fn a_word_is_not_its_own_neighbour_however_often_it_is_listed() {
    let words = palama::Vocabulary::new(["a"; 40].into_iter().chain(["b"])).unwrap();
    let space = Space::new(words, palama::Matrix::new(vec![1.0; 41], 1).unwrap()).unwrap();
    assert_eq!(space.neighbors("a", 1).unwrap()[0].word, "b");
}

#[test]
fn an_index_answers_any_k_in_tiny_and_degenerate_spaces() {
    let context = &Context::new();
    let same = palama::Matrix::new(vec![1.0; 900], 3).unwrap();
    let zeros = palama::Matrix::zeros(200, 3).unwrap();
    for vectors in
        [1, 2, 9, 33, 700].map(|words| synthetic::vectors(words, 3, 1)).into_iter().chain([same, zeros])
    {
        let exact = synthetic::space(0, vectors);
        let space = exact.approximate(0.95, context).unwrap();
        for k in [0, 1, 50, usize::MAX] {
            let query = MatrixView::new(&[0.3, -1.0, 0.2], 3).unwrap();
            let [found, wanted] = [&space, &exact].map(|space| space.search(query, k, context).unwrap());
            assert_eq!(found.width(), wanted.width());
            assert!(k < exact.len() || found == wanted);
        }
        assert_eq!(space.neighbors(word(0, 0), 5).unwrap().len(), 5.min(exact.len() - 1));
        assert!(space.search(MatrixView::new(&[], 3).unwrap(), 3, context).unwrap().is_empty());
    }
}

#[test]
fn a_stored_table_gives_what_a_search_does() {
    let ([source, target], context) = (pair(1_300, 16, 0.3), &Context::new());
    let options = crate::align::supervised(synthetic::dictionary(0..300));
    let folder = tempfile::tempdir().unwrap();
    let (path, fresh) =
        (folder.path().join("model.plm"), align(&source, &target, &options, context).unwrap());
    fresh.save(&path).unwrap();
    let stored = Alignment::open(&path).unwrap();
    // The table ends at row 1,000 and at 24 translations.
    let rows = [1_299, 0, 999, 1_000, 7, 7];
    for (side, k) in [(Side::Source, 1), (Side::Target, 10), (Side::Source, 24), (Side::Target, 25)] {
        let [found, wanted] =
            [&stored, &fresh].map(|model| model.translator(side).rows(&rows, k, context).unwrap());
        assert_eq!(found, wanted);
    }
    assert!(stored.translator(Side::Source).rows(&[1_300], 1, context).is_err());

    // Damage to the table shows, so the table is what answers.
    let (mut bytes, first) =
        (std::fs::read(&path).unwrap(), fresh.translator(Side::Source).rows(&[500], 2, context).unwrap());
    let at = bstr::ByteSlice::find(&bytes[..], bytemuck::cast_slice::<_, u8>(first.of(0))).unwrap();
    bytes[at + 3] = 0xff;
    std::fs::write(folder.path().join("damaged.plm"), bytes).unwrap();
    let damaged = Alignment::open(folder.path().join("damaged.plm")).unwrap();
    assert!(matches!(damaged.translate(word(0, 500), 1), Err(palama::Error::Damaged(_))));
}

#[test]
fn rare_words_of_a_long_vocabulary_are_translated() {
    let ([source, target], context) = (pair(61_000, 24, 0.05), &Context::new());
    let mut options = AlignOptions::default().with_dictionary(synthetic::dictionary(0..2_000));
    options.self_learning = false;
    let model = align(&source, &target, &options, context).unwrap();
    let gold = synthetic::dictionary(60_000..61_000);
    let accuracy = palama::evaluate(&model.translator(Side::Source), &gold, context).unwrap().p_at_1;
    assert!(accuracy > 0.95, "{accuracy}");
}

#[test]
fn a_large_model_finds_nearly_all_candidates_through_its_index_and_the_same_by_every_way() {
    let (vectors, context) = (synthetic::vectors(80_000, 32, 1), &Context::new());
    let source = synthetic::rotated(&vectors.view().top(6_000).to_matrix().unwrap(), 32, 0.5, 2);
    let options = crate::align::supervised(synthetic::dictionary(0..1_000));
    let fresh =
        align(&synthetic::space(0, source), &synthetic::space(1, vectors), &options, context).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.plm");
    fresh.save(&path).unwrap();
    let stored = Alignment::open(&path).unwrap();

    // The share of the 24 best by CSLS that the ranker is shown.
    let share_found = |(from, first): (Side, usize)| {
        let rows: Vec<usize> = (first..first + 1_000).collect();
        let translator = stored.translator(from);
        let exact = translator.with_retrieval(Retrieval::Csls).rows(&rows, 24, context).unwrap();
        let seen = translator.features(&rows, context).unwrap().words;
        let found = exact
            .iter()
            .zip(&seen)
            .flat_map(|(best, (seen, _))| best.iter().filter(|one| seen.contains(&one.row)));
        found.count() as f32 / (24 * rows.len()) as f32
    };
    let [among_many, among_few, common] =
        [(Side::Source, 5_000), (Side::Target, 5_000), (Side::Source, 4_000)].map(share_found);
    assert!((0.98..0.9999).contains(&among_many) && among_few == 1.0, "{among_many} {among_few}");
    assert_eq!(common, 1.0);

    let rows: Vec<usize> = (4_500..5_500).collect();
    let translator = stored.translator(Side::Source);
    let [batch, wide] = [24, 60].map(|k| translator.rows(&rows, k, context).unwrap());
    assert!(
        batch == fresh.translator(Side::Source).rows(&rows, 24, &Context::new().with_threads(1)).unwrap()
    );
    for ((&row, matches), wide) in rows.iter().zip(batch.iter()).zip(wide.iter()) {
        assert_eq!(matches, &wide[..24]);
        assert!(wide.is_sorted_by(|a, b| a.score >= b.score));
        assert!(row % 20 != 0 || translator.rows(&[row], 3, context).unwrap().of(0) == &matches[..3]);
    }
}
