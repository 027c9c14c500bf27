package palama;

import java.util.List;
import java.util.Objects;

/** Translation in one direction. It is immutable, needs no closing, and works while its alignment is open. */
public final class Translator {
    private final Alignment alignment;
    private final RunOptions run;
    // The native side reads these fields. Null and 0 stand for the defaults.
    private final int side;
    private final String retrieval;
    private final float inverseTemperature;

    Translator(Alignment alignment, int side, String retrieval, float inverseTemperature, RunOptions run) {
        this.alignment = alignment;
        this.side = side;
        this.retrieval = retrieval;
        this.inverseTemperature = inverseTemperature;
        this.run = run;
    }

    /** Ranks by a rule that {@code palama translate --retrieval} takes, such as "csls". */
    public Translator withRetrieval(String rule) {
        return new Translator(alignment, side, Objects.requireNonNull(rule), inverseTemperature, run);
    }

    /** Sets the beta of "invsoftmax". */
    public Translator withInverseTemperature(float beta) {
        return new Translator(alignment, side, retrieval, beta, run);
    }

    /** Sets how its calls run. */
    public Translator withRunOptions(RunOptions options) {
        return new Translator(alignment, side, retrieval, inverseTemperature,
                              Objects.requireNonNull(options));
    }

    /** The {@code k} best translations of a word. */
    public List<Match> translate(String word, int k) {
        return translate(List.of(word), k).get(0);
    }

    /** The translations of many words, which is far faster per word. */
    public List<List<Match>> translate(List<String> words, int k) {
        Arguments.positive(k, "k");
        byte[][] encoded = Arguments.utf8(words);
        return Match.unpack(
                alignment.handle.use(model -> Native.translateWords(model, this, encoded, k, run)));
    }

    /** The translations of one or more vectors from the query language's original space. */
    public List<List<Match>> translate(float[] vectors, int k) {
        Arguments.positive(k, "k");
        Objects.requireNonNull(vectors);
        int dimension = alignment.transform(Side.values()[side]).inputDimension();
        return Match.unpack(alignment.handle.use(
                model -> Native.translateVectors(model, this, vectors, dimension, k, run)));
    }

    /** Accuracy on a dictionary whose first column is in the query language. */
    public Evaluation evaluate(Lexicon gold) {
        return alignment.handle.use(
                model -> gold.handle.use(pairs -> new Evaluation(Native.evaluate(model, this, pairs, run))));
    }
}
