package palama;

/** One of an alignment's two languages. */
public enum Side {
    /** The first space given to {@link Alignment#learn}. */
    SOURCE,
    /** The second. */
    TARGET,
}
