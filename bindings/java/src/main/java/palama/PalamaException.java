package palama;

/** A failure in the library for which Java has no exception of its own. */
public class PalamaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    PalamaException(String message) {
        super(message);
    }
}
