package palama;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/**
 * Two spaces in one coordinate system, the transforms that led there, and a report.
 *
 * <pre>{@code
 * try (Alignment model = Alignment.open(Path.of("en-fr.plm"))) {
 *     System.out.println(model.translate("house", 3));
 * }
 * }</pre>
 */
public final class Alignment implements AutoCloseable {
    final Handle handle;
    private final List<Space> spaces;

    private Alignment(long address) {
        handle = new Handle(address, Native::alignmentFree);
        spaces = List.of(part(Side.SOURCE), part(Side.TARGET));
    }

    private Space part(Side side) {
        return handle.use(
                model -> new Space(new Handle(Native.alignmentSpace(model, side.ordinal()), handle)));
    }

    /**
     * Learns to translate between two spaces, with no dictionary.
     *
     * @throws AlignmentFailedException if the result is no better than chance
     */
    public static Alignment learn(Space source, Space target) {
        return learn(source, target, new AlignOptions(), RunOptions.DEFAULT);
    }

    /**
     * Learns an alignment, which keeps no reference to the spaces or the dictionary.
     *
     * @throws AlignmentFailedException if the result is no better than chance
     */
    public static Alignment learn(Space source, Space target, AlignOptions options, RunOptions run) {
        Objects.requireNonNull(run);
        Handle.Call<Long, RuntimeException> learn = seeds -> {
            return source.handle.use(
                    from -> target.handle.use(to -> Native.align(from, to, seeds, options, run)));
        };
        Lexicon dictionary = options.dictionary();
        return new Alignment(dictionary == null ? learn.with(0) : dictionary.handle.use(learn));
    }

    /** Maps a .plm file, in constant time. */
    public static Alignment open(Path path) throws IOException {
        return open(path, Access.MAPPED);
    }

    /** Opens a .plm file, with a choice of how much is read and checked at once. */
    public static Alignment open(Path path, Access access) throws IOException {
        return new Alignment(Native.alignmentOpen(Arguments.file(path), access.ordinal()));
    }

    /** Writes a .plm file, replacing any old one atomically. */
    public void save(Path path) throws IOException {
        save(path, RunOptions.DEFAULT);
    }

    /** Saves, with a choice of how to run. */
    public void save(Path path, RunOptions run) throws IOException {
        Objects.requireNonNull(run);
        handle.use(model -> {
            Native.alignmentSave(model, Arguments.file(path), run);
            return null;
        });
    }

    /** Writes a lexicon, an MT toolkit's table, a glossary or mapped vectors. */
    public void export(Path path, ExportOptions options, RunOptions run) throws IOException {
        Objects.requireNonNull(run);
        handle.use(model -> {
            Native.export(model, Arguments.file(path), options.words(), options, run);
            return null;
        });
    }

    /** The verdict in one word. */
    public Rating rating() {
        return Rating.valueOf(handle.use(Native::alignmentRating).toUpperCase(Locale.ROOT));
    }

    /** The verdict for a person to read, with its evidence and advice. */
    public String verdict() {
        return handle.use(Native::alignmentVerdict);
    }

    /** The figures that the verdict states, if it states any. */
    public Optional<Expectation> expectation() {
        double[] figures = handle.use(Native::alignmentExpectation);
        return figures.length == 0 ? Optional.empty() : Optional.of(new Expectation(figures));
    }

    /** The whole report, as the JSON that {@code palama align --json} prints. */
    public String report() {
        return handle.use(Native::alignmentReport);
    }

    /** One language's words with their mapped vectors. It is closed with the alignment. */
    public Space space(Side side) {
        return spaces.get(side.ordinal());
    }

    /** What takes one language's original vectors into the shared space. It is closed with the alignment. */
    public Transform transform(Side side) {
        return handle.use(
                model -> new Transform(new Handle(Native.alignmentTransform(model, side.ordinal()), handle)));
    }

    /** The {@code k} best translations of a source word, each with its confidence. */
    public List<Match> translate(String word, int k) {
        return translator(Side.SOURCE).translate(word, k);
    }

    /** Translates out of one language: in batches, from vectors, or by another retrieval rule. */
    public Translator translator(Side from) {
        return new Translator(this, from.ordinal(), null, 0, RunOptions.DEFAULT);
    }

    /** Frees the alignment, with its spaces and transforms. */
    @Override
    public void close() {
        handle.close();
        spaces.forEach(Space::close);
    }
}
