package palama;

import java.util.Objects;

/**
 * How a call runs. Immutable.
 *
 * <p>Interrupting its thread also cancels the call.
 */
public final class RunOptions {
    /** Every core, the device "cpu", and no listener. */
    public static final RunOptions DEFAULT = new RunOptions(0, "cpu", (stage, done, total) -> true);

    // The native side reads these fields, and calls progress and note.
    private final int threads;
    private final String device;
    private final ProgressListener listener;

    private RunOptions(int threads, String device, ProgressListener listener) {
        this.threads = threads;
        this.device = device;
        this.listener = listener;
    }

    /** Uses at most this many threads, the calling one included. */
    public RunOptions withThreads(int count) {
        return new RunOptions(Arguments.positive(count, "the number of threads"), device, listener);
    }

    /** Sets where large jobs run: "cpu", "cuda", or "auto", which takes a GPU if that is faster. */
    public RunOptions withDevice(String name) {
        return new RunOptions(threads, Objects.requireNonNull(name), listener);
    }

    /** Sends progress and notes to a listener. */
    public RunOptions withListener(ProgressListener observer) {
        return new RunOptions(threads, device, Objects.requireNonNull(observer));
    }

    boolean progress(String stage, long done, long total) {
        return listener.progress(stage, done, total) && !Thread.currentThread().isInterrupted();
    }

    boolean note(String message) {
        listener.note(message);
        return true;
    }
}
