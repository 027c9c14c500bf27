import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import palama.Alignment;
import palama.BadFileException;
import palama.Match;

/** Prints the best translation of each word: {@code java -cp palama.jar Translate.java MODEL WORD...} */
public final class Translate {
    public static void main(String[] arguments) {
        if (arguments.length < 2) {
            System.err.println("usage: Translate MODEL WORD...");
            System.exit(2);
        }
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        boolean translated = false;
        try (Alignment model = Alignment.open(Path.of(arguments[0]))) {
            for (String word : List.of(arguments).subList(1, arguments.length)) {
                List<Match> best = model.translate(word, 1);
                if (best.isEmpty()) {
                    System.err.println('"' + word + "\" is not in the vocabulary");
                } else {
                    out.printf(Locale.ROOT, "%s\t%s\t%.4f%n", word, best.get(0).word(), best.get(0).score());
                    translated = true;
                }
            }
        } catch (IOException | BadFileException failure) {
            System.err.println(failure.getMessage());
        }
        System.exit(translated ? 0 : 1);
    }
}
