package palama;

/** Where a translation or a neighbour comes from. */
public enum Origin {
    /** The model found it, for a word of its vocabulary. */
    FOUND,
    /** It is a pair of the user's dictionary or decisions. */
    KNOWN,
    /** The word that was asked about is not in the vocabulary, and its subwords stood in for it. */
    GUESSED
}
