package palama;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/** Fitted steps that take vectors from one space to another, and apply to new vectors too. */
public final class Transform implements AutoCloseable {
    private final Handle handle;

    Transform(Handle handle) {
        this.handle = handle;
    }

    /** Fits post-processing steps to a space. They are named as for {@code palama process}: "unit center". */
    public static Transform fit(Space space, String steps) {
        return fit(space, steps, RunOptions.DEFAULT);
    }

    /** Fits steps, with a choice of how to run. */
    public static Transform fit(Space space, String steps, RunOptions run) {
        Objects.requireNonNull(steps);
        Objects.requireNonNull(run);
        long fitted = space.handle.use(address -> Native.transformFit(address, steps, run));
        return new Transform(new Handle(fitted, Native::transformFree));
    }

    /** Opens a .plm file that {@link #save} wrote. */
    public static Transform open(Path path) throws IOException {
        return new Transform(new Handle(Native.transformOpen(Arguments.file(path)), Native::transformFree));
    }

    /** Writes a .plm file, replacing any old one atomically. */
    public void save(Path path, RunOptions run) throws IOException {
        Objects.requireNonNull(run);
        handle.use(transform -> {
            Native.transformSave(transform, Arguments.file(path), run);
            return null;
        });
    }

    /** The length of the vectors that it takes. */
    public int inputDimension() {
        return handle.use(Native::transformInputDimension);
    }

    /** The length of the vectors that it gives. */
    public int outputDimension() {
        return handle.use(Native::transformOutputDimension);
    }

    /** Transforms one or more vectors. */
    public float[] apply(float[] vectors) {
        return apply(vectors, RunOptions.DEFAULT);
    }

    /** Transforms vectors, with a choice of how to run. */
    public float[] apply(float[] vectors, RunOptions run) {
        Objects.requireNonNull(vectors);
        Objects.requireNonNull(run);
        return handle.use(transform -> Native.transformVectors(transform, vectors, run));
    }

    /** A new space with the same words and transformed vectors. */
    public Space apply(Space space) {
        return apply(space, RunOptions.DEFAULT);
    }

    /** Transforms a space, with a choice of how to run. */
    public Space apply(Space space, RunOptions run) {
        Objects.requireNonNull(run);
        return handle.use(
                transform
                -> space.handle.use(from -> new Space(Native.transformSpace(transform, from, run))));
    }

    /**
     * Frees the transform. One that came from {@link Alignment#transform} stays open as long as its
     * alignment.
     */
    @Override
    public void close() {
        handle.close();
    }
}
