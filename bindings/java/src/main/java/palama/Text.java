package palama;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The calls on text. Each takes the options of the command of the same name. */
public final class Text {
    private Text() {}

    /**
     * Turns raw text into one corpus for {@link #train}, and gives the counts that the command prints as
     * JSON.
     */
    @SuppressWarnings("unchecked")
    public static Map<String, Object> clean(List<Path> inputs, Path output, Options options, RunOptions run)
            throws IOException {
        return (Map<String, Object>)options.with("inputs", inputs).with("output", output).ask("clean", run);
    }

    /** Learns word vectors from cleaned text. */
    public static Space train(List<Path> inputs, Options options, RunOptions run) throws IOException {
        return new Space(options.with("inputs", inputs).make("train", run));
    }

    /** The sentences of two lists that translate each other, best first. The option "model" helps. */
    public static List<SentencePair> mine(List<String> source, List<String> target, Options options,
                                          RunOptions run) throws IOException {
        return Data.list(sentences(source, target, options).ask("mine", run), SentencePair::new);
    }

    /** The same for two files or folders of documents. The pairs go to {@code output}. */
    public static void mine(Path source, Path target, Path output, Options options, RunOptions run)
            throws IOException {
        options.with("source", source).with("target", target).with("output", output).ask("mine", run);
    }

    /**
     * Links the words of translated sentences. For each pair it gives a source and a target position for each
     * link, which count the tokens between spaces from 0. The option "model" helps.
     */
    public static List<int[][]> alignWords(List<String> source, List<String> target, Options options,
                                           RunOptions run) throws IOException {
        Object links = sentences(source, target, options).ask("align_words", run);
        return Data.list(links, pair -> Data.list(pair, Text::positions).toArray(new int[0][]));
    }

    /** The same for two line-aligned files, or one with both languages. The links go to {@code output}. */
    public static void alignWords(List<Path> parallel, Path output, Options options, RunOptions run)
            throws IOException {
        options.with("parallel", parallel).with("output", output).ask("align_words", run);
    }

    private static Options sentences(List<String> source, List<String> target, Options options) {
        return options.with("source_sentences", source).with("target_sentences", target);
    }

    private static int[] positions(Object link) {
        return ((List<?>)link).stream().mapToInt(position -> ((Long)position).intValue()).toArray();
    }
}
