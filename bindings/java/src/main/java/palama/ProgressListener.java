package palama;

/** Hears from a running job, on the thread that started it. An exception from it ends the job. */
@FunctionalInterface
public interface ProgressListener {
    /**
     * Called at each new stage, and up to 20 times a second within one.
     *
     * @param stage what is being done, such as "self-learning"
     * @param done the units of work finished in this stage
     * @param total the units of work in this stage, or 0 if that is not known in advance
     * @return false to cancel the job, which then throws {@link java.util.concurrent.CancellationException}
     */
    boolean progress(String stage, long done, long total);

    /** Called with something about the input that the user should know, such as skipped rows. */
    default void note(String message) {}
}
