package palama;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class InferTest {
    @Test
    void aDictionaryIsInferredThroughAPivot(@TempDir Path folder, @TempDir Path elsewhere)
            throws IOException {
        Files.writeString(folder.resolve("en-es.tsv"), "bridge\tpuente\tn\n");
        Files.writeString(folder.resolve("es-fr.tsv"), "puente\tpont\tn\n");
        Path output = elsewhere.resolve("en-fr.tsv");
        InferOptions options = new InferOptions().method("otic").pivot("es").threshold(0.5f).output(output);
        try (Lexicon inferred = Lexicon.infer(folder, "en", "fr", options, RunOptions.DEFAULT)) {
            assertEquals("pont", inferred.word(0, Side.TARGET));
            assertEquals("noun", inferred.pos(0).orElseThrow());
            assertTrue(Files.readString(output).startsWith("bridge\tpont\t"));
        }
        InferOptions overInput = new InferOptions().method("otic").output(folder.resolve("en-es.tsv"));
        assertThrows(IllegalArgumentException.class,
                     () -> Lexicon.infer(folder, "en", "fr", overInput, RunOptions.DEFAULT));
        options.hide(List.of("es-fr"));
        assertThrows(IllegalArgumentException.class,
                     () -> Lexicon.infer(folder, "en", "fr", options, RunOptions.DEFAULT));
    }
}
