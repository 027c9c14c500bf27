package palama;

/** Whether an alignment worked, judged without any test data. */
public enum Rating {
    /** The translations are no better than chance. */
    FAILED,
    /** There is a correspondence, but a weak one: check a sample before relying on it. */
    DOUBTFUL,
    /** The two spaces correspond word by word. */
    GOOD,
}
