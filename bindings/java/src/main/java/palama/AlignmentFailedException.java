package palama;

/** The alignment is no better than chance. The message holds the verdict. */
public final class AlignmentFailedException extends PalamaException {
    private static final long serialVersionUID = 1;

    AlignmentFailedException(String message) {
        super(message);
    }
}
