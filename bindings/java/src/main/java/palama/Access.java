package palama;

/** How a .plm store is brought into memory. Other formats are always copied and checked. */
public enum Access {
    /**
       Map the file in constant time and check only its header. It must not be changed in place while open.
     */
    MAPPED,
    /** Map the file and check every checksum, which reads it whole. */
    VERIFIED,
    /** Read the file into private memory and check every checksum. It may change afterwards. */
    COPIED,
}
