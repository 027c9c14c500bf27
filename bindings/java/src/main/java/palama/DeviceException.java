package palama;

/** The GPU that was asked for is missing or has failed. */
public final class DeviceException extends PalamaException {
    private static final long serialVersionUID = 1;

    DeviceException(String message) {
        super(message);
    }
}
