package palama;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static palama.Languages.DIMENSION;
import static palama.Languages.SIZE;
import static palama.Languages.SOURCE;
import static palama.Languages.TARGET;
import static palama.Languages.VALUES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class AlignmentTest {
    private final Alignment model = Languages.align(RunOptions.DEFAULT);

    @Test
    void translatesWordsAndVectorsBothWays() {
        Translator forward = model.translator(Side.SOURCE).withRetrieval("nn");
        Translator back = model.translator(Side.TARGET)
                                  .withRetrieval("nn")
                                  .withRunOptions(RunOptions.DEFAULT.withThreads(1));
        assertEquals("𠮷5", forward.translate("w5", 1).get(0).word());
        assertEquals("w9", back.translate(TARGET, 2).get(9).get(0).word());
        assertEquals(7, forward.translate(VALUES, 1).get(7).get(0).row());
        assertEquals(List.of(), model.translate("absent", 1));
        float mapped = model.transform(Side.TARGET).apply(Arrays.copyOf(VALUES, DIMENSION))[0];
        assertEquals(model.space(Side.TARGET).row(0).get(0), mapped, 1e-5);

        Translator softmax = forward.withRetrieval("invsoftmax");
        assertNotEquals(softmax.translate("w5", 1), softmax.withInverseTemperature(30).translate("w5", 1));
        assertThrows(IllegalArgumentException.class, () -> forward.withRetrieval("magic").translate("w5", 1));
    }

    @Test
    void aSupervisedMethodTakesStepsAndAutosStart() {
        AlignOptions options =
                new AlignOptions().method("procrustes").steps("pca:6", "unit,pca:6").keepFailed(true);
        try (Space source = Languages.space(SOURCE); Space target = Languages.space(TARGET)) {
            assertThrows(IllegalArgumentException.class,
                         () -> Alignment.learn(source, target, options, RunOptions.DEFAULT));
            Alignment learnt = Alignment.learn(source, target, options.start("auto"), RunOptions.DEFAULT);
            assertEquals(6, learnt.space(Side.TARGET).dimension());
            options.effort("heroic");
            assertThrows(IllegalArgumentException.class,
                         () -> Alignment.learn(source, target, options, RunOptions.DEFAULT));
        }
    }

    @Test
    void filesComeBack(@TempDir Path folder) throws IOException {
        model.save(folder.resolve("model.plm"));
        Lexicon.of(SOURCE, TARGET).save(folder.resolve("gold.tsv"));
        try (Alignment opened = Alignment.open(folder.resolve("model.plm"));
             Lexicon gold = Lexicon.open(folder.resolve("gold.tsv"))) {
            Evaluation scores = opened.translator(Side.SOURCE).withRetrieval("nn").evaluate(gold);
            assertEquals(1, scores.precisionAt1());
            assertEquals(SIZE, scores.covered());
            assertEquals("𠮷3", gold.word(3, Side.TARGET));
            assertEquals(1, gold.score(3));
            assertEquals(model.report(), opened.report());
            assertEquals(model.verdict(), opened.verdict());
            assertNotEquals(Rating.FAILED, opened.rating());
        }
    }

    @Test
    void knownPairsComeFirstAndTheVerdictSaysWhatToExpect() {
        List<String> sources = new ArrayList<>(SOURCE.subList(0, 100));
        List<String> targets = new ArrayList<>(TARGET.subList(0, 100));
        sources.add("ice cream");
        targets.add("glace");
        try (Space source = Languages.space(SOURCE); Space target = Languages.space(TARGET);
             Lexicon pairs = Lexicon.of(sources, targets)) {
            AlignOptions options = new AlignOptions().method("vecmap").dictionary(pairs).selfLearning(false);
            Alignment learnt = Alignment.learn(source, target, options, RunOptions.DEFAULT);
            Match known = learnt.translate("ice cream", 1).get(0);
            assertTrue(known.word().equals("glace") && known.score() == 1 && known.row() >= SIZE);
            assertTrue(learnt.translate("w200", 1).get(0).score() < 1);
            Expectation expected = learnt.expectation().orElseThrow();
            assertEquals(101, expected.knownEntries());
            assertTrue(expected.overall() > 0 && expected.overall() <= 1);
            Evaluation scores = learnt.translator(Side.SOURCE).evaluate(pairs);
            assertEquals(100.0 / 101, scores.precisionAt1OfAll(), 1e-9);
        }
    }

    @Test
    void damagedFilesThrow(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("model.plm");
        model.save(file);
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, bytes.length / 2, bytes.length / 2 + 100, (byte)1);
        Files.write(file, bytes);
        assertThrows(BadFileException.class, () -> Alignment.open(file, Access.VERIFIED));
        Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        assertThrows(BadFileException.class, () -> Alignment.open(file));
    }

    @Test
    void theListenerRunsOnTheCallingThreadAndMayCallTheLibrary() {
        Thread caller = Thread.currentThread();
        List<String> stages = new ArrayList<>();
        ProgressListener listener = (stage, done, total) -> {
            assertSame(caller, Thread.currentThread());
            assertEquals(1, model.translate("w1", 1).size());
            return stages.add(stage);
        };
        Languages.align(RunOptions.DEFAULT.withListener(listener)).close();
        assertTrue(stages.size() > 1);
    }

    @Test
    void searchesTransformsAndSavesAreCancelled(@TempDir Path folder) {
        RunOptions refuse = RunOptions.DEFAULT.withListener((stage, done, total) -> false);
        Space space = model.space(Side.SOURCE);
        Path file = folder.resolve("cancelled.plm");
        Translator translator = model.translator(Side.SOURCE).withRunOptions(refuse);
        assertThrows(CancellationException.class, () -> translator.translate(Languages.SOURCE, 1));
        assertThrows(CancellationException.class, () -> space.neighbors(Languages.SOURCE, 1, refuse));
        assertThrows(CancellationException.class, () -> model.transform(Side.SOURCE).apply(space, refuse));
        assertThrows(CancellationException.class, () -> model.save(file, refuse));
        assertThrows(CancellationException.class, () -> space.save(file, refuse));
        Lexicon pairs = Lexicon.of(Languages.SOURCE, Languages.TARGET);
        assertThrows(CancellationException.class, () -> pairs.save(folder.resolve("pairs.tsv"), refuse));
        assertEquals(0, folder.toFile().list().length);
    }

    @Test
    void aJobIsStoppedByItsListenerOrAnInterrupt() {
        RunOptions refuse = RunOptions.DEFAULT.withListener((stage, done, total) -> false);
        assertThrows(CancellationException.class, () -> Languages.align(refuse));
        ProgressListener fail = (stage, done, total) -> {
            throw new ArithmeticException();
        };
        assertThrows(ArithmeticException.class, () -> Languages.align(RunOptions.DEFAULT.withListener(fail)));
        Thread.currentThread().interrupt();
        assertThrows(CancellationException.class, () -> Languages.align(RunOptions.DEFAULT));
        assertTrue(Thread.interrupted());
    }
}
