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
        return new Alignment(
                options.with("source", source).with("target", target).makeUnchecked("align", run));
    }

    /**
     * Learns to translate from text, which the options name: "source" and "target" are files or folders,
     * "source_documents" and "target_documents" texts in memory, "parallel" the files of translated text, and
     * "source_sentences" and "target_sentences" translated text in memory.
     *
     * @throws AlignmentFailedException if the result is no better than chance
     */
    public static Alignment learn(Options options, RunOptions run) throws IOException {
        return new Alignment(options.make("learn", run));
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
        options.with("model", this).with("output", path).ask("export", run);
    }

    /** Writes one HTML page that shows whether the model is sound. */
    public void writeReport(Path path, Options options, RunOptions run) throws IOException {
        options.with("model", this).with("output", path).ask("write_report", run);
    }

    /** Writes one HTML page for accepting and rejecting translations. */
    public void writeReview(Path path, Options options, RunOptions run) throws IOException {
        options.with("model", this).with("output", path).ask("write_review", run);
    }

    /**
     * A new model that obeys the decisions: a score of 1 accepts a pair, and 0 rejects it. With the option
     * "reverse" their target words come first.
     */
    public Alignment revise(Lexicon decisions, Options options, RunOptions run) {
        return new Alignment(
                options.with("model", this).with("decisions", decisions).makeUnchecked("revise", run));
    }

    /** The entry of each word or term, if it has one. An inflected form gives its headword's. */
    public List<Optional<Entry>> entries(List<String> words, Options options, RunOptions run) {
        Object entries = options.with("model", this).with("words", words).askUnchecked("entries", run);
        return Data.list(entries, entry -> Optional.ofNullable(entry).map(Entry::new));
    }

    /** All entries, the surest first. */
    public List<Entry> glossary(Options options, RunOptions run) {
        return Data.list(options.with("model", this).askUnchecked("glossary", run), Entry::new);
    }

    /** The induced dictionary, most frequent word first, scored by confidence. */
    public Lexicon lexicon(Options options, RunOptions run) {
        return new Lexicon(options.with("model", this).makeUnchecked("lexicon", run));
    }

    /**
     * What gives each sentence its shortlist. The options "source_spm" and "target_spm", or
     * "source_vocabulary" and "target_vocabulary", name the MT model's files.
     */
    public Shortlist shortlist(Options options, RunOptions run) throws IOException {
        return new Shortlist(options.with("model", this).make("shortlist", run));
    }

    /** Maps more vectors from the embedding model that one language's came from, and refuses another's. */
    public Space map(Side side, Space space, RunOptions run) {
        Objects.requireNonNull(run);
        return new Space(
                handle.use(model
                           -> space.handle.use(more -> Native.alignmentMap(model, side.ordinal(), more, run)))
                        .longValue());
    }

    /**
     * Translates through the language that this model shares with a second, into that one's other language.
     */
    public List<List<Match>> translateThrough(Alignment second, List<String> words, int k, RunOptions run) {
        Arguments.positive(k, "k");
        Objects.requireNonNull(run);
        byte[][] encoded = Arguments.utf8(words);
        return Match.unpack(handle.use(
                first
                -> second.handle.use(onward -> Native.translateThrough(first, onward, encoded, k, run))));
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
