package palama;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Checks arguments and gives them their native form. */
final class Arguments {
    private Arguments() {}

    /** Standard UTF-8. JNI's own encoding differs from it beyond U+FFFF. */
    static byte[] utf8(String word) {
        for (int index = 0; index < word.length(); index++) {
            // The encoder would quietly turn half a pair into "?", which is a word too.
            if (Character.isSurrogate(word.charAt(index))
                && Character.isBmpCodePoint(word.codePointAt(index++))) {
                throw new IllegalArgumentException("a word holds half of a surrogate pair");
            }
        }
        return word.getBytes(StandardCharsets.UTF_8);
    }

    static byte[][] utf8(List<String> words) {
        return words.stream().map(Arguments::utf8).toArray(byte[][] ::new);
    }

    /** Resolves a path against user.dir, as Java does. Refuses one inside a zip file or the like. */
    static String file(Path path) {
        return path.toAbsolutePath().toFile().getPath();
    }

    static int positive(int value, String name) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " must be at least 1, not " + value);
        }
        return value;
    }
}
