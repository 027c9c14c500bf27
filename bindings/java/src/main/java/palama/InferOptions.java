package palama;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The settings of {@link Lexicon#infer}, as for {@code palama infer}; each setter returns this object. */
public final class InferOptions extends Settings<InferOptions> {
    /** The defaults. */
    public InferOptions() {}

    /** A name that {@code palama infer --method} takes; "auto" unless set. */
    public InferOptions method(String name) {
        return set("method", Objects.requireNonNull(name));
    }

    /** A file to write too, with source, target, part of speech and confidence on each line. */
    public InferOptions output(Path file) {
        return set("output", Objects.requireNonNull(file));
    }

    /** Dictionaries to leave out, such as "en-es". */
    public InferOptions hide(List<String> pairs) {
        return set("hide", Objects.requireNonNull(pairs));
    }

    /** For "otic", the pivot language. */
    public InferOptions pivot(String language) {
        return set("pivot", Objects.requireNonNull(language));
    }

    /** For "graph-svr" and "oneta-svr", the dictionary to train on, such as "en-es". */
    public InferOptions train(String pair) {
        return set("train", Objects.requireNonNull(pair));
    }

    /** For "oneta" and "oneta-svr", text in the two languages, aligned line by line. */
    public InferOptions parallel(Path source, Path target) {
        return set("parallel", List.of(source, target));
    }

    /** For "embedding", a CoNLL-U file in the source language. */
    public InferOptions conllu(Path file) {
        return set("conllu", Objects.requireNonNull(file));
    }

    /** The least confidence of an entry. */
    public InferOptions threshold(float least) {
        return set("threshold", Float.isNaN(least) ? null : least);
    }

    /** An alignment of the two languages, or null: "embedding" needs one, and "auto" can use one. */
    public InferOptions alignment(Alignment model) {
        return set("alignment", model);
    }
}
