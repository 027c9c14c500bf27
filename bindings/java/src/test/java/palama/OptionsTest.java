package palama;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The calls that take their options by name. */
final class OptionsTest {
    private static final RunOptions RUN = RunOptions.DEFAULT;

    @Test
    void wrongOptionsAreRefusedAndNullRestoresADefault() {
        try (Alignment model = Languages.align(RUN)) {
            Options options = new Options().set("top", 3).set("tpo", 3);
            Exception unknown =
                    assertThrows(IllegalArgumentException.class, () -> model.lexicon(options, RUN));
            assertTrue(unknown.getMessage().contains("reverse, top, words"));
            assertEquals(3, model.lexicon(options.set("tpo", null), RUN).size());
            assertThrows(IllegalArgumentException.class, () -> options.set("top", new Object()));
            assertThrows(IllegalArgumentException.class, () -> model.lexicon(options.set("top", model), RUN));

            Lexicon rejection = Lexicon.of(List.of("w1"), List.of("𠮷1"), new float[] {0});
            assertEquals(Origin.FOUND,
                         model.revise(rejection, new Options(), RUN).translate("w1", 1).get(0).origin());
            rejection.close();
            assertThrows(IllegalStateException.class, () -> model.revise(rejection, new Options(), RUN));
        }
    }

    @Test
    void severalTextsAndADictionaryGiveEntries(@TempDir Path folder) throws IOException {
        Path first =
                Files.writeString(folder.resolve("first.tsv"), "the house\tdas Haus\nthe book\tdas Buch\n");
        Path second = Files.writeString(folder.resolve("second.tsv"), "a book\tein Buch\n");
        Path known =
                Files.writeString(folder.resolve("known.tsv"), "source\ttarget\tpos\nbook\tBuch\tnoun\n");
        Options options = new Options().set("parallel", List.of(List.of(first), List.of(second)));
        try (Alignment model = Alignment.learn(options.set("dictionary", known), RUN)) {
            Entry entry = model.entries(List.of("book"), new Options(), RUN).get(0).orElseThrow();
            assertEquals(2, entry.count().orElseThrow());
            assertTrue(entry.translations().get(0).isKnown());
            assertEquals(entry.headword(), model.glossary(new Options(), RUN).get(0).headword());
        }
        Lexicon.export(known, folder.resolve("known.csv"), new ExportOptions(), RUN);
        assertEquals(1, Lexicon.open(folder.resolve("known.csv")).size());
    }

    @Test
    void shortlistsAndSavedTransformsWork(@TempDir Path folder) throws IOException {
        try (Alignment model = Languages.align(RUN);
             Shortlist shortlist = model.shortlist(new Options().set("k", 1).set("always", 1), RUN)) {
            assertArrayEquals(new int[] {0, 9}, shortlist.ids("w9"));
            assertEquals("𠮷9", shortlist.token(shortlist.ids(new int[] {9})[1]));
            assertThrows(IllegalArgumentException.class, () -> shortlist.ids(new int[] {-1}));

            model.transform(Side.SOURCE).save(folder.resolve("mapping.plm"), RUN);
            Space source = Languages.space(Languages.SOURCE);
            assertEquals(Transform.open(folder.resolve("mapping.plm")).apply(source).row(1),
                         model.map(Side.SOURCE, source, RUN).row(1));
        }
    }
}
