package palama;

/**
 * Accuracy on a test dictionary, as fractions. Only covered words are scored, and any gold translation
 * counts.
 */
public final class Evaluation {
    private final double[] figures;

    Evaluation(double[] figures) {
        this.figures = figures;
    }

    /** The number of different source words in the dictionary. */
    public int words() {
        return (int)figures[0];
    }

    /** The number of those that have a vector, as does one of their translations. */
    public int covered() {
        return (int)figures[1];
    }

    /** The covered share of the words. */
    public double coverage() {
        return figures[2];
    }

    /** The share of covered words whose first translation is right. */
    public double precisionAt1() {
        return figures[3];
    }

    /** The same share of all the words, where one that is not covered counts as wrong. */
    public double precisionAt1OfAll() {
        return figures[7];
    }

    /** The share with a right translation among the first five. */
    public double precisionAt5() {
        return figures[4];
    }

    /** The share with a right translation among the first ten. */
    public double precisionAt10() {
        return figures[5];
    }

    /** The mean reciprocal rank of the first right translation, within the first ten. */
    public double meanReciprocalRank() {
        return figures[6];
    }
}
