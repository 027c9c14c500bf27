package palama;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Collectors;

/**
 * Words in frequency order with their vectors.
 *
 * <p>The buffers that it gives are read-only views of native memory, not copies. They stay valid after
 * {@link #close}, because the memory is kept until the last of them has been collected.
 */
public final class Space implements AutoCloseable {
    /** The most floats that one buffer can view. */
    private static final int MAX_FLOATS = Integer.MAX_VALUE / Float.BYTES;
    private static final float DEFAULT_RECALL = 0.95f;

    final Handle handle;
    private final int size;
    private final int dimension;
    private final int rowsPerBlock;
    /** Views that together cover the matrix, made on first use. A row is a slice of one. */
    private final AtomicReferenceArray<FloatBuffer> blocks;

    Space(long address) {
        this(new Handle(address, Native::spaceFree));
    }

    Space(Handle handle) {
        this.handle = handle;
        size = handle.use(Native::spaceSize);
        dimension = handle.use(Native::spaceDimension);
        rowsPerBlock = MAX_FLOATS / dimension;
        blocks = new AtomicReferenceArray<>(size / rowsPerBlock + 1);
    }

    /** Opens a .plm store, word2vec text or binary, fastText, GloVe or NumPy vectors, gzipped or not. */
    public static Space open(Path path) throws IOException {
        return open(path, Access.MAPPED, Integer.MAX_VALUE, RunOptions.DEFAULT);
    }

    /** Opens at most the first {@code limit} words, which are the most frequent. */
    public static Space open(Path path, Access access, int limit, RunOptions run) throws IOException {
        Arguments.positive(limit, "the limit");
        return new Space(
                Native.spaceOpen(Arguments.file(path), limit, access.ordinal(), Objects.requireNonNull(run)));
    }

    /** Copies words, most frequent first, and a row of {@code dimension} values for each. */
    public static Space of(List<String> words, float[] vectors, int dimension) {
        Arguments.positive(dimension, "the dimension");
        return new Space(Native.spaceNew(Arguments.utf8(words), Objects.requireNonNull(vectors), dimension));
    }

    /** A new space that shares this one's memory and has a language tag, such as "si". */
    public Space withLanguage(String tag) {
        return handle.use(space -> new Space(Native.spaceWithLanguage(space, Objects.requireNonNull(tag))));
    }

    /** A new space that shares this one's memory, and whose searches have a recall of 0.95. */
    public Space approximate() {
        return approximate(DEFAULT_RECALL, RunOptions.DEFAULT);
    }

    /**
     * A new space that shares this one's memory, with far faster searches that find at least about the share
     * {@code recall} of the ten nearest words. It builds an index unless there is one.
     */
    public Space approximate(float recall, RunOptions run) {
        Objects.requireNonNull(run);
        return handle.use(space -> new Space(Native.spaceApproximate(space, recall, run)));
    }

    /** Writes the format that the extension names, replacing any old file atomically. */
    public void save(Path path) throws IOException {
        save(path, RunOptions.DEFAULT);
    }

    /** Saves, with a choice of how to run. */
    public void save(Path path, RunOptions run) throws IOException {
        Objects.requireNonNull(run);
        handle.use(space -> {
            Native.spaceSave(space, Arguments.file(path), run);
            return null;
        });
    }

    /** The number of words. */
    public int size() {
        return size;
    }

    /** The length of a vector. */
    public int dimension() {
        return dimension;
    }

    /** The language tag, if there is one. */
    public Optional<String> language() {
        return Optional.ofNullable(handle.use(Native::spaceLanguage));
    }

    /** The word of a row. Bytes that were not UTF-8 in the original file read as U+FFFD. */
    public String word(int row) {
        Objects.checkIndex(row, size);
        return new String(handle.use(space -> Native.spaceWord(space, row)), StandardCharsets.UTF_8);
    }

    /**
     * The row of a word, or else of the most frequent word that differs from it only in letter case
     * or encoding; -1 if there is neither.
     */
    public int indexOf(String word) {
        byte[] bytes = Arguments.utf8(word);
        return handle.use(space -> Native.spaceFind(space, bytes, bytes.length));
    }

    /** A view of the vector of a word, which is found as by {@link #indexOf}. */
    public Optional<FloatBuffer> vector(String word) {
        int row = indexOf(word);
        return row < 0 ? Optional.empty() : Optional.of(row(row));
    }

    /** A copy of a word's vector: its own, or else one composed from subwords, if the space has them. */
    public Optional<float[]> embed(String word) {
        byte[] bytes = Arguments.utf8(word);
        return Optional.ofNullable(handle.use(space -> Native.spaceEmbed(space, bytes)));
    }

    /** Up to three frequent words that are one or two edits from a word, nearest first. */
    public List<String> nearSpellings(String word) {
        byte[] bytes = Arguments.utf8(word);
        int[] rows = handle.use(space -> Native.spaceNearSpellings(space, bytes));
        return Arrays.stream(rows).mapToObj(this::word).collect(Collectors.toList());
    }

    /** A view of one row. */
    public FloatBuffer row(int row) {
        int index = Objects.checkIndex(row, size) / rowsPerBlock;
        int first = index * rowsPerBlock;
        FloatBuffer block = blocks.get(index);
        if (block == null || handle.isClosed()) {
            block = rows(first, Math.min(size, first + rowsPerBlock));
            blocks.set(index, block);
        }
        int start = (row - first) * dimension;
        return block.duplicate().position(start).limit(start + dimension).slice();
    }

    /** A view of the rows from {@code start} to before {@code end}, which must be under 2 GiB. */
    public FloatBuffer rows(int start, int end) {
        Objects.checkFromToIndex(start, end, size);
        if (end - start > rowsPerBlock) {
            throw new IllegalArgumentException("one buffer can view at most " + rowsPerBlock
                                               + " of these rows");
        }
        return handle.use(space -> {
            ByteBuffer root = Native.spaceView(space, start, end);
            // Every buffer that is derived from the root refers to it.
            handle.keepFor(root);
            return root.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
        });
    }

    /** The {@code k} words with the highest cosine to a word, other than itself. */
    public List<Match> neighbors(String word, int k) {
        return neighbors(List.of(word), k).get(0);
    }

    /** The neighbours of many words, which is far faster per word. */
    public List<List<Match>> neighbors(List<String> words, int k) {
        return neighbors(words, k, RunOptions.DEFAULT);
    }

    /** The neighbours of many words, with a choice of how to run. */
    public List<List<Match>> neighbors(List<String> words, int k, RunOptions run) {
        Arguments.positive(k, "k");
        Objects.requireNonNull(run);
        byte[][] encoded = Arguments.utf8(words);
        return Match.unpack(handle.use(space -> Native.spaceNeighbors(space, encoded, k, run)));
    }

    /** The {@code k} words with the highest cosine to each of one or more vectors. */
    public List<List<Match>> search(float[] vectors, int k) {
        return search(vectors, k, RunOptions.DEFAULT);
    }

    /** Searches by vector, with a choice of how to run. */
    public List<List<Match>> search(float[] vectors, int k, RunOptions run) {
        Arguments.positive(k, "k");
        Objects.requireNonNull(vectors);
        Objects.requireNonNull(run);
        return Match.unpack(handle.use(space -> Native.spaceSearch(space, vectors, k, run)));
    }

    /** Frees the space. One that came from {@link Alignment#space} stays open as long as its alignment. */
    @Override
    public void close() {
        handle.close();
        for (int index = 0; index < blocks.length(); index++) {
            blocks.set(index, null);
        }
    }
}
