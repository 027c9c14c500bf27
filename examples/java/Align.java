import java.io.IOException;
import java.nio.file.Path;
import palama.AlignOptions;
import palama.Alignment;
import palama.RunOptions;
import palama.Space;

/**
 * Aligns two sets of vectors and shows the progress:
 * {@code java -cp palama.jar Align.java en.vec.gz fr.vec.gz en-fr.plm}
 */
public final class Align {
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 3) {
            System.err.println("usage: Align SOURCE TARGET OUT.plm");
            System.exit(2);
        }
        RunOptions run = RunOptions.DEFAULT.withListener((stage, done, total) -> {
            System.err.printf("\r%-40s%20d", stage, done);
            return true; // false would cancel
        });
        try (Space source = Space.open(Path.of(arguments[0]));
             Space target = Space.open(Path.of(arguments[1]));
             Alignment model = Alignment.learn(source, target, new AlignOptions(), run)) {
            model.save(Path.of(arguments[2]));
            System.err.printf("%n%s%n", model.verdict());
        }
    }
}
