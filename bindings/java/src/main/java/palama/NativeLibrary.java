package palama;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the native library from the jar, or from the file that the property palama.library names. */
final class NativeLibrary {
    private static final long HOUR = 3_600_000;

    private NativeLibrary() {}

    static void load() {
        try {
            String chosen = System.getProperty("palama.library");
            if (chosen == null) {
                loadFromJar();
            } else {
                System.load(Path.of(chosen).toAbsolutePath().toString());
            }
            checkVersion();
        } catch (IOException failure) {
            String remedy = "; set the property palama.tmpdir to a folder that allows writing and executing";
            throw new UnsatisfiedLinkError("cannot unpack palama's native library: " + failure + remedy);
        }
    }

    private static void loadFromJar() throws IOException {
        // "Windows 11" and "Mac OS X" are windows and macos.
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        system = system.replace("mac os", "macos").split(" ")[0];
        String platform = system + "-" + System.getProperty("os.arch").replace("amd64", "x86_64");
        String name = System.mapLibraryName("palama_jni");
        try (InputStream library =
                     NativeLibrary.class.getResourceAsStream("/native/" + platform + "/" + name)) {
            if (library == null) {
                throw new UnsatisfiedLinkError("this jar has no native library for " + platform + "; build "
                                               + name + " and name it in the property palama.library");
            }
            // A copy of its own, because two class loaders cannot load one file.
            Path parent = Path.of(System.getProperty("palama.tmpdir", System.getProperty("java.io.tmpdir")));
            Path folder = Files.createTempDirectory(parent, "palama").toAbsolutePath();
            Path copy = folder.resolve(name);
            try {
                Files.copy(library, copy);
                System.load(copy.toString());
            } finally {
                remove(copy.toFile());
            }
            if (system.equals("windows")) {
                removeEarlierCopies(parent.toFile(), name);
            }
        }
    }

    private static void remove(File copy) {
        copy.delete();
        copy.getParentFile().delete();
    }

    /** Windows deletes no library that is loaded, so each run leaves its copy to a later one. */
    private static void removeEarlierCopies(File parent, String name) {
        File[] folders = parent.listFiles((folder, child) -> child.matches("palama[0-9]+"));
        for (File folder : folders == null ? new File[0] : folders) {
            File copy = new File(folder, name);
            // A newer one may be about to be loaded.
            if (copy.isFile() && copy.lastModified() < System.currentTimeMillis() - HOUR) {
                remove(copy);
            }
        }
    }

    private static void checkVersion() throws IOException {
        try (InputStream file = NativeLibrary.class.getResourceAsStream("version.txt")) {
            String version = new String(file.readAllBytes(), StandardCharsets.UTF_8).strip();
            if (!version.equals(Native.version())) {
                throw new UnsatisfiedLinkError("palama " + version + " found native library "
                                               + Native.version());
            }
        }
    }
}
