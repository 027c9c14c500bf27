package palama;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** One result of a search. */
public final class Match {
    private static final Origin[] ORIGINS = Origin.values();

    private final String word;
    private final int row;
    private final float score;
    private final Origin origin;

    private Match(String word, int row, float score, Origin origin) {
        this.word = word;
        this.row = row;
        this.score = score;
        this.origin = origin;
    }

    /** Reads what the native function {@code pack} wrote. */
    static List<List<Match>> unpack(byte[] packed) {
        ByteBuffer fields = ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN);
        int queries = fields.getInt();
        List<List<Match>> lists = new ArrayList<>(queries);
        for (int query = 0; query < queries; query++) {
            int width = fields.getInt();
            Match[] matches = new Match[width];
            for (int rank = 0; rank < width; rank++) {
                int row = fields.getInt();
                float score = fields.getFloat();
                Origin origin = ORIGINS[fields.getInt()];
                int length = fields.getInt();
                matches[rank] =
                        new Match(new String(packed, fields.position(), length, StandardCharsets.UTF_8), row,
                                  score, origin);
                fields.position(fields.position() + length);
            }
            lists.add(List.of(matches));
        }
        return lists;
    }

    /** The word that was found. */
    public String word() {
        return word;
    }

    /** Its row, which is also its frequency rank. A known word with no vector has one beyond its space. */
    public int row() {
        return row;
    }

    /** Higher is better. In a translation by the default retrieval, exactly 1 marks a known pair. */
    public float score() {
        return score;
    }

    /** Whether it is known, found, or guessed from subwords. */
    public Origin origin() {
        return origin;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Match)) {
            return false;
        }
        Match match = (Match)other;
        return word.equals(match.word) && row == match.row && Float.compare(score, match.score) == 0;
    }

    @Override
    public int hashCode() {
        return Objects.hash(word, row, score);
    }

    @Override
    public String toString() {
        return word + " (" + score + ")";
    }
}
