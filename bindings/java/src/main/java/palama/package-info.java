/**
 * Bilingual dictionaries from documents, translated text or word vectors. Start at {@link palama.Alignment}.
 *
 * <p>Spaces, alignments, transforms and lexicons hold native memory. They are immutable and can be shared
 * between threads. Closing one frees its memory once the calls in flight have returned; later calls throw
 * {@link java.lang.IllegalStateException}.
 *
 * <p>An unknown word is no error: it gives an empty list or optional. An argument that cannot be used
 * throws {@link java.lang.IllegalArgumentException}. Several vectors are passed as one array, row after row.
 */
package palama;
