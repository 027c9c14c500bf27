package palama;

/** Two sentences that translate each other. */
public final class SentencePair extends Data {
    SentencePair(Object record) {
        super(record);
    }

    /** The source sentence's place in its list, from 0. */
    public int source() {
        return ((Long)get("source")).intValue();
    }

    /** The target sentence's place in its list. */
    public int target() {
        return ((Long)get("target")).intValue();
    }

    /** The chance that they translate each other. */
    public double score() {
        return (Double)get("score");
    }
}
