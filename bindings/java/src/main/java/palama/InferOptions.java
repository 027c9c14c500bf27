package palama;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The settings of {@link Lexicon#infer}, as for {@code palama infer}; each setter returns this object. */
public final class InferOptions {
    // The native side reads these fields. Null and NaN stand for the defaults.
    private String method;
    private String output;
    private String hide;
    private String pivot;
    private String train;
    private String parallelSource;
    private String parallelTarget;
    private String conllu;
    private float threshold = Float.NaN;

    private Alignment alignment;

    /** The defaults. */
    public InferOptions() {}

    /** A name that {@code palama infer --method} takes; "auto" unless set. */
    public InferOptions method(String name) {
        method = Objects.requireNonNull(name);
        return this;
    }

    /** A file to write too, with source, target, part of speech and confidence on each line. */
    public InferOptions output(Path file) {
        output = Arguments.file(file);
        return this;
    }

    /** Dictionaries to leave out, such as "en-es". */
    public InferOptions hide(List<String> pairs) {
        hide = String.join(",", pairs);
        return this;
    }

    /** For "otic", the pivot language. */
    public InferOptions pivot(String language) {
        pivot = Objects.requireNonNull(language);
        return this;
    }

    /** For "graph-svr" and "oneta-svr", the dictionary to train on, such as "en-es". */
    public InferOptions train(String pair) {
        train = Objects.requireNonNull(pair);
        return this;
    }

    /** For "oneta" and "oneta-svr", text in the two languages, aligned line by line. */
    public InferOptions parallel(Path source, Path target) {
        parallelSource = Arguments.file(source);
        parallelTarget = Arguments.file(target);
        return this;
    }

    /** For "embedding", a CoNLL-U file in the source language. */
    public InferOptions conllu(Path file) {
        conllu = Arguments.file(file);
        return this;
    }

    /** The least confidence of an entry. */
    public InferOptions threshold(float least) {
        threshold = least;
        return this;
    }

    /** An alignment of the two languages, or null: "embedding" needs one, and "auto" can use one. */
    public InferOptions alignment(Alignment model) {
        alignment = model;
        return this;
    }

    Alignment alignment() {
        return alignment;
    }
}
