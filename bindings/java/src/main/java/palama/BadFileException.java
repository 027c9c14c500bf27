package palama;

/** A file is damaged, or is not of the expected kind. In a mapped store this can show after opening. */
public final class BadFileException extends PalamaException {
    private static final long serialVersionUID = 1;

    BadFileException(String message) {
        super(message);
    }
}
