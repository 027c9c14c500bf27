package palama;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The options of a call, by name. The library checks them when the call is made.
 *
 * @param <T> the class itself, which each setter returns
 */
public abstract class Settings<T extends Settings<T>> {
    /** A native call that takes its arguments and options as {@code named.rs} reads them. */
    interface Call<R> {
        R with(byte[][][] options) throws IOException;
    }

    private final Map<String, List<Value>> values = new LinkedHashMap<>();

    Settings() {}

    /**
     * Sets an option, or with null restores its default.
     *
     * @param name the command's flag, with underscores: "min_count"
     * @param value a string, number, boolean or {@link Path}, or a collection of those; a {@link Lexicon},
     *     {@link Space} or {@link Alignment}, or the path of one; or a collection of collections, for an
     * option that may be repeated
     */
    @SuppressWarnings("unchecked")
    public T set(String name, Object value) {
        Collection<?> repeats = value == null ? List.of() : List.of(value);
        if (value instanceof Collection
            && ((Collection<?>)value).stream().anyMatch(Collection.class ::isInstance)) {
            repeats = (Collection<?>)value;
        }
        List<Value> encoded = new ArrayList<>();
        repeats.forEach(one -> encoded.add(new Value(one)));
        values.put(Objects.requireNonNull(name), encoded);
        return (T)this;
    }

    /** A copy with one of the call's own arguments added. */
    final Options with(String name, Object argument) {
        Options copy = new Options();
        ((Settings<?>)copy).values.putAll(values);
        return copy.set(name, Objects.requireNonNull(argument, name));
    }

    /** Makes the library's call of this name, and gives the address of the object that it made. */
    final long make(String call, RunOptions run) throws IOException {
        Objects.requireNonNull(run);
        return use(options -> Native.make(call, options, run));
    }

    /** The same for a call that gives data, or nothing. */
    final Object ask(String call, RunOptions run) throws IOException {
        Objects.requireNonNull(run);
        return Data.unpack(use(options -> Native.ask(call, options, run)));
    }

    /** {@link #make} for a call that reads no file unless an option names one. */
    final long makeUnchecked(String call, RunOptions run) {
        return unchecked(() -> make(call, run));
    }

    final Object askUnchecked(String call, RunOptions run) {
        return unchecked(() -> ask(call, run));
    }

    private interface Job<R> {
        R run() throws IOException;
    }

    private static <R> R unchecked(Job<R> job) {
        try {
            return job.run();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private <R> R use(Call<R> call) throws IOException {
        List<Map.Entry<String, Value>> all = new ArrayList<>();
        values.forEach((name, repeats) -> repeats.forEach(value -> all.add(Map.entry(name, value))));
        return use(all.iterator(), new ArrayList<>(), call);
    }

    /** Holds every native object among the options while the call runs. */
    private static <R> R use(Iterator<Map.Entry<String, Value>> rest, List<byte[][]> ready, Call<R> call)
            throws IOException {
        while (rest.hasNext()) {
            Map.Entry<String, Value> option = rest.next();
            Value value = option.getValue();
            if (value.handle != null) {
                return value.handle.use(address -> {
                    byte[] bytes = ByteBuffer.allocate(Long.BYTES).putLong(address).array();
                    ready.add(value.pack(option.getKey(), List.of(bytes)));
                    return use(rest, ready, call);
                });
            }
            ready.add(value.pack(option.getKey(), value.texts));
        }
        return call.with(ready.toArray(new byte[0][][]));
    }

    private static final class Value {
        private final String kind;
        private final List<byte[]> texts = new ArrayList<>();
        private Handle handle;

        Value(Object value) {
            if (value instanceof Lexicon) {
                kind = "lexicon";
                handle = ((Lexicon)value).handle;
            } else if (value instanceof Space) {
                kind = "space";
                handle = ((Space)value).handle;
            } else if (value instanceof Alignment) {
                kind = "alignment";
                handle = ((Alignment)value).handle;
            } else if (value instanceof Collection) {
                kind = "list";
                ((Collection<?>)value).forEach(item -> texts.add(text(item)));
            } else {
                kind = "text";
                texts.add(text(value));
            }
        }

        private static byte[] text(Object value) {
            if (value instanceof Path) {
                return Arguments.utf8(Arguments.file((Path)value));
            }
            if (value instanceof CharSequence || value instanceof Number || value instanceof Boolean) {
                return Arguments.utf8(value.toString());
            }
            throw new IllegalArgumentException("an option cannot be a " + value.getClass().getName());
        }

        byte[][] pack(String name, List<byte[]> items) {
            List<byte[]> packed = new ArrayList<>(List.of(Arguments.utf8(name), Arguments.utf8(kind)));
            packed.addAll(items);
            return packed.toArray(new byte[0][]);
        }
    }
}
