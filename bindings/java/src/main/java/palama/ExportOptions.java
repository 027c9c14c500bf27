package palama;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * The settings of {@link Alignment#export}, as for {@code palama export}; each setter returns this object.
 */
public final class ExportOptions extends Settings<ExportOptions> {
    /** The defaults: a lexicon of every source word's best translation. */
    public ExportOptions() {}

    /** A name that {@code palama export --format} takes; unless it is set, the extension decides. */
    public ExportOptions format(String name) {
        return set("format", Objects.requireNonNull(name));
    }

    /** The language to translate from. */
    public ExportOptions from(Side side) {
        return set("reverse", Objects.requireNonNull(side) == Side.TARGET);
    }

    /** For "tbx" and "tmx", the tags of the languages translated from and into, if not the model's own. */
    public ExportOptions languages(String source, String target) {
        return set("source_language", Objects.requireNonNull(source))
                .set("target_language", Objects.requireNonNull(target));
    }

    /** The most translations per word. */
    public ExportOptions k(int translations) {
        return set("k", Arguments.positive(translations, "k"));
    }

    /** The least confidence of a pair. */
    public ExportOptions minConfidence(float confidence) {
        return set("min_confidence", confidence);
    }

    /** Whether to keep only pairs whose translation leads back to the word. */
    public ExportOptions mutual(boolean enabled) {
        return set("mutual", enabled);
    }

    /** Translates only this many of the most frequent words. */
    public ExportOptions top(int count) {
        return set("top", Arguments.positive(count, "top"));
    }

    /** Translates only these words. */
    public ExportOptions words(List<String> chosen) {
        return set("words", Objects.requireNonNull(chosen));
    }

    /** For "marian" and "vmap", the vocabularies that the MT model reads and writes. */
    public ExportOptions vocabularies(Path source, Path target) {
        return set("source_vocabulary", Objects.requireNonNull(source))
                .set("target_vocabulary", Objects.requireNonNull(target));
    }

    /** For "marian" and "vmap", the SentencePiece models of the text that the MT model reads and writes. */
    public ExportOptions sentencePiece(Path source, Path target) {
        return set("source_spm", Objects.requireNonNull(source))
                .set("target_spm", Objects.requireNonNull(target));
    }

    /** For "vmap", how many of the most frequent target words are allowed in every sentence. */
    public ExportOptions always(int count) {
        return set("always", Arguments.positive(count, "always"));
    }
}
