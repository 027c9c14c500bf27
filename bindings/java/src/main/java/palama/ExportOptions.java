package palama;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/**
 * The settings of {@link Alignment#export}, as for {@code palama export}; each setter returns this object.
 */
public final class ExportOptions {
    // The native side reads these fields.
    private String format;
    private int from;
    private int k;
    private float minConfidence;
    private boolean mutual;
    private int top;
    private String sourceVocabulary;
    private String targetVocabulary;
    private String sourceSpm;
    private String targetSpm;
    private int always;
    private String sourceLanguage;
    private String targetLanguage;

    private byte[][] words;

    /** The defaults: a lexicon of every source word's best translation. */
    public ExportOptions() {}

    /** A name that {@code palama export --format} takes; unless it is set, the extension decides. */
    public ExportOptions format(String name) {
        format = Objects.requireNonNull(name);
        return this;
    }

    /** The language to translate from. */
    public ExportOptions from(Side side) {
        from = side.ordinal();
        return this;
    }

    /** For "tbx" and "tmx", the tags of the languages translated from and into, if not the model's own. */
    public ExportOptions languages(String source, String target) {
        sourceLanguage = Objects.requireNonNull(source);
        targetLanguage = Objects.requireNonNull(target);
        return this;
    }

    /** The most translations per word. */
    public ExportOptions k(int translations) {
        k = Arguments.positive(translations, "k");
        return this;
    }

    /** The least confidence of a pair. */
    public ExportOptions minConfidence(float confidence) {
        minConfidence = confidence;
        return this;
    }

    /** Whether to keep only pairs whose translation leads back to the word. */
    public ExportOptions mutual(boolean enabled) {
        mutual = enabled;
        return this;
    }

    /** Translates only this many of the most frequent words. */
    public ExportOptions top(int count) {
        top = Arguments.positive(count, "top");
        return this;
    }

    /** Translates only these words. */
    public ExportOptions words(List<String> chosen) {
        words = Arguments.utf8(chosen);
        return this;
    }

    byte[][] words() {
        return words;
    }

    /** For "marian" and "vmap", the vocabularies that the MT model reads and writes. */
    public ExportOptions vocabularies(Path source, Path target) {
        sourceVocabulary = Arguments.file(source);
        targetVocabulary = Arguments.file(target);
        return this;
    }

    /** For "marian" and "vmap", the SentencePiece models of the text that the MT model reads and writes. */
    public ExportOptions sentencePiece(Path source, Path target) {
        sourceSpm = Arguments.file(source);
        targetSpm = Arguments.file(target);
        return this;
    }

    /** For "vmap", how many of the most frequent target words are allowed in every sentence. */
    public ExportOptions always(int count) {
        always = Arguments.positive(count, "always");
        return this;
    }
}
