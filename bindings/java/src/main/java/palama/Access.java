package palama;

/**
 * How a .plm store is brought into memory. Other formats are always copied and checked. If another
 * program overwrites a mapped file, calls throw {@link BadFileException}.
 */
public enum Access {
    /** Map the file in constant time and check only its header. */
    MAPPED,
    /** Map the file and check every checksum, which reads it whole. */
    VERIFIED,
    /** Read the file into private memory and check every checksum. It may change afterwards. */
    COPIED,
}
