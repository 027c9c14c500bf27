package palama;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A list of translations: seeds for an alignment, or gold data to score one. */
public final class Lexicon implements AutoCloseable {
    final Handle handle;

    Lexicon(long address) {
        handle = new Handle(address, Native::lexiconFree);
    }

    /** Reads a dictionary file, with a source and a target word on each line. */
    public static Lexicon open(Path path) throws IOException {
        return open(path, RunOptions.DEFAULT);
    }

    /** Reads a dictionary file; the listener hears of oddities in it. */
    public static Lexicon open(Path path, RunOptions run) throws IOException {
        return new Lexicon(Native.lexiconOpen(Arguments.file(path), Objects.requireNonNull(run)));
    }

    /**
     * Infers the dictionary between two languages, such as "en" and "fr", from a folder of dictionaries named
     * like en-es.tsv. A pair of words can recur with another part of speech.
     */
    public static Lexicon infer(Path folder, String from, String to, InferOptions options, RunOptions run)
            throws IOException {
        return new Lexicon(
                options.with("folder", folder).with("from", from).with("to", to).make("infer", run));
    }

    /** Writes a dictionary file, such as a reviewed spreadsheet, in another format. */
    public static void export(Path dictionary, Path path, ExportOptions options, RunOptions run)
            throws IOException {
        options.with("input", dictionary).with("output", path).ask("export_dictionary", run);
    }

    /** Pairs each source word with the target word at the same position. */
    public static Lexicon of(List<String> sources, List<String> targets) {
        float[] scores = new float[sources.size()];
        Arrays.fill(scores, 1);
        return of(sources, targets, scores);
    }

    /** The same with a score between 0 and 1 for each pair: 1 if it is right, and 0 to reject it. */
    public static Lexicon of(List<String> sources, List<String> targets, float[] scores) {
        Objects.requireNonNull(scores);
        if (sources.size() != targets.size()) {
            throw new IllegalArgumentException("there must be one target for each source");
        }
        return new Lexicon(Native.lexiconNew(Arguments.utf8(sources), Arguments.utf8(targets), scores));
    }

    /** Writes the dictionary, replacing any old file atomically. */
    public void save(Path path) throws IOException {
        save(path, RunOptions.DEFAULT);
    }

    /** Saves, with a choice of how to run. */
    public void save(Path path, RunOptions run) throws IOException {
        Objects.requireNonNull(run);
        handle.use(lexicon -> {
            Native.lexiconSave(lexicon, Arguments.file(path), run);
            return null;
        });
    }

    /** The number of entries. */
    public int size() {
        return handle.use(Native::lexiconSize);
    }

    /** The source or target word of an entry. */
    public String word(int row, Side side) {
        Objects.checkIndex(row, size());
        byte[] word = handle.use(lexicon -> Native.lexiconWord(lexicon, row, side.ordinal()));
        return new String(word, StandardCharsets.UTF_8);
    }

    /** An entry's confidence in [0, 1]; 1 if none was given. */
    public float score(int row) {
        Objects.checkIndex(row, size());
        return handle.use(lexicon -> Native.lexiconScore(lexicon, row));
    }

    /** An entry's part of speech, such as "noun", if it has one. */
    public Optional<String> pos(int row) {
        Objects.checkIndex(row, size());
        String name = handle.use(lexicon -> Native.lexiconPos(lexicon, row));
        return name.isEmpty() ? Optional.empty() : Optional.of(name);
    }

    /** Frees the dictionary. */
    @Override
    public void close() {
        handle.close();
    }
}
