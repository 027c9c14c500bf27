package palama;

import java.util.Objects;

/**
 * The settings of {@link Alignment#learn}; each setter returns this object. The defaults need no dictionary.
 */
public final class AlignOptions extends Settings<AlignOptions> {
    /** The defaults. */
    public AlignOptions() {}

    /** A name that {@code palama align --method} takes; "auto" unless set. */
    public AlignOptions method(String name) {
        return set("method", Objects.requireNonNull(name));
    }

    /** Known translations to start from, or null for none. */
    public AlignOptions dictionary(Lexicon known) {
        return set("dictionary", known);
    }

    /** Post-processing of each language, such as "center,order:0.15"; "" for none. */
    public AlignOptions steps(String source, String target) {
        return set("source_steps", Objects.requireNonNull(source))
                .set("target_steps", Objects.requireNonNull(target));
    }

    /** Where a published method gets its first pairs without a dictionary: "own" unless set, or "auto". */
    public AlignOptions start(String name) {
        return set("start", Objects.requireNonNull(name));
    }

    /** How much work a published method does: "quick" or "published". */
    public AlignOptions effort(String name) {
        return set("effort", Objects.requireNonNull(name));
    }

    /** The seed of all random choices. */
    public AlignOptions seed(long value) {
        return set("seed", Long.toUnsignedString(value));
    }

    /** Whether to take the words that both vocabularies hold as the dictionary. */
    public AlignOptions identical(boolean enabled) {
        return set("identical", enabled);
    }

    /** Whether to induce further pairs, as is the default, or to fit the dictionary alone. */
    public AlignOptions selfLearning(boolean enabled) {
        return set("self_learning", enabled);
    }

    /** Whether to make no use of spelling. */
    public AlignOptions structureOnly(boolean enabled) {
        return set("structure_only", enabled);
    }

    /** Whether to leave the target vectors as they are, so that several languages can share them. */
    public AlignOptions fixTarget(boolean enabled) {
        return set("fix_target", enabled);
    }

    /** Whether to return an alignment even if it is rated {@link Rating#FAILED}. */
    public AlignOptions keepFailed(boolean enabled) {
        return set("keep_failed", enabled);
    }
}
