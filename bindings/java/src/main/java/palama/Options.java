package palama;

/**
 * The options of any call, by the names of the command's flags.
 *
 * <pre>{@code
 * new Options().set("source", Path.of("en")).set("target", Path.of("fr")).set("source_language", "en")
 * }</pre>
 */
public final class Options extends Settings<Options> {
    /** The defaults. */
    public Options() {}
}
