package palama;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static palama.Languages.DIMENSION;
import static palama.Languages.SOURCE;
import static palama.Languages.VALUES;

import java.io.IOException;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Stores are mapped here, so a read of freed memory would kill the JVM. */
@Timeout(120)
final class ClosingTest {
    private static final int THREADS = 8;

    private static boolean isMapped(Path file) throws IOException {
        return Files.readString(Path.of("/proc/self/maps")).contains(file.toString());
    }

    private static void collectUntilUnmapped(Path file) throws IOException, InterruptedException {
        while (isMapped(file)) {
            System.gc();
            Thread.sleep(10);
        }
    }

    @Test
    void closingFreesAtOnceAndCanBeRepeated(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("model.plm");
        Languages.align(RunOptions.DEFAULT).save(file);
        Alignment model = Alignment.open(file);
        Transform transform = model.transform(Side.SOURCE);
        model.space(Side.SOURCE).close();
        assertEquals(1, model.space(Side.SOURCE).indexOf("w1"));
        assertTrue(isMapped(file));
        model.close();
        model.close();
        assertFalse(isMapped(file));
        assertThrows(IllegalStateException.class, () -> model.translate("w1", 1));
        assertThrows(IllegalStateException.class, () -> model.space(Side.SOURCE).row(0));
        assertThrows(IllegalStateException.class, () -> transform.apply(VALUES));
    }

    @Test
    void aViewKeepsItsMemoryUntilItIsCollected(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("space.plm");
        Path forgotten = folder.resolve("forgotten.plm");
        Languages.space(SOURCE).save(file);
        Files.copy(file, forgotten);
        FloatBuffer view;
        try (Space space = Space.open(file)) {
            view = space.vector("w0").orElseThrow().duplicate().slice();
        }
        // Once a space that nobody closed has gone, the cleaner has had its chance at the other.
        Space.open(forgotten).row(0);
        collectUntilUnmapped(forgotten);
        assertEquals(FloatBuffer.wrap(VALUES, 0, DIMENSION), view);
        view = null;
        collectUntilUnmapped(file);
    }

    @Test
    void overwritingAnOpenStoreThrows(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("model.plm");
        Languages.align(RunOptions.DEFAULT).save(file);
        try (Alignment model = Alignment.open(file)) {
            FloatBuffer view = model.space(Side.SOURCE).row(9);
            Files.write(file, new byte[0]);
            assertEquals(0, view.get(0));
            assertThrows(BadFileException.class, () -> model.translate("w1", 1));
            assertThrows(BadFileException.class, () -> model.space(Side.SOURCE).indexOf("w1"));
        }
    }

    @Test
    void closingRacesWithQueries(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("model.plm");
        Alignment reference = Languages.align(RunOptions.DEFAULT);
        reference.save(file);
        List<Match> expected = reference.translate("w1", 3);
        ExecutorService pool = Executors.newFixedThreadPool(THREADS);
        for (int round = 0; round < 40; round++) {
            Alignment model = Alignment.open(file);
            boolean takesViews = round % 2 == 0;
            CountDownLatch running = new CountDownLatch(THREADS);
            List<Future<?>> queries = new ArrayList<>();
            for (int thread = 0; thread < THREADS; thread++) {
                queries.add(pool.submit(() -> {
                    running.countDown();
                    while (true) {
                        assertEquals(expected, model.translate("w1", 3));
                        if (takesViews) {
                            assertEquals(reference.space(Side.SOURCE).row(1),
                                         model.space(Side.SOURCE).row(1));
                        }
                    }
                }));
            }
            running.await();
            model.close();
            for (Future<?> query : queries) {
                assertEquals(IllegalStateException.class,
                             assertThrows(ExecutionException.class, query::get).getCause().getClass());
            }
        }
        pool.shutdown();
        collectUntilUnmapped(file);
    }
}
