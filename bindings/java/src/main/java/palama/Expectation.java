package palama;

/** How often a first translation is likely to be right, for words such as a dictionary lists. */
public final class Expectation {
    private final double[] figures;

    Expectation(double[] figures) {
        this.figures = figures;
    }

    /** How many words count as common. */
    public int commonWords() {
        return (int)figures[0];
    }

    /** How many of the most confident entries are together right nine times in ten. */
    public int safeEntries() {
        return (int)figures[1];
    }

    /** The words that have a known pair, which come on top of the safe entries. */
    public int knownEntries() {
        return (int)figures[2];
    }

    /** The share that is right among the words of a typical dictionary. */
    public double overall() {
        return figures[3];
    }

    /** The same among the common words. */
    public double common() {
        return figures[4];
    }

    /** The same among rare words. */
    public double rare() {
        return figures[5];
    }

    /** The least confidence among the safe entries, to compare with {@link Match#score}. */
    public float safeConfidence() {
        return (float)figures[6];
    }
}
