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

final class ExportTest {
    @Test
    void chosenWordsAreExportedInTheChosenFormat(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("exported");
        try (Alignment model = Languages.align(RunOptions.DEFAULT)) {
            model.export(file, new ExportOptions().top(3).k(2), RunOptions.DEFAULT);
            assertEquals(6, Files.readAllLines(file).size());

            ExportOptions options = new ExportOptions().format("tbx").from(Side.TARGET).words(List.of("𠮷5"));
            model.export(file, options.languages("ja", "pt_BR"), RunOptions.DEFAULT);
            assertTrue(Files.readString(file).contains("xml:lang=\"pt-BR\""));
            assertTrue(Files.readString(file).contains("<term>𠮷5</term>"));

            options.format("vmap").sentencePiece(file, file);
            RunOptions run = RunOptions.DEFAULT;
            assertThrows(BadFileException.class, () -> model.export(folder.resolve("vmap"), options, run));
            assertThrows(IllegalArgumentException.class, () -> model.export(file, options, run));
        }
    }
}
