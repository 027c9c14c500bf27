package palama;

import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * Gives each sentence the target tokens that a decoder needs to consider. A token's id is its place in the MT
 * model's vocabulary or, without one, the word's row.
 */
public final class Shortlist implements AutoCloseable {
    private final Handle handle;

    Shortlist(long address) {
        handle = new Handle(address, Native::shortlistFree);
    }

    /** The ids of the target tokens, in order, for plain text or its pieces with spaces between them. */
    public int[] ids(String sentence) {
        byte[] bytes = Arguments.utf8(sentence);
        return handle.use(shortlist -> Native.shortlistOfText(shortlist, bytes));
    }

    /** The same for a sentence that is given as the ids of its tokens. */
    public int[] ids(int[] sentence) {
        Objects.requireNonNull(sentence);
        return handle.use(shortlist -> Native.shortlistOfIds(shortlist, sentence));
    }

    /** The target token with this id. */
    public String token(int id) {
        return new String(handle.use(shortlist -> Native.shortlistToken(shortlist, id)),
                          StandardCharsets.UTF_8);
    }

    /** Frees the shortlist. */
    @Override
    public void close() {
        handle.close();
    }
}
