package palama;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A record of the library's, which a public class gives its types. */
abstract class Data {
    private final Map<?, ?> fields;

    Data(Object record) {
        fields = (Map<?, ?>)record;
    }

    /** Reads what the native function {@code pack_data} wrote. */
    static Object unpack(byte[] packed) {
        return read(ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN));
    }

    private static Object read(ByteBuffer packed) {
        switch (packed.get()) {
        case 'b':
            return packed.get() != 0;
        case 'i':
            return packed.getLong();
        case 'f':
            return packed.getDouble();
        case 's':
            byte[] text = new byte[packed.getInt()];
            packed.get(text);
            return new String(text, StandardCharsets.UTF_8);
        case '[':
            Object[] items = new Object[packed.getInt()];
            Arrays.setAll(items, index -> read(packed));
            return Arrays.asList(items);
        case '{':
            Map<Object, Object> record = new LinkedHashMap<>();
            for (int left = packed.getInt(); left > 0; left--) {
                record.put(read(packed), read(packed));
            }
            return Collections.unmodifiableMap(record);
        default:
            return null;
        }
    }

    static <T> List<T> list(Object items, Function<Object, T> convert) {
        return ((List<?>)items).stream().map(convert).collect(Collectors.toUnmodifiableList());
    }

    final Object get(String key) {
        return fields.get(key);
    }

    final Optional<String> text(String key) {
        return Optional.ofNullable((String)get(key));
    }

    final OptionalLong count(String key) {
        return get(key) == null ? OptionalLong.empty() : OptionalLong.of((Long)get(key));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Data && fields.equals(((Data)other).fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
