package palama;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The jar as a guest: in class loaders that come and go, and in a JVM with a working folder of its own. */
@Timeout(120)
final class LoadingTest {
    private static URL home(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    private static boolean isWorker(Path task) {
        try {
            return Files.readString(task.resolve("comm")).startsWith("palama-");
        } catch (IOException ended) {
            return false;
        }
    }

    private static long workers() throws IOException {
        try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
            return tasks.filter(LoadingTest::isWorker).count();
        }
    }

    private static void runInNewLoader(long workersBefore) throws Exception {
        URL[] path = {home(Space.class), home(Guest.class)};
        try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
            Method main = loader.loadClass(Guest.class.getName()).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) new String[0]);
            assertTrue(workers() > workersBefore);
        }
    }

    @Test
    void workersEndWithTheirClassLoader() throws Exception {
        long before = workers();
        for (int round = 0; round < 4; round++) {
            runInNewLoader(before);
        }
        while (workers() > before) {
            System.gc();
            Thread.sleep(10);
        }
    }

    @Test
    void relativePathsFollowUserDir(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("seeds.tsv"), "bridge\tpont\n");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classes = Path.of(home(Space.class).toURI()) + ":" + Path.of(home(Guest.class).toURI());
        List<String> command =
                List.of(java, "-Duser.dir=" + folder, "-cp", classes, Guest.class.getName(), "seeds.tsv");
        assertEquals(0, new ProcessBuilder(command).start().waitFor());
    }

    /** Opens the dictionaries that it is given, and runs a job on several threads. */
    static final class Guest {
        private Guest() {}

        public static void main(String[] dictionaries) throws IOException {
            for (String name : dictionaries) {
                Lexicon.open(Path.of(name)).close();
            }
            Languages.align(RunOptions.DEFAULT.withThreads(3)).close();
        }
    }
}
